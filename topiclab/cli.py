"""The command line: `topiclab fit` and `topiclab apply`."""

import os
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

import topiclab as tl

MODELS = {
    "lda": "LDA",
    "online": "OnlineLDA",
    "dmr": "DMR",
    "nmf": "NMF",
    "plsa": "PLSA",
    "kmeans": "SphericalKMeans",
    "lsa": "LSA",
    "embedding": "EmbeddingTopics",
}
OUTPUTS = ("model.topiclab", "topics.csv", "documents.csv", "report.html")

File = Annotated[
    Path, Argument(help="A CSV, TSV, xlsx, JSON Lines, Parquet or text file, or a folder.")
]
Text = Annotated[str | None, Option(help="The column of texts. A text file or folder needs none.")]
Id = Annotated[str | None, Option(help="The column that labels the documents.")]
Encoding = Annotated[str | None, Option(help="The file's encoding, if it is not recognised.")]
DateOrder = Annotated[Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read 03/04/2019.")]
Sheet = Annotated[str | None, Option(help="The worksheet to read.")]
Force = Annotated[bool, Option("--force", help="Replace existing results.")]

app = typer.Typer(
    help="Find the topics in a collection of texts.", add_completion=False, rich_markup_mode=None
)


@app.command()
def fit(
    file: File,
    out: Annotated[Path, Option(help="The folder for the results.")],
    topics: Annotated[
        int | None,
        Option(min=1, help="The number of topics. Only --model embedding can do without."),
    ] = None,
    text: Text = None,
    model: Annotated[
        Literal["lda", "online", "dmr", "nmf", "plsa", "kmeans", "lsa", "embedding"],
        Option(case_sensitive=False, help="The kind of model."),
    ] = "lda",
    encoder: Annotated[
        str | None, Option(help="For --model embedding: a Hugging Face name, or a folder.")
    ] = None,
    keep_outliers: Annotated[
        bool, Option("--keep-outliers/--reassign-outliers", help="For --model embedding.")
    ] = True,
    id: Id = None,
    date: Annotated[str | None, Option(help="The column of dates or years, for trends.")] = None,
    covariate: Annotated[
        list[str] | None, Option(help="A column to compare by. Repeatable.")
    ] = None,
    groups: Annotated[
        str | None, Option(help="The column of independent units, such as authors.")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="The random seed.")] = 0,
    refits: Annotated[int, Option(min=0, help="Further fits, to see which topics recur.")] = 4,
    passages: Annotated[int | None, Option(min=1, help="Cut texts to this many words.")] = None,
    clean: Annotated[bool, Option(help="Keep phrases whole, and remove boilerplate.")] = True,
    encoding: Encoding = None,
    date_order: DateOrder = None,
    sheet: Sheet = None,
    force: Force = False,
) -> None:
    """Fit a model, and write report.html, topics.csv, documents.csv and model.topiclab."""
    if model != "embedding" and topics is None:
        raise typer.BadParameter("Give the number of topics.", param_hint="--topics")
    if model != "embedding" and (encoder or not keep_outliers):
        raise typer.BadParameter("--encoder and --reassign-outliers need --model embedding.")
    paths = [out / name for name in OUTPUTS]
    _require_writable(paths, [file], force)
    # These imports take a second, which --help and the check above need not wait for.
    from topiclab.analysis.comparisons import plan_comparisons
    from topiclab.corpus.files.columns import find_column
    from topiclab.corpus.files.reader import read_documents
    from topiclab.models.covariates import Design

    _say(f"Reading {file.name}")
    texts, metadata = read_documents(file, text, id, encoding, date, date_order, sheet)
    covariates = [find_column(name, metadata) for name in covariate or []]
    date, groups = (name and find_column(name, metadata) for name in (date, groups))
    estimator = getattr(tl, MODELS[model])(topics, random_state=seed)
    if model == "embedding":
        estimator.set_params(encoder=encoder or "auto", keep_outliers=keep_outliers)
    if topics and topics > len(texts):
        raise ValueError(f"--topics {topics} is more than the {len(texts):,} documents. Use fewer.")
    if covariates:
        if model == "lsa":
            raise ValueError("LSA has no topic shares to compare. Omit --covariate, or use lda.")
        plan_comparisons(metadata.dropna(subset=covariates), covariates)
    if model == "dmr":
        estimator.covariates = covariates + ([tl.Smooth(date)] if date else [])
        if not estimator.covariates:
            raise ValueError("--model dmr needs a --covariate or a --date.")
        Design(estimator.covariates, metadata)

    _say(f"Tokenising {len(texts):,} documents")
    corpus = tl.Corpus.from_texts(texts, metadata, metadata.index)
    corpus = corpus.passages(passages) if passages else corpus
    audit = tl.audit(corpus, date)
    _say(*(f"  {line}" for line in audit.findings()))
    corpus = audit.cleaned() if clean else corpus
    _say(f"Fitting {topics or 'some'} topics to {corpus!r}")
    estimator.fit(corpus)
    if topics is None:
        _say(f"Found {len(estimator.topic_names_)} topics, and {estimator.n_outliers_:,} outliers")
    _say("Refitting from other seeds, and making the report")
    settings = {"date": date, "covariates": covariates or None, "groups": groups, "refits": refits}
    # Starting other processes takes longer than a small corpus's refits do.
    n_jobs = -1 if corpus.counts.sum() > 100_000 else None
    report = tl.report(estimator, corpus, title=f"Topics in {file.name}", n_jobs=n_jobs, **settings)

    _require_writable(paths, [file], force)
    out.mkdir(parents=True, exist_ok=True)
    tl.save(estimator, paths[0])
    tl.write_csv(report.topics, paths[1])
    _write_documents(estimator.document_table(), paths[2])
    report.save(paths[3])
    _say(f"Done. Open {paths[3]}")


