"""Iterated first fit (Culberson), a column's worth of couples at a time.

A group is a rectangle: the attributes that it uses, and all objects with those. A round takes
the groups in a new order and puts each one's couples into the first new group that stays a
rectangle. An old group opens at most one new one, so the count never rises.
"""

from collections.abc import Sequence

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Flags, Words, draw, kernel, lowest_bit, popcount, subkernel
from vrviz_engine.concepts.minimum.graph import Graph
from vrviz_engine.context import Indices
from vrviz_engine.session.ledger import read_bits

_MOST_BITS = 1 << 28


class Grouping:
    """Cliques that hold all of a graph's vertices, beginning with the concepts of `intents`."""

    def __init__(self, graph: Graph, intents: Sequence[Indices]) -> None:
        table = graph.table
        objects, attributes = (
            _compact(graph.rows, table.starts.size - 1),
            _compact(graph.columns, table.slots.size),
        )
        self._attributes = np.flatnonzero(attributes >= 0).astype(np.int32)
        width, words = self._attributes.size, int(objects.max()) // 64 + 1
        rows = np.repeat(objects, np.diff(table.starts))
        self._crosses = _pack(attributes[table.items], rows, width, words)
        self._wanted = _pack(attributes[graph.columns], objects[graph.rows], width, words)
        groups = np.repeat(np.arange(len(intents), dtype=np.int32), [i.size for i in intents])
        used = attributes[np.concatenate(intents)]
        self._used = _pack(groups, used, len(intents), (width + 63) // 64)

    @staticmethod
    def fits(graph: Graph, groups: int) -> bool:
        """Whether the graph's rows and columns are few enough to keep as bits."""
        height, width = (np.count_nonzero(np.bincount(a)) for a in (graph.rows, graph.columns))
        return max(groups, int(width)) * max(int(height), int(width)) <= _MOST_BITS

    @property
    def count(self) -> int:
        return len(self._used)

    def intents(self) -> list[Indices]:
        return [
            self._attributes[read_bits(used, np.arange(self._attributes.size))]
            for used in self._used
        ]

    def improve(self, work: int, goal: int, random: Words, stop: Flags) -> int:
        """Make rounds until `goal` groups are left or `work` is done, and return the work done."""
        self._used, spent = _regroup(
            self._crosses, self._wanted, self._used, goal, work, random, stop
        )
        return spent


def _compact(positions: Indices, size: int) -> Indices:
    """New numbers for the positions that occur, and -1 for the others."""
    present = np.bincount(positions, minlength=size) > 0
    return np.where(present, present.cumsum() - 1, -1).astype(np.int32)


@kernel
def _pack(lines: Indices, places: Indices, count: int, words: int) -> Words:
    bits = np.zeros((count, words), np.uint64)
    for i in range(lines.size):
        if lines[i] >= 0 and places[i] >= 0:
            bits[lines[i], places[i] >> 6] |= ONE << np.uint64(places[i] & 63)
    return bits


@subkernel
def _extents(crosses: Words, used: Words) -> Words:
    extents = np.empty((used.shape[0], crosses.shape[1]), np.uint64)
    for k in range(used.shape[0]):
        for w in range(crosses.shape[1]):
            extents[k, w] = ~ZERO
        for b in range(used.shape[1]):
            _narrow(crosses, extents, k, b, used[k, b])
    return extents


@subkernel
def _narrow(crosses: Words, extents: Words, k: int, b: int, attributes: np.uint64) -> None:
    """Keep in extent `k` the objects with all of `attributes`, which are word `b` of a set."""
    while attributes:
        m = b * 64 + lowest_bit(attributes)
        attributes &= attributes - ONE
        for w in range(crosses.shape[1]):
            extents[k, w] &= crosses[m, w]


@kernel
def _regroup(
    crosses: Words, wanted: Words, groups: Words, goal: int, work: int, random: Words, stop: Flags
) -> tuple[Words, int]:
    (count, breadth), words = groups.shape, crosses.shape[1]
    old_used, old_extents = groups.copy(), _extents(crosses, groups)
    used, extents = groups.copy(), old_extents.copy()
    # Per group, the attributes shared by the objects of the couples put into it.
    common = groups.copy()
    order, ranks = np.empty(count, np.int64), np.empty(count, np.int64)
    piece, taken = np.empty(words, np.uint64), np.empty(words, np.uint64)
    spent = 0
    while count > goal and spent < work and not stop[0]:
        # The order is random, or reversed. A couple in several groups is the lowest-ranked one's:
        # the one it was put in, the one that comes last, or any. Mixing these leaves more traps.
        shuffle, owner = draw(random, 10) < 7, draw(random, 3) if spent else 0
        for j in range(count):
            other = draw(random, j + 1) if shuffle else j
            order[j] = order[other]
            order[other] = count - 1 - j
        for i in range(count):
            j = order[i]
            ranks[j] = j if owner == 0 else -i if owner == 1 else draw(random, 1 << 20) << 32 | j
            if draw(random, 6) == 0:
                # A group may also hold its couples as a wider, shorter rectangle.
                for b in range(breadth):
                    _narrow(crosses, old_extents, j, b, common[j, b] & ~old_used[j, b])
                    old_used[j, b] = common[j, b]
        made = 0
        for j in order[:count]:
            for b in range(breadth):
                attributes = old_used[j, b]
                while attributes:
                    bit = attributes & ~(attributes - ONE)
                    m = b * 64 + lowest_bit(attributes)
                    attributes ^= bit
                    left = ZERO
                    for w in range(words):
                        piece[w] = wanted[m, w] & old_extents[j, w]
                        left |= piece[w]
                    for i in range(count):
                        if old_used[i, b] & bit and ranks[i] < ranks[j] and left:
                            left = ZERO
                            for w in range(words):
                                piece[w] &= ~old_extents[i, w]
                                left |= piece[w]
                            spent += words + 16
                    spent += words + 8 * count
                    k = -1
                    while left:
                        k += 1
                        if k == made:
                            made += 1
                            for c in range(breadth):
                                used[k, c], common[k, c] = ZERO, ~ZERO
                            common[k, breadth - 1] >>= np.uint64(-crosses.shape[0] & 63)
                            for w in range(words):
                                extents[k, w] = ~ZERO
                        if not common[k, b] & bit:
                            continue
                        met = ZERO
                        for w in range(words):
                            met |= piece[w] & extents[k, w]
                        spent += words + 16
                        if not met:
                            continue
                        left = ZERO
                        for w in range(words):
                            taken[w] = piece[w] & extents[k, w]
                        for w in range(words):
                            piece[w] ^= taken[w]
                            left |= piece[w]
                        for w in range(words):
                            extents[k, w] &= crosses[m, w]
                        used[k, b] |= bit
                        first = 0
                        while not taken[first]:
                            first += 1
                        for c in range(breadth):
                            others = common[k, c] & ~used[k, c]
                            spent += 8 * popcount(others)
                            while others:
                                a = c * 64 + lowest_bit(others)
                                others &= others - ONE
                                lacking = taken[first] & ~crosses[a, first]
                                if not lacking:
                                    for w in range(words):
                                        lacking |= taken[w] & ~crosses[a, w]
                                    spent += words + 16
                                if lacking:
                                    common[k, c] ^= ONE << np.uint64(a & 63)
                        spent += 4 * words
        old_used, used, old_extents, extents, count = used, old_used, extents, old_extents, made
    return old_used[:count], spent
