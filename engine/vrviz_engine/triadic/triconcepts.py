"""Triconcepts: the maximal full boxes with three non-empty sets.

As in TRIAS (Jäschke and others), an outer walk lists the closed sets of one axis with the table
that their members share, and an inner walk lists that table's concepts. One of these is a
triconcept when nothing outside the outer set holds it too. Both walks are the same one: prefix-
preserving closure over occurrence lists, as in LCM (Uno and others).
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Flags, Words, kernel, lowest_bit
from vrviz_engine.context import Indices, Offsets, TriadicContext
from vrviz_engine.errors import CancelledError, InputError
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.fibres import as_triples, fibres
from vrviz_engine.triadic.maps import check_plane
from vrviz_engine.triadic.sets import Lists, Sets, distinct, group

#: A search stops at this many triconcepts, unless told otherwise.
LIMIT = 1_000_000
#: It also stops once their sets hold this many members in all, some 200 MB.
MOST_MEMBERS = 50_000_000
#: Steps, and triconcepts, between two reports of progress.
STRIDE, BATCH = 10_000_000, 1 << 15
#: The places in `Walk.state`.
PENDING, CLOSED, START, END, STEPS = range(5)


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
    #: The sizes of `pending` and `closure`, the bucket of the node in hand, and work done.
    state: Offsets


def triconcepts(
    context: TriadicContext,
    progress: Progress | None = None,
    limit: int = LIMIT,
    *,
    plane: tuple[int, int] = (0, 1),
    cell: tuple[int, int] | None = None,
) -> Clusters:
    """The triconcepts, largest first; with `cell`, those whose projection on `plane` holds it.

    A search that is cancelled, or finds more than `limit`, returns what it has as `partial`.
    """
    if limit < 1:
        raise InputError(f"the most triconcepts to list must be at least 1, not {limit}")
    progress = progress or Progress()
    triples, widths = as_triples(context), [len(axis) for axis in context.axes]
    if cell is not None:
        triples = _around(triples, widths, plane, cell)
    # The outer walk takes the shortest axis, and the inner one the next shortest.
    degrees = [np.bincount(triples[:, axis], minlength=widths[axis]) for axis in range(3)]
    spans = [int(np.count_nonzero(degree)) for degree in degrees]
    outer, inner, longest = np.argsort(spans, kind="stable").tolist()
    # With rare items first, few closures reach back to an earlier item and are thrown away.
    names = {
        axis: np.argsort(degrees[axis], kind="stable").astype(np.int32) for axis in (outer, inner)
    }
    turned = triples[:, [outer, longest, inner]]
    turned[:, 0] = np.argsort(names[outer])[turned[:, 0]]
    turned[:, 2] = np.argsort(names[inner])[turned[:, 2]]
    along = fibres(turned[np.lexsort(turned.T[::-1])])[0]
    count = along.first.size
    walks = (
        _walk(along.members, widths[outer]),
        _walk(Lists(np.zeros(count + 1, np.int64), np.empty(count, np.int32)), widths[inner]),
    )
    if count:
        _begin(walks[0], count)
    table = np.empty(count, np.int32)
    sizes, members = np.empty((BATCH, 3), np.int64), np.empty(BATCH * 8 + sum(spans), np.int32)
    parts, found, held, more = [(sizes[:0].copy(), members[:0].copy())], 0, 0, count > 0
    # One more than the limit is sought, to know whether the list is whole.
    while more and found <= limit and held <= MOST_MEMBERS:
        try:
            progress.report(f"Finding triconcepts: {found:,} so far")
        except CancelledError:
            break
        room = sizes[: min(BATCH, limit + 1 - found)]
        new, used, more = _search(
            *walks, along.first, along.second, table, room, members, sum(spans), progress.flag
        )
        parts.append((sizes[:new].copy(), members[:used].copy()))
        found, held = found + new, held + used
    sizes, members = (np.concatenate(part) for part in zip(*parts, strict=True))
    sizes = sizes[:limit]
    owners = np.repeat(np.tile(np.arange(3, dtype=np.int8), len(sizes)), sizes.ravel())
    pools, numbers = [], []
    for axis in range(3):
        place = (outer, inner, longest).index(axis)
        starts = np.append(0, sizes[:, place].cumsum())
        lists, number = distinct(Lists(starts, members[: owners.size][owners == place]))
        if axis in names:
            unsorted = Sets(Lists(lists.starts, names[axis][lists.items]), widths[axis])
            starts, owners_by_name = unsorted.holders
            ascending = np.repeat(np.arange(widths[axis], dtype=np.int32), np.diff(starts))
            lists = group(owners_by_name, len(unsorted), ascending)
        pools.append(Sets(lists, widths[axis]))
        numbers.append(number)
    return Clusters(pools, numbers, partial=more or found > limit)


def _around(
    triples: Indices, widths: list[int], plane: tuple[int, int], cell: tuple[int, int]
) -> Indices:
    """The triples that can share a full box with `cell`. All their triconcepts hold it."""
    check_plane(plane, 3)
    if not all(0 <= position < widths[axis] for axis, position in zip(plane, cell, strict=True)):
        raise InputError(f"the plane has no cell {cell}")
    third = 3 - sum(plane)
    in_cell = (triples[:, plane[0]] == cell[0]) & (triples[:, plane[1]] == cell[1])
    triples = triples[np.isin(triples[:, third], triples[in_cell, third])]
    for axis, other, position in zip(plane, plane[::-1], cell, strict=True):
        codes = triples[:, other].astype(np.int64) * widths[third] + triples[:, third]
        triples = triples[np.isin(codes, codes[triples[:, axis] == position])]
    return triples


def _walk(rows: Lists, width: int) -> Walk:
    return Walk(
        *rows,
        np.empty(rows.items.size + rows.starts.size, np.int32),
        np.empty(width + 1, np.int64),
        np.empty(width + 1, np.int64),
        np.empty((width + 1, 2), np.int64),
        np.empty(width, np.int32),
        np.zeros(width, np.int32),
        np.zeros(width // 64 + 1, np.uint64),
        np.zeros(5, np.int64),
    )


@kernel
def _begin(walk: Walk, rows: int) -> None:
    """Start afresh on the first `rows` rows."""
    starts, items, buckets, bucket_starts, bucket_ends, pending, _, tally, _, state = walk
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
    pending[0, 0], pending[0, 1], state[PENDING] = root, 0, 1


@kernel
def _step(walk: Walk) -> bool:
    """Visit the next node. True if it is a closed set, not empty, that no other node yields."""
    starts, items, buckets, bucket_starts, bucket_ends, pending, closure, tally, marks, state = walk
    top = state[PENDING] - 1
    core, inherited = pending[top, 0], pending[top, 1]
    start, end = bucket_starts[core], bucket_ends[core]
    core = -1 if core == tally.size else core
    low, high = tally.size, 0
    for i in range(start, end):
        first, last = starts[buckets[i]], starts[buckets[i] + 1]
        low, high = min(low, items[first]), max(high, items[last - 1])
        state[STEPS] += last - first
        for p in range(first, last):
            tally[items[p]] += 1
            marks[items[p] >> 6] |= ONE << np.uint64(items[p] & 63)
    size, canonical, parent = 0, True, top
    for w in range(low >> 6, (high >> 6) + 1):
        word, marks[w] = marks[w], ZERO
        while word:
            item = w * 64 + lowest_bit(word)
            word &= word - ONE
            if tally[item] == end - start:
                canonical &= item != core or size == inherited
                closure[size] = item
                size += 1
            elif item > core and canonical:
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
    return canonical and size > 0


@kernel
def _search(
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
                _begin(inner, rows)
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