@app.command()
def apply(
    model: Annotated[Path, Argument(help="A file that fit wrote, such as model.topiclab.")],
    file: File,
    out: Annotated[Path, Option(help="The CSV file to write.")],
    text: Text = None,
    id: Id = None,
    encoding: Encoding = None,
    date_order: DateOrder = None,
    sheet: Sheet = None,
    force: Force = False,
) -> None:
    """Write the topics of new texts, and how much of each the model could read."""
    _require_writable([out], [model, file], force)
    if out.suffix.lower() != ".csv":
        raise ValueError(f"--out must end in .csv, unlike {out}.")
    from topiclab.corpus.files.columns import find_column
    from topiclab.corpus.files.reader import read_documents
    from topiclab.corpus.files.values import as_strings

    fitted = tl.load(model)
    texts, metadata = read_documents(file, text, id, encoding, None, date_order, sheet)
    covariates = metadata[[]].copy()
    for coder in fitted.design_.coders if isinstance(fitted, tl.DMR) else []:
        values = metadata[find_column(coder.column, metadata)]
        is_text = hasattr(coder, "levels") and coder.levels.inferred_type == "string"
        covariates[coder.column] = (
            as_strings(values) if is_text else values
        )  # these may all be digits
    corpus = tl.Corpus.unfiltered_texts(texts, fitted.own_tokenizer(), metadata, metadata.index)
    table = fitted.apply(corpus, covariates)
    out.parent.mkdir(parents=True, exist_ok=True)
    _write_documents(table, out)
    known = table["tokens"].sum() / max(1, table["tokens"].sum() + table["unknown"].sum())
    _say(f"Wrote {len(table):,} documents to {out}. The model knew {known:.0%} of their words.")
    if table["empty"].any():
        _say(f"With no known word, and so no topic: {table['empty'].sum():,}.")
    if isinstance(fitted, tl.EmbeddingTopics) and table["outlier"].any():
        _say(f"Outliers, which get no topic: {table['outlier'].sum():,}.")


def _write_documents(table: Any, path: Path) -> None:
    tl.write_csv(table.rename_axis(table.index.name or ("row" if "id" in table else "id")), path)


def _require_writable(outputs: Iterable[Path], inputs: list[Path], force: bool) -> None:
    for path in outputs:
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise ValueError(f"{path} is one of the inputs. Choose another --out.")
        if path.is_dir():
            raise ValueError(f"{path} is a folder, where a file must go. Choose another --out.")
        if path.exists() and not force:
            raise ValueError(f"{path} already exists. Pass --force to replace it.")
        folder = next(each for each in path.absolute().parents if each.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise ValueError(f"{folder} is not a folder that can be written. Choose another --out.")


def _say(*lines: str) -> None:
    for line in lines:  # a document's own control codes must not reach the terminal
        print("".join(c if c.isprintable() else " " for c in line), file=sys.stderr)


def main() -> None:
    """Run a command. A mistake ends with one line and a status other than 0."""
    warnings.showwarning = lambda message, *_, **__: _say(f"Warning: {message}")
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="topiclab", standalone_mode=False)
    except typer.TyperException as error:
        _say(f"Error: {error.format_message()}")
        status = 2
    except (ValueError, OSError, ImportError) as error:
        _say(f"Error: {error}")
        status = 1
    sys.exit(status)
