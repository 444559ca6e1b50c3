"""Which triples a box holds, and which boxes hold a triple."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import ONE, ZERO, Flags, Floats, Words, kernel, popcount
from vrviz_engine.context import Context, Indices, Offsets, TriadicContext
from vrviz_engine.session.boxes import Box, Footprint
from vrviz_engine.triadic.fibres import as_triples
from vrviz_engine.triadic.sets import Lists, Whole


class Triples(NamedTuple):
    """Sorted triples by column. A triple's number is its bit in a ledger."""

    #: Where each object's triples start.
    starts: Offsets
    columns: Indices


def lay_out(context: Context | TriadicContext) -> Triples:
    columns = np.ascontiguousarray(as_triples(context).T)
    names = np.arange(len(context.objects) + 1, dtype=np.int32)
    return Triples(np.searchsorted(columns[0], names), columns)


def footprint(triples: Triples, box: Box) -> Footprint:
    """The ledger words that `box` touches, ascending, and its triples in each."""
    room = min(box.volume, triples.columns.shape[1] // 64 + 1)
    words, masks = np.empty(room, np.int32), np.empty(room, np.uint64)
    members = np.concatenate(box.sets)
    first, second = box.sizes[0], box.sizes[0] + box.sizes[1]
    conditions = members[second:] if len(box.sizes) == 3 else np.zeros(1, np.int32)
    size = _trace(triples, members[:first], members[first:second], conditions, words, masks)
    return words[:size].copy(), masks[:size].copy()


def triples_in(context: Context | TriadicContext, box: Box) -> Indices:
    """The triples of the data (for a table, the crosses) that lie in `box`, one a row, sorted."""
    triples = lay_out(context)
    words, masks = footprint(triples, box)
    bits = np.flatnonzero(np.unpackbits(masks.view(np.uint8), bitorder="little"))
    numbers = words[bits >> 6].astype(np.int64) * 64 + (bits & 63)
    return triples.columns[: len(box.sizes), numbers].T


class Catalogue(NamedTuple):
    """The kept triclusters, indexed to find those that hold a triple. Each field is by axis."""

    sets: tuple[Lists, ...]
    #: The set of each tricluster.
    numbers: tuple[Indices, ...]
    #: For each position, the sets that hold it.
    holders: tuple[Lists, ...]
    #: For each set, the kept triclusters that have it, densest first.
    users: tuple[Lists, ...]
    #: For each position, how many kept triclusters hold it.
    loads: tuple[Floats, ...]
    #: Scratch: for each set, the last position that it was seen to hold.
    marks: tuple[Indices, ...]


@kernel
def _seek(values: Indices, low: int, high: int, wanted: Whole) -> int:
    """The first place from `low` to `high` with at least `wanted`; quick when it is near."""
    stride = 1
    while low + stride < high and values[low + stride] < wanted:
        low += stride
        stride *= 2
    high = min(high, low + stride)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if values[middle] < wanted else (low, middle)
    return low


@kernel
def _trace(
    triples: Triples, extent: Indices, intent: Indices, modus: Indices, words: Indices, masks: Words
) -> int:
    attributes, conditions, size = triples.columns[1], triples.columns[2], 0
    for g in extent:
        p, end, i = triples.starts[g], triples.starts[g + 1], int(np.int64(0))
        while p < end and i < intent.size:
            if attributes[p] < intent[i]:
                p = _seek(attributes, p, end, np.int64(intent[i]))
            elif attributes[p] > intent[i]:
                i = _seek(intent, i, intent.size, np.int64(attributes[p]))
            else:
                stop, j = _seek(attributes, p, end, intent[i] + 1), int(np.int64(0))
                while p < stop and j < modus.size:
                    if conditions[p] < modus[j]:
                        p = _seek(conditions, p, stop, np.int64(modus[j]))
                    elif conditions[p] > modus[j]:
                        j = _seek(modus, j, modus.size, np.int64(conditions[p]))
                    else:
                        if size == 0 or words[size - 1] != p >> 6:
                            words[size], masks[size] = p >> 6, ZERO
                            size += 1
                        masks[size - 1] |= ONE << np.uint64(p & 63)
                        p, j = p + 1, j + 1
                p, i = stop, i + 1
    return size


@kernel
def best_holders(
    triples: Triples,
    catalogue: Catalogue,
    density: Floats,
    count: Offsets,
    rejected: NDArray[np.bool_],
    uncovered: Words,
    order: Indices,
    cursor: int,
    best: Offsets,
    scratch: tuple[Indices, Words],
    cancelled: Flags,
) -> tuple[int, int]:
    """Find the first uncovered triple from `cursor` on that a kept tricluster holds.

    Returns its place in `order`, and how many rows of `best` now hold an index and what it newly
    covers: by density, then by that, then by index. None do when no triple is left.
    """
    sets, numbers, holders, users, loads, marks = catalogue
    columns, (words, masks) = triples.columns, scratch
    for place in range(cursor, order.size):
        t = order[place]
        if not uncovered[t >> 6] >> np.uint64(t & 63) & ONE or cancelled[0]:
            continue
        a = 0
        for axis in range(1, 3):
            if loads[axis][columns[axis, t]] < loads[a][columns[a, t]]:
                a = axis
        if not loads[a][columns[a, t]]:
            continue
        b, c = (a + 1) % 3, (a + 2) % 3
        for axis in (b, c):
            (starts, items), marked, x = holders[axis], marks[axis], columns[axis, t]
            for p in range(starts[x], starts[x + 1]):
                marked[items[p]] = x
        (starts, items), (user_starts, user_items) = holders[a], users[a]
        b_marks, b_numbers, c_marks, c_numbers = marks[b], numbers[b], marks[c], numbers[c]
        x, y, z, found = columns[a, t], columns[b, t], columns[c, t], 0
        for p in range(starts[x], starts[x + 1]):
            for q in range(user_starts[items[p]], user_starts[items[p] + 1]):
                i = user_items[q]
                later = found == len(best) and i > best[-1, 0]
                # Those after it are sparser still, or as dense and no larger.
                if later and (density[i] < density[best[-1, 0]] or count[i] <= best[-1, 1]):
                    break
                if b_marks[b_numbers[i]] != y or c_marks[c_numbers[i]] != z or rejected[i]:
                    continue
                g, m, k = numbers[0][i], numbers[1][i], numbers[2][i]
                extent = sets[0].items[sets[0].starts[g] : sets[0].starts[g + 1]]
                intent = sets[1].items[sets[1].starts[m] : sets[1].starts[m + 1]]
                modus = sets[2].items[sets[2].starts[k] : sets[2].starts[k + 1]]
                new = 0
                for w in range(_trace(triples, extent, intent, modus, words, masks)):
                    new += popcount(uncovered[words[w]] & masks[w])
                row = found
                while row:
                    j, rival = best[row - 1, 0], best[row - 1, 1]
                    if not (new > rival if density[i] == density[j] and new != rival else i < j):
                        break
                    if row < len(best):
                        best[row, 0], best[row, 1] = j, rival
                    row -= 1
                if row < len(best):
                    best[row, 0], best[row, 1] = i, new
                found = min(found + 1, len(best))
        if found:
            return place, found
    return order.size, 0
