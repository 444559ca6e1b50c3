"""The walk through all concepts above a support.

Attributes are numbered by rising support, and a concept is reached from its closed prefix, as in
LCM (Uno, Kiyomi and Arimura). Sparse parts of the table are walked through lists of rows. Once a
part is dense it is packed into bits, and packed again as its extents thin out.

A concept is listed as a *record*: its size, its width and that many attribute numbers.
"""

from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import (
    LOW,
    ONE,
    ZERO,
    Flags,
    Words,
    bare_subkernel,
    inlined,
    kernel,
    lowest_bit,
    popcount,
    signed,
    sort_falling,
    subkernel,
    unsigned,
)
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets

#: Threads count this many places apart, to keep to a cache line each.
STRIDE = 8
#: Bits are packed again once an extent has no more objects a word than this.
_THIN = 8
_CROWD = 64
#: A concept takes about as long as reading this many entries of rows.
_EFFORT = 40
#: Of a level of `_dive`: its children still to come, where its free attributes end and the
#: excluded do, its width, and where its columns begin and how many words each has.
_LEFT, _FREE, _END, _WIDTH, _BASE, _LENGTH = range(6)


class Job(NamedTuple):
    min_size: int
    min_width: int
    limit: int
    listing: bool
    #: Concepts found by each share of the work; this one's are at `place`.
    counts: Offsets
    place: int
    stop: Flags


@kernel
def renumber(table: Table, names: Indices) -> tuple[Offsets, Indices]:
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


@subkernel
def _grown(array: Indices, used: int, more: int) -> Indices:
    larger = np.empty(2 * (used + more), np.int32)
    for i in range(used):
        larger[i] = array[i]
    return larger


@inlined
def _record(records: Indices, used: int, size: int, intent: Indices, width: int) -> int:
    """Write a record, for which there is room, and return its end."""
    records[used], records[used + 1] = size, width
    for i in range(width):
        records[used + 2 + i] = intent[i]
    return used + 2 + width


@bare_subkernel
def _halted(job: Job) -> bool:
    total = 0
    for i in range(0, job.counts.size, STRIDE):
        total += job.counts[i]
    return total > job.limit or job.stop[0] != 0


