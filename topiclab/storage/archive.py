"""The model file: a zip of one JSON document and some NumPy arrays."""

import json
from os import PathLike, fspath
from pathlib import Path
from typing import Any
from zipfile import ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from sklearn.utils.validation import check_is_fitted

import topiclab
from topiclab.atomic import PathName, replacing
from topiclab.corpus.tokenizing import Tokenizer
from topiclab.models.base import TopicModel
from topiclab.models.embedding.encoder import SentenceEncoder
from topiclab.models.embedding.stages import Unsaved, describe_stage
from topiclab.storage.tokenizers import describe_tokenizer, restore_tokenizer
from topiclab.storage.values import Decoder, Encoder

FORMAT = 1
MANIFEST = "model.json"
MODELS = ("LSA", "PLSA", "LDA", "OnlineLDA", "DMR", "NMF", "SphericalKMeans", "EmbeddingTopics")
# Compiled loops trust these shapes, so a file must be checked against them.
SHAPES = {
    "K": ["topic_names_", "topic_share_", "singular_values_", "topic_prior_", "alpha_"],
    "V": ["word_counts_", "idf_", "word_squares_"],
    "D": ["document_lengths_", "prior_of_", "labels_", "cosines_", "digests_"],
    "KV": [
        "topic_word_",
        "lambda_",
        "components_",
        "cluster_centers_",
        "topic_counts_",
        "outlier_counts_",
    ],
    "DK": ["doc_topic_", "weights_", "document_vectors_"],
}


def save(model: TopicModel, path: PathName) -> None:
    """Write a fitted model to one file. If writing fails, a file already there is untouched.

    The file holds all that the model does. That includes the training documents' ids, metadata
    and opening words and, for LDA and DMR, their word counts, or for EmbeddingTopics their
    embeddings. So share it as you would them.
    """
    name = type(model).__name__
    if name not in MODELS or type(model) is not getattr(topiclab, name):
        raise ValueError(f"save takes a model and then a path. A {name} is not one of {MODELS}.")
    check_is_fitted(model)
    settings = model.get_params(deep=False)
    if isinstance(settings["random_state"], np.random.RandomState):
        settings["random_state"] = model.seed_
    if name == "EmbeddingTopics":
        settings |= {key: _storable(settings[key]) for key in ("encoder", "reducer", "clusterer")}
    learned = {key: value for key, value in vars(model).items() if key.endswith("_")}
    encoder = Encoder()
    manifest = {
        "format": FORMAT,
        "topiclab": topiclab.__version__,
        "model": name,
        "tokenizer": describe_tokenizer(learned.pop("tokenizer_"), model.vocabulary_),
        "output": getattr(model, "_sklearn_output_config", {}).get("transform"),
        "settings": {key: encoder.encode(value) for key, value in settings.items()},
        "learned": {key: encoder.encode(value) for key, value in learned.items()},
    }
    with replacing(path) as file, ZipFile(file, "w") as archive:
        text = json.dumps(manifest, allow_nan=False, ensure_ascii=False)
        archive.writestr(ZipInfo(MANIFEST), text.encode(errors="backslashreplace"))
        for number, array in enumerate(encoder.arrays):
            with archive.open(ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def _storable(stage: Any) -> Any:
    """A stage of EmbeddingTopics as it is, or a description of one that is code."""
    if isinstance(stage, str | PathLike):
        return stage if stage in ("auto", "umap") else SentenceEncoder(fspath(stage)).name
    if stage is None or type(stage) in (SentenceEncoder, Unsaved):
        return stage
    return Unsaved(describe_stage(stage))


def load(path: PathName, tokenizer: Tokenizer | None = None) -> Any:
    """Read a model that `save` wrote.

    A function cannot be stored safely, so a model that was fitted with a tokenizer of your own
    needs it back as `tokenizer`. It is checked against a sample of its earlier output.
    """
    with Path(path).expanduser().open("rb") as file:
        try:
            archive = ZipFile(file)
            if any(member.compress_type != ZIP_STORED for member in archive.infolist()):
                raise BadZipFile("it is compressed")  # and so could unpack to any size
            manifest = json.loads(archive.read(MANIFEST))
            is_newer = manifest["format"] > FORMAT
            if not is_newer:
                model, described = _rebuild(manifest, archive), dict(manifest["tokenizer"])
        except Exception as error:  # whatever a changed byte leads to
            cause = f"{type(error).__name__}: {error}"
            raise ValueError(
                f"{path} is damaged, or is not a topiclab model ({cause}). Copy or save it again."
            ) from error
    if is_newer:
        raise ValueError(
            f"{path} has format {manifest['format']}, and this topiclab reads up to {FORMAT}. "
            f"Upgrade to topiclab {manifest.get('topiclab')} or later."
        )
    model.tokenizer_ = restore_tokenizer(described, tokenizer)
    return model


def _rebuild(manifest: dict[str, Any], archive: ZipFile) -> TopicModel:
    def read_array(number: int) -> np.ndarray:
        with archive.open(f"{number}.npy") as member:
            array = np.lib.format.read_array(member, allow_pickle=False)
            if member.read(1):  # the checksum is tested only at the end
                raise BadZipFile(f"array {number} is longer than it says")
        return array

    decode = Decoder(read_array).decode
    kind = {name: getattr(topiclab, name) for name in MODELS}[manifest["model"]]
    model = kind(**{key: decode(value) for key, value in manifest["settings"].items()})
    for key, value in manifest["learned"].items():
        if key.startswith("_") or not key.endswith("_"):
            raise KeyError(key)
        setattr(model, key, decode(value))
    _require_shapes(model)
    return model.set_output(transform=manifest["output"])


def _require_shapes(model: Any) -> None:
    sizes = {"K": len(model.topic_names_), "V": len(model.vocabulary_), "D": len(model.documents_)}
    pairs = [(vars(model).get(name), axes) for axes, names in SHAPES.items() for name in names]
    if hasattr(model, "chain_"):
        pairs += [(model.chain_.n_dk, "DK"), (model.chain_.columns, "V")]
    if hasattr(model, "coef_"):
        pairs += [(model.features_[model.prior_of_] @ model.coef_.to_numpy(), "DK")]
    wrong = [axes for a, axes in pairs if a is not None and np.shape(a) != (*map(sizes.get, axes),)]
    if wrong or model.n_features_in_ != sizes["V"]:
        raise ValueError("its arrays do not fit one another")
