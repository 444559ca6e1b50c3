"""Branch and bound for the most pertinent concepts that hold one couple.

The concepts holding (g, m) are the closed sets between m and g'. They are walked depth first by
Close-by-One (Kuznetsov) over the *lines* of m' × g': its attributes or, flipped, its objects. A
node is some lines and their *span*, the bits that all of them have. It sorts its remaining lines
by falling count; child i adds the i-th, may add earlier ones, and must not close over later ones.
So every span below child i is at most that child's, and its bound is the measure at that size
with the most favourable earlier lines. Children are visited best bound first.

The concept with every line is weighed apart from the walk, which can then drop each line that only
leads there.
"""

import math

import numpy as np

from vrviz_engine.bits import (
    LOW,
    ONE,
    ZERO,
    Flags,
    Floats,
    Words,
    bare_kernel,
    bare_subkernel,
    inlined,
    kernel,
    lowest_bit,
    popcount,
    signed,
    sort_falling,
)
from vrviz_engine.concepts.pseudo import (
    COUNT,
    HOLDING,
    LEAST,
    MEASURED,
    MOST,
    NEW,
    NEXT,
    OPEN,
    UNION,
    WIDTH,
)
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.measures import Measure

BOND, ALL_CONFIDENCE, ANY_CONFIDENCE, CONFIDENCE, LIFT, GAIN, COVERAGE = (m.code for m in Measure)
#: Pertinences this close are equal: relatively, or absolutely on lift's logarithm.
TOLERANCE = 1e-9
#: Entries in the search stack. Only rows of many thousand attributes can fill it.
_STACK = 1 << 25
#: A node's best children are sought out, this many of them; the others come in their order.
_CROWD = 32
#: A span with fewer bits than one in this many words is read through a list of its words.
_THIN = 4
#: Of a level: where its free lines end and the excluded do, the children tried, the lines chosen,
#: bond's denominator, and the least span that can still place.
_FREE, _END, _TURN, _TAKEN, _BELOW, _NEED = range(6)


@bare_kernel
def value(
    measure: int,
    n: int,
    size: int,
    width: int,
    measured: int,
    least: int,
    most: int,
    weight: float,
    union: int,
    new: int,
) -> float:
    """The measure of a concept with `size` objects and `width` attributes.

    The rest describes its `measured` attributes, those that some object lacks: the least and
    most support, the sum of their `pseudo.weights`, and the objects with any.
    """
    if measure == BOND:
        return size / union
    if measure == ALL_CONFIDENCE:
        return size / most
    if measure == ANY_CONFIDENCE:
        return size / least
    if measure == CONFIDENCE:
        return size * weight / measured
    if measure == LIFT:
        return math.log(size / n) + weight
    if measure == GAIN:
        return float(size * width - size - width)
    return float(new)


@bare_kernel
def compare(measure: int, first: float, second: float) -> int:
    """1 if the first pertinence is higher, -1 if it is lower, 0 within the tolerance."""
    slack = TOLERANCE if measure == LIFT else TOLERANCE * max(abs(first), abs(second))
    return 0 if abs(first - second) <= slack else 1 if first > second else -1


@bare_kernel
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


@bare_subkernel
def _ceiling(least: float) -> int:
    """The least whole number that may reach `least`, given the tolerance."""
    return math.ceil(min(least, 1e18) * (1 - 1e-7) - 1e-7) if least > 0 else 0


@inlined
def _shared(
    lines: Words, side: int, j: int, spans: Words, level: int, words: Words, listed: int
) -> int:
    """A span's bits in a line. If `listed`, it lies within the first so many of `words`."""
    count, plane, line, at = 0, np.uint64(side), np.uint64(j), np.uint64(level)
    if spans.shape[1] == 1:
        return popcount(spans[at, 0] & lines[plane, line, 0])
    if listed:
        for i in range(listed):
            count += popcount(spans[at, words[i]] & lines[plane, line, words[i]])
    else:
        for w in range(spans.shape[1]):
            count += popcount(spans[at, w] & lines[plane, line, w])
    return count


@inlined
def _new_couples(
    lines: Words, facts: Offsets, head: int, spans: Words, level: int, words: Words, listed: int
) -> int:
    """A span's uncovered couples in the lines that `head` stands for, also noted in `facts`."""
    new, holding, j = 0, 0, head
    while j >= 0:
        if facts[j, OPEN]:
            count = _shared(lines, 1, j, spans, level, words, listed)
            new, holding = new + count, holding + (count > 0)
        j = facts[j, NEXT]
    facts[head, NEW], facts[head, HOLDING] = new, holding
    return new


