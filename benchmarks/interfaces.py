"""The waits that a user meets outside `fit`, on short texts and long ones."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

import topiclab as tl
from benchmarks.scores import timed
from topiclab.corpus.corpus import Corpus

FIRST_FIT = "import topiclab as tl; tl.{}(2).fit(tl.datasets.menu())"


def in_new_process(*arguments: str, **environment: str) -> None:
    """Run Python."""
    subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, check=True, capture_output=True
    )


def waits() -> dict[str, float]:
    """Starting up, with and without compiled kernels on the disk."""

    def cold(model: str) -> None:
        with tempfile.TemporaryDirectory() as empty:
            in_new_process("-c", FIRST_FIT.format(model), NUMBA_CACHE_DIR=empty)

    code = {
        "import scikit-learn": "import sklearn.decomposition",
        "import topiclab and its LDA": "from topiclab import LDA",
        "a later LDA fit": FIRST_FIT.format("LDA"),
    }
    found = {name: timed(lambda c=c: in_new_process("-c", c))[0] for name, c in code.items()}
    models = ("LDA", "OnlineLDA", "NMF", "PLSA", "SphericalKMeans")
    return found | {f"the first ever {m} fit": timed(lambda m=m: cold(m))[0] for m in models}


def calls(texts: list[str], folder: Path) -> dict[str, float]:
    """Everything around a 20-topic LDA of these texts."""
    table, path = pd.DataFrame({"text": texts}), folder / "model.topiclab"
    table.to_csv(folder / "texts.csv")
    corpus = Corpus.from_texts(texts)
    model = tl.LDA(20, max_iter=100, random_state=0).fit(corpus)
    options = ["--text=text", "--topics=20", "--model=nmf", "--refits=0", "--force"]
    command = ["fit", str(folder / "texts.csv"), f"--out={folder / 'out'}", *options]
    work = {
        "read_corpus": lambda: tl.read_corpus(folder / "texts.csv", "text"),
        "audit": lambda: tl.audit(corpus),
        "transform": lambda: model.transform(texts),
        "transform one": lambda: model.transform(texts[:1]),
        "ldavis": lambda: tl.ldavis(model),
        "report, no refits": lambda: tl.report(model, corpus, refits=0),
        "save": lambda: tl.save(model, path),
        "load": lambda: tl.load(path),
        "command line, NMF": lambda: in_new_process(
            "-c", "from topiclab.cli import main; main()", *command
        ),
    }
    return {name: timed(call)[0] for name, call in work.items()}


def run() -> pd.DataFrame:
    """Seconds for each."""
    corpora = {
        "headlines": list(tl.datasets.bbc_news().metadata["headline"]),
        "paragraphs": list(tl.datasets.state_of_the_union().texts),
        "whole speeches": list(tl.datasets.state_of_the_union(paragraphs=False).texts),
    }
    with tempfile.TemporaryDirectory() as folder:
        table = pd.DataFrame({name: calls(texts, Path(folder)) for name, texts in corpora.items()})
    return pd.concat([table, pd.Series(waits(), name="no corpus").to_frame()])
