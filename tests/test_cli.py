import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import topiclab as tl
from tests.samples import ROOT, themed_texts
from topiclab import cli

FIT = "fit in.csv --text body --topics 3 --out out"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    texts, themes = themed_texts()
    days = pd.date_range("2020", periods=60).strftime("%d/%m/%Y")
    table = pd.DataFrame(
        {"Key": [f"{n:03}" for n in range(60)], "Body": texts, "Theme": themes, "Day": days}
    )
    monkeypatch.chdir(tmp_path)
    table.assign(note="=1+1").to_csv("in.csv", index=False)

    def run_command(arguments):
        monkeypatch.setattr(sys, "argv", ["topiclab", *arguments.split()])
        with pytest.raises(SystemExit) as stop, warnings.catch_warnings():
            cli.main()
        return stop.value.code or 0, capsys.readouterr().err.splitlines()

    return run_command


def test_embeddings_choose_their_own_number_of_topics(run):
    status, said = run("fit in.csv --text body --model embedding --out out --refits 1")
    assert status == 0 and any(line.startswith("Found 3 topics") for line in said)
    Path("new.txt").write_text("A goalkeeper saves\nSpaghetti and lasagne")
    assert run("apply out/model.topiclab new.txt --out new.csv")[0] == 0
    scored, model = pd.read_csv("new.csv").filter(like="topic_"), tl.load("out/model.topiclab")
    assert np.array_equal(scored.to_numpy().argmax(axis=1), model.labels_[[1, 0]])


@pytest.mark.parametrize("name", [name for name in cli.MODELS if name != "embedding"])
def test_fit_then_apply_agree_with_the_library(run, name):
    extra = " --covariate theme --date day" * (name != "lsa")
    assert run(f"{FIT} --id key --model {name} --seed 3 --refits 1{extra}")[0] == 0
    assert {path.name for path in Path("out").iterdir()} == set(cli.OUTPUTS)
    model, columns = tl.load("out/model.topiclab"), ["topic_0", "topic_1", "topic_2"]
    documents = pd.read_csv("out/documents.csv", dtype={"Key": str}, index_col="Key")
    assert model.seed_ == 3 and documents.index[7] == "007" and documents["empty"].iloc[7]
    assert np.allclose(documents[columns], model.document_scores()) and set(documents["note"]) == {
        "'=1+1"
    }
    assert pd.read_csv("out/topics.csv")["words"].tolist() == model.topic_table()["words"].tolist()

    Path("new.tsv").write_text(
        "text\tTHEME\tday\npizza yeti\tfood\t2020-01-20\nyeti\tfood\t2020-01-20"
    )
    status, said = run("apply out/model.topiclab new.tsv --text text --out new.csv")
    scored = pd.read_csv("new.csv")
    assert (
        status == 0
        and scored["coverage"].tolist() == [0.5, 0]
        and said[-1].endswith("no topic: 1.")
    )
    expected = model.apply(["pizza"], {"Theme": "food", "Day": "2020-01-20"})
    assert np.allclose(scored[columns][:1], expected[columns])


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (FIT.replace("body", "text"), "The columns are ['Key', 'Body', 'Theme', 'Day', 'note']"),
        (FIT.replace("in.csv", "nothing.csv"), "no file or folder"),
        (FIT.replace("3", "three"), "--topics"),
        (FIT.replace("3", "99"), "more than the 60 documents"),
        (FIT + " --model bert", "--model"),
        (FIT.replace("--topics 3", ""), "--topics"),
        (FIT + " --reassign-outliers", "need --model embedding"),
        (FIT + " --model dmr", "needs a --covariate"),
        (FIT + " --covariate party", "no column 'party'"),
        (FIT + " --covariate note", "same 'note'"),
        (FIT + " --date theme", "'food' is not a date"),
        (FIT + "/../in.csv/x", "--out"),
        (FIT + " --tpoics 3", "No such option"),
        ("apply in.csv in.csv --text body --out new.csv", "not a topiclab model"),
        ("apply model in.csv --text body --out in.csv --force", "one of the inputs"),
    ],
)
def test_a_mistake_ends_with_one_line_before_any_long_work(run, arguments, cause):
    status, said = run(arguments.replace("out/../", ""))
    (line,) = [line for line in said if not line.startswith("Reading")]
    assert status and line.startswith("Error: ") and cause in line
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_nothing_is_replaced_without_force(run):
    Path("out").mkdir()
    Path("out/topics.csv").write_text("mine")
    assert run(FIT)[0] == 1 and Path("out/topics.csv").read_text() == "mine"
    assert run(f"{FIT} --force --refits 0")[0] == 0 and Path("out/topics.csv").stat().st_size > 99


def test_the_installed_command_takes_a_korean_excel_file(tmp_path):
    command = [
        Path(sys.executable).with_name("topiclab"),
        "fit",
        ROOT / "tests/corpus/messy/excel-korean.csv",
    ]
    done = subprocess.run(
        [*command, "--text=본문", "--topics=2", f"--out={tmp_path}"], capture_output=True
    )
    assert done.returncode == 0, done.stderr
    assert "Differences by 분류" in (tmp_path / "report.html").read_text(encoding="utf-8")
