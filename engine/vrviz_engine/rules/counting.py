"""Kernels over the subsets of an intent: their supports, and the least that generate it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Flags, Words, kernel, popcount, subkernel
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets


class Columns(NamedTuple):
    """One intent's columns as bits, over objects that are numbered rarest column first.

    So a subset lies within the `reach` of its rarest member, which is a few words as a rule.
    """

    #: Zero beyond each column's reach.
    bits: Words
    reach: Indices
    #: Scratch: each object's number or -1, the objects so numbered, and one column.
    number: Indices
    members: Indices
    shared: Words

    @classmethod
    def for_intents(cls, table: Table, starts: Offsets, items: Indices) -> Columns:
        """Room for any of the intents `items[starts[i]:starts[i + 1]]`."""
        n, dense = table.starts.size - 1, table.slots[items] >= 0
        supports = table.column_starts[items + 1] - table.column_starts[items]
        listed = np.diff(np.append(0, (supports * ~dense).cumsum())[starts]).max(initial=0)
        words = min(int(listed), n) // 64 + 1 + table.bits.shape[1] * bool(dense.any())
        k = int(np.diff(starts).max(initial=0))
        bits, reach = np.zeros((k, words), np.uint64), np.zeros(k, np.int32)
        objects = np.full(n, -1, np.int32), np.empty(n, np.int32)
        return cls(bits, reach, *objects, np.empty(words, np.uint64))


def count_subsets(
    table: Table, stack: Indices, sizes: Offsets, lengths: Offsets, columns: Indices | Offsets
) -> Offsets:
    """For each intent, a row of `stack` with `sizes` objects, the support of each subset.

    The subsets are runs of `columns`, of the given `lengths`; none is empty.
    """
    supports = table.column_starts[stack + 1] - table.column_starts[stack]
    order = supports.argsort(axis=1)
    items = np.take_along_axis(stack, order, axis=1).astype(np.int32).ravel()
    starts = np.arange(0, stack.size + 1, stack.shape[1])
    counts = np.empty((len(stack), len(lengths)), np.int64)
    _count(
        table,
        Columns.for_intents(table, starts, items),
        items,
        order.argsort(axis=1),
        np.array(sizes, np.int64),
        np.append(0, lengths.cumsum()),
        columns.astype(np.int32),
        counts,
    )
    return counts


@subkernel
def _lay(table: Table, columns: Columns, items: Indices, first: int, k: int) -> None:
    """Put the `k` attributes from `items[first]` on, which are rarest first, into `columns`."""
    _, _, column_starts, holders, _, slots, frequent, _ = table
    bits, reach, number, members, _ = columns
    size = 0
    for j in range(k):
        for w in range(reach[j]):
            bits[j, w] = ZERO
        m = items[first + j]
        if slots[m] < 0:
            for place in range(column_starts[m], column_starts[m + 1]):
                g = holders[place]
                if number[g] < 0:
                    number[g], members[size] = size, g
                    size += 1
                bits[j, number[g] >> 6] |= ONE << np.uint64(number[g] & 63)
            reach[j] = (size + 63) >> 6
            continue
        # The objects that have no rare attribute keep their places, behind the others.
        offset, slot = (size + 63) >> 6, slots[m]
        for w in range(frequent.shape[1]):
            bits[j, np.uint64(offset + w)] = frequent[slot, w]
        for place in range(size):
            w, shift = offset + (members[place] >> 6), np.uint64(members[place] & 63)
            has = bits[j, w] >> shift & ONE
            bits[j, w] ^= has << shift
            bits[j, place >> 6] |= has << np.uint64(place & 63)
        reach[j] = offset + frequent.shape[1]
    for place in range(size):
        number[members[place]] = -1


@subkernel
def _support(
    bits: Words, reach: Indices, shared: Words, subset: Indices, length: int, least: int
) -> int:
    """The objects with the first `length` columns of `subset`, known to be `least` or more."""
    words, count = shared.size, 0
    for p in range(length):
        words = min(words, int(reach[subset[p]]))
    for w in range(words):
        shared[w] = ~ZERO
    for p in range(length):
        j = subset[p]
        for w in range(words):
            shared[w] &= bits[j, w]
        if (length - p) & 7 == 1:
            count = 0
            for w in range(words):
                count += popcount(shared[w])
            if count == least:
                break
    return count


@kernel
def _count(
    table: Table,
    columns: Columns,
    items: Indices,
    ranks: Offsets,
    sizes: Offsets,
    starts: Offsets,
    subsets: Indices,
    counts: Offsets,
) -> None:
    k, (bits, reach, _, _, shared) = ranks.shape[1], columns
    subset = np.empty(k + 1, np.int32)
    for i in range(sizes.size):
        _lay(table, columns, items, i * k, k)
        for s in range(starts.size - 1):
            length = starts[s + 1] - starts[s]
            for p in range(length):
                subset[p] = ranks[i, subsets[starts[s] + p]]
            counts[i, s] = _support(bits, reach, shared, subset, length, sizes[i])


@kernel
def count_rests(
    table: Table,
    columns: Columns,
    starts: Offsets,
    items: Indices,
    sizes: Offsets,
    targets: Indices,
    premises: Indices,
    stop: Flags,
) -> Offsets:
    """For each rule, the objects with all of its target intent but the premise, padded with -1."""
    bits, reach, _, _, shared = columns
    counts, rest = np.zeros(targets.size, np.int64), np.empty(reach.size, np.int32)
    for r in range(targets.size):
        i, length = targets[r], 0
        if r == 0 or i != targets[r - 1]:
            if stop[0]:
                break
            _lay(table, columns, items, starts[i], starts[i + 1] - starts[i])
        for j in range(starts[i + 1] - starts[i]):
            outside = True
            for p in range(premises.shape[1]):
                outside &= premises[r, p] != items[starts[i] + j]
            rest[length] = j
            length += outside
        counts[r] = _support(bits, reach, shared, rest, length, sizes[i])
    return counts


@subkernel
def _all_needed(bits: Words, reach: Indices, chosen: Indices, length: int) -> bool:
    """Whether each of `length` columns but the last shuts out an object that the rest let in."""
    for x in range(length - 1):
        words, found = bits.shape[1], ZERO
        for y in range(length):
            words = words if y == x else min(words, int(reach[chosen[y]]))
        for w in range(words):
            found = ~bits[chosen[x], w]
            for y in range(length):
                found &= ~ZERO if y == x else bits[chosen[y], w]
            if found:
                break
        if not found:
            return False
    return True


@subkernel
def _more_than(bits: Words, shared: Words, j: int, words: int, size: int) -> bool:
    count = 0
    for w in range(words):
        count += popcount(shared[w] & bits[j, w])
        if count > size:
            return True
    return False


@kernel
def minimal_generators(
    table: Table,
    columns: Columns,
    items: Indices,
    first: int,
    k: int,
    size: int,
    budget: int,
    found: Indices,
    lengths: Indices,
) -> tuple[int, int, bool]:
    """The least subsets of an intent that only its `size` objects have.

    Writes them end to end into `found`, as far as there is room. Returns how many there are, the
    room that they need, and whether that is all of them. `lengths` has room for `budget + k`.

    A generator shuts out every other object, so these are minimal hitting sets; the search is
    Murakami and Uno's MMCS.
    """
    _lay(table, columns, items, first, k)
    bits, reach, _, _, shared = columns
    # A level may add the first `ends` of `allowed`; its child at a place, those before it.
    allowed, lacked, chosen = np.empty(k, np.int32), np.empty(k, np.int32), np.empty(k, np.int32)
    places, ends = np.empty(k + 1, np.int32), np.empty(k + 1, np.int32)
    for j in range(k):
        allowed[j] = j
    count = used = depth = 0
    end = k
    for _ in range(budget):
        # Narrow down to an outsider that has as much as can be: what it lacks must be chosen from.
        _support(bits, reach, shared, chosen, depth, -1)
        words = shared.size
        for p in range(depth):
            words = min(words, int(reach[chosen[p]]))
        had = missing = 0
        narrowed = words
        for p in range(end):
            j = allowed[p]
            if _more_than(bits, shared, j, min(narrowed, int(reach[j])), size):
                narrowed = min(narrowed, int(reach[j]))
                for w in range(narrowed):
                    shared[w] &= bits[j, w]
                allowed[had] = j
                had += 1
            else:
                lacked[missing] = j
                missing += 1
        _support(bits, reach, shared, chosen, depth, -1)
        places[depth] = ends[depth] = had
        for p in range(missing):
            j = chosen[depth] = lacked[p]
            needed = _all_needed(bits, reach, chosen, depth + 1)
            if needed and _more_than(bits, shared, j, min(words, int(reach[j])), size):
                allowed[ends[depth]] = j
                ends[depth] += 1
                continue
            # No larger set with it is minimal.
            end -= 1
            allowed[end] = j
            if needed:
                for q in range(min(depth + 1, found.size - used)):
                    found[used + q] = items[first + chosen[q]]
                lengths[count] = depth + 1
                count, used = count + 1, used + depth + 1
        while depth >= 0 and places[depth] == ends[depth]:
            depth -= 1
        if depth < 0 or count > budget:
            break
        end = int(places[depth])
        chosen[depth] = allowed[end]
        places[depth] += 1
        depth += 1
    return count, used, depth < 0
