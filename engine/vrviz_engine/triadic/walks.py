"""The search for triconcepts, as two walks over closed sets, one inside the other.

As in TRIAS (Jäschke and others), an outer walk lists the closed sets of one axis with the table
that their members share, and an inner walk lists that table's concepts. One of these is a
triconcept when nothing outside the outer set holds it too. Both walks are the same one: prefix-
preserving closure over occurrence lists, as in LCM (Uno and others).
"""

from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Flags, Words, kernel, lowest_bit
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.triadic.sets import Lists

#: Steps between two reports of progress.
STRIDE = 10_000_000
#: How many patterns of earlier items a child is checked against before it is visited.
EARLIER = 32
#: The places in `Walk.state`.
PENDING, CLOSED, START, END, STEPS, FEWEST_ITEMS, FEWEST_ROWS = range(7)


class Walk(NamedTuple):
    """A walk over the closed sets of some rows, which can rest after each."""

    #: Row `r` is `items[starts[r]:starts[r + 1]]`, ascending.
    starts: Offsets
    items: Indices
    #: A bucket for each item, and last the root's: the rows of the node that it leads to. Later
    #: items are visited first, so a node's children only overwrite buckets that are done with.
    buckets: Indices
    bucket_starts: Offsets
    bucket_ends: Offsets
    #: The items still to add, each with how many smaller items its parent's closure has.
    pending: Offsets
    closure: Indices
    #: Scratch, zero between steps.
    tally: Indices
    marks: Words
    #: In a node of at most 64 rows: the rows of each item, and some of those of earlier items.
    patterns: Words
    earlier: Words
    #: The sizes of `pending` and `closure`, the bucket of the node in hand, the work done, and
    #: how small a closed set and its rows may be.
    state: Offsets


