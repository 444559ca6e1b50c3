"""Choose which labels to show, and where, so that none overlaps another or a panel."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrviz.scene.head import Head, Rect
from vrviz.scene.sketch import Label

#: The view is a grid of squares this many pixels wide, one bit each.
SQUARE = 3
_GAP = 2.5
_RISE = 2 * SQUARE

#: The grid rows that a label takes, each with its bits.
_Shape = list[tuple[int, int]]


class Placed(NamedTuple):
    number: int
    #: Pixels that it has moved right, and up, to find room.
    aside: float
    risen: int
    #: Its upright bounds, which for a slanted label are wider than its ink.
    rect: Rect


def place(
    labels: Sequence[Label],
    sizes: Sequence[tuple[float, float]],
    head: Head,
    panels: Sequence[Rect],
) -> list[Placed]:
    """Give room to the labels in order of rank; one that finds none is left out."""
    if not labels:
        return []
    # A head that turns sees past its nominal view, and its labels must be there when it does.
    margin = max(head.size) / 2 if head.turns else 0
    across, down = (side + 2 * margin for side in head.size)
    taken = [0] * (int(down / SQUARE) + 1)
    for x, y, width, height in panels:
        for row, bits in _upright(Rect(max(x + margin, 0), y + margin, width, height)):
            if 0 <= row < len(taken):
                taken[row] |= bits
    pixels, depths = head.project(np.array([label.anchor for label in labels]))
    spots, ahead = (pixels + margin).tolist(), depths.tolist()
    placed = []
    for i in sorted(range(len(labels)), key=lambda i: labels[i].rank):
        label, (x, y), (width, height) = labels[i], spots[i], sizes[i]
        rect = _bounds(label, x, y, width, height)
        inside = 0 <= rect.x <= across - rect.width and 0 <= rect.y <= down - rect.height
        if ahead[i] < 0.05 or not inside:
            continue
        # On its anchor or just beside it if it can be; else higher, but still over its leader.
        outwards = math.copysign(width, x - margin - head.centre[0])
        tries = (
            (0, 2 * _RISE),
            (0.22, _RISE),
            (0, label.rise),
            (0.4, label.rise),
            (-0.4, label.rise),
        )
        for share, rise in tries if label.rise else ((0, 0),):
            aside = share * outwards
            moved = rect._replace(x=rect.x + aside)
            shape = _slanted(moved, label.slant, height) if label.slant else _upright(moved)
            if (risen := _claim(taken, shape, min(rise, int(rect.y)))) is not None:
                seen = moved._replace(x=moved.x - margin, y=rect.y - margin - risen)
                placed.append(Placed(i, aside, risen, seen))
                break
    return placed


def _claim(taken: list[int], shape: _Shape, most: int) -> int | None:
    """Take the lowest free place for `shape`, and return how many pixels up that is."""
    for risen in range(0, most + 1, _RISE):
        up = risen // SQUARE
        for row, bits in shape:
            if taken[row - up] & bits:
                break
        else:
            for row, bits in shape:
                taken[row - up] |= bits
            return risen
    return None


def _bounds(label: Label, x: float, y: float, width: float, height: float) -> Rect:
    if label.slant:
        cos, sin = math.cos(label.slant), math.sin(label.slant)
        x, y = x + label.offset[0] * cos, y - label.offset[0] * sin
        return Rect(x - width * cos - height / 2, y, width * cos + height, width * sin)
    left = x + label.offset[0] - width * label.align[0]
    return Rect(left, y - label.offset[1] - height * (1 - label.align[1]), width, height)


def _bits(left: float, right: float) -> int:
    first = max(int(left / SQUARE + 0.5), 0)
    return ((1 << max(int(right / SQUARE + 0.5) - first, 1)) - 1) << first


def _rows(rect: Rect) -> range:
    return range(int(rect.y / SQUARE + 0.5), int((rect.y + rect.height) / SQUARE + 0.5))


def _upright(rect: Rect) -> _Shape:
    bits = _bits(rect.x - _GAP, rect.x + rect.width + _GAP)
    return [(row, bits) for row in _rows(rect)]


def _slanted(rect: Rect, slant: float, height: float) -> _Shape:
    """A staircase down and to the left from the top right of `rect`."""
    half, step = height * 0.43 / math.sin(slant), SQUARE / math.tan(slant)
    top = rect.x + rect.width - height / 2 + rect.y / math.tan(slant) - step / 2
    return [(row, _bits(top - row * step - half, top - row * step + half)) for row in _rows(rect)]
