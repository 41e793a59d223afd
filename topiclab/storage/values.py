"""A model's attributes as JSON and arrays. Only the kinds listed here can come out of a file."""

import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from topiclab.models.covariates import Category, Curve, Design, Number, Smooth
from topiclab.models.embedding.encoder import SentenceEncoder
from topiclab.models.embedding.stages import Unsaved
from topiclab.models.gibbs.chain import Chain
from topiclab.storage.chains import chain_parts, rebuild_chain

RECORDS = {
    kind.__name__: kind
    for kind in (Category, Curve, Design, Number, Smooth, SentenceEncoder, Unsaved)
}
COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset)}
# Values that their own text gives back. A subclass stands before its base.
SPELLED: dict[str, tuple[Any, Callable[[str], Any]]] = {
    "NA": (type(pd.NA), lambda _: pd.NA),
    "NaT": (type(pd.NaT), lambda _: pd.NaT),
    "float": (float, float),
    "Decimal": (Decimal, Decimal),
    "Timestamp": (datetime.datetime | np.datetime64, pd.Timestamp),
    "Timedelta": (datetime.timedelta | np.timedelta64, pd.Timedelta),
    "date": (datetime.date, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.fromisoformat),
}
BUILDERS: dict[str, Callable[..., Any]] = {
    **{name: parse for name, (_, parse) in SPELLED.items()},
    **COLLECTIONS,
    "dict": dict,
    "Period": pd.Period,
    "Interval": pd.Interval,
    "objects": lambda items, shape: np.fromiter(items, object, len(items)).reshape(shape),
    "strings": lambda items: np.array(items, str),
    "sparse": lambda data, rows, columns, shape: csr_array((data, (rows, columns)), shape),
    "Categorical": pd.Categorical.from_codes,
    "column": lambda items, dtype: pd.array(items, dtype),
    "RangeIndex": lambda start, stop, step, name: pd.RangeIndex(start, stop, step, name=name),
    "MultiIndex": lambda levels: pd.MultiIndex.from_arrays(levels),
    "Index": lambda values, name: pd.Index(values, values.dtype, name=name, tupleize_cols=False),
    "Series": lambda values, index, name: pd.Series(values, index, values.dtype, name),
    "DataFrame": lambda columns, index, names: (
        pd.DataFrame(dict(enumerate(columns)), range(len(index)))
        .set_axis(index)
        .set_axis(names, axis=1)
    ),
    "Chain": rebuild_chain,
}


class Encoder:
    """Turns values into JSON, setting arrays of numbers aside. `{kind: parts}` is a built value."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.number | np.bool_ | np.str_) and value.dtype.kind != "m":
            value = value.item()
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, float) and math.isfinite(value):
            return value
        if isinstance(value, list | range):
            return [self.encode(item) for item in value]
        if isinstance(value, np.ndarray) and value.dtype.kind in "biufmM":
            self.arrays.append(value)
            return {"array": [len(self.arrays) - 1]}
        kind, *parts = _take_apart(value)
        return {kind: self.encode(parts)}


class Decoder:
    """The reverse, given a function that reads an array by its number."""

    def __init__(self, read_array: Callable[[int], np.ndarray]) -> None:
        self.builders = BUILDERS | {"array": read_array}

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        ((kind, parts),) = value.items()
        if kind in RECORDS:
            record = object.__new__(RECORDS[kind])
            vars(record).update(*self.decode(parts))
            return record
        return self.builders[kind](*self.decode(parts))


def _take_apart(value: Any) -> tuple[Any, ...]:
    """The name of a builder, and then its arguments."""
    for name, (kind, _) in SPELLED.items():
        if isinstance(value, kind):
            return name, str(value)
    match value:
        case tuple():
            return "tuple", list(value)
        case set() | frozenset():
            return type(value).__name__, sorted(value, key=str)
        case dict():
            return "dict", [list(pair) for pair in value.items()]
        case pd.Period():
            return "Period", str(value), value.freqstr
        case pd.Interval():
            return "Interval", value.left, value.right, value.closed
        case np.ndarray() if value.dtype.kind == "U":
            return "strings", value.tolist()
        case np.ndarray():
            return "objects", value.ravel().tolist(), value.shape
        case pd.Categorical():
            return "Categorical", value.codes, value.categories, value.ordered
        case pd.api.extensions.ExtensionArray():
            return "column", value.tolist(), str(value.dtype)
        case pd.RangeIndex():
            return "RangeIndex", value.start, value.stop, value.step, value.name
        case pd.MultiIndex():
            return "MultiIndex", [value.get_level_values(i) for i in range(value.nlevels)]
        case pd.Index():
            return "Index", _values(value), value.name
        case pd.Series():
            return "Series", _values(value), value.index, value.name
        case pd.DataFrame():
            columns = [column.reset_index(drop=True) for _, column in value.items()]
            return "DataFrame", columns, value.index, value.columns
        case Chain():
            return "Chain", *chain_parts(value)
    if issparse(value):
        listed = value.tocoo()
        return "sparse", listed.data, *listed.coords, listed.shape
    if type(value) in RECORDS.values():
        return type(value).__name__, vars(value)
    raise ValueError(
        f"A {type(value).__name__} cannot be saved: {value!r:.60}. If it is in the metadata, "
        "convert that column of model.documents_ with astype(str)."
    )


def _values(column: pd.Series | pd.Index) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array
