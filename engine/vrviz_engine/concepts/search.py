"""Branch and bound for the most pertinent concepts that hold one couple.

The concepts holding (g, m) are the closed sets between m and g'. They are walked depth first by
Close-by-One (Kuznetsov) over bits local to m' × g'. A node sorts its remaining attributes by
rising count; child i adds the i-th, may add later ones, and must not close over earlier ones.
So every extent below child i is at most that child's, and its bound is the measure at that
size with the most favourable later attributes. Children are visited best bound first.
Attributes that are equal within m' always come together, so the first of them stands for all.
"""

from __future__ import annotations

import math

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Flags, Floats, Words, kernel, popcount, subkernel
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.measures import Measure

BOND, ALL_CONFIDENCE, ANY_CONFIDENCE, CONFIDENCE, LIFT, GAIN, COVERAGE = (m.code for m in Measure)
#: Pertinences this close are equal: relatively, or absolutely on lift's logarithm.
TOLERANCE = 1e-9
#: Entries in the search stack. Only rows of many thousand attributes can fill it.
_STACK = 1 << 25
_LOW = (1 << 32) - 1
#: With more children than this, it pays to find the equal ones all at once.
_CROWD = 64
#: What `_gather` says of the attributes that one stands for: their objects within m', how many
#: they are, how many some object lacks, the least and most support of those, and a floor for any
#: union with them and m. Then, of each attribute: its uncovered couples, and its next equal or -1.
_COUNT, _WIDTH, _MEASURED, _LEAST, _MOST, _UNION, _OPEN, _NEXT = range(8)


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


@subkernel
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


@subkernel
def _mix(code: int, word: np.uint64) -> int:
    """A 31-bit hash of the words so far."""
    mixed = (word ^ word >> np.uint64(29) ^ np.uint64(code)) * np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(mixed >> np.uint64(33)))


@subkernel
def _gather(
    table: Table, row: Indices, own_support: int, crosses: Words, fresh: Words
) -> tuple[Offsets, Floats]:
    """The facts of each attribute of `row`, and the sums of 1 / support and log(n / support)."""
    (k, length), n = crosses.shape, table.starts.size - 1
    facts, weights = np.zeros((k, 8), np.int64), np.empty((k, 2))
    firsts = np.zeros(2 * k, np.int64)  # a hash table of positions, plus one
    for j in range(k):
        both = code = 0
        for w in range(length):
            both += popcount(crosses[j, w])
            facts[j, _OPEN] += popcount(fresh[j, w])
            code = _mix(code, crosses[j, w])
        place = code * firsts.size >> 31
        while firsts[place]:
            first, w = firsts[place] - 1, 0
            while w < length and crosses[first, w] == crosses[j, w]:
                w += 1
            if w == length:
                facts[j, _NEXT], facts[first, _NEXT] = facts[first, _NEXT], j
                break
            place = place + 1 if place + 1 < firsts.size else 0
        if not firsts[place]:
            firsts[place], facts[j, _COUNT], facts[j, _LEAST], facts[j, _NEXT] = j + 1, both, n, -1
            weights[j, 0] = weights[j, 1] = 0.0
        first = firsts[place] - 1
        support = table.column_starts[row[j] + 1] - table.column_starts[row[j]]
        facts[first, _WIDTH] += 1
        if support < n:
            union = support + (own_support - both if own_support < n else 0)
            facts[first, _MEASURED] += 1
            facts[first, _LEAST] = min(facts[first, _LEAST], support)
            facts[first, _MOST] = max(facts[first, _MOST], support)
            facts[first, _UNION] = max(facts[first, _UNION], union)
            weights[first, 0] += 1 / support
            weights[first, 1] += math.log(n / support)
    return facts, weights


@subkernel
def _new_couples(
    facts: Offsets, fresh: Words, j: int, extents: Words, level: int
) -> tuple[int, int]:
    """An extent's uncovered couples with the attributes that `j` stands for, and their columns."""
    new = columns = 0
    while j >= 0:
        if facts[j, _OPEN]:
            count = 0
            for w in range(fresh.shape[1]):
                count += popcount(extents[level, w] & fresh[j, w])
            new, columns = new + count, columns + (count > 0)
        j = facts[j, _NEXT]
    return new, columns


@subkernel
def _spell(facts: Offsets, chosen: Indices, count: int, intents: Flags, place: int) -> int:
    """Flag the attributes that the first `count` of `chosen` stand for, and return the last."""
    last = 0
    for j in range(intents.shape[1]):
        intents[place, j] = 0
    for i in range(count):
        j = chosen[i]
        while j >= 0:
            intents[place, j], last = 1, max(last, j)
            j = facts[j, _NEXT]
    return last


@subkernel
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


@subkernel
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


@subkernel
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