@kernel
def walk(
    table: Table,
    names: Indices,
    starts: Offsets,
    items: Indices,
    roots: tuple[int, int, int],
    effort: int,
    job: Job,
) -> tuple[Indices, int]:
    """Count the concepts whose rarest attribute is in the range `roots`, in renumbered rows.

    Once `effort` is spent it begins no other root. Returns the records and the next root.
    """
    column_starts, holders, least = table.column_starts, table.holders, job.min_size
    # Per attribute: its objects in the extent, then its place from 1 in what is built from them.
    counts, met = np.zeros(names.size, np.int32), np.empty(names.size + 1, np.int32)
    intent, keys = np.empty(names.size, np.int32), np.empty(names.size, np.int64)
    frequent = np.empty(names.size, np.int64)
    extent, records, used = np.empty(starts.size, np.int32), np.empty(0, np.int32), 0
    # A stack of extents, each followed by its size, the attribute that made it, and how many
    # earlier attributes its parent has.
    stack, top, turn = np.empty(0, np.int32), 0, 0
    root, last, step = roots
    while top or ((last - root) * step > 0 and effort > _EFFORT * job.counts[job.place]):
        turn += 1
        if turn & 15 == 1 and _halted(job):
            break
        if top:
            size, core, earlier = (
                signed(stack[top - 3]),
                signed(stack[top - 2]),
                signed(stack[top - 1]),
            )
            top -= size + 3
            for i in range(size):
                extent[i] = stack[top + i]
        else:
            first, core, earlier = column_starts[names[root]], root, 0
            size, root = column_starts[names[root] + 1] - first, root + step
            for i in range(size):
                extent[i] = holders[first + i]
        found = longest = 0
        for i in range(size):
            low, high = starts[extent[i]], starts[extent[i] + 1]
            longest, effort = max(longest, high - low), effort - (high - low)
            for p in range(np.uint64(low), np.uint64(high)):
                m = unsigned(items[p])
                met[np.uint64(found)] = m
                found += counts[m] == 0
                counts[m] += 1
        width = closed_before = k = 0
        for i in range(found):
            m = unsigned(met[i])
            count = signed(counts[m])
            counts[m], frequent[np.uint64(k)] = 0, count << 32 | m
            k += (count >= least) & (count < size)
            if count == size:
                intent[width] = m
                width += 1
                closed_before += m < core
        if closed_before == earlier and width >= job.min_width:
            job.counts[job.place] += 1
            if job.listing:
                if used + width + 2 > records.size:
                    records = _grown(records, used, width + 2)
                used = _record(records, used, size, intent, width)
        words, free, crosses = (size + 63) >> 6, 0, 0
        for i in range(k):
            free, crosses = free + (frequent[i] & LOW > core), crosses + (frequent[i] >> 32)
        if closed_before != earlier or not free:
            continue
        if k * words <= crosses:
            before, after = free, 0
            for i in range(k):
                m = unsigned(frequent[i] & LOW)
                place = before if m < core else after
                before, after = before + (m < core), after + (m > core)
                keys[np.uint64(place)], counts[m] = frequent[i], place + 1
            levels = min(free, size, longest) + 2
            # Each packing at least halves the words, so all in use at once fit in as much again.
            bits = np.empty((1 + 2 * k + levels) * words, np.uint64)
            for i in range((k + 1) * words):
                bits[i] = ZERO
            for i in range(size):
                g, bit = extent[i], ONE << np.uint64(i & 63)
                for p in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
                    bits[np.uint64(counts[unsigned(items[p])] * words + (i >> 6))] |= bit
            records, used = _dive(
                bits, keys, k, free, words, levels, intent, width, records, used, job
            )
        else:
            if top + crosses + 3 * free > stack.size:
                stack = _grown(stack, top, crosses + 3 * free)
            for i in range(k):
                j, count = frequent[i] & LOW, frequent[i] >> 32
                if j > core:
                    closed_before = 0
                    for x in range(width):
                        closed_before += intent[x] < j
                    counts[j] = top + 1
                    top += count + 3
                    stack[top - 3], stack[top - 2], stack[top - 1] = count, j, closed_before
            for i in range(size):
                p = starts[extent[i] + 1] - 1
                while items[p] > core:
                    if counts[items[p]]:
                        stack[counts[items[p]] - 1] = extent[i]
                        counts[items[p]] += 1
                    p -= 1
        for i in range(k):
            counts[unsigned(frequent[i] & LOW)] = 0
    return records[:used], root


@inlined
def _shared(bits: Words, extent: int, column: int, length: int) -> int:
    first, second = np.uint64(extent), np.uint64(column)
    if length == 1:
        return popcount(bits[first] & bits[second])
    count = 0
    for w in range(np.uint64(length)):
        count += popcount(bits[first + w] & bits[second + w])
    return count


@inlined
def _within(bits: Words, extent: int, column: int, other: int, length: int) -> bool:
    """Whether an extent's objects in one column are all in the `other`."""
    for w in range(np.uint64(length)):
        word = bits[np.uint64(extent) + w] & bits[np.uint64(column) + w]
        if word & ~bits[np.uint64(other) + w]:
            return False
    return True


@bare_subkernel
def _pack(bits: Words, extent: int, column: int, length: int, target: int, shorter: int) -> None:
    """Copy a column to `target` with only an extent's objects, and no gaps between those."""
    for w in range(shorter):
        bits[target + w] = ZERO
    before = 0
    for w in range(np.uint64(length)):
        mask = bits[np.uint64(extent) + w]
        word = mask & bits[np.uint64(column) + w]
        while word:
            place = before + popcount(mask & (ONE << np.uint64(lowest_bit(word))) - ONE)
            bits[np.uint64(target + (place >> 6))] |= ONE << np.uint64(place & 63)
            word &= word - ONE
        before += popcount(mask)


@inlined
def _sift(
    bits: Words,
    own: int,
    base: int,
    length: int,
    keys: Offsets,
    level: int,
    free: int,
    end: int,
    lacking: Words,
) -> tuple[int, int]:
    """Drop a node's columns that lie within an excluded one: they lead to nothing new, and bar
    nothing more. Returns where the free and the excluded now end. `lacking` is scratch.
    """
    first, row, low = bits[np.uint64(own)], np.uint64(level), np.uint64(free)
    kept, last = 0, low
    # The excluded come first. They are compared with each other only if they are a crowd.
    for i in range(end):
        is_free = i >= end - free
        key = keys[row, np.uint64(i - (end - free) if is_free else free + i)]
        column = base + (key & LOW) * length
        word = first & bits[np.uint64(column)]
        at = low if is_free or end - free > _CROWD else last
        while at < last and (
            word & lacking[at]
            or (keys[row, at] | LOW) < key
            or not _within(bits, own, column, base + (keys[row, at] & LOW) * length, length)
        ):
            at += ONE
        if is_free:
            keys[row, np.uint64(kept)] = key
            kept += at == last
        elif at == last:
            keys[row, last], lacking[last] = key, ~word
            last += ONE
    end = signed(last)
    for i in range(min(free - kept, end - free)):
        keys[row, kept + i] = keys[row, end - 1 - i]
    return kept, end - free + kept


