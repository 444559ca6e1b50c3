"""A couple's pseudo-concept m' × g' as bits, seen from its attributes or from its objects."""

from __future__ import annotations

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Words, kernel, lowest_bit, popcount
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices


@kernel
def by_attribute(table: Table, uncovered: Words, row: Indices, m: int, local: Indices) -> Words:
    """The columns of `row` cut down to the objects of `m`: all crosses, and then the uncovered.

    `local` has an entry per attribute; it is and stays -1.
    """
    starts, items, column_starts, holders, _, slots, bits, addresses = table
    own, width = slots[m], bits.shape[1]
    first, support = column_starts[m], column_starts[m + 1] - column_starts[m]
    # A frequent m keeps its own words, less the empty ones; a rare one is packed afresh.
    word_of = np.empty(width if own >= 0 else 0, np.int64)
    length = 0 if own >= 0 else (support + 63) >> 6
    for w in range(word_of.size):
        word_of[w] = length
        length += bits[own, w] != ZERO
    lines = np.zeros((2, row.size, length), np.uint64)
    if own >= 0:
        for j in range(row.size):
            slot = slots[row[j]]
            if slot >= 0:
                for w in range(width):
                    if bits[own, w]:
                        lines[0, j, word_of[w]] = bits[own, w] & bits[slot, w]
                        lines[1, j, word_of[w]] = bits[own, w] & uncovered[slot * width + w]
                continue
            for place in range(column_starts[row[j]], column_starts[row[j] + 1]):
                g = holders[place]
                bit = bits[own, g >> 6] & ONE << np.uint64(g & 63)
                if bit:
                    lines[0, j, word_of[g >> 6]] |= bit
                    if uncovered[bits.size + (place >> 6)] >> np.uint64(place & 63) & ONE:
                        lines[1, j, word_of[g >> 6]] |= bit
        return lines
    for j in range(row.size):
        local[row[j]] = j
    for i in range(support):
        g = holders[first + i]
        for p in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
            j = local[np.uint32(items[p])]
            if j >= 0:
                is_open = uncovered[addresses[p] >> 6] >> np.uint64(addresses[p] & 63) & ONE
                lines[0, j, i >> 6] |= ONE << np.uint64(i & 63)
                lines[1, j, i >> 6] |= is_open << np.uint64(i & 63)
    for j in range(row.size):
        local[row[j]] = -1
    return lines


@kernel
def by_object(columns: Words, own: int, support: int) -> Words:
    """The transpose of `by_attribute`, in which column `own` has all `support` objects."""
    _, k, length = columns.shape
    lines, places = np.zeros((2, support, (k + 63) >> 6), np.uint64), np.empty(64, np.uint64)
    before = 0
    for w in range(length):
        objects = columns[0, own, w]
        for i in range(64):
            places[i] = before + popcount(objects & (ONE << np.uint64(i)) - ONE)
        before += popcount(objects)
        for j in range(k):
            word, fresh, shift = columns[0, j, w], columns[1, j, w], np.uint64(j & 63)
            while word:
                at = np.uint64(lowest_bit(word))
                word &= word - ONE
                lines[0, places[at], j >> 6] |= ONE << shift
                lines[1, places[at], j >> 6] |= (fresh >> at & ONE) << shift
    return lines
