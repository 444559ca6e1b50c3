"""Write a context for other FCA tools."""

from typing import BinaryIO

import numpy as np

from vrviz_engine.context import Context
from vrviz_engine.errors import InputError
from vrviz_engine.readers import limits

_BLOCK = 1 << 20


def write_cxt(context: Context, stream: BinaryIO) -> None:
    """Burmeister's format, in UTF-8. A line break in a name becomes a blank."""
    height, width = map(len, context.axes)
    if height * (width + 1) > limits.UNPACKED_BYTES:
        raise InputError(
            f"a .cxt file spells out every cell, and {height:,} × {width:,} is over the limit of "
            f"{limits.UNPACKED_BYTES:,} bytes. Write a .vrviz file instead."
        )
    stream.write(f"B\n\n{height}\n{width}\n\n".encode())
    for axis in context.axes:
        stream.writelines(f"{' '.join(name.splitlines())}\n".encode() for name in axis)
    rows = max(_BLOCK // (width + 1), 1)
    for first in range(0, height, rows):
        starts = context.starts[first : first + rows + 1]
        block = np.full((len(starts) - 1, width + 1), ord("."), np.uint8)
        block[:, width] = ord("\n")
        holders = np.repeat(np.arange(len(block)), np.diff(starts))
        block[holders, context.items[starts[0] : starts[-1]]] = ord("X")
        stream.write(block.tobytes())
