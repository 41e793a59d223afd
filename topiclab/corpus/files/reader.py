"""`read_corpus`: from a file or a folder to texts, ids and typed metadata."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from topiclab.atomic import PathName
from topiclab.corpus.corpus import Corpus
from topiclab.corpus.documents import require_unique
from topiclab.corpus.files.columns import find_column
from topiclab.corpus.files.dates import ORDERS
from topiclab.corpus.files.delimited import read_delimited
from topiclab.corpus.files.formats import read_excel, read_json, read_parquet
from topiclab.corpus.files.raw import read_text, require_size
from topiclab.corpus.files.values import as_strings, typed

TEXT_FILES = (".txt", ".text", ".md")
JSON_FILES = (".jsonl", ".ndjson", ".json")
UNREADABLE = (".xls", ".ods", ".numbers", ".doc", ".docx", ".hwp", ".hwpx", ".pdf", ".zip")


class Documents(NamedTuple):
    """What a file holds, before any tokenising."""

    texts: list[str]
    metadata: pd.DataFrame  # indexed by the ids


def read_corpus(
    path: PathName,
    text: str | None = None,
    id: str | None = None,
    encoding: str | None = None,
    *,
    date: str | None = None,
    date_order: str | None = None,
    sheet: str | None = None,
    **settings: Any,
) -> Corpus:
    """Read a table, a text file or a folder. The other columns become the metadata.

    Args:
        path: A CSV, TSV, xlsx, JSON Lines or Parquet file; a `.txt` file with a document on each
            line; or a folder of text files, whose sub-folders become the column `label`.
        text: The column that holds the documents. Case and spaces do not matter. Naming one
            makes a `.txt` file a table.
        id: The column that labels them. By default they are numbered from 0.
        encoding: By default, whichever of UTF-8, UTF-16, CP949 and CP1252 fits.
        date: A column that must hold dates or numbers. Dates are recognised without this, but a
            column with a doubtful one then stays text, with a warning.
        date_order: "dmy", "mdy" or "ymd", for dates such as 03/04/2019 that no other row settles.
        sheet: The worksheet, if more than one has the `text` column.
        settings: `min_df`, `max_df`, `stop_words` and `tokenizer`, as in `Corpus.from_texts`.
    """
    texts, metadata = read_documents(path, text, id, encoding, date, date_order, sheet)
    return Corpus.from_texts(texts, metadata, metadata.index, **settings)


def read_documents(
    path: PathName,
    text: str | None = None,
    id: str | None = None,
    encoding: str | None = None,
    date: str | None = None,
    date_order: str | None = None,
    sheet: str | None = None,
) -> Documents:
    """The quick part of `read_corpus`, in which every mistake in its arguments comes to light."""
    path = Path(path).expanduser()
    if date_order not in (None, *ORDERS):
        raise ValueError(f"The date order must be one of {list(ORDERS)}, not {date_order!r}.")
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}.")
    table = _read_table(path, text, encoding, sheet)
    if not len(table):
        raise ValueError(f"{path.name} holds no documents.")
    if text is None and not path.is_dir() and kind_of(path) not in TEXT_FILES:
        raise ValueError(
            f"Name the column that holds the text. The columns are {[c[:40] for c in table]}. A "
            "file with a document a line and no header should end in .txt."
        )
    text_column = find_column(text, table.columns) if text else table.columns[0]
    date_column = date and find_column(date, table.columns)
    if id is not None:
        id_column = find_column(id, table.columns)
        table.index = _ids(
            table[id_column] if id_column in (text_column, date_column) else table.pop(id_column)
        )
    if any(isinstance(cell, dict | list) for cell in table[text_column]):
        raise ValueError(
            f"{text_column!r} holds lists or objects, not texts. Give each document an object of "
            'its own: in pandas, to_json(orient="records", lines=True).'
        )
    texts = as_strings(table.pop(text_column)).fillna("").tolist()
    commas = table.attrs.get("separator") == ";"
    for name in table:
        if name == date_column or not path.is_dir():  # a sub-folder's name is a label
            table[name] = typed(table[name], name == date_column, date_order, commas)
    table.attrs.clear()
    return Documents(texts, table)


def kind_of(path: Path) -> str:
    """The extension, in lower case and before any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read_table(path: Path, text: Any, encoding: str | None, sheet: str | None) -> pd.DataFrame:
    kind = kind_of(path)
    if path.is_dir():
        return _read_folder(path, encoding)
    if kind in UNREADABLE:
        raise ValueError(f"{kind} files cannot be read. Save {path.name} as .xlsx, .csv or .txt.")
    if kind in (".xlsx", ".xlsm"):
        return read_excel(path, text, sheet)
    if kind in (".parquet", ".pq"):
        return read_parquet(path)
    content = read_text(path, encoding)
    if kind in JSON_FILES:
        return read_json(content)
    if kind in TEXT_FILES and text is None:
        return pd.DataFrame({"text": content.rstrip().split("\n") if content.strip() else []})
    return read_delimited(content, text)


def _read_folder(folder: Path, encoding: str | None) -> pd.DataFrame:
    found = [p.relative_to(folder) for p in folder.rglob("*") if p.is_file() or p.is_symlink()]
    found = [p for p in found if not any(part.startswith(".") for part in p.parts)]
    names = as_strings(pd.Series({p: p.as_posix() for p in found}, dtype=object)).sort_values()
    is_text = names.str.lower().str.endswith(TEXT_FILES)
    if not is_text.all():
        skipped = f"{(~is_text).sum():,} files or links, such as {names[~is_text].iloc[0]}"
        warnings.warn(f"Skipped {skipped}: only {', '.join(TEXT_FILES)} are read.", stacklevel=4)
    names = names[is_text]
    require_size(sum((folder / p).stat().st_size for p in names.index), folder)
    table = pd.DataFrame({"text": [read_text(folder / p, encoding) for p in names.index]})
    if any("/" in name for name in names):
        table["label"] = [name.rpartition("/")[0] or None for name in names]
    return table.set_axis(pd.Index(list(names), name="file"))


def _ids(column: pd.Series) -> pd.Index:
    ids = pd.Index(as_strings(column).str.strip().replace("", None))
    if ids.hasnans:
        raise ValueError(
            f"Document {ids.isna().argmax()}, counting from 0, has no {ids.name!r}. Add one."
        )
    require_unique(ids, f"The ids in {ids.name!r}")
    return ids