@subkernel
def _dive(
    bits: Words,
    attributes: Offsets,
    k: int,
    free: int,
    words: int,
    levels: int,
    intent: Indices,
    width: int,
    records: Indices,
    used: int,
    job: Job,
) -> tuple[Indices, int]:
    """Count the concepts below one of `width` attributes, by Close-by-One.

    `bits` begins with a spare column and `k` others, and `attributes` holds count << 32 | attribute
    for each of those. Only the first `free` may join an intent: the concepts with the others are
    found elsewhere.
    """
    least, extents = job.min_size, (1 + 2 * k) * words
    # Per level, its columns as count << 32 | column: the free by falling count, then the excluded.
    # A child may add the columns before its own.
    keys, marks = np.empty((levels, k), np.int64), np.empty((levels, 6), np.int64)
    lacking = np.empty(k, np.uint64)
    for j in range(k):
        keys[0, j] = attributes[j] & ~LOW | j
    for w in range(words):
        bits[extents + w] = ~ZERO
    level = found = 0
    end, base, length, own = k, words, words, extents
    while free:
        free, end = _sift(bits, own, base, length, keys, level, free, end, lacking)
        sort_falling(keys, level, free)
        marks[level, _LEFT], marks[level, _FREE], marks[level, _END] = free, free, end
        marks[level, _WIDTH], marks[level, _BASE], marks[level, _LENGTH] = width, base, length

        # Take children until one has children of its own.
        free = 0
        while level >= 0 and not free:
            pick = marks[level, _LEFT] - 1
            if pick < 0:
                level -= 1
                continue
            marks[level, _LEFT] = pick
            width, base, length = marks[level, _WIDTH], marks[level, _BASE], marks[level, _LENGTH]
            size, added = keys[level, pick] >> 32, keys[level, pick] & LOW
            above, column = extents + level * words, base + added * length
            twin = pick + 1
            while twin < marks[level, _FREE] and keys[level, twin] >> 32 == size:
                if _within(bits, above, column, base + (keys[level, twin] & LOW) * length, length):
                    twin = -1
                    break
                twin += 1
            if twin < 0:
                continue
            intent[width] = attributes[added] & LOW
            width, own = width + 1, above + words
            if pick and (size > least or job.listing or width < job.min_width):
                for w in range(np.uint64(length)):
                    word = bits[np.uint64(above) + w] & bits[np.uint64(column) + w]
                    bits[np.uint64(own) + w] = word
                for i in range(pick):
                    j = keys[level, i] & LOW
                    count = _shared(bits, own, base + j * length, length)
                    keys[level + 1, np.uint64(free)] = count << 32 | j
                    free += (count >= least) & (count < size)
                    if count == size:
                        intent[width] = attributes[j] & LOW
                        width += 1
            if width >= job.min_width:
                if job.listing:
                    if used + width + 2 > records.size:
                        records = _grown(records, used, width + 2)
                    used = _record(records, used, size, intent, width)
                found += 1
                if found == 1024:
                    job.counts[job.place] += found
                    found = 0
                    if _halted(job):
                        return records, used
        if not free:
            break

        end = free
        for i in range(pick + 1, marks[level, _END]):
            j = keys[level, i] & LOW
            count = _shared(bits, own, base + j * length, length)
            keys[level + 1, np.uint64(end)] = count << 32 | j
            end += count >= least
        level += 1
        if length > 1 and size <= _THIN * length and free > 3:
            packed, shorter = base + k * length, (size + 63) >> 6
            for i in range(end):
                j = keys[level, i] & LOW
                _pack(bits, own, base + j * length, length, packed + j * shorter, shorter)
            base, length = packed, shorter
            for w in range(length):
                bits[own + w] = ~ZERO
    job.counts[job.place] += found
    return records, used
