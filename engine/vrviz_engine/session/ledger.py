"""Which elements are still uncovered, as bits, and which boxes a cover can do without."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import ONE, Words, kernel, popcount
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import giving_way
from vrviz_engine.session.boxes import Footprint


class Ledger:
    """Covers boxes, and uncovers them last first."""

    def __init__(self, addresses: Offsets) -> None:
        self.uncovered: Words = set_bits(addresses, int(addresses.max(initial=0)) // 64 + 1)
        self._trail: list[Footprint] = []

    def cover(self, footprint: Footprint) -> int:
        """Cover a box and return how many of its elements were uncovered."""
        words, masks = footprint
        taken, new = take(self.uncovered, words, masks)
        self._trail.append((words, taken))
        return new

    def uncover(self) -> None:
        words, taken = self._trail.pop()
        self.uncovered[words] |= taken


def count_new(uncovered: Words, footprint: Footprint) -> int:
    return _count(uncovered, *footprint)


def recount(footprints: Sequence[Footprint], wanted: Words) -> list[int]:
    """How many `wanted` elements each box adds to those before it."""
    uncovered = wanted.copy()
    return [take(uncovered, *footprint)[1] for footprint in giving_way(footprints)]


def read_bits(uncovered: Words, addresses: Offsets) -> NDArray[np.bool_]:
    """For each address, whether its element is uncovered."""
    return np.unpackbits(uncovered.view(np.uint8), bitorder="little").view(np.bool_)[addresses]


def find_redundant(
    footprints: Sequence[Footprint], wanted: Words, drop_order: Sequence[int] | None = None
) -> NDArray[np.bool_]:
    """Flag each box whose every `wanted` element some other box covers too.

    With `drop_order`, the boxes are tried in that order, and a flagged one no longer counts as
    cover for the rest: all that are flagged can then go together.
    """
    flags = np.zeros(len(footprints), np.bool_)
    order = range(len(footprints)) if drop_order is None else drop_order
    # A box is needed for those elements that no later box and no earlier, kept box covers.
    uncovered = wanted.copy()
    unlater = [take(uncovered, *footprints[i])[0] for i in giving_way(reversed(order))]
    uncovered[:] = wanted
    for i in giving_way(order):
        flags[i] = not _count(uncovered, footprints[i][0], unlater.pop())
        if drop_order is None or not flags[i]:
            take(uncovered, *footprints[i])
    return flags


@kernel
def set_bits(addresses: Offsets, size: int) -> Words:
    words = np.zeros(size, np.uint64)
    for address in addresses:
        words[address >> 6] |= ONE << np.uint64(address & 63)
    return words


@kernel
def take(uncovered: Words, words: Indices, masks: Words) -> tuple[Words, int]:
    """Clear a footprint's bits; return those that were set, and their number."""
    taken, new = np.empty(words.size, np.uint64), 0
    for i in range(words.size):
        taken[i] = uncovered[words[i]] & masks[i]
        uncovered[words[i]] ^= taken[i]
        new += popcount(taken[i])
    return taken, new


@kernel
def _count(uncovered: Words, words: Indices, masks: Words) -> int:
    count = 0
    for i in range(words.size):
        count += popcount(uncovered[words[i]] & masks[i])
    return count
