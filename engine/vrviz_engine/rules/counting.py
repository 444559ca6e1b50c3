"""How many objects have each of many subsets of an intent."""

from __future__ import annotations

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Words, kernel, popcount
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets


def count_subsets(
    table: Table, stack: Indices, sizes: Offsets, lengths: Offsets, columns: Indices | Offsets
) -> Offsets:
    """For each intent, a row of `stack` with `sizes` objects, the support of each subset.

    The subsets are runs of `columns`, of the given `lengths`; none is empty.
    """
    stack = np.require(stack, np.int32, ["C", "W"])
    supports = table.column_starts[stack + 1] - table.column_starts[stack]
    n = table.starts.size - 1
    listed = int(np.where(table.slots[stack] < 0, supports, 0).sum(axis=1).max())
    counts = np.empty((len(stack), len(lengths)), np.int64)
    _count(
        table,
        stack,
        supports.argsort(axis=1),
        np.array(sizes, np.int64),
        np.append(0, lengths.cumsum()),
        columns.astype(np.int32),
        np.zeros((stack.shape[1], min(listed, n) // 64 + 1), np.uint64),
        np.empty((3, max(n, stack.shape[1])), np.int32),
        np.empty(n // 64 + 1, np.uint64),
        counts,
    )
    return counts


@kernel
def _count(
    table: Table,
    stack: Indices,
    by_rarity: Offsets,
    sizes: Offsets,
    starts: Offsets,
    columns: Indices,
    local: Words,
    scratch: Indices,
    shared: Words,
    counts: Offsets,
) -> None:
    """`local` is and stays zero. In between it holds an intent's columns as bits.

    Its objects are those of the columns too rare to have bits of their own, numbered rarest
    column first, so that a subset lies within the first `reach` words of its rarest member.
    """
    _, _, column_starts, holders, _, slots, bits, _ = table
    number, members, reach = scratch[0], scratch[1], scratch[2]
    for g in range(number.size):
        number[g] = -1
    everywhere = shared.size + 1
    for i in range(stack.shape[0]):
        size = 0
        for j in by_rarity[i]:
            m = stack[i, j]
            if slots[m] < 0:
                for place in range(column_starts[m], column_starts[m + 1]):
                    g = holders[place]
                    if number[g] < 0:
                        number[g], members[size] = size, g
                        size += 1
                    local[j, number[g] >> 6] |= ONE << np.uint64(number[g] & 63)
                reach[j] = (size + 63) >> 6
            else:
                reach[j], column = everywhere, bits[slots[m]]
                for place in range(size):
                    has = column[members[place] >> 6] >> np.uint64(members[place] & 63) & ONE
                    local[j, place >> 6] |= has << np.uint64(place & 63)
        for s in range(starts.size - 1):
            words = everywhere
            for p in range(starts[s], starts[s + 1]):
                words = min(words, int(reach[columns[p]]))
            dense = words == everywhere
            source, words = (bits, bits.shape[1]) if dense else (local, words)
            for w in range(words):
                shared[w] = ~ZERO
            count = 0
            for p in range(starts[s], starts[s + 1]):
                row = slots[stack[i, columns[p]]] if dense else columns[p]
                for w in range(words):
                    shared[w] &= source[row, w]
                if (starts[s + 1] - p) & 7 == 1:
                    count = 0
                    for w in range(words):
                        count += popcount(shared[w])
                    # No subset has fewer objects than the whole intent.
                    if count == sizes[i]:
                        break
            counts[i, s] = count
        for place in range(size):
            number[members[place]] = -1
        for j in range(stack.shape[1]):
            for w in range((size + 63) >> 6):
                local[j, w] = ZERO
