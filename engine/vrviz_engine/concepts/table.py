"""A context indexed by column, and the derivation operators over that index."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import (
    ONE,
    SPREAD,
    ZERO,
    Flags,
    Words,
    bare_kernel,
    gallop,
    kernel,
    lowest_bit,
    signed,
)
from vrviz_engine.context import Context, Indices, Offsets

#: A column is also kept as bits when at least one object in this many has it.
DENSE = 32


class Table(NamedTuple):
    """Rows and columns as index lists, and frequent columns as bits besides.

    Every couple has an address in a ledger: a frequent column takes one bit per object, so
    that whole words are covered at once; a rare column one bit per couple, in list order.
    """

    starts: Offsets
    items: Indices
    column_starts: Offsets
    #: Column `m` is `holders[column_starts[m]:column_starts[m + 1]]`, ascending.
    holders: Indices
    #: The couple number of each entry of `holders`.
    couples: Indices
    #: The row of `bits` that holds a column, or -1. Padding bits are zero.
    slots: Indices
    bits: Words
    #: The ledger address of each couple.
    addresses: Offsets

    @property
    def supports(self) -> Offsets:
        return self.column_starts[1:] - self.column_starts[:-1]

    def couple(self, g: int, m: int) -> int:
        """The number of a couple of the table."""
        return int(self.starts[g] + self.items[self.starts[g] : self.starts[g + 1]].searchsorted(m))

    def rows_of(self, couples: Offsets) -> Indices:
        return (np.searchsorted(self.starts, couples, "right") - 1).astype(np.int32)

    def transposed(self) -> Table:
        return index_rows(self.column_starts, self.holders, self.starts.size - 1)

    def column(self, m: int) -> Indices:
        return self.holders[self.column_starts[m] : self.column_starts[m + 1]]


def index(context: Context) -> Table:
    return index_rows(context.starts, context.items, len(context.attributes))


def for_kernels(starts: Offsets, items: Indices) -> tuple[Offsets, Indices]:
    """Lists in the one layout that kernels are compiled for."""
    return np.require(starts, np.int64, ["C", "W"]), np.require(items, np.int32, ["C", "W"])


def index_rows(starts: Offsets, items: Indices, width: int) -> Table:
    n, couples = starts.size - 1, items.size
    starts, items = for_kernels(starts, items)
    supports = np.bincount(items, minlength=width)
    column_starts, slots = np.zeros(width + 1, np.int64), np.full(width, -1, np.int32)
    supports.cumsum(out=column_starts[1:])
    dense = (supports * DENSE >= n).nonzero()[0]
    slots[dense] = np.arange(dense.size)
    table = Table(
        starts,
        items,
        column_starts,
        np.empty(couples, np.int32),
        np.empty(couples, np.int32),
        slots,
        np.zeros((dense.size, (n + 63) // 64), np.uint64),
        np.empty(couples, np.int64),
    )
    _transpose(table, table.column_starts.copy())
    return table


@bare_kernel
def _transpose(table: Table, ends: Offsets) -> None:
    starts, items, _, holders, couples, slots, bits, addresses = table
    for g in range(starts.size - 1):
        for p in range(starts[g], starts[g + 1]):
            m = items[p]
            place = ends[m]
            ends[m] = place + 1
            holders[place] = g
            couples[place] = p
            slot = slots[m]
            if slot >= 0:
                bits[slot, g >> 6] |= ONE << np.uint64(g & 63)
                addresses[p] = slot * bits.shape[1] * 64 + g
            else:
                addresses[p] = bits.size * 64 + place


@kernel
def extent_of(table: Table, attributes: Indices) -> Indices:
    """The objects that have all of `attributes`, of which there is at least one."""
    _, _, column_starts, holders, _, slots, bits, _ = table
    rarest, fewest = 0, holders.size + 1
    for m in attributes:
        if column_starts[m + 1] - column_starts[m] < fewest:
            rarest, fewest = m, column_starts[m + 1] - column_starts[m]
    extent = np.empty(fewest, np.int32)
    size = 0
    if slots[rarest] >= 0:
        for w in range(bits.shape[1]):
            word = ~ZERO
            for m in attributes:
                word &= bits[slots[m], w]
            while word:
                extent[size] = w * 64 + lowest_bit(word)
                size += 1
                word &= word - ONE
        return extent[:size]
    for size in range(fewest):
        extent[size] = holders[column_starts[rarest] + size]
    size = fewest
    for m in attributes:
        place, end, slot = column_starts[m], column_starts[m + 1], slots[m]
        kept = 0
        for i in range(size):
            g = extent[i]
            if slot >= 0:
                has = (bits[slot, g >> 6] >> np.uint64(g & 63)) & ONE == ONE
            else:
                place = gallop(holders, place, end, g)
                has = place < end and holders[place] == g
            extent[kept] = g
            kept += has
        size = kept
    return extent[:size]


@kernel
def intent_of(table: Table, extent: Indices) -> Indices:
    """The attributes shared by `extent`, which holds at least one object."""
    starts, items, column_starts, holders, _, slots, bits, _ = table
    # The shortest row has the fewest to try, but seeking it must not cost more than they would.
    low, high, i = 0, items.size + 1, 0
    while i < min(extent.size, high - low):
        if starts[extent[i] + 1] - starts[extent[i]] < high - low:
            low, high = starts[extent[i]], starts[extent[i] + 1]
        i += 1
    intent, size = np.empty(high - low, np.int32), 0
    for p in range(low, high):
        m = items[p]
        place, end, slot = column_starts[m], column_starts[m + 1], slots[m]
        shared = end - place >= extent.size
        for g in extent:
            if not shared:
                break
            if slot >= 0:
                shared = (bits[slot, g >> 6] >> np.uint64(g & 63)) & ONE == ONE
            else:
                place = gallop(holders, place, end, g)
                shared = holders[place] == g
        intent[size] = m
        size += shared
    return intent[:size]


@kernel
def open_couples(
    table: Table, ledger: Words, extent: Indices, intent: Indices, most: int
) -> Indices:
    """The first `most` couples of a full rectangle whose bit in `ledger` is set."""
    starts, items, _, _, _, _, _, addresses = table
    couples, size = np.empty((most, 2), np.int32), 0
    for g in extent:
        p = starts[g]
        for m in intent:
            p = gallop(items, p, starts[g + 1], m)
            if ledger[addresses[p] >> 6] >> np.uint64(addresses[p] & 63) & ONE:
                couples[size, 0], couples[size, 1] = g, m
                size += 1
                if size == most:
                    return couples
    return couples[:size]


@kernel
def footprint(table: Table, extent: Indices, intent: Indices) -> tuple[Indices, Words]:
    """The ledger words, and the bits in each, of a full rectangle. No word comes twice."""
    _, _, column_starts, holders, _, slots, bits, _ = table
    width = bits.shape[1]
    room = extent.size + intent.size * min(extent.size, width + 1)
    words, masks = np.empty(room, np.int32), np.empty(room, np.uint64)
    # The extent as words, kept past the end of the result until every column has copied it.
    packed = room
    for g in extent:
        if packed == room or words[packed] != g >> 6:
            packed -= 1
            words[packed], masks[packed] = g >> 6, ZERO
        masks[packed] |= ONE << np.uint64(g & 63)
    size = 0
    for m in intent:
        if slots[m] >= 0:
            for i in range(packed, room):
                words[size], masks[size] = slots[m] * width + words[i], masks[i]
                size += 1
    for m in intent:
        if slots[m] < 0:
            place = column_starts[m]
            for g in extent:
                place = gallop(holders, place, column_starts[m + 1], g)
                if size == 0 or words[size - 1] != bits.size + (place >> 6):
                    words[size], masks[size] = bits.size + (place >> 6), ZERO
                    size += 1
                masks[size - 1] |= ONE << np.uint64(place & 63)
    return words[:size].copy(), masks[:size].copy()


@kernel
def drop_implied(table: Table, wanted: NDArray[np.bool_], stop: Flags) -> NDArray[np.bool_]:
    """The `wanted` couples (g, m) for which no smaller row has a wanted m. Rows are distinct."""
    starts, items = table.starts, table.items
    kept, longest = wanted.copy(), 0
    for g in range(starts.size - 1):
        longest = max(longest, starts[g + 1] - starts[g])
    for g in range(starts.size - 1):
        # What is already dropped from this row is dropped from the larger ones too.
        telling = False
        for p in range(starts[g], starts[g + 1]):
            telling |= kept[p]
        if not telling or starts[g + 1] - starts[g] == longest or stop[0]:
            continue
        for h in extent_of(table, items[starts[g] : starts[g + 1]]):
            q = starts[h]
            for p in range(starts[g], starts[g + 1] if h != g else 0):
                if kept[p]:
                    q = gallop(items, q, starts[h + 1], items[p])
                    kept[q] = False
    return kept


def scatter(count: int) -> Words:
    """Well-mixed numbers (SplitMix64), whose sum over a set serves as its hash."""
    mixed = np.arange(1, count + 1, dtype=np.uint64) * SPREAD
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed


@kernel
def select(starts: Offsets, items: Indices, wanted: NDArray[np.bool_]) -> tuple[Offsets, Indices]:
    """The same lists with only their `wanted` items."""
    new_starts, kept, size = np.zeros(starts.size, np.int64), np.empty(items.size + 1, np.int32), 0
    for i in range(starts.size - 1):
        for p in range(starts[i], starts[i + 1]):
            kept[size] = items[p]
            size += wanted[items[p]]
        new_starts[i + 1] = size
    return new_starts, kept[:size]


@kernel
def first_equal(starts: Offsets, items: Indices) -> Indices:
    """For each list, the first one that equals it."""
    room = 2
    while room < 2 * starts.size:
        room *= 2
    firsts, seen = np.empty(starts.size - 1, np.int32), np.zeros(room, np.int32)
    for i in range(firsts.size):
        length, code = starts[i + 1] - starts[i], ZERO
        for p in range(starts[i], starts[i + 1]):
            code = (code + np.uint64(items[p] + 1)) * SPREAD
            code ^= code >> np.uint64(32)
        place = signed(code >> ONE) & room - 1
        while seen[place]:
            other, same = seen[place] - 1, 0
            if starts[other + 1] - starts[other] == length:
                while same < length and items[starts[other] + same] == items[starts[i] + same]:
                    same += 1
                if same == length:
                    break
            place = place + 1 & room - 1
        if not seen[place]:
            seen[place] = i + 1
        firsts[i] = seen[place] - 1
    return firsts


@kernel
def concept_footprint(table: Table, intent: Indices) -> tuple[Indices, Words]:
    """Both steps in one call: handing the table over costs as much as either."""
    return footprint(table, extent_of(table, intent), intent)
