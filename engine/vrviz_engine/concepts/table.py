"""A context indexed by column, and the derivation operators over that index."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import ONE, ZERO, Words, kernel, lowest_bit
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
        return np.diff(self.column_starts)

    def column(self, m: int) -> Indices:
        return self.holders[self.column_starts[m] : self.column_starts[m + 1]]


def index(context: Context) -> Table:
    n, couples = len(context.objects), context.incidences
    starts = np.require(context.starts, np.int64, ["C", "W"])
    items = np.require(context.items, np.int32, ["C", "W"])
    supports = np.bincount(items, minlength=len(context.attributes))
    dense = supports * DENSE >= n
    table = Table(
        starts,
        items,
        np.append(0, supports.cumsum()),
        np.empty(couples, np.int32),
        np.empty(couples, np.int32),
        np.where(dense, dense.cumsum() - 1, -1).astype(np.int32),
        np.zeros((int(dense.sum()), (n + 63) // 64), np.uint64),
        np.empty(couples, np.int64),
    )
    _transpose(table, table.column_starts.copy())
    return table


@kernel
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
                while place < end and holders[place] < g:
                    place += 1
                has = place < end and holders[place] == g
            extent[kept] = g
            kept += has
        size = kept
    return extent[:size]


def intent_of(table: Table, extent: Indices) -> Indices:
    """The attributes shared by `extent`, which holds at least one object."""
    lengths = table.starts[extent + 1] - table.starts[extent]
    # Expand each row's (start, length) into its run of couple numbers.
    couples = np.repeat(table.starts[extent] - lengths.cumsum() + lengths, lengths)
    couples += np.arange(couples.size)
    return np.flatnonzero(np.bincount(table.items[couples]) == extent.size).astype(np.int32)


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
                while holders[place] != g:
                    place += 1
                if size == 0 or words[size - 1] != bits.size + (place >> 6):
                    words[size], masks[size] = bits.size + (place >> 6), ZERO
                    size += 1
                masks[size - 1] |= ONE << np.uint64(place & 63)
    return words[:size].copy(), masks[:size].copy()
