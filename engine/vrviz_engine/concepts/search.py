"""Branch and bound for the most pertinent concepts that hold one couple.

The concepts holding (g, m) are the closed sets between m and g'. They are walked depth first by
Close-by-One (Kuznetsov) over bits local to m' × g'. A node sorts its remaining attributes by
rising count; child i adds the i-th, may add later ones, and must not close over earlier ones.
So every extent below child i is at most that child's, and its bound is the measure at that
size with the most favourable later attributes. Children are visited best bound first.
"""

from __future__ import annotations

import math

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Flags, Floats, Words, kernel, popcount
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.measures import Measure

BOND, ALL_CONFIDENCE, ANY_CONFIDENCE, CONFIDENCE, LIFT, GAIN, COVERAGE = (m.code for m in Measure)
#: Pertinences this close are equal: relatively, or absolutely on lift's logarithm.
TOLERANCE = 1e-9
#: Entries in the search stack. Only rows of many thousand attributes can fill it.
_STACK = 1 << 25
_LOW = (1 << 32) - 1


@kernel
def value(
    measure: int,
    n: int,
    size: int,
    width: int,
    measured: int,
    least: int,
    most: int,
    inverse: float,
    rarity: float,
    union: int,
    new: int,
) -> float:
    """The measure of a concept with `size` objects and `width` attributes.

    The rest describes its `measured` attributes, those that some object lacks: the least and
    most support, the sums of 1 / support and of log(n / support), and the objects with any.
    """
    if measure == BOND:
        return size / union
    if measure == ALL_CONFIDENCE:
        return size / most
    if measure == ANY_CONFIDENCE:
        return size / least
    if measure == CONFIDENCE:
        return size * inverse / measured
    if measure == LIFT:
        return math.log(size / n) + rarity
    if measure == GAIN:
        return float(size * width - size - width)
    return float(new)


@kernel
def compare(measure: int, first: float, second: float) -> int:
    """1 if the first pertinence is higher, -1 if it is lower, 0 within the tolerance."""
    slack = TOLERANCE if measure == LIFT else TOLERANCE * max(abs(first), abs(second))
    return 0 if abs(first - second) <= slack else 1 if first > second else -1


@kernel
def union_size(table: Table, attributes: Indices, count: int, scratch: Words) -> int:
    """How many objects have any of the first `count` attributes. `scratch` is and stays zero."""
    _, _, column_starts, holders, _, slots, bits, _ = table
    size = 0
    for i in range(count):
        slot = slots[attributes[i]]
        if slot >= 0:
            for w in range(scratch.size):
                size += popcount(bits[slot, w] & ~scratch[w])
                scratch[w] |= bits[slot, w]
    filled = size > 0
    for i in range(count):
        m = attributes[i]
        if slots[m] < 0:
            for place in range(column_starts[m], column_starts[m + 1]):
                g = holders[place]
                bit = ONE << np.uint64(g & 63)
                size += scratch[g >> 6] & bit == ZERO
                scratch[g >> 6] |= bit
    if filled:
        for w in range(scratch.size):
            scratch[w] = ZERO
    else:
        for i in range(count):
            for place in range(column_starts[attributes[i]], column_starts[attributes[i] + 1]):
                scratch[holders[place] >> 6] = ZERO
    return size