def new_walk(rows: Lists, width: int, fewest_items: int, fewest_rows: int) -> Walk:
    return Walk(
        *rows,
        np.empty(rows.items.size + rows.starts.size, np.int32),
        np.empty(width + 1, np.int64),
        np.empty(width + 1, np.int64),
        np.empty((width + 1, 2), np.int64),
        np.empty(width, np.int32),
        np.zeros(width, np.int32),
        np.zeros(width // 64 + 1, np.uint64),
        np.zeros(width, np.uint64),
        np.zeros(EARLIER, np.uint64),
        np.array([0] * FEWEST_ITEMS + [fewest_items, fewest_rows], np.int64),
    )


@kernel
def begin(walk: Walk, rows: int) -> None:
    """Start afresh on the first `rows` rows."""
    starts, items, buckets, bucket_starts, bucket_ends, pending, _, tally = walk[:8]
    for p in range(starts[rows]):
        tally[items[p]] += 1
    end = 0
    for p in range(starts[rows]):
        if tally[items[p]]:
            bucket_starts[items[p]] = end
            end += tally[items[p]]
            tally[items[p]] = 0
    root = tally.size
    bucket_starts[root], bucket_ends[root] = end, end + rows
    for row in range(rows):
        buckets[end + row] = row
    pending[0, 0], pending[0, 1], walk.state[PENDING] = root, 0, 1


@kernel
def _step(walk: Walk) -> bool:
    """Visit the next node. True if it is a closed set, large enough, that no other yields."""
    starts, items, buckets, bucket_starts, bucket_ends, pending, closure, tally = walk[:8]
    marks, patterns, earlier, state = walk[8:]
    top = state[PENDING] - 1
    core, inherited = pending[top, 0], pending[top, 1]
    start, end = bucket_starts[core], bucket_ends[core]
    core = -1 if core == tally.size else core
    low, high = tally.size, 0
    for i in range(start, end):
        first, last = starts[buckets[i]], starts[buckets[i] + 1]
        low, high = min(low, items[first]), max(high, items[last - 1])
        state[STEPS] += last - first
        bit = ONE << np.uint64(i - start) if end - start <= 64 else ZERO
        for p in range(first, last):
            x = np.uint32(items[np.uint64(p)])
            tally[x] += 1
            patterns[x] |= bit
            marks[x >> 6] |= ONE << np.uint64(x & 63)
    size, canonical, parent, known = 0, True, top, 0
    for w in range(low >> 6, (high >> 6) + 1):
        word, marks[w] = marks[w], ZERO
        while word:
            item = w * 64 + lowest_bit(word)
            word &= word - ONE
            pattern, patterns[item], fresh = patterns[item], ZERO, True
            # A child whose rows all have an earlier item would close on it, and be thrown away.
            if pattern and canonical and tally[item] < end - start:
                for k in range(min(known, earlier.size)):
                    fresh &= pattern & ~earlier[k] != ZERO
                earlier[min(known, earlier.size - 1)] = pattern
                known += fresh
            if tally[item] == end - start:
                canonical &= item != core or size == inherited
                closure[size] = item
                size += 1
            elif item > core and canonical and fresh and tally[item] >= state[FEWEST_ROWS]:
                pending[top, 0], pending[top, 1] = item, size
                bucket_ends[item] = bucket_starts[item]
                top += 1
                continue
            tally[item] = 0
    # Only the children still have a tally.
    for i in range(start, end if top > parent else start):
        for p in range(starts[buckets[i] + 1] - 1, starts[buckets[i]] - 1, -1):
            item = items[p]
            if item <= core:
                break
            if tally[item]:
                tally[item] -= 1
                buckets[bucket_ends[item]] = buckets[i]
                bucket_ends[item] += 1
    state[PENDING], state[CLOSED], state[START], state[END] = top, size, start, end
    state[STEPS] += 10 + ((high - low) >> 6)
    return bool(canonical and size >= state[FEWEST_ITEMS] and end - start >= state[FEWEST_ROWS])


@kernel
def search(
    outer: Walk,
    inner: Walk,
    row_of: Indices,
    item_of: Indices,
    table: Indices,
    sizes: Offsets,
    members: Indices,
    largest: int,
    cancelled: Flags,
) -> tuple[int, int, bool]:
    """Go on until the buffers fill or it is time to report: (boxes, members, whether more).

    The outer walk's rows are fibres; `table` names the fibre behind each inner item.
    """
    found = used = 0
    outer.state[STEPS] = inner.state[STEPS] = 0
    while inner.state[PENDING] or outer.state[PENDING]:
        full = found == len(sizes) or used + largest > members.size
        if full or cancelled[0] or outer.state[STEPS] + inner.state[STEPS] > STRIDE:
            return found, used, True
        if not inner.state[PENDING]:
            if _step(outer):
                rows, count = 0, outer.state[END] - outer.state[START]
                for p in range(count):
                    table[p] = outer.buckets[outer.state[START] + p]
                    inner.items[p] = item_of[table[p]]
                    rows += p == 0 or row_of[table[p]] != row_of[table[p - 1]]
                    inner.starts[rows] = p + 1
                begin(inner, rows)
            continue
        if not _step(inner):
            continue
        # Narrow the outer items that hold every cell so far, until only the outer set is left.
        wanted, width, common = outer.state[CLOSED], inner.state[CLOSED], -1
        for i in range(inner.state[START], inner.state[END]):
            p = inner.starts[inner.buckets[i]]
            for k in range(width):
                while inner.items[p] != inner.closure[k]:
                    p += 1
                q, end, size = outer.starts[table[p]], outer.starts[table[p] + 1], 0
                inner.state[STEPS] += end - q
                j = 0
                while q < end and j != common:
                    if common >= 0 and members[used + j] < outer.items[q]:
                        j += 1
                        continue
                    if common < 0 or members[used + j] == outer.items[q]:
                        members[used + size] = outer.items[q]
                        size, j = size + 1, j + 1
                    q += 1
                common = size
                if common == wanted:
                    break
            if common == wanted:
                break
        if common == wanted:
            used += wanted
            for k in range(width):
                members[used + k] = inner.closure[k]
            used += width
            for i in range(inner.state[START], inner.state[END]):
                members[used] = row_of[table[inner.starts[inner.buckets[i]]]]
                used += 1
            sizes[found, 0], sizes[found, 1] = wanted, width
            sizes[found, 2] = inner.state[END] - inner.state[START]
            found += 1
    return found, used, False
