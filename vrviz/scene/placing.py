"""Choose which labels to show, and where, so that none overlaps another or a panel."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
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
    # All of the grid is one integer, row after row, and so is the shape of each label.
    stride, taken = int(across / SQUARE) + 4, 0
    for x, y, width, height in panels:
        corner = int(max(y, 0) / SQUARE) * stride + int(max(x, 0) / SQUARE)
        taken |= _upright(_squares(width + _GAP), _squares(height), stride) << corner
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
            shape = _slanted(_squares(wide), _squares(tall), label.slant, height, stride)
        else:
            shape = _upright(_squares(wide + 2 * _GAP), max(_squares(top + tall) - row, 1), stride)
        outwards = math.copysign(width, x - head.centre[0])
        for share, rise in _TRIES if label.rise else ((0, 0),):
            aside = share * outwards
            column = _squares(min(max(left + aside - _GAP, 0), across - wide))
            for risen in range(0, min(rise, label.rise, int(top)) + 1, _RISE):
                room = shape << (row - risen // SQUARE) * stride + column
                if not taken & room:
                    break
            else:
                continue
            taken |= room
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


@lru_cache(1024)
def _upright(width: int, height: int, stride: int) -> int:
    return sum(((1 << width) - 1) << row * stride for row in range(height))


@lru_cache(256)
def _slanted(width: int, height: int, slant: float, text_height: float, stride: int) -> int:
    """A staircase down and to the left from the top right corner."""
    tread = _squares(text_height * 0.86 / math.sin(slant))
    starts = (max(width - tread - round(row / math.tan(slant)), 0) for row in range(height))
    return sum(((1 << tread) - 1) << row * stride + start for row, start in enumerate(starts))
