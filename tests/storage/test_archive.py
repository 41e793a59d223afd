import datetime
import json
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

import topiclab as tl
from tests.samples import run_python
from topiclab.storage.archive import MODELS

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
FIXTURES = Path(__file__).parent / "format-1"  # never rewrite these: users have files like them
NEW = ["pizza with basil", "an unknown yeti", "a penalty on the moon"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.topiclab"


def reloaded(model, path, **settings):
    tl.save(model, path)
    return tl.load(path, **settings)


def rewrite(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(manifest := json.loads(members["model.json"]), members)
    with ZipFile(path, "w") as archive:
        for name, content in (members | {"model.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


def test_every_attribute_comes_back(model, themed, path):
    loaded = reloaded(model.fit(themed).name_topics({1: "우주"}), path)
    assert type(loaded) is type(model) and set(vars(loaded)) == set(vars(model))
    for name, value in vars(model).items():
        if isinstance(value, pd.DataFrame | pd.Series):
            assert getattr(loaded, name).equals(value), name
        elif name not in ("chain_", "design_"):
            np.testing.assert_equal(getattr(loaded, name), value, name)
    assert loaded.apply(NEW).equals(model.apply(NEW))
    assert all(name.endswith((".json", ".npy")) for name in ZipFile(path).namelist())


def test_a_new_process_gives_the_same_output_and_continues_the_same_chain(themed, path):
    themed.metadata["day"] = pd.date_range("2020", periods=len(themed))
    model = tl.DMR(8, ["theme", tl.Smooth("day", 3)], max_iter=60, random_state=0)
    tl.save(model.fit(themed.retokenize(["pizza cheese"])), path)
    new = "model.transform(['Pizza-cheese'], {'theme': 'food', 'day': '2020-01-09'}).tolist()"
    code = f"{new}, model.continue_fit(20).assignments_.tolist()"
    assert run_python(
        f"import topiclab as tl; model = tl.load({str(path)!r}); print(({code}))"
    ) == str(eval(code))


@pytest.mark.parametrize("name", MODELS)
def test_files_of_format_1_still_open_whole(name):
    expected = json.loads((FIXTURES / "expected.json").read_text(encoding="utf-8"))
    model = tl.load(FIXTURES / f"{name}.topiclab")
    new = tl.Corpus.from_texts(expected["texts"], expected["metadata"], tokenizer=model.tokenizer_)
    assert model.topic_table(3)[["name", "words"]].to_numpy().tolist() == expected[name]["topics"]
    rows = slice(2 if name == "EmbeddingTopics" else 3)  # the third is near a tie between CPUs
    assert np.allclose(model.transform(new)[rows], expected[name]["transform"][rows], atol=1e-6)
    assert model.document_table()["theme"].iloc[0] == "food"
    if name in ("LDA", "DMR"):
        assert model.assignments_.tolist() == expected[name]["assignments"]
        assert model.continue_fit(5).n_iter_ == 205


def test_any_usual_metadata_survives(path):
    days = pd.date_range("2020", periods=3)
    columns = {
        "zoned": days.tz_localize("Asia/Seoul"),
        "month": days.to_period("M"),
        "wait": days - days[0],
        "day": [datetime.date(2020, 1, 2), None, pd.NaT],
        "band": pd.cut([1, 2, 3], 2),
        "count": pd.array([1, None, 2**60 + 1], "Int64"),
        "mixed": [Decimal("1.10"), {"array": [0]}, ("a", [np.inf])],
        "text": ["집", None, "nan"],
        7: [np.nan, 0.1, -np.inf],
    }
    ids = pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)], names=["x", "y"])
    model = tl.LSA(1).fit(tl.Corpus.from_texts(["aa", "aa bb", "bb"], columns, ids))
    pd.testing.assert_frame_equal(reloaded(model, path).documents_, model.documents_)


def test_models_of_bare_matrices_and_array_settings(themed, path):
    X, x = themed.to_frame(), csr_array(np.eye(3)[np.arange(60) % 3])
    start = (np.ones((60, 2)), np.random.RandomState(0).rand(2, X.shape[1]))
    for model in [
        tl.NMF(2, init=start),
        tl.LDA(2, alpha=np.array([1, 2]), random_state=np.random.RandomState(0)),
    ]:
        model.set_output(transform="pandas").fit(X)
        assert reloaded(model, path).transform(X).equals(model.transform(X))
    model = tl.DMR(2, x, max_iter=60).fit(X)
    assert np.array_equal(reloaded(model, path).transform(X, x), model.transform(X, x))


def test_a_custom_tokenizer_must_be_handed_back(themed, path):
    tl.save(tl.PLSA(2).fit(tl.Corpus.from_texts(themed.texts, tokenizer=str.split)), path)
    assert tl.load(path, tokenizer=str.split).tokenizer_ is str.split
    for tokenizer, cause in [(None, "hand it back"), (tl.tokenize, "gives other words")]:
        with pytest.raises(ValueError, match=cause):
            tl.load(path, tokenizer)
    with pytest.raises(ValueError, match="not fitted with a custom"):
        reloaded(tl.PLSA(2).fit(themed), path, tokenizer=str.split)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.data())
def test_damage_is_refused_or_harmless(path, data):
    content = bytearray((FIXTURES / "LDA.topiclab").read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place] ^= data.draw(st.integers(1, 255))
    path.write_bytes(content[:place] if data.draw(st.booleans()) else content)
    try:
        model = tl.load(path)
    except ValueError as error:
        assert "is damaged" in str(error)
    else:
        assert model.document_table().equals(tl.load(FIXTURES / "LDA.topiclab").document_table())


@pytest.mark.parametrize(
    "change, cause",
    [
        (lambda manifest, _: manifest.update(format=99), "format 99.*Upgrade"),
        (lambda manifest, _: manifest.update(model="load"), "damaged"),
        (lambda manifest, _: manifest["learned"].update(beta_={"eval": ["1"]}), "damaged"),
        (lambda manifest, _: manifest["learned"].update(transform=1), "damaged"),
        (lambda manifest, _: manifest["learned"]["topic_names_"].append(""), "do not fit"),
    ],
)
def test_edited_files_are_refused(change, cause, path):
    path.write_bytes((FIXTURES / "LDA.topiclab").read_bytes())
    rewrite(path, change)
    with pytest.raises(ValueError, match=cause):
        tl.load(path)


def test_a_pickle_inside_is_not_opened(path, tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}]), allow_pickle=True)
    path.write_bytes((FIXTURES / "LDA.topiclab").read_bytes())
    rewrite(
        path, lambda _, members: members.update({"0.npy": (tmp_path / "objects.npy").read_bytes()})
    )
    with pytest.raises(ValueError, match="allow_pickle=False"):
        tl.load(path)


def test_a_failed_save_leaves_the_old_file(themed, path, monkeypatch):
    def full_disk(*_, **__):
        raise OSError("No space left")

    path.write_text("old")
    monkeypatch.setattr(np, "save", full_disk)
    with pytest.raises(OSError, match="No space"):
        tl.save(tl.PLSA(2).fit(themed), path)
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]
