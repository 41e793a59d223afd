"""Finding a sentence encoder's files, in a local folder or on the Hugging Face Hub."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from topiclab.models.embedding.extras import extra

WEIGHTS = ("onnx/model.onnx", "model.onnx", "model.safetensors")
SETTINGS = ("config.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json")
TOKENIZER = "tokenizer.json"


def locate(name: str, weights: str | None) -> tuple[Path, Path]:
    """The encoder's folder and its file of weights. They are downloaded only if they must be."""
    choices, folder = [weights] if weights else list(WEIGHTS), Path(name).expanduser()
    if not folder.is_dir():
        if folder.is_absolute() or name.startswith(".") or name.count("/") != 1:
            raise ValueError(
                f"The encoder {name!r} is neither a folder nor a Hugging Face name, which looks "
                "like 'sentence-transformers/all-MiniLM-L12-v2'."
            )
        folder = _downloaded(name, choices) or _download(name, choices)
    found = [folder / choice for choice in choices if (folder / choice).is_file()]
    if not found or not (folder / TOKENIZER).is_file():
        raise ValueError(f"The encoder {name!r} needs {TOKENIZER}, and one of {choices}.")
    return folder, found[0]


def settings(folder: Path, name: str) -> Any:
    """One of the folder's JSON files, or nothing if it has none of that name."""
    return json.loads((folder / name).read_bytes()) if (folder / name).is_file() else {}


def _downloaded(name: str, choices: list[str]) -> Path | None:
    for choice in choices:
        with suppress(ValueError):  # a malformed name, which the download will explain
            path = extra("huggingface_hub").try_to_load_from_cache(name, choice)
            if isinstance(path, str):
                return Path(path).parents[choice.count("/")]
    return None


def _download(name: str, choices: list[str]) -> Path:
    hub = extra("huggingface_hub")
    try:
        listed = hub.model_info(name)
        files = {each.rfilename for each in listed.siblings}
        best = [choice for choice in choices if choice in files][:1]
        beside = [f"{choice}_data" for choice in best]  # where large ONNX models keep their arrays
        # The weights come last, so that where they are, the rest is too.
        for wanted in [TOKENIZER, *SETTINGS, *beside], best:
            folder = hub.snapshot_download(name, allow_patterns=[*wanted, TOKENIZER])
    except Exception as error:  # the client's errors have no common base
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
        raise OSError(
            f"Could not download the encoder {name!r}. Check the name and the network. Or, on a "
            f"connected machine, run `hf download {name} --local-dir encoder`, copy that folder "
            f"here, and pass its path as the encoder. The cause was {cause}"
        ) from error
    return Path(folder)
