"""GreConD (Belohlavek and Vychodil): grow an intent while it covers ever more new couples.

The rivals of its choice are the best of the closures that it weighed on the way. Equal columns
are weighed once, and an attribute's own gain is looked at again only when it might lead.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import (
    LOW,
    ONE,
    SPREAD,
    ZERO,
    Flags,
    Words,
    bare_subkernel,
    gallop,
    inlined,
    kernel,
    lowest_bit,
    popcount,
    signed,
    subkernel,
    unsigned,
)
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.concepts.coverage import ByCoverage, covering
from vrviz_engine.concepts.optcover import by_coverage
from vrviz_engine.concepts.table import Table, first_equal, footprint, scatter, select
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box, Element, Offer
from vrviz_engine.session.ledger import take
from vrviz_engine.settings import Settings

#: Closures are remembered in a table of 2 ** this many.
_MEMO = 10


class _Columns(NamedTuple):
    """The first of each set of equal columns."""

    #: How many columns each stands for, and its share of an intent's hash; 0 for the others.
    weights: Offsets
    hashes: Words
    frequent: Indices
    #: The table's rows, cut down to these columns, and to the rare ones among them.
    starts: Offsets
    items: Indices
    rare_starts: Offsets
    rare_items: Indices


class GreConD(ByCoverage):
    def __init__(self, table: Table, settings: Settings, uncovered: Words) -> None:
        super().__init__(table, uncovered)
        self._least = int(settings.min_objects), int(settings.min_attributes)
        width = table.slots.size
        weights = np.bincount(first_equal(table.column_starts, table.holders), minlength=width)
        weights[table.supports < settings.min_objects] = 0
        kept, rare = weights > 0, table.slots < 0
        rows = select(table.starts, table.items, kept)
        self._columns = _Columns(
            weights,
            scatter(width) * kept,
            np.flatnonzero(kept & ~rare).astype(np.int32),
            *rows,
            *select(*rows, rare),
        )
        #: A tournament tree over bounds on the attributes' own keys, from `width` on. A key is
        #: gain << 32 | LOW - attribute: the highest is the first of those that gain most.
        self._tree = np.zeros(2 * width + 2, np.int64)
        self._counts = np.zeros(width, np.int64)
        #: How many couples at the start of each row are known to be covered.
        self._passed = np.zeros(table.starts.size - 1, np.int32)
        self._banned: tuple[frozenset[Box], Words] = frozenset(), np.empty(0, np.uint64)
        # Rejections and least sizes can bar every greedy path to a couple that has a concept.
        self._fallback, self._fallback_cursor = by_coverage(table, settings, uncovered), 0

    def offer(
        self,
        cursor: int,
        count: int,
        rejected: frozenset[Box],
        skipped: frozenset[Element],
        progress: Progress,
    ) -> Offer | None:
        afresh = not self._goes_on(cursor)
        if afresh:
            self._fallback_cursor = self._passed[:] = 0
        if rejected is not self._banned[0]:
            self._banned = rejected, np.array([self._hash(box) for box in rejected], np.uint64)
        banned = self._banned[1]
        while True:
            path, found = _climb(
                self._table,
                self._columns,
                self._uncovered,
                self._tree,
                afresh,
                banned,
                *self._least,
                count,
                self._counts,
                self._passed,
                progress.flag,
            )
            progress.check()
            candidates = [
                covering(Concept.closing(self._table, np.append(path[:depth], np.int32(m))), gain)
                for gain, depth, m in found[:, :3].tolist()
            ]
            if not candidates:
                break
            if element := self._first_open(candidates[0].box, skipped):
                if skipped:
                    candidates = [c for c in candidates if self._first_open(c.box, skipped)]
                return Offer(element, self._serial, tuple(candidates), True, anchored=False)
            afresh, banned = False, np.append(banned, self._hash(candidates[0].box))
        offer = self._fallback.offer(self._fallback_cursor, count, rejected, skipped, progress)
        if offer is None:
            return None
        self._fallback_cursor = offer.cursor
        return replace(offer, cursor=self._serial, anchored=False)

    def _hash(self, box: Box) -> np.uint64:
        return np.uint64(self._columns.hashes[box.members(1)].sum())


def greedy_cover(
    table: Table, wanted: Words, settings: Settings, rejected: frozenset[Box], progress: Progress
) -> list[Box]:
    """GreConD's concepts for the couples whose bits are set in `wanted`, outside any session."""
    uncovered, concepts, cursor = wanted.copy(), [], 0
    strategy = GreConD(table, settings, uncovered)
    while uncovered.any() and (offer := strategy.offer(cursor, 1, rejected, frozenset(), progress)):
        concepts.append(offer.candidates[0].box)
        take(uncovered, *footprint(table, *concepts[-1].sets))
        cursor = offer.cursor
    return concepts


@bare_subkernel
def _set_key(tree: Offsets, place: int, key: int) -> None:
    tree[place] = key
    while place > 1:
        place >>= 1
        tree[place] = max(tree[2 * place], tree[2 * place + 1])


