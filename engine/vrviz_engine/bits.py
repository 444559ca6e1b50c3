"""Kernels: how they are compiled, and the instructions and small steps that they share."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core.runtime import rtsys
from numba.extending import intrinsic
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Flags = NDArray[np.uint8]
Floats = NDArray[np.float64]

ZERO = np.uint64(0)
ONE = np.uint64(1)
#: Masks the second of two numbers that are packed into one key as first << 32 | second.
LOW = (1 << 32) - 1
#: An odd constant whose multiples spread small numbers over a word's high bits.
SPREAD = np.uint64(0x9E3779B97F4A7C15)

#: Casts for kernels. An unsigned index spares the test for a negative one.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint32)

#: Any kernel may have this file's steps compiled into it, and is out of date when they change.
_STAMP = zlib.crc32(Path(__file__).read_bytes())


def kernel[F: Callable[..., Any]](function: F, **options: bool) -> F:
    """Compile `function` on first use, cache it on disk, and run it without the GIL.

    The cache misses edits to a callee in another file, so kernels that call each other
    share a file, or call this one. They check no bounds: callers validate.
    """
    compiled = _compiled(function, cache=True, nogil=True, **options)
    cache = getattr(compiled, "_cache", None)
    _hasten(cache)
    if index := getattr(cache, "_cache_file", None):
        index._source_stamp = index._source_stamp, _STAMP
    return compiled


def subkernel[F: Callable[..., Any]](function: F, **options: bool) -> F:
    """A kernel that only other kernels call. It compiles faster, and is cached within them."""
    return _compiled(function, no_cpython_wrapper=True, **options)


def bare_kernel[F: Callable[..., Any]](function: F) -> F:
    """A kernel that neither makes nor returns an array, and so need not count references."""
    return kernel(function, _nrt=False)


def bare_subkernel[F: Callable[..., Any]](function: F) -> F:
    return subkernel(function, _nrt=False)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A bare subkernel that takes less time than handing its arrays over would."""
    return subkernel(function, _nrt=False, forceinline=True)


def _compiled[F: Callable[..., Any]](function: F, **options: bool) -> F:
    dispatcher = njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    if template := getattr(dispatcher, "get_call_template", None):
        # Else numba compiles a callee once more for each constant that it is first seen with.
        dispatcher.get_call_template = lambda arguments, keywords: template(
            [types.unliteral(argument) for argument in arguments], keywords
        )
    return cast(F, dispatcher)


def _hasten(cache: Any) -> None:
    """Before it reads a cached kernel, numba imports its whole compiler and scipy.linalg.

    Ours need only its runtime, and compiling imports the rest by itself.
    """

    def load_overload(signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)

    if hasattr(cache, "_load_overload") and hasattr(cache, "_guard_against_spurious_io_errors"):
        cache.load_overload = load_overload


def _popcount(_context: Any, _word: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.ctpop(args[0])


def _lowest_bit(_context: Any, _word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), generate


def _prefetch(_context: Any, array: Any, _index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        place = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        # For reading, into the nearest cache, of data.
        builder.call(hint, [builder.bitcast(place, pointer), number(0), number(3), number(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


#: Start to load an entry of an array, counted flat, so that a loop over scattered rows need not
#: wait. The entry need not exist.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
popcount: Callable[[Any], int] = intrinsic(_popcount)
lowest_bit: Callable[[Any], int] = intrinsic(_lowest_bit)


def descending(keys: NDArray[np.integer]) -> NDArray[np.int32]:
    """A stable argsort of keys below 2 ** 31, largest first, by sorting them packed."""
    packed: NDArray[np.int64] = np.multiply(keys, -1 << 32, dtype=np.int64)
    packed += np.arange(keys.size, dtype=np.int32)
    packed.sort()
    return packed.astype(np.int32)


@inlined
def sort_falling(keys: NDArray[np.int64], level: int, count: int) -> None:
    """In a kernel, Shell sort the start of a row, which is short and nearly sorted as a rule."""
    gap = 1
    while gap * 64 < count:
        gap = gap * 3 + 1
    while gap:
        for i in range(gap, count):
            key, j = keys[level, i], i
            while j >= gap and keys[level, j - gap] < key:
                keys[level, j] = keys[level, j - gap]
                j -= gap
            keys[level, j] = key
        gap //= 3


@inlined
def look_ahead(
    holders: NDArray[np.int32], place: int, starts: NDArray[np.int64], entries: NDArray[Any]
) -> None:
    """In a kernel at `place` in `holders`, prefetch the rows of those that come soon."""
    if place + 16 < holders.size:
        prefetch(starts, holders[place + 16])
        prefetch(entries, starts[holders[place + 8]])


@inlined
def gallop(holders: NDArray[np.int32], low: int, high: int, g: int) -> int:
    """In a kernel, the last place from `low` to before `high` with `g` or less; else `low`."""
    stride = 1
    while low + stride < high and holders[low + stride] <= g:
        stride *= 2
    while stride > 1:
        stride >>= 1
        if low + stride < high and holders[low + stride] <= g:
            low += stride
    return low


@bare_subkernel
def draw(state: Words, below: int) -> int:
    """In a kernel, the next random number from 0 to before `below`; `state` is one word."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return signed(state[0] >> np.uint64(33)) * below >> 31
