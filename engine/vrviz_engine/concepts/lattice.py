"""All concepts above a support, counted or listed on every core.

Attributes are numbered by rising support, and a concept is reached from its closed prefix, as in
LCM (Uno, Kiyomi and Arimura). Sparse parts of the table are walked through lists of rows. Once a
part is dense it is packed into bits, and packed again as its extents thin out.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple, overload

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Flags, Words, kernel, lowest_bit, popcount, subkernel
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.concepts.table import Table, first_equal, index, index_rows, intent_of
from vrviz_engine.context import Context, Indices, Offsets
from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress

#: Concepts to count, and to list, before giving up. A listed one takes some 100 bytes.
COUNT_LIMIT = 1_000_000_000
LIST_LIMIT = 10_000_000
#: Bits are packed again once an extent has no more objects a word than this.
_THIN = 2
_SHARES = 64
_LOW = (1 << 32) - 1


class Lattice(Sequence[Concept]):
    """Concepts with a non-empty extent and intent, largest extent first."""

    def __init__(self, table: Table, records: Indices, ranks: Indices, flipped: bool) -> None:
        """A record is a size, a width and that many ranks; `ranks` has each attribute's, or -1.

        If `flipped`, the records are of the transposed table, and the ranks are the objects'.
        """
        self._table, self._records, self._flipped = table, records, flipped
        self._members = np.argsort(ranks, kind="stable").astype(np.int32)[(ranks < 0).sum() :]
        counts = np.bincount(ranks[ranks >= 0])
        #: The members of each rank, if equal ones share one.
        self._equals = None
        if counts.size < self._members.size:
            self._equals = np.split(self._members, counts.cumsum()[:-1])
        places, sizes = _survey_records(records, counts, flipped)
        self._places = places[np.argsort(-sizes, kind="stable")]

    def __len__(self) -> int:
        return self._places.size

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Concept]: ...
    def __getitem__(self, index: int | slice) -> Concept | list[Concept]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        place = int(self._places[index])
        size, width = self._records[place : place + 2].tolist()
        ranks = self._records[place + 2 : place + 2 + width]
        if self._equals is None:
            members = self._members[ranks]
        else:
            members = np.concatenate([self._equals[rank] for rank in ranks.tolist()])
        members.sort()
        if self._flipped:
            return Concept(self._table, intent_of(self._table, members), members.size)
        return Concept(self._table, members, size)


def count_concepts(
    data: Context | Table,
    min_objects: int = 1,
    limit: int = COUNT_LIMIT,
    progress: Progress | None = None,
) -> int | None:
    """How many concepts have an attribute and `min_objects` objects; None if more than `limit`."""
    walked = _narrow(_indexed(data), min_objects)
    count = _enumerate(walked, min_objects, limit, False, progress or Progress())[0]
    return count if count <= limit else None


def list_concepts(
    data: Context | Table,
    min_objects: int = 1,
    limit: int = LIST_LIMIT,
    progress: Progress | None = None,
) -> Lattice | None:
    """The concepts that `count_concepts` counts; None if there are more than `limit`."""
    table = _indexed(data)
    walked = _narrow(table, min_objects)
    count, records, ranks = _enumerate(walked, min_objects, limit, True, progress or Progress())
    return (
        Lattice(table, np.concatenate(records), ranks, walked is not table)
        if count <= limit
        else None
    )


def _indexed(data: Context | Table) -> Table:
    return index(data) if isinstance(data, Context) else data


def _narrow(table: Table, min_objects: int) -> Table:
    """A wide table is walked transposed, unless a least support cuts the walk short."""
    return (
        table.transposed() if min_objects == 1 and table.slots.size > table.starts.size else table
    )


class _Job(NamedTuple):
    least: int
    limit: int
    listing: bool
    #: Concepts found by each share of the work, eight places apart to keep to a cache line each.
    counts: Offsets
    share: int
    stop: Flags


def _enumerate(
    table: Table, min_objects: int, limit: int, listing: bool, progress: Progress
) -> tuple[int, list[Indices], Indices]:
    """The count, the records if `listing`, and the attributes' ranks."""
    if min_objects < 1 or limit < 0:
        raise InputError("the least number of objects must be 1 or more, and the limit 0 or more")
    progress.report("Finding concepts", 0)
    n, supports = table.starts.size - 1, table.supports
    names = np.argsort(supports, kind="stable").astype(np.int32)
    firsts = first_equal(table.column_starts, table.holders)
    names = names[(supports[names] >= min_objects) & (firsts[names] == names)]
    ranks = np.full(supports.size, -1, np.int32)
    ranks[names] = np.arange(names.size)
    ranked = index_rows(*_renumber(table, names), names.size)
    # Attributes that every object has stand last, and close the top concept by themselves.
    roots = int((supports[names] < n).sum())
    top = [n, names.size - roots, *range(roots, names.size)] if roots < names.size else []
    counts = np.zeros(8 * _SHARES + 1, np.int64)
    counts[-1] = bool(top)

    def work(share: int) -> Indices:
        job = _Job(
            int(min_objects), min(int(limit), 1 << 62), listing, counts, share, progress.flag
        )
        return _walk(ranked, roots, job)

    # Threads cost more than they save on a small table.
    if ranked.items.size < 2000 and names.size < 20:
        records = [work(share) for share in range(min(roots, _SHARES))]
    else:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            tasks = [pool.submit(work, share) for share in range(min(roots, _SHARES))]
            try:
                while waiting := wait(tasks, 0.1).not_done:
                    done = 1 - len(waiting) / len(tasks)
                    progress.report(f"Finding concepts: {counts.sum():,}", done)
            except BaseException:
                progress.cancel()  # as after Ctrl-C; the pool would wait for its work to end
                raise
        records = [task.result() for task in tasks]
    progress.check()
    return int(counts.sum()), [np.array(top, np.int32), *records], ranks[firsts]