@inlined
def _short_row(starts: Offsets, extent: Words, length: int) -> int:
    """An object of an extent with few attributes, sought for no longer than trying those takes."""
    best, fewest, tried = 0, LOW, 0
    for i in range(length):
        word = extent[1, i]
        while word:
            g = signed(extent[0, i]) * 64 + lowest_bit(word)
            if starts[g + 1] - starts[g] < fewest:
                best, fewest = g, starts[g + 1] - starts[g]
            word, tried = word & word - ONE, tried + 1
            if tried * 8 >= fewest:
                return best
    return best


@inlined
def _open_rows(table: Table, uncovered: Words, passed: Indices, extent: Words, length: int) -> int:
    """How many of an extent's objects have an uncovered couple."""
    starts, addresses, count = table.starts, table.addresses, 0
    for i in range(length):
        word = extent[1, i]
        while word:
            g = signed(extent[0, i]) * 64 + lowest_bit(word)
            word &= word - ONE
            for p in range(starts[g] + passed[g], starts[g + 1]):
                if uncovered[addresses[p] >> 6] >> np.uint64(addresses[p] & 63) & ONE:
                    count += 1
                    break
                passed[g] += 1
    return count


@bare_subkernel
def _close(
    table: Table,
    columns: _Columns,
    uncovered: Words,
    extent: Words,
    length: int,
    size: int,
    first: int,
) -> tuple[int, int, int]:
    """The new couples, the width and the hash of the concept with this extent.

    The extent has `size` objects in `length` words: their places, then their bits. It holds
    the object `first`.
    """
    _, _, column_starts, holders, _, slots, bits, _ = table
    gain = width = 0
    code = ZERO
    for p in range(columns.starts[first], columns.starts[first + 1]):
        m = columns.items[p]
        place, end, slot = column_starts[m], column_starts[m + 1], slots[m]
        if end - place < size:
            continue
        new, lacking = 0, ZERO
        if slot >= 0:
            base = np.uint64(slot * bits.shape[1])
            for i in range(length):
                lacking = extent[1, i] & ~bits[unsigned(slot), extent[0, i]]
                if lacking:
                    break
                new += popcount(extent[1, i] & uncovered[base + extent[0, i]])
        else:
            for i in range(length):
                lacking = extent[1, i]
                while lacking:
                    g = signed(extent[0, i]) * 64 + lowest_bit(lacking)
                    place = gallop(holders, place, end, g)
                    if holders[place] != g:
                        break
                    word = uncovered[bits.size + (place >> 6)]
                    new += popcount(word >> np.uint64(place & 63) & ONE)
                    lacking &= lacking - ONE
                if lacking:
                    break
        if not lacking:
            gain, width = gain + new * columns.weights[m], width + columns.weights[m]
            code += columns.hashes[m]
    return gain, width, signed(code)


@subkernel
def _deliver(
    columns: _Columns, extent: Words, length: int, counts: Offsets
) -> tuple[Indices, Offsets, Indices]:
    """The attributes that may join an extent: the frequent ones, then the rare ones it meets.

    Also returns, as runs of one array, the extent's objects with each of the rare ones.
    `counts` is and stays zero.
    """
    frequent, starts, items = columns.frequent, columns.rare_starts, columns.rare_items
    met, found = np.empty(counts.size + 1, np.int32), frequent.size
    for i in range(found):
        met[i] = frequent[i]
    ends, objects = np.empty(0, np.int64), met
    for filling in range(2):
        for i in range(length if items.size else 0):
            word = extent[1, i]
            while word:
                g = signed(extent[0, i]) * 64 + lowest_bit(word)
                word &= word - ONE
                for p in range(starts[g], starts[g + 1]):
                    m = items[p]
                    if filling:
                        objects[counts[m]] = g
                    else:
                        met[found] = m
                        found += counts[m] == 0
                    counts[m] += 1
        if not filling:
            ends = np.zeros(found + 1, np.int64)
            for i in range(found):
                ends[i + 1], counts[met[i]] = ends[i] + counts[met[i]], ends[i]
            objects = np.empty(ends[found], np.int32)
    for i in range(found):
        counts[met[i]] = 0
    return met, ends, objects