@bare_subkernel
def _span_weight(lines: Words, j: int, spans: Words, level: int, weights: Floats) -> float:
    """The sum of the `weights` of a span's bits in a line."""
    total = 0.0
    for w in range(spans.shape[1]):
        word = spans[level, w] & lines[0, j, w]
        while word:
            total += weights[np.uint64(w * 64 + lowest_bit(word))]
            word &= word - ONE
    return total


@bare_subkernel
def _spell(facts: Offsets, j: int, below: int, intents: Words, place: int) -> int:
    """Add the attributes before `below` that `j` stands for to an intent. Returns their last."""
    last = 0
    while j >= 0:
        intents[place, j >> 6] |= np.uint64(j < below) << np.uint64(j & 63)
        last, j = max(last, j), facts[j, NEXT]
    return last


@bare_subkernel
def _precedes(intents: Words, first: int, second: int) -> bool:
    """Whether one intent, read as a sorted tuple of positions, is before another."""
    for w in range(intents.shape[1]):
        differing = intents[first, w] ^ intents[second, w]
        if differing:
            # The intent without this attribute is the smaller only if it ends here, as a prefix.
            at = np.uint64(lowest_bit(differing))
            without = second if intents[first, w] >> at & ONE else first
            rest = intents[without, w] >> at
            for later in range(w + 1, intents.shape[1]):
                rest |= intents[without, later]
            return (popcount(rest) > 0) == (without == second)
    return False


@bare_subkernel
def _keep(measure: int, intents: Words, figures: Floats, found: int) -> None:
    """Move row `found` up to its rank: by pertinence, then new couples, then intent."""
    for i in range(found, 0, -1):
        order = compare(measure, figures[i, 0], figures[i - 1, 0])
        if order == 0:
            order = (figures[i, 1] > figures[i - 1, 1]) - (figures[i, 1] < figures[i - 1, 1])
        if order < 0 or (order == 0 and not _precedes(intents, i, i - 1)):
            return
        for j in range(intents.shape[1]):
            intents[i, j], intents[i - 1, j] = intents[i - 1, j], intents[i, j]
        for j in range(figures.shape[1]):
            figures[i, j], figures[i - 1, j] = figures[i - 1, j], figures[i, j]


@bare_subkernel
def _first_below(
    facts: Offsets,
    chosen: Indices,
    taken: int,
    keys: Offsets,
    level: int,
    pick: int,
    intents: Words,
) -> None:
    """Spell, as the last of `intents`, the first intent in lexical order that a child may lead to.

    It takes every free attribute short of the last chosen one.
    """
    last, place = 0, intents.shape[0] - 1
    for i in range(taken):
        last = max(last, _spell(facts, signed(chosen[i]), LOW, intents, place))
    for i in range(pick):
        _spell(facts, keys[level, i] & LOW, last, intents, place)


@bare_subkernel
def _union(
    table: Table,
    row: Indices,
    facts: Offsets,
    chosen: Indices,
    taken: int,
    measured: Indices,
    scratch: Words,
) -> int:
    """Bond's denominator for the `chosen` lines. `measured` is scratch too."""
    count = 0
    for i in range(taken):
        j = signed(chosen[i])
        while j >= 0:
            m = measured[count] = row[j]
            count += table.column_starts[m + 1] - table.column_starts[m] < table.starts.size - 1
            j = facts[j, NEXT]
    return union_size(table, measured, count, scratch)


@inlined
def _narrow(
    measure: int,
    floor: float,
    scale: float,
    n: int,
    facts: Offsets,
    keys: Offsets,
    level: int,
    free: int,
    width: int,
    need: int,
) -> tuple[int, int]:
    """Drop the free lines that are too short to reach `floor` even with all the others.

    Returns how many are left, and the span that they need. `scale` is the least denominator of a
    share; for lift, the most that a bit of the span can weigh, or 0 if the span is objects.
    """
    widest = width
    for i in range(free):
        widest += facts[keys[level, i] & LOW, WIDTH]
    while free:
        if measure < LIFT:
            least = floor * scale
        elif measure == LIFT:
            least = (floor - 1e-7 - math.log(widest / n)) / scale if scale else 0.0
        else:
            least = (floor + 1) / (widest - 1) + 1 if measure == GAIN else floor / widest
        if _ceiling(least) <= need:
            break
        need, kept = _ceiling(least), 0
        for i in range(free):
            key = keys[level, kept] = keys[level, i]
            kept += key >> 32 >= need
            widest -= facts[key & LOW, WIDTH] * (key >> 32 < need)
        free = kept
    return free, need


