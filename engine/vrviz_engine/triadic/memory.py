"""A hint to the processor, for kernels that jump about in large arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _prefetch(_context: Any, array: Any, _place: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), ir.IntType(8).as_pointer())
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(hint, [address, word(0), word(3), word(1)])  # To read, and keep, data.
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


#: Start to fetch a place of a contiguous array, counted flat. It need not exist.
prefetch: Callable[[Any, Any], None] = intrinsic(_prefetch)