@kernel
def _renumber(table: Table, names: Indices) -> tuple[Offsets, Indices]:
    """The rows, with only the attributes in `names` and those numbered by their place in it."""
    column_starts, holders = table.column_starts, table.holders
    starts = np.zeros(table.starts.size + 1, np.int64)
    for m in names:
        for place in range(column_starts[m], column_starts[m + 1]):
            starts[holders[place] + 2] += 1
    for g in range(2, starts.size):
        starts[g] += starts[g - 1]
    items = np.empty(starts[-1], np.int32)
    for rank in range(names.size):
        for place in range(column_starts[names[rank]], column_starts[names[rank] + 1]):
            items[starts[holders[place] + 1]] = rank
            starts[holders[place] + 1] += 1
    return starts[:-1], items


@kernel
def _survey_records(records: Indices, counts: Offsets, flipped: bool) -> tuple[Offsets, Indices]:
    """Where each record begins, and its number of objects."""
    places, sizes = np.empty(records.size // 3, np.int64), np.empty(records.size // 3, np.int32)
    place = found = 0
    while place < records.size:
        places[found], sizes[found] = place, 0 if flipped else records[place]
        for i in range(records[place + 1] if flipped else 0):
            sizes[found] += counts[records[place + 2 + i]]
        place, found = place + 2 + records[place + 1], found + 1
    return places[:found], sizes[:found]


@subkernel
def _grown(array: Indices, used: int, more: int) -> Indices:
    larger = np.empty(2 * (used + more), np.int32)
    for i in range(used):
        larger[i] = array[i]
    return larger


@subkernel
def _halted(job: _Job) -> bool:
    total = 0
    for i in range(0, job.counts.size, 8):
        total += job.counts[i]
    return total > job.limit or job.stop[0] != 0


@kernel
def _walk(table: Table, roots: int, job: _Job) -> Indices:
    """Count this share's concepts: those whose rarest attribute is one in `_SHARES` of `roots`."""
    starts, items, column_starts, holders, _, slots, _, _ = table
    # Per attribute: its objects in the extent, then its place in what is built from them.
    counts, met = np.zeros(slots.size, np.int32), np.empty(slots.size + 1, np.int32)
    intent, keys = np.empty(slots.size, np.int32), np.empty(slots.size, np.int64)
    records, used = np.empty(0, np.int32), 0
    # A stack of extents, each followed by its size, the attribute that made it, and how many
    # earlier attributes its parent has.
    stack, top, turn = np.empty(0, np.int32), 0, 0
    root = job.share
    while top or root < roots:
        turn += 1
        if turn & 15 == 1 and _halted(job):
            break
        if top:
            size, core, earlier = int(stack[top - 3]), int(stack[top - 2]), int(stack[top - 1])
            top -= size + 3
            extent = stack[top : top + size].copy()
        else:
            extent = holders[column_starts[root] : column_starts[root + 1]]
            size, core, earlier = extent.size, root, 0
            root += _SHARES
        found = 0
        for g in extent:
            for p in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
                m = np.uint32(items[p])
                met[found] = m
                found += counts[m] == 0
                counts[m] += 1
        width = closed_before = excluded = free = crosses = free_crosses = 0
        for i in range(found):
            m = met[i]
            if counts[m] == size:
                intent[width] = m
                width += 1
                closed_before += m < core
            elif counts[m] >= job.least:
                excluded, free = excluded + (m < core), free + (m > core)
                crosses += counts[m]
                free_crosses += counts[m] * (m > core)
        if closed_before == earlier:
            job.counts[8 * job.share] += 1
            if job.listing:
                if used + width + 2 > records.size:
                    records = _grown(records, used, width + 2)
                records[used], records[used + 1] = size, width
                for i in range(width):
                    records[used + 2 + i] = intent[i]
                used += width + 2
        words = (size + 63) >> 6
        if closed_before != earlier or not free:
            pass
        elif (excluded + free) * words <= crosses:
            before, after = 0, excluded
            for i in range(found):
                m, count = met[i], np.int64(counts[met[i]])
                counts[m] = excluded + free  # a spare column takes the others
                if job.least <= count < size:
                    place = before if m < core else after
                    before, after = before + (m < core), after + (m > core)
                    keys[place], counts[m] = count << 32 | m, place
            columns = np.zeros((excluded + free + 1) * words, np.uint64)
            for i in range(size):
                g, bit = extent[i], ONE << np.uint64(i & 63)
                for p in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
                    columns[np.uint64(counts[np.uint32(items[p])] * words + (i >> 6))] |= bit
            longest = 0
            for g in extent:
                longest = max(longest, starts[g + 1] - starts[g])
            records, used = _dive(
                columns,
                keys[: excluded + free],
                excluded,
                size,
                min(free, size, longest) + 2,
                intent,
                width,
                records,
                used,
                job,
            )
        else:
            if top + free_crosses + 3 * free > stack.size:
                stack = _grown(stack, top, free_crosses + 3 * free)
            for i in range(found):
                m, count = met[i], counts[met[i]]
                counts[m] = -1
                if m > core and job.least <= count < size:
                    closed_before = 0
                    for j in range(width):
                        closed_before += intent[j] < m
                    counts[m] = top
                    top += count + 3
                    stack[top - 3], stack[top - 2], stack[top - 1] = count, m, closed_before
            for g in extent:
                p = starts[g + 1] - 1
                while items[p] > core:
                    if counts[items[p]] >= 0:
                        stack[counts[items[p]]] = g
                        counts[items[p]] += 1
                    p -= 1
        for i in range(found):
            counts[met[i]] = 0
    return records[:used]


@subkernel
def _dive(
    columns: Words,
    attributes: Offsets,
    excluded: int,
    size: int,
    levels: int,
    intent: Indices,
    width: int,
    records: Indices,
    used: int,
    job: _Job,
) -> tuple[Indices, int]:
    """Count the concepts below one of `size` objects and `width` attributes, by Close-by-One.

    `attributes` holds count << 32 | attribute for each of `columns`. The first `excluded` must
    stay out of every intent: the concepts with those are found elsewhere.
    """
    k, words, least = attributes.size, (size + 63) >> 6, job.least
    # Each packing at least halves the words, so all that are in use at once fit in as much again.
    bits = np.empty(2 * k * words + levels * words, np.uint64)
    for i in range(k * words):
        bits[i] = columns[i]
    # Per level: its attributes as count << 32 | column, the excluded first; the next of those to
    # add and their end; its width; and where its columns begin and how many words each has.
    keys, marks = np.empty((levels, k), np.int64), np.empty((levels, 5), np.int64)
    extents, ranks = 2 * k * words, np.empty(words + 1, np.int64)
    for j in range(k):
        key, i = attributes[j] & ~_LOW | j, j
        while i > excluded and keys[0, i - 1] > key:
            keys[0, i] = keys[0, i - 1]
            i -= 1
        keys[0, i] = key
    for w in range(words):
        bits[extents + w] = ~ZERO
    marks[0, 0], marks[0, 1], marks[0, 2], marks[0, 3], marks[0, 4] = excluded, k, width, 0, words
    level = found = 0
    while level >= 0:
        pick, end = marks[level, 0], marks[level, 1]
        if pick == end:
            level -= 1
            continue
        marks[level, 0] = pick + 1
        width, base, length = marks[level, 2], marks[level, 3], marks[level, 4]
        size, added, child = keys[level, pick] >> 32, keys[level, pick] & _LOW, level + 1
        span, own = np.uint64(length), np.uint64(extents + child * words)
        above, column = np.uint64(extents + level * words), np.uint64(base + added * length)
        for w in range(span):
            bits[own + w] = bits[above + w] & bits[column + w]
        repeated = False
        for i in range(pick):
            if keys[level, i] >> 32 >= size:
                column, at = np.uint64(base + (keys[level, i] & _LOW) * length), ZERO
                while at < span and bits[own + at] & ~bits[column + at] == ZERO:
                    at += ONE
                if at == span:
                    repeated = True
                    break
        if repeated:
            continue
        intent[width] = attributes[added] & _LOW
        width += 1
        # The free attributes gather at the row's end, sorted, until the excluded are known.
        first = k
        for i in range(end - 1, pick, -1):
            j, count = keys[level, i] & _LOW, 0
            column = np.uint64(base + j * length)
            for w in range(span):
                count += popcount(bits[own + w] & bits[column + w])
            if count == size:
                intent[width] = attributes[j] & _LOW
                width += 1
            elif count >= least:
                key, place = count << 32 | j, first
                while place < k and keys[child, place] < key:
                    keys[child, place - 1] = keys[child, place]
                    place += 1
                keys[child, place - 1] = key
                first -= 1
        if job.listing:
            if used + width + 2 > records.size:
                records = _grown(records, used, width + 2)
            records[used], records[used + 1] = size, width
            for i in range(width):
                records[used + 2 + i] = intent[i]
            used += width + 2
        found += 1
        if found == 1024:
            job.counts[8 * job.share] += found
            found = 0
            if _halted(job):
                break
        if first == k:
            continue
        kept = 0
        for i in range(pick):
            j, count = keys[level, i] & _LOW, 0
            column = np.uint64(base + j * length)
            for w in range(span):
                count += popcount(bits[own + w] & bits[column + w])
            keys[child, kept] = count << 32 | j
            kept += count >= least
        end = kept + k - first
        for i in range(kept, end):
            keys[child, i] = keys[child, first + i - kept]
        if length > 1 and size <= _THIN * length and k - first > 3:
            packed, shorter = base + k * length, (size + 63) >> 6
            ranks[0] = 0
            for w in range(length):
                ranks[w + 1] = ranks[w] + popcount(bits[np.int64(own) + w])
            for i in range(end):
                j = keys[child, i] & _LOW
                for w in range(shorter):
                    bits[packed + j * shorter + w] = ZERO
                for w in range(length):
                    mask = bits[np.int64(own) + w]
                    word = mask & bits[base + j * length + w]
                    while word:
                        below = (ONE << np.uint64(lowest_bit(word))) - ONE
                        place = ranks[w] + popcount(mask & below)
                        target = np.uint64(packed + j * shorter + (place >> 6))
                        bits[target] |= ONE << np.uint64(place & 63)
                        word &= word - ONE
            base, length = packed, shorter
            for w in range(length):
                bits[np.int64(own) + w] = ~ZERO
        marks[child, 0], marks[child, 1], marks[child, 2] = kept, end, width
        marks[child, 3], marks[child, 4], level = base, length, child
    job.counts[8 * job.share] += found
    return records, used