@kernel
def _climb(
    table: Table,
    columns: _Columns,
    uncovered: Words,
    tree: Offsets,
    afresh: bool,
    banned: Words,
    min_objects: int,
    min_attributes: int,
    wanted: int,
    counts: Offsets,
    passed: Indices,
    stop: Flags,
) -> tuple[Indices, Offsets]:
    """The attributes that GreConD adds in turn, and up to `wanted` closures, its choice first.

    A row of those holds its gain, how much of the path it takes, one more attribute, and its
    hash. There are none when the path ends short of `min_attributes`.
    """
    starts, _, column_starts, holders, _, slots, bits, _ = table
    leaves, words = slots.size, bits.shape[1]
    if afresh:
        for m in range(leaves):
            tree[leaves + m] = ((1 << 62) | LOW - m) * (columns.weights[m] > 0)
        for place in range(leaves - 1, 0, -1):
            tree[place] = max(tree[2 * place], tree[2 * place + 1])
    # The extent in hand, the best narrower one so far, and the one being weighed.
    parent, best, trial = (
        np.empty((2, words), np.uint64),
        np.empty((2, words), np.uint64),
        np.empty((2, words), np.uint64),
    )
    path, found = np.empty(leaves, np.int32), np.zeros((wanted + 2, 4), np.int64)
    lifted, popped = np.empty(leaves, np.int64), 0
    # Small extents come again and again. They are remembered by their hash, with their closure.
    seen, closed = np.zeros(1 << _MEMO, np.uint64), np.empty((1 << _MEMO, 3), np.int64)
    met, ends, objects = path, column_starts, holders
    depth = reached = rivals = parent_size = best_size = best_length = 0
    parent_length = words
    while True:
        best_key, best_width, best_code, turn = reached << 32 | LOW, 0, 0, 0
        while not stop[0]:
            if depth == 0:
                if turn == wanted or tree[1] <= LOW:
                    break
                run = m = LOW - (tree[1] & LOW)
            else:
                if turn == ends.size - 1:
                    break
                run, m = turn, met[turn]
                turn += 1
            size = length = 0
            if slots[m] >= 0:
                for i in range(parent_length):
                    w = parent[0, i] if depth else np.uint64(i)
                    word = bits[slots[m], w] & (parent[1, i] if depth else ~ZERO)
                    trial[0, length], trial[1, length] = w, word
                    length += word != ZERO
                    size += popcount(word)
            else:
                size = ends[run + 1] - ends[run]
                for place in range(ends[run], ends[run + 1]):
                    w = np.uint64(objects[place] >> 6)
                    if length == 0 or trial[0, length - 1] != w:
                        trial[0, length], trial[1, length] = w, ZERO
                        length += 1
                    trial[1, length - 1] |= ONE << np.uint64(objects[place] & 63)
            if size < min_objects or size == parent_size:
                continue
            mark = ZERO
            for i in range(length):
                mark = (mark ^ mark >> np.uint64(32)) * SPREAD + trial[0, i] + ONE
                mark = (mark ^ mark >> np.uint64(32)) * SPREAD + trial[1, i]
            entry = mark * SPREAD >> np.uint64(64 - _MEMO)
            if seen[entry] != mark or not mark:
                first = _short_row(starts, trial, length)
                widest, rows = starts[first + 1] - starts[first], size
                # Long rows are covered early, and then their many extents need no closing.
                if depth and widest > 2 * size:
                    rows = _open_rows(table, uncovered, passed, trial, length)
                if depth and rows * widest < (best_key >> 32 if wanted == 1 else 1):
                    continue
                gain, width, code = _close(table, columns, uncovered, trial, length, size, first)
                seen[entry], closed[entry, 0], closed[entry, 1] = mark, gain, width
                closed[entry, 2] = code
            gain, width, code = closed[entry, 0], closed[entry, 1], closed[entry, 2]
            key = gain << 32 | LOW - m
            if depth == 0:
                _set_key(tree, leaves + m, key)
                if tree[1] != key:
                    continue
                lifted[popped] = key
                popped += 1
                _set_key(tree, leaves + m, 0)
            barred = gain == 0
            for other in banned:
                barred |= signed(other) == code
            if barred:
                continue
            turn += depth == 0
            if key > best_key:
                best_key, best_width, best_code = key, width, code
                best, trial, best_size, best_length = trial, best, size, length
            if wanted > 1 and width >= min_attributes:
                # Rivals stand from row 1 on, best first.
                place = rivals + 1
                for i in range(1, place):
                    barred |= found[i, 3] == code
                while not barred and place > 1 and found[place - 1, 0] < gain:
                    for j in range(4):
                        found[place, j] = found[place - 1, j]
                    place -= 1
                if not barred:
                    found[place, 0], found[place, 1], found[place, 2] = gain, depth, m
                    found[place, 3], rivals = code, min(rivals + 1, wanted)
        if best_width == 0:
            break
        path[depth] = LOW - (best_key & LOW)
        reached = best_key >> 32 if best_width >= min_attributes else 0
        found[0, 0], found[0, 1], found[0, 2], found[0, 3] = reached, depth, path[depth], best_code
        parent, best, parent_size, parent_length = best, parent, best_size, best_length
        depth += 1
        met, ends, objects = _deliver(columns, parent, parent_length, counts)
    for i in range(popped):
        _set_key(tree, leaves + LOW - (lifted[i] & LOW), lifted[i])
    kept = min(reached, 1)
    for i in range(1, rivals + 1):
        if 0 < kept < wanted and found[i, 3] != found[0, 3] and found[i, 0] <= reached:
            for j in range(4):
                found[kept, j] = found[i, j]
            kept += 1
    return path, found[:kept]
