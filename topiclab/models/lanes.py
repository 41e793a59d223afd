"""A short row of numbers that the CPU holds in its vector registers, for use in compiled loops.

Numba vectorises a long loop by itself. A loop over twenty topics is too short for that, and it
sends every running sum back to memory. These few operations keep the sums in registers.
Nothing is checked: the `rows` that they take must be exactly as wide as the lanes.
"""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

from topiclab.models.kernels import inlined

intrinsic: Any = extending.intrinsic
WIDTH = 24  # the usual width: three cache lines, and room for twenty topics
ROWS = types.float64[:, ::1]
ANY_ORDER = ("contract", "reassoc")


class Lanes(types.Type):
    """The type of such a row: a few vectors of up to eight numbers.

    LLVM would break one vector of 24 into single numbers at every turn of a loop.
    """

    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes({width})")
        self.vectors = ir.ArrayType(ir.VectorType(ir.DoubleType(), min(width, 8)), -(-width // 8))


register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vectors))


def _parts(context: Any, builder: Any, lanes: Any, rows: Any, row: Any) -> Iterator[Any]:
    """Each vector of `lanes`, and the address of the matching part of rows[row]."""
    first = context.make_array(ROWS)(context, builder, rows).data
    whole = builder.gep(builder.bitcast(first, lanes.type.as_pointer()), [row])
    for j in range(lanes.type.count):
        yield builder.extract_value(lanes, j), cgutils.gep(builder, whole, 0, j)


def _multiply_add(builder: Any, total: Any, factor: Any, vector: Any) -> Any:
    first = builder.insert_element(total.type(None), factor, ir.IntType(32)(0))
    everywhere = ir.VectorType(ir.IntType(32), total.type.count)(None)
    spread = builder.shuffle_vector(first, first, everywhere)
    return builder.fadd(total, builder.fmul(spread, vector, flags=ANY_ORDER), flags=ANY_ORDER)


@intrinsic(prefer_literal=True)
def zeros(_: Any, width: Any) -> Any:
    """A row of zeros. Its width must be a constant: 4, or a multiple of 8."""
    kind = Lanes(width.literal_value)
    return kind(width), lambda *_: kind.vectors(None)


@intrinsic
def add_row(_: Any, total: Any, factor: Any, rows: Any, row: Any) -> Any:
    """total + factor × rows[row]"""

    def compile_it(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        total, factor, rows, row = arguments
        sums = [
            _multiply_add(builder, part, factor, builder.load(place, align=8))
            for part, place in _parts(context, builder, total, rows, row)
        ]
        return cgutils.pack_array(builder, sums)

    return total(total, types.float64, ROWS, types.int64), compile_it


@intrinsic
def add_to(_: Any, rows: Any, row: Any, factor: Any, lanes: Any) -> Any:
    """rows[row] += factor × lanes"""

    def compile_it(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        rows, row, factor, lanes = arguments
        for part, place in _parts(context, builder, lanes, rows, row):
            total = _multiply_add(builder, builder.load(place, align=8), factor, part)
            builder.store(total, place, align=8)

    return types.void(ROWS, types.int64, types.float64, lanes), compile_it


@intrinsic
def dot_row(_: Any, lanes: Any, rows: Any, row: Any) -> Any:
    """lanes · rows[row]"""

    def compile_it(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        products = [
            builder.fmul(part, builder.load(place, align=8), flags=ANY_ORDER)
            for part, place in _parts(context, builder, *arguments)
        ]
        terms, number = reduce(partial(builder.fadd, flags=ANY_ORDER), products), ir.DoubleType()
        name = f"llvm.vector.reduce.fadd.v{terms.type.count}f64"
        kind = ir.FunctionType(number, [number, terms.type])
        add_up = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(add_up, [number(-0.0), terms], fastmath=ANY_ORDER)

    return types.float64(lanes, ROWS, types.int64), compile_it


@intrinsic
def store(_: Any, total: Any, rows: Any, row: Any) -> Any:
    """rows[row] = total"""

    def compile_it(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        for part, place in _parts(context, builder, *arguments):
            builder.store(part, place, align=8)

    return types.void(total, ROWS, types.int64), compile_it


@inlined
def empty_rows(n: int, width: int) -> np.ndarray:
    """Room for n rows of zeros, which start where the CPU's cache lines do."""
    room = np.zeros(n * width + 8)
    skip = -np.int64(room.ctypes.data // 8) % 8
    return room[skip : skip + n * width].reshape(n, width)
