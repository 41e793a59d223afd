"""A row of 24 numbers that the CPU holds in its vector registers, for use in compiled loops.

The `rows` that these take must have exactly 24 columns.
Numba vectorises a long loop by itself. A loop over twenty topics is too short for that, and it
sends every running sum back to memory. These few operations keep the sums in registers.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

from topiclab.models.kernels import inlined

intrinsic: Any = extending.intrinsic
WIDTH = 24
VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
ROWS = types.float64[:, ::1]  # with WIDTH columns


class Lanes(types.Type):
    """The type of such a row."""


LANES = Lanes("Lanes")
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _address(context: Any, builder: Any, rows: Any, row: Any) -> Any:
    first = context.make_array(ROWS)(context, builder, rows).data
    return builder.bitcast(
        builder.gep(first, [builder.mul(row, row.type(WIDTH))]), VECTOR.as_pointer()
    )


@intrinsic
def zeros(_: Any) -> Any:
    """A row of zeros."""
    return LANES(), lambda *_: cgutils.get_null_value(VECTOR)


@intrinsic
def add_row(_: Any, total: Any, factor: Any, rows: Any, row: Any) -> Any:
    """total + factor × rows[row]"""

    def compile_it(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        total, factor, rows, row = arguments
        first = builder.insert_element(VECTOR(None), factor, ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))
        loaded = builder.load(_address(context, builder, rows, row), align=8)
        return builder.fadd(
            total, builder.fmul(spread, loaded, flags=["contract"]), flags=["contract"]
        )

    return LANES(LANES, types.float64, ROWS, types.int64), compile_it


@intrinsic
def store(_: Any, total: Any, rows: Any, row: Any) -> Any:
    """rows[row] = total"""

    def compile_it(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[0], _address(context, builder, *arguments[1:]), align=8)

    return types.void(LANES, ROWS, types.int64), compile_it


@inlined
def empty_rows(n: int) -> np.ndarray:
    """Room for n rows of zeros, which start where the CPU's cache lines do."""
    room = np.zeros(n * WIDTH + 8)
    skip = -np.int64(room.ctypes.data // 8) % 8
    return room[skip : skip + n * WIDTH].reshape(n, WIDTH)
