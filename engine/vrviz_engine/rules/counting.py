"""How many objects have each of many sets of attributes."""

from __future__ import annotations

import numpy as np

from vrviz_engine.bits import ONE, Words, kernel, popcount
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets


def count_sets(table: Table, sets: Indices) -> Offsets:
    """The support of each set along the last axis. A set has a member; -1 is padding."""
    flat = np.require(sets.reshape(-1, sets.shape[-1]), np.int32, ["C", "W"])
    counts = np.empty(len(flat), np.int64)
    _count(table, flat, np.empty(table.bits.shape[1], np.uint64), counts)
    return counts.reshape(sets.shape[:-1])


@kernel
def _count(table: Table, sets: Indices, shared: Words, counts: Offsets) -> None:
    _, _, column_starts, holders, _, slots, bits, _ = table
    for i in range(sets.shape[0]):
        rarest, fewest = 0, holders.size + 1
        for j in range(sets.shape[1]):
            m = sets[i, j]
            if m >= 0 and column_starts[m + 1] - column_starts[m] < fewest:
                rarest, fewest = m, column_starts[m + 1] - column_starts[m]
        count = 0
        if slots[rarest] >= 0:
            # If the rarest column is kept as bits, all are.
            slot = slots[rarest]
            for w in range(shared.size):
                shared[w] = bits[slot, w]
            for j in range(sets.shape[1]):
                m = sets[i, j]
                if m >= 0 and m != rarest:
                    slot = slots[m]
                    for w in range(shared.size):
                        shared[w] &= bits[slot, w]
            for w in range(shared.size):
                count += popcount(shared[w])
        else:
            for place in range(column_starts[rarest], column_starts[rarest + 1]):
                g, has = holders[place], True
                for j in range(sets.shape[1]):
                    m = sets[i, j]
                    if m < 0 or m == rarest:
                        continue
                    if slots[m] >= 0:
                        has = bits[slots[m], g >> 6] >> np.uint64(g & 63) & ONE == ONE
                    else:
                        low, high = table.starts[g], table.starts[g + 1]
                        while low + 1 < high:
                            middle = (low + high) >> 1
                            low, high = (
                                (middle, high) if table.items[middle] <= m else (low, middle)
                            )
                        has = table.items[low] == m
                    if not has:
                        break
                count += has
        counts[i] = count