@subkernel
def _drop_twins(
    crosses: Words, extents: Words, keys: Offsets, bounds: Floats, level: int, low: int, high: int
) -> None:
    """Bar most children whose extent an earlier one has; each would be found to repeat."""
    length, latest = crosses.shape[1], np.zeros(4 * high, np.int64)
    for i in range(high):
        j, code = keys[level, i] & _LOW, 0
        for w in range(length):
            code = _mix(code, extents[level, w] & crosses[j, w])
        place = code * latest.size >> 31
        other, w = keys[level, latest[place]] & _LOW, 0
        while w < length and extents[level, w] & (crosses[j, w] ^ crosses[other, w]) == ZERO:
            w += 1
        if w == length and i > latest[place] and i >= low:
            bounds[level, i] = -np.inf
        latest[place] = i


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
    facts, weights = _gather(table, row, own_support, crosses, fresh)
    distinct = 0
    for j in range(k):
        distinct += facts[j, _WIDTH] > 0
    levels = min(distinct, own_support, _STACK // distinct + 2) + 1
    extents = np.empty((levels, length), np.uint64)
    # Per level: its attributes as count << 32 | position, the excluded first, and their bounds.
    keys, bounds = np.empty((levels, distinct), np.int64), np.empty((levels, distinct))
    # Per level: where the free keys begin and end, how many are chosen, and bond's denominator.
    marks = np.zeros((levels, 4), np.int64)
    chosen, measured_set = np.empty(k, np.int32), np.empty(k, np.int32)
    intents, figures = np.empty((wanted + 1, k), np.uint8), np.empty((wanted + 1, 4))

    # Level 0 is a stand-in parent whose only child is the closure of m.
    place = 1
    for j in range(k):
        if facts[j, _COUNT] == own_support:
            keys[0, 0], bounds[0, 0] = own_support << 32 | j, 0.0
        elif facts[j, _WIDTH]:
            keys[0, place], bounds[0, place] = facts[j, _COUNT] << 32 | j, -np.inf
            place += 1
    for w in range(length):
        extents[0, w] = ~ZERO
    marks[0, 1] = distinct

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
        size, added, taken = keys[level, pick] >> 32, keys[level, pick] & _LOW, marks[level, 2]
        chosen[taken] = added
        taken += 1
        if standing == 0 and measure == COVERAGE:
            # Late in a cover millions of concepts tie. The first intent below here takes
            # every free attribute short of its last; go on only if that one would place.
            last = _spell(facts, chosen, taken, intents, wanted)
            for i in range(pick + 1, end):
                j = keys[level, i] & _LOW
                while j >= 0:
                    intents[wanted, j], j = j < last, facts[j, _NEXT]
            if not _precedes(intents, wanted, wanted - 1):
                continue
        if visited >= (budget[0] if found == wanted else budget[1]) or stop[0]:
            return intents, figures, found, False
        # A visit takes time in proportion to its attributes: where those are many it counts more.
        visited += 1 + (end >> 7)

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
                chosen[taken] = j
                taken += 1
            elif count >= min_objects:
                keys[child, free] = count << 32 | j
                free += 1

        width = measured = most = 0
        least, inverse, rarity, union = n, 0.0, 0.0, marks[level, 3]
        for i in range(taken):
            j = chosen[i]
            width, measured = width + facts[j, _WIDTH], measured + facts[j, _MEASURED]
            least, most = min(least, facts[j, _LEAST]), max(most, facts[j, _MOST])
            inverse, rarity = inverse + weights[j, 0], rarity + weights[j, 1]
            union = max(union, facts[j, _UNION])
        floor = figures[wanted - 1, 0] if found == wanted else -np.inf
        if measure == BOND and measured > 1:
            if found == wanted and compare(measure, size / union, floor) < 0:
                continue  # bond only falls as the intent grows
            place = 0
            for i in range(taken):
                j = chosen[i]
                while j >= 0:
                    measured_set[place] = row[j]
                    place += column_starts[row[j] + 1] - column_starts[row[j]] < n
                    j = facts[j, _NEXT]
            union = union_size(table, measured_set, measured, scratch)
        pertinence = threshold
        if measured > 1 or measure > LIFT:
            pertinence = value(
                measure, n, size, width, measured, least, most, inverse, rarity, union, 0
            )
        places = found < wanted or measure == COVERAGE or compare(measure, pertinence, floor) >= 0
        new = open_columns = 0
        if places:
            for i in range(taken):
                count, columns = _new_couples(facts, fresh, chosen[i], extents, child)
                new, open_columns = new + count, open_columns + columns
        if measure == COVERAGE:
            pertinence = float(new)
            places = pertinence >= floor
        if places and width >= min_attributes:
            _spell(facts, chosen, taken, intents, found)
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
        rarest, widest, excess, later_new, later_columns = n, width, 0.0, 0, 0
        for i in range(free - 1, pick - 1, -1):
            j, count = keys[child, i] & _LOW, keys[child, i] >> 32
            widest += facts[j, _WIDTH]
            rarest, rarity = min(rarest, facts[j, _LEAST]), rarity + weights[j, 1]
            # The mean moves most when a gain is spread over few attributes, a loss over many.
            own = weights[j, 0] - mean * facts[j, _WIDTH]
            spread = measured + (facts[j, _WIDTH] if own + excess > 0 else widest - width)
            best_mean = min(mean + (own + excess) / spread, max(mean, 1 / rarest))
            excess += max(own, 0.0)
            if measure == COVERAGE:
                gained, columns = _new_couples(facts, fresh, j, extents, child)
                later_new, later_columns = later_new + gained, later_columns + columns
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
                    max(most, facts[j, _MOST]),
                    best_mean,
                    rarity,
                    max(union, facts[j, _UNION]),
                    min(new, count * open_columns) + min(later_new, count * later_columns),
                )
        if free - pick > _CROWD:
            _drop_twins(crosses, extents, keys, bounds, child, pick, free)
        marks[child, 0], marks[child, 1], marks[child, 2] = pick, free, taken
        marks[child, 3], level = union, child
    return intents, figures, found, proved
