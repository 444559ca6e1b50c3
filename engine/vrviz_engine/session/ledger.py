"""Which elements are still uncovered, as bits, and which boxes a cover can do without."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import ONE, ZERO, Words, kernel, popcount
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.session.boxes import Footprint


class Ledger:
    """Covers boxes, and uncovers them last first."""

    def __init__(self, addresses: Offsets) -> None:
        self.uncovered: Words = np.zeros(int(addresses.max(initial=0)) // 64 + 1, np.uint64)
        _set_bits(self.uncovered, addresses)
        self._trail: list[Footprint] = []

    def cover(self, footprint: Footprint) -> int:
        """Cover a box and return how many of its elements were uncovered."""
        words, masks = footprint
        taken, new = _take(self.uncovered, words, masks)
        self._trail.append((words, taken))
        return new

    def uncover(self) -> None:
        words, taken = self._trail.pop()
        self.uncovered[words] |= taken


def count_new(uncovered: Words, footprint: Footprint) -> int:
    words, masks = footprint
    return int(np.bitwise_count(uncovered[words] & masks).sum())


def recount(footprints: Sequence[Footprint], words: int) -> list[int]:
    """What each box adds to those before it, in a ledger of `words` words."""
    uncovered = np.full(words, ~ZERO)
    return [_take(uncovered, *footprint)[1] for footprint in footprints]


def read_bits(uncovered: Words, addresses: Offsets) -> NDArray[np.bool_]:
    """For each address, whether its element is uncovered."""
    return np.unpackbits(uncovered.view(np.uint8), bitorder="little").view(np.bool_)[addresses]


def find_redundant(
    footprints: Sequence[Footprint], drop_order: Sequence[int] | None = None
) -> NDArray[np.bool_]:
    """Flag each box whose every element some other box covers too.

    With `drop_order`, the boxes are tried in that order, and a flagged one no longer counts as
    cover for the rest: all that are flagged can then go together.
    """
    flags = np.zeros(len(footprints), np.bool_)
    if footprints:
        words, masks = (np.concatenate(part) for part in zip(*footprints, strict=True))
        starts = np.cumsum([0, *(part.size for part, _ in footprints)])
        order = np.arange(len(footprints)) if drop_order is None else np.array(drop_order)
        _flag(words, masks, starts, int(words.max()) + 1, order, drop_order is not None, flags)
    return flags


@kernel
def _set_bits(words: Words, addresses: Offsets) -> None:
    for address in addresses:
        words[address >> 6] |= ONE << np.uint64(address & 63)


@kernel
def _take(uncovered: Words, words: Indices, masks: Words) -> tuple[Words, int]:
    taken, new = np.empty(words.size, np.uint64), 0
    for i in range(words.size):
        taken[i] = uncovered[words[i]] & masks[i]
        uncovered[words[i]] ^= taken[i]
        new += popcount(taken[i])
    return taken, new


@kernel
def _flag(
    words: Indices,
    masks: Words,
    starts: Offsets,
    size: int,
    order: Offsets,
    drop: bool,
    flags: NDArray[np.bool_],
) -> None:
    # Chain the entries that share a word; links are entry numbers plus one.
    heads, links = np.zeros(size, np.int64), np.empty(words.size, np.int64)
    for i in range(words.size):
        links[i], heads[words[i]] = heads[words[i]], i + 1
    for box in order:
        alone = ZERO
        for i in range(starts[box], starts[box + 1]):
            alone, other = masks[i], heads[words[i]]
            while other and alone:
                if other != i + 1:
                    alone &= ~masks[other - 1]
                other = links[other - 1]
            if alone:
                break
        flags[box] = alone == ZERO
        if drop and flags[box]:
            for i in range(starts[box], starts[box + 1]):
                masks[i] = ZERO