@inlined
def _arrange(
    measure: int, facts: Offsets, keys: Offsets, level: int, free: int, spare: Offsets
) -> None:
    """Put the free lines in the order that makes their children's bounds tightest."""
    by_rarity = ANY_CONFIDENCE <= measure <= CONFIDENCE
    if by_rarity and level > 1:
        return
    for i in range(free):
        key = keys[level, i]
        j, rank = key & LOW, key >> 32
        if by_rarity:
            # These two hang on the rarest attribute, so that one comes last and makes the child.
            rank = facts[j, LEAST]
        elif measure == COVERAGE:
            # Lines that add nothing go first, where their own children are cut at once.
            rank += (facts[j, NEW] == 0) << 30
        spare[j], keys[level, i] = key, rank << 32 | j
    sort_falling(keys, level, free)
    for i in range(free):
        keys[level, i] = spare[keys[level, i] & LOW]


@inlined
def _bound_areas(
    measure: int,
    facts: Offsets,
    keys: Offsets,
    bounds: Floats,
    level: int,
    free: int,
    width: int,
    new: int,
    holding: int,
) -> None:
    """Bound each child's gain or coverage, gathering what the earlier lines offer."""
    other_new = other_holding = 0
    for i in range(free):
        j, count = keys[level, i] & LOW, keys[level, i] >> 32
        if measure == GAIN:
            width += facts[j, WIDTH]
            bounds[level, i] = count * width - count - width
        else:
            other_new, other_holding = (
                other_new + facts[j, NEW],
                other_holding + facts[j, HOLDING],
            )
            bounds[level, i] = min(new, count * holding) + min(other_new, count * other_holding)


@inlined
def _bound_correlations(
    measure: int,
    n: int,
    facts: Offsets,
    sums: Floats,
    keys: Offsets,
    bounds: Floats,
    level: int,
    free: int,
    node: tuple[int, int, int, float, int],
) -> None:
    """The same for the other measures, of a `node` with the figures that `value` takes."""
    measured, least, most, weight, union = node
    mean, rarest, others, excess = weight / measured, n, 0, 0.0
    for i in range(free):
        j, count = keys[level, i] & LOW, keys[level, i] >> 32
        others, rarest = others + facts[j, WIDTH], min(rarest, facts[j, LEAST])
        if measure == CONFIDENCE:
            # The mean moves most when a gain is spread over few attributes, a loss over many.
            own = sums[j] - mean * facts[j, WIDTH]
            spread = measured + (facts[j, WIDTH] if own + excess > 0 else others)
            weight = min(mean + (own + excess) / spread, max(mean, 1 / rarest))
            excess += max(own, 0.0)
        else:
            weight += sums[j]
        low, high, any_of = (
            min(least, rarest),
            max(most, facts[j, MOST]),
            max(union, facts[j, UNION]),
        )
        bound = value(measure, n, count, 0, 1, low, high, weight, any_of, 0)
        # Below no measured attribute, a child may have only one, and so the threshold.
        bounds[level, i] = bound if measured else 1e300