@kernel
def _localise(
    table: Table, uncovered: Words, row: Indices, m: int, local: Indices
) -> tuple[Words, Words]:
    """The columns of `row` cut down to the objects of `m`: all crosses, and the uncovered.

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
    crosses = np.zeros((row.size, length), np.uint64)
    fresh = np.zeros((row.size, length), np.uint64)
    if own >= 0:
        for j in range(row.size):
            slot = slots[row[j]]
            if slot >= 0:
                for w in range(width):
                    if bits[own, w]:
                        crosses[j, word_of[w]] = bits[own, w] & bits[slot, w]
                        fresh[j, word_of[w]] = bits[own, w] & uncovered[slot * width + w]
                continue
            for place in range(column_starts[row[j]], column_starts[row[j] + 1]):
                g = holders[place]
                bit = bits[own, g >> 6] & ONE << np.uint64(g & 63)
                if bit:
                    crosses[j, word_of[g >> 6]] |= bit
                    if uncovered[bits.size + (place >> 6)] >> np.uint64(place & 63) & ONE:
                        fresh[j, word_of[g >> 6]] |= bit
        return crosses, fresh
    for j in range(row.size):
        local[row[j]] = j
    for i in range(support):
        g = holders[first + i]
        for p in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
            j = local[np.uint32(items[p])]
            if j >= 0:
                is_open = uncovered[addresses[p] >> 6] >> np.uint64(addresses[p] & 63) & ONE
                crosses[j, i >> 6] |= ONE << np.uint64(i & 63)
                fresh[j, i >> 6] |= is_open << np.uint64(i & 63)
    for j in range(row.size):
        local[row[j]] = -1
    return crosses, fresh


@kernel
def _precedes(intents: Flags, first: int, second: int) -> bool:
    """Whether one row of flags, read as a sorted tuple of positions, is before another."""
    for j in range(intents.shape[1]):
        if intents[first, j] != intents[second, j]:
            # The row without j is the smaller only if it ends here, as a prefix.
            without = second if intents[first, j] else first
            goes_on = False
            for later in range(j + 1, intents.shape[1]):
                goes_on |= intents[without, later] != 0
            return goes_on == (without == second)
    return False


@kernel
def _keep(measure: int, intents: Flags, figures: Floats, found: int) -> None:
    """Move row `found` up to its rank: by pertinence, then new couples, then intent."""
    for i in range(found, 0, -1):
        order = compare(measure, figures[i, 0], figures[i - 1, 0])
        if order == 0:
            order = int(figures[i, 1] - figures[i - 1, 1])
        if order < 0 or (order == 0 and not _precedes(intents, i, i - 1)):
            return
        for j in range(intents.shape[1]):
            intents[i, j], intents[i - 1, j] = intents[i - 1, j], intents[i, j]
        for j in range(figures.shape[1]):
            figures[i, j], figures[i - 1, j] = figures[i - 1, j], figures[i, j]


@kernel
def _sort(keys: Offsets, level: int, low: int, high: int) -> None:
    """Shell sort of part of a row, which is short and nearly sorted as a rule."""
    gap = 1
    while gap * 64 < high - low:
        gap = gap * 3 + 1
    while gap:
        for i in range(low + gap, high):
            key, j = keys[level, i], i
            while j - gap >= low and keys[level, j - gap] > key:
                keys[level, j] = keys[level, j - gap]
                j -= gap
            keys[level, j] = key
        gap //= 3


@kernel
def search(
    table: Table,
    uncovered: Words,
    row: Indices,
    m: int,
    measure: int,
    threshold: float,
    min_objects: int,
    min_attributes: int,
    wanted: int,
    budget: tuple[int, int],
    local: Indices,
    scratch: Words,
    stop: Flags,
) -> tuple[Flags, Floats, int, bool]:
    """The `wanted` best concepts whose intent holds `m` and lies in `row`, best first.

    Returns their intents as flags over `row`; for each its pertinence, new couples, objects and
    measured attributes; how many rows of those are filled; and whether the search ended within
    `budget`: the concepts that it may visit once it has `wanted` of them, and while it has fewer.
    The walk's order does not depend on `wanted`.
    """
    column_starts, n, k = table.column_starts, table.starts.size - 1, row.size
    crosses, fresh = _localise(table, uncovered, row, m, local)
    length = crosses.shape[1]
    own_support = column_starts[m + 1] - column_starts[m]
    levels = min(k, own_support, _STACK // k + 2) + 1
    extents = np.empty((levels, length), np.uint64)
    # Per level: its attributes as count << 32 | position, the excluded first, and their bounds.
    keys, bounds = np.empty((levels, k), np.int64), np.empty((levels, k))
    # Per level: where the free keys begin and end, the intent's size, and bond's denominator.
    marks = np.zeros((levels, 4), np.int64)
    chosen, measured_set = np.empty(k, np.int32), np.empty(k, np.int32)
    # Per attribute: its support, a floor for any union with it and m, its uncovered couples.
    facts, weights = np.zeros((3, k), np.int64), np.empty((2, k))
    intents, figures = np.empty((wanted + 1, k), np.uint8), np.empty((wanted + 1, 4))

    # Level 0 is a stand-in parent whose only child is the closure of m.
    place = 1
    for j in range(k):
        support = column_starts[row[j] + 1] - column_starts[row[j]]
        both = 0
        for w in range(length):
            both += popcount(crosses[j, w])
            facts[2, j] += popcount(fresh[j, w])
        facts[0, j] = support
        facts[1, j] = support + (own_support - both if own_support < n else 0)
        weights[0, j], weights[1, j] = 1 / support, math.log(n / support)
        keys[0, 0 if row[j] == m else place] = both << 32 | j
        place += row[j] != m
        bounds[0, j] = -np.inf
    for w in range(length):
        extents[0, w] = ~ZERO
    bounds[0, 0], marks[0, 1] = 0.0, k

    level = found = visited = 0
    proved = True
    while level >= 0:
        pick, bound, end = -1, -np.inf, marks[level, 1]
        for i in range(marks[level, 0], end):
            if bounds[level, i] > bound:
                pick, bound = i, bounds[level, i]
        standing = 1 if found < wanted else compare(measure, bound, figures[wanted - 1, 0])
        if pick < 0 or standing < 0:
            level -= 1
            continue
        bounds[level, pick] = -np.inf
        size, added, width = keys[level, pick] >> 32, keys[level, pick] & _LOW, marks[level, 2]
        chosen[width] = added
        width += 1
        if standing == 0 and measure == COVERAGE:
            # Late in a cover millions of concepts tie. The first intent below here takes
            # every free attribute short of its last; go on only if that one would place.
            last = 0
            for j in range(k):
                intents[wanted, j] = 0
            for i in range(width):
                intents[wanted, chosen[i]] = 1
                last = max(last, chosen[i])
            for i in range(pick + 1, end):
                intents[wanted, keys[level, i] & _LOW] = keys[level, i] & _LOW < last
            if not _precedes(intents, wanted, wanted - 1):
                continue
        if visited >= (budget[0] if found == wanted else budget[1]) or stop[0]:
            return intents, figures, found, False
        visited += 1

        child = level + 1
        for w in range(length):
            extents[child, w] = extents[level, w] & crosses[added, w]
        repeated = False
        for i in range(pick):
            keys[child, i] = keys[level, i]
            if keys[level, i] >> 32 >= size:
                j, w = keys[level, i] & _LOW, 0
                while w < length and extents[child, w] & ~crosses[j, w] == ZERO:
                    w += 1
                if w == length:
                    repeated = True
                    break
        if repeated:
            continue
        free = pick
        for i in range(pick + 1, end):
            j, count = keys[level, i] & _LOW, 0
            for w in range(length):
                count += popcount(extents[child, w] & crosses[j, w])
            if count == size:
                chosen[width] = j
                width += 1
            elif count >= min_objects:
                keys[child, free] = count << 32 | j
                free += 1

        measured, least, most, inverse, rarity, union = 0, n, 0, 0.0, 0.0, marks[level, 3]
        for i in range(width):
            j = chosen[i]
            if facts[0, j] < n:
                measured_set[measured] = row[j]
                measured += 1
                least, most = min(least, facts[0, j]), max(most, facts[0, j])
                inverse, rarity = inverse + weights[0, j], rarity + weights[1, j]
                union = max(union, facts[1, j])
        floor = figures[wanted - 1, 0] if found == wanted else -np.inf
        if measure == BOND and measured > 1:
            if found == wanted and compare(measure, size / union, floor) < 0:
                continue  # bond only falls as the intent grows
            union = union_size(table, measured_set, measured, scratch)
        pertinence = threshold
        if measured > 1 or measure > LIFT:
            pertinence = value(
                measure, n, size, width, measured, least, most, inverse, rarity, union, 0
            )
        places = found < wanted or measure == COVERAGE or compare(measure, pertinence, floor) >= 0
        new = open_columns = 0
        if places:
            for i in range(width):
                j, count = chosen[i], 0
                if facts[2, j]:
                    for w in range(length):
                        count += popcount(extents[child, w] & fresh[j, w])
                new += count
                open_columns += count > 0
        if measure == COVERAGE:
            pertinence = float(new)
            places = pertinence >= floor
        if places and width >= min_attributes:
            for j in range(k):
                intents[found, j] = 0
            for i in range(width):
                intents[found, chosen[i]] = 1
            figures[found, 0], figures[found, 1] = pertinence, new
            figures[found, 2], figures[found, 3] = size, measured
            _keep(measure, intents, figures, found)
            found = min(found + 1, wanted)
        if free == pick:
            continue
        if child + 1 == levels:
            proved = False
            continue

        # Bound each child, from the last to the first, gathering what later attributes offer.
        _sort(keys, child, pick, free)
        mean = inverse / max(measured, 1)
        rarest, excess, later_new, later_columns = n, 0.0, 0, 0
        for i in range(free - 1, pick - 1, -1):
            j, count = keys[child, i] & _LOW, keys[child, i] >> 32
            widest = width + free - i
            rarest, rarity = min(rarest, facts[0, j]), rarity + weights[1, j]
            rise = (weights[0, j] - mean + excess) / (measured + 1)
            excess += max(weights[0, j] - mean, 0.0)
            best_mean = min(mean + rise, max(mean, 1 / rarest))
            if measure == COVERAGE and facts[2, j]:
                gained = 0
                for w in range(length):
                    gained += popcount(extents[child, w] & fresh[j, w])
                later_new, later_columns = later_new + gained, later_columns + (gained > 0)
            if widest < min_attributes:
                bounds[child, i] = -np.inf
            elif measured == 0 and measure <= LIFT:
                bounds[child, i] = 1e300  # a child may have one attribute, and so the threshold
            else:
                bounds[child, i] = value(
                    measure,
                    n,
                    count,
                    widest,
                    1,
                    min(least, rarest),
                    max(most, facts[0, j]),
                    best_mean,
                    rarity,
                    max(union, facts[1, j]),
                    min(new, count * open_columns) + min(later_new, count * later_columns),
                )
        marks[child, 0], marks[child, 1], marks[child, 2], marks[child, 3] = (
            pick,
            free,
            width,
            union,
        )
        level = child
    return intents, figures, found, proved
