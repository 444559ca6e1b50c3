"""A couple's pseudo-concept m' × g' as *lines* of bits: its attributes or its objects.

Equal lines always join a concept together, so the first of them, their *head*, stands for all.
"""

import numpy as np

from vrviz_engine.bits import (
    LOW,
    ONE,
    SPREAD,
    ZERO,
    Floats,
    Words,
    kernel,
    look_ahead,
    lowest_bit,
    popcount,
    signed,
    unsigned,
)
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.measures import Measure

#: What `gather` says of each line: its bits, its uncovered couples, and its next equal or -1.
COUNT, OPEN, NEXT = range(3)
#: And of those that a head stands for: how many they are, which is 0 for any other line; how many
#: some object lacks, the least and most support of those, and a floor for any union with them
#: and m. The last two are the search's, for their uncovered couples and how many have any.
WIDTH, MEASURED, LEAST, MOST, UNION, NEW, HOLDING = range(3, 10)


def weights(measure: Measure, n: int, supports: Offsets) -> Floats:
    """What each attribute adds to a sum: log(n / support) for lift, else 1 / support."""
    held = np.maximum(supports, 1)
    each = np.log(max(n, 1) / held) if measure is Measure.LIFT else 1 / held
    return np.where(supports < n, each, 0)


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
        look_ahead(holders, first + i, starts, items)
        look_ahead(holders, first + i, starts, addresses)
        for p in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
            j = local[unsigned(items[p])]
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


@kernel
def gather(
    row: Indices,
    lines: Words,
    flipped: bool,
    supports: Offsets,
    n: int,
    weights: Floats,
    need: int,
    unscored: float,
) -> tuple[Offsets, Floats]:
    """The facts of the lines with `need` bits, and for each attribute its weight or its equals'.

    An `unscored` above 0 is bond's or all-confidence's threshold, and says that only the best
    concept is sought. Lines that are too short to match the closure of m are then left out too.
    """
    _, k, length = lines.shape
    facts, sums, full = np.empty((k, 10), np.int64), np.empty(row.size), 0
    for j in range(k):
        count = popcount(lines[0, j, 0])
        for w in range(1, length):
            count += popcount(lines[0, j, np.uint64(w)])
        facts[j, COUNT], facts[j, WIDTH], full = count, 0, max(full, count)
    for j in range(row.size if flipped else 0):
        sums[j] = weights[row[j]]
    if unscored > 0:
        measured, union = 0, full
        for j in range(k):
            if facts[j, COUNT] == full and supports[row[j]] < n:
                measured, union = measured + 1, union + supports[row[j]] - full
        share = full / union if measured > 1 else min(unscored, 1.0) * measured
        need = max(need, signed(full * share * (1 - 1e-7) + 1))
    heads = np.zeros(2 * k, np.int32)  # a hash table of positions, plus one
    for j in range(k):
        if facts[j, COUNT] < need:
            continue
        code, fresh = ZERO, 0
        for w in range(length):
            fresh += popcount(lines[1, j, w])
            code = (lines[0, j, w] ^ lines[0, j, w] >> np.uint64(29) ^ code) * SPREAD
            code ^= code >> np.uint64(32)
        place = signed(code >> np.uint64(33)) * heads.size >> 31
        while heads[place]:
            head, w = heads[place] - 1, 0
            while w < length and lines[0, head, w] == lines[0, j, w]:
                w += 1
            if w == length:
                facts[j, NEXT], facts[head, NEXT] = facts[head, NEXT], j
                break
            place = place + 1 if place + 1 < heads.size else 0
        if not heads[place]:
            heads[place], facts[j, NEXT], facts[j, LEAST] = j + 1, -1, LOW
            facts[j, MEASURED] = facts[j, MOST] = facts[j, UNION] = 0
        head, facts[j, OPEN] = heads[place] - 1, fresh
        facts[head, WIDTH] += 1
        if flipped:
            continue
        support, sums[j] = supports[row[j]], 0.0
        if support < n:
            union = support + (full - facts[j, COUNT] if full < n else 0)
            facts[head, MEASURED] += 1
            facts[head, LEAST] = min(facts[head, LEAST], support)
            facts[head, MOST] = max(facts[head, MOST], support)
            facts[head, UNION] = max(facts[head, UNION], union)
            sums[head] += weights[row[j]]
    return facts, sums
