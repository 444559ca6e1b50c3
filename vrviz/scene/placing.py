"""Choose which labels to show, and where, so that none overlaps another or a panel."""

import math
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import repeat
from operator import and_, lshift, or_, rshift
from typing import NamedTuple

import numpy as np

from vrviz.scene.head import Head, Rect
from vrviz.scene.sketch import Label

#: The view is a grid of squares this many pixels wide, one bit each.
SQUARE = 3
_GAP = 2.5
_RISE = 2 * SQUARE

#: The share of its width that a label moves outwards, and the most that it then rises.
_TRIES = (0, 2 * _RISE), (0.22, _RISE), (0, 1000), (0.4, 1000), (-0.4, 1000)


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
    across, down = head.size
    # Each column of the grid is an integer, with the top square lowest; so is each of a label's.
    taken = [0] * (int(across / SQUARE) + 4)
    for x, y, width, height in panels:
        shape = _upright(_squares(width + _GAP), _squares(height))
        _claim(taken, shape, int(max(x, 0) / SQUARE), int(max(y, 0) / SQUARE))
    pixels, depths = head.project(np.array([label.anchor for label in labels]))
    spots, ahead = pixels.tolist(), depths.tolist()
    placed = []
    for i in sorted(range(len(labels)), key=lambda i: labels[i].rank):
        label, (x, y), (width, height) = labels[i], spots[i], sizes[i]
        left, top, wide, tall = _bounds(label, x, y, width, height)
        if ahead[i] < 0.05 or not (0 <= left <= across - wide and 0 <= top <= down - tall):
            continue
        row = _squares(top)
        if label.slant:
            shape = _slanted(_squares(wide), _squares(tall), label.slant, height)
        else:
            shape = _upright(_squares(wide + 2 * _GAP), max(_squares(top + tall) - row, 1))
        outwards = math.copysign(width, x - head.centre[0])
        for share, rise in _TRIES if label.rise else ((0, 0),):
            aside = share * outwards
            column = _squares(min(max(left + aside - _GAP, 0), across - wide))
            under = taken[column : column + len(shape)]
            if not label.slant:
                under = [reduce(or_, under, 0)]
            for risen in range(0, min(rise, label.rise, int(top)) + 1, _RISE):
                high = row - risen // SQUARE
                if not any(map(and_, map(rshift, under, repeat(high)), shape, strict=False)):
                    break
            else:
                continue
            _claim(taken, shape, column, high)
            seen = Rect(left + aside, top - risen, wide, tall)
            placed.append(Placed(i, aside, risen, seen))
            break
    return placed


def _bounds(label: Label, x: float, y: float, width: float, height: float) -> Rect:
    if label.slant:
        cos, sin = math.cos(label.slant), math.sin(label.slant)
        x, y = x + label.offset[0] * cos, y - label.offset[0] * sin
        return Rect(x - width * cos - height / 2, y, width * cos + height, width * sin)
    left = x + label.offset[0] - width * label.align[0]
    return Rect(left, y - label.offset[1] - height * (1 - label.align[1]), width, height)


def _squares(pixels: float) -> int:
    return int(pixels / SQUARE + 0.5)


def _claim(taken: list[int], shape: list[int], column: int, row: int) -> None:
    span = slice(column, column + len(shape))
    taken[span] = map(or_, taken[span], map(lshift, shape, repeat(row)), strict=False)


def _upright(width: int, height: int) -> list[int]:
    return [(1 << height) - 1] * width


@lru_cache(256)
def _slanted(width: int, height: int, slant: float, text_height: float) -> list[int]:
    """A staircase down and to the left from the top right corner."""
    tread = _squares(text_height * 0.86 / math.sin(slant))
    columns = [0] * max(width, tread)
    for row in range(height):
        _claim(columns, [1] * tread, max(width - tread - round(row / math.tan(slant)), 0), row)
    return columns