@kernel
def search(
    table: Table,
    row: Indices,
    lines: Words,
    flipped: bool,
    facts: Offsets,
    sums: Floats,
    measure: int,
    threshold: float,
    min_objects: int,
    min_attributes: int,
    wanted: int,
    budget: tuple[int, int],
    scratch: Words,
    stop: Flags,
) -> tuple[Words, Floats, int, bool]:
    """The `wanted` best concepts of a pseudo-concept, best first, over the attributes `row`.

    Returns their intents as bits over `row`; for each its pertinence, new couples, objects and
    measured attributes; how many rows of those are filled; and whether the search ended within
    `budget`: the concepts that it may visit once it has `wanted` of them, and while it has fewer.

    Only gain and coverage can be `flipped`, and lift if some object lacks m.
    """
    n, (_, k, length) = table.starts.size - 1, lines.shape
    need, min_width = (min_attributes, min_objects) if flipped else (min_objects, min_attributes)
    # The span of the concept with every line, and its size.
    deepest, words, common = np.empty(length, np.uint64), np.empty(length, np.uint64), 0
    for w in range(length):
        every, j = ~ZERO, 0
        while every and j < k:
            every, j = every & lines[0, j, w], j + 1
        deepest[w], common = every, common + popcount(every)
    full = root = distinct = last = universal = gathered = 0
    for j in range(k):
        distinct, gathered = distinct + (facts[j, WIDTH] > 0), gathered + facts[j, WIDTH]
        if facts[j, COUNT] > full:
            full, root = facts[j, COUNT], j
    heaviest = 0.0
    for j in range(row.size if flipped else 0):
        universal, heaviest = universal + (sums[j] == 0), max(heaviest, sums[j])
        last = j if deepest[j >> 6] >> np.uint64(j & 63) & ONE else last

    levels = min(distinct, full, _STACK // distinct + 2) + 1
    spans = np.empty((levels, length), np.uint64)
    # Per level: its lines as count << 32 | position, the free before the excluded; their bounds.
    keys, bounds = np.empty((levels, distinct), np.int64), np.empty((levels, distinct))
    marks, spare = np.empty((levels, 6), np.int64), np.empty(k, np.int64)
    chosen, measured_set = np.empty(k, np.int32), np.empty(k, np.int32)
    intents = np.empty((wanted + 1, (row.size + 63) >> 6), np.uint64)
    figures = np.empty((wanted + 1, 4))
    # Level 0 is a stand-in parent of two: the closure of `root`, and the concept with every line.
    place = 0
    for j in range(k):
        if facts[j, WIDTH] and j != root:
            keys[0, place], bounds[0, place] = facts[j, COUNT] << 32 | j, -np.inf
            place += 1
    marks[0, _FREE] = marks[0, _END] = distinct
    marks[0, _TAKEN] = marks[0, _BELOW] = 0

    level, floor, proved = -1, -np.inf, True
    found = visited = begun = 0
    while level >= 0 or begun < 2:
        if level < 0:
            # Where the concept with every line may well be the best, it comes first.
            apart, begun = begun == (measure <= ANY_CONFIDENCE), begun + 1
            if apart and not (gathered == k and need <= common < full):
                continue
            for w in range(length):
                spans[0, w] = deepest[w] if apart else ~ZERO
            keys[0, place], bounds[0, place] = (common if apart else full) << 32 | root, np.inf
            marks[0, _TURN], marks[0, _NEED], level = 0, max(need, common + 1), 0
        turn, end = marks[level, _TURN], marks[level, _END]
        marks[level, _TURN] = turn + 1
        pick, bound = turn - _CROWD, -np.inf
        if pick < 0:
            for i in range(marks[level, _FREE] - 1, -1, -1):
                if bounds[level, i] > bound:
                    pick, bound = i, bounds[level, i]
        elif pick < marks[level, _FREE]:
            bound = bounds[level, pick]
        standing = -1 if bound == -np.inf else 1
        if found == wanted and -np.inf < bound < np.inf:
            standing = compare(measure, bound, floor)
        if standing < 0:
            level -= turn < _CROWD or pick >= marks[level, _FREE]
            continue
        bounds[level, pick] = -np.inf
        size, added, taken = keys[level, pick] >> 32, keys[level, pick] & LOW, marks[level, _TAKEN]
        chosen[taken] = added
        taken += 1
        child = level + 1
        if standing == 0 and measure == COVERAGE:
            # Late in a cover millions of concepts tie. Go on only if the first of them would place.
            for w in range(intents.shape[1]):
                intents[wanted, w] = ZERO
                if flipped and w <= last >> 6:
                    cut = np.uint64(63 - (last & 63) if w == last >> 6 else 0)
                    intents[wanted, w] = spans[level, w] & lines[0, added, w] & ~ZERO >> cut
            if not flipped:
                _first_below(facts, chosen, taken, keys, level, pick, intents)
            if not _precedes(intents, wanted, wanted - 1):
                continue
        if visited >= (budget[0] if found == wanted else budget[1]) or stop[0]:
            return intents, figures, found, False
        # A visit takes time in proportion to its lines: where those are many it counts more.
        visited += 1 + (end >> 7)

        listed = 0
        for w in range(length):
            spans[child, w] = spans[level, w] & lines[0, added, w]
        if size * _THIN < length and end > _CROWD:
            for w in range(length):
                words[listed] = w
                listed += spans[child, w] != ZERO
        if measure == COVERAGE:
            count = 0
            for i in range(taken + pick):
                j = signed(chosen[i]) if i < taken else keys[level, i - taken] & LOW
                count += _new_couples(lines, facts, j, spans, child, words, listed)
            if count < floor:
                continue
        first = signed(words[0]) if listed else 0
        while not spans[child, first]:
            first += 1
        repeated = False
        for i in range(pick + 1, end):
            j = keys[level, i] & LOW
            if keys[level, i] >> 32 >= size and not spans[child, first] & ~lines[0, j, first]:
                repeated = _shared(lines, 0, j, spans, child, words, listed) == size
                if repeated:
                    break
        if repeated:
            continue
        free, enough = 0, marks[level, _NEED]
        for i in range(pick):
            j = keys[level, i] & LOW
            count = _shared(lines, 0, j, spans, child, words, listed)
            keys[child, free] = count << 32 | j
            free += enough <= count < size
            if count == size:
                chosen[taken] = j
                taken += 1

        width = measured = most = 0
        least, weight, union = n, 0.0, marks[level, _BELOW]
        for i in range(taken):
            j = chosen[i]
            width += facts[j, WIDTH]
            if measure <= LIFT and not flipped:
                measured, weight = measured + facts[j, MEASURED], weight + sums[j]
                least, most = min(least, facts[j, LEAST]), max(most, facts[j, MOST])
                union = max(union, facts[j, UNION])
        if flipped and measure == LIFT:
            measured, weight = size - universal, _span_weight(lines, added, spans, child, sums)
        objects = width if flipped else size
        if measure == BOND and measured > 1:
            if found == wanted and compare(measure, size / union, floor) < 0:
                continue  # bond only falls as the intent grows
            union = _union(table, row, facts, chosen, taken, measured_set, scratch)
        pertinence = threshold
        if measured > 1 or measure > LIFT:
            breadth = size if flipped else width
            pertinence = value(
                measure, n, objects, breadth, measured, least, most, weight, union, 0
            )
        places = found < wanted or measure == COVERAGE or compare(measure, pertinence, floor) >= 0
        new = holding = 0
        if places:
            for i in range(taken):
                j = signed(chosen[i])
                if measure != COVERAGE:
                    _new_couples(lines, facts, j, spans, child, words, listed)
                new, holding = new + facts[j, NEW], holding + facts[j, HOLDING]
        if measure == COVERAGE:
            pertinence = float(new)
            places = pertinence >= floor
        if places and width >= min_width:
            for w in range(intents.shape[1]):
                intents[found, w] = spans[child, w] if flipped else ZERO
            for i in range(0 if flipped else taken):
                _spell(facts, signed(chosen[i]), k, intents, found)
            figures[found, 0], figures[found, 1] = pertinence, new
            figures[found, 2], figures[found, 3] = objects, measured
            _keep(measure, intents, figures, found)
            found = min(found + 1, wanted)
            floor = figures[wanted - 1, 0] if found == wanted else floor

        if found == wanted:
            # Below the root, the confidences add no attribute that is rarer than a chosen one.
            scale = heaviest if measure == LIFT else float(least if level else 0)
            if measure <= ALL_CONFIDENCE:
                scale = float(union if measure == BOND else most)
            free, enough = _narrow(
                measure, floor, scale, n, facts, keys, child, free, width, enough
            )
        if not free:
            continue
        _arrange(measure, facts, keys, child, free, spare)
        if measure > LIFT:
            _bound_areas(measure, facts, keys, bounds, child, free, width, new, holding)
        elif not flipped:
            node = measured, least, most, weight, union
            _bound_correlations(measure, n, facts, sums, keys, bounds, child, free, node)
        best = -np.inf
        for i in range(free):
            j = keys[child, i] & LOW
            width += facts[j, WIDTH]
            if width < min_width:
                bounds[child, i] = -np.inf
            elif flipped and measure == LIFT:
                bounds[child, i] = math.log(width / n) + _span_weight(lines, j, spans, child, sums)
            best = max(best, bounds[child, i])
        if best == -np.inf or (found == wanted and compare(measure, best, floor) < 0):
            continue
        if child + 1 == levels:
            proved = False
            continue
        # A long list of excluded lines is worth counting again, for most of it then goes.
        kept = free
        for i in range(pick + 1, end):
            key = keys[level, i]
            if end - pick > _CROWD and key >> 32 >= enough:
                j = key & LOW
                key = _shared(lines, 0, j, spans, child, words, listed) << 32 | j
            keys[child, kept] = key
            kept += key >> 32 >= enough
        marks[child, _FREE], marks[child, _END], marks[child, _TURN] = free, kept, 0
        marks[child, _TAKEN], marks[child, _BELOW], marks[child, _NEED] = taken, union, enough
        level = child
    return intents, figures, found, proved
