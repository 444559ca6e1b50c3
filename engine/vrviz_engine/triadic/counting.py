"""How many triples each of many boxes holds.

Counting cell by cell is what makes the textbook algorithm slow. Here boxes that share a set on one
axis, their *anchor*, are counted together: one pass over the anchor's triples finds how much of
every fibre lies in it, and each box adds up one such weight for each cell of its other two sets.
An anchor with many triples and few boxes skips that pass, and weighs just the fibres they need.

A few *hubs* have most of the triples of skewed data, and are in most anchors. Each fibre has a
word with a bit for each hub, so that they need no weighing.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import (
    ONE,
    SPREAD,
    ZERO,
    Flags,
    Floats,
    Words,
    kernel,
    popcount,
    prefetch,
    subkernel,
)
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.cores import share_out
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.fibres import Fibres
from vrviz_engine.triadic.sets import Lists, Sets, group

#: Steps between two reports of progress. A plan with fewer needs no improving.
STRIDE = 2_000_000
#: A plane is held whole, not hashed, when it has at most this many cells for each fibre.
ROOMY = 16
#: The fewest triples that make a name a hub.
HUB = 500


class Pass(NamedTuple):
    """Some boxes, to be counted with their sets on one axis as anchors."""

    axis: int
    boxes: Indices
    #: For each name of that axis, its bit if it is a hub.
    hubs: Words
    #: For each set of that axis, the steps it will take, and whether it weighs every fibre.
    costs: Floats
    weighs_all: NDArray[np.bool_]


class Slots(NamedTuple):
    """A place for each fibre along an axis: its cell of the plane, or a place in a hash table."""

    width: int
    #: The cell in each slot, or -1. Empty when the plane is held whole.
    cells: Offsets
    #: With a hash table, a bit for each cell's hash. It fits the cache, and rules out most cells.
    sieve: Words
    #: The fibre in each slot, or -1.
    fibres: Indices
    #: The hubs of the fibre in each slot. Empty if there are none.
    hubs: Words


def count_cells(
    triples: Indices,
    along: list[Fibres],
    pools: list[Sets],
    numbers: list[Indices],
    progress: Progress,
) -> Offsets:
    """For each box, given by its set in each pool, how many of `triples` lie in it."""
    passes = _plan(triples, pools, numbers)
    count = np.zeros(numbers[0].size, np.int64)
    for number, each in enumerate(passes, 1):
        stage = "Measuring densities" + f", {number} of {len(passes)}" * (len(passes) > 1)
        progress.report(stage, 0)
        _count_pass(each, triples, along[each.axis], pools, numbers, count, stage, progress)
    return count


def _count_pass(
    plan: Pass,
    triples: Indices,
    fibres: Fibres,
    pools: list[Sets],
    numbers: list[Indices],
    count: Offsets,
    stage: str,
    progress: Progress,
) -> None:
    axis, boxes, hubs, costs, weighs_all = plan
    anchors, first, second = pools[axis], (axis + 1) % 3, (axis + 2) % 3
    slots, places = _lay_slots(fibres, pools[first].width, pools[second].width, hubs)
    progress.check()
    slices = group(triples[:, axis], anchors.width, fibres.of_triples(places))
    anchored = group(numbers[axis][boxes], len(anchors), boxes)

    def work(spans: Iterator[tuple[int, int]]) -> None:
        scratch = np.zeros(slots.fibres.size, np.int32), np.full(anchors.width, -1, np.int32)
        for span in spans:
            _count_boxes(
                span,
                (anchors.lists, pools[first].lists, pools[second].lists),
                (numbers[first], numbers[second]),
                (anchored, slices, fibres.members),
                weighs_all,
                hubs,
                slots,
                scratch,
                count,
                progress.flag,
            )

    cuts = np.flatnonzero(np.diff(costs.cumsum() // STRIDE)) + 1
    share_out(work, list(pairwise([0, *cuts.tolist(), costs.size])), stage, progress)


def _plan(triples: Indices, pools: list[Sets], numbers: list[Indices]) -> list[Pass]:
    """The cheapest of: one axis for all boxes, or for each box the axis of its largest set."""
    sizes = np.array([pool.sizes[n] for pool, n in zip(pools, numbers, strict=True)], float)
    degrees = [np.bincount(triples[:, a], minlength=pool.width) for a, pool in enumerate(pools)]
    hubs = list(map(_hubs, degrees))
    reaches = [pool.totals(degrees[a] * (hubs[a] == 0)) for a, pool in enumerate(pools)]

    def price(axis: int, boxes: Indices) -> Pass:
        cells = (sizes[axis - 1] * sizes[axis - 2])[boxes]
        lookups = np.bincount(numbers[axis][boxes], cells, len(pools[axis])).astype(float)
        # The fibres that a box meets tend to be about as long as its anchor.
        singly = lookups * pools[axis].sizes / 2
        costs = lookups + np.minimum(reaches[axis], singly)
        return Pass(axis, boxes, hubs[axis], costs, reaches[axis] < singly)

    def cost(passes: list[Pass]) -> float:
        return float(sum(each.costs.sum() for each in passes))

    everything = np.arange(sizes.shape[1], dtype=np.int32)
    best = min(([price(axis, everything)] for axis in range(3)), key=cost)
    if cost(best) < STRIDE:
        return best
    largest = sizes.argmax(0)
    mixed = [price(axis, everything[largest == axis]) for axis in range(3)]
    return min(best, [each for each in mixed if each.boxes.size], key=cost)


def _hubs(degrees: Offsets) -> Words:
    bits, many = np.zeros(degrees.size, np.uint64), np.flatnonzero(degrees >= HUB)
    most = many[degrees[many].argsort()[-64:]]
    bits[most] = ONE << np.arange(most.size, dtype=np.uint64)
    return bits


def _lay_slots(fibres: Fibres, height: int, width: int, hubs: Words) -> tuple[Slots, Indices]:
    cells = fibres.first.astype(np.int64) * width + fibres.second
    whole = height * width <= ROOMY * cells.size
    room = height * width if whole else 1 << (3 * cells.size).bit_length()
    keys, places = np.full(0 if whole else room, -1), cells.astype(np.int32)
    sieve = np.zeros(max(keys.size // 16, 1), np.uint64)
    if not whole:
        _hash_cells(cells, keys, sieve, places)
    slots = Slots(
        width, keys, sieve, np.full(room, -1, np.int32), np.zeros(room * hubs.any(), np.uint64)
    )
    if hubs.any():
        starts, members = fibres.members
        slots.hubs[places] = np.bitwise_or.reduceat(hubs[members], starts[:-1])
    slots.fibres[places] = np.arange(cells.size)
    return slots, places


@subkernel
def _slot(keys: Offsets, cell: int) -> int:
    """Where `cell` is in the table, or the free slot where it would go."""
    slot = np.int64(np.uint64(cell) * SPREAD >> np.uint64(32)) & (keys.size - 1)
    while keys[slot] != cell and keys[slot] >= 0:
        slot = (slot + 1) & (keys.size - 1)
    return int(slot)


@subkernel
def _mesh(cell: int, words: int) -> tuple[np.uint64, np.uint64]:
    code = np.uint64(cell) * SPREAD
    return code >> np.uint64(32) & np.uint64(words - 1), ONE << (code >> np.uint64(58))


@kernel
def _hash_cells(cells: Offsets, keys: Offsets, sieve: Words, places: Indices) -> None:
    for i in range(cells.size):
        places[i] = _slot(keys, cells[i])
        keys[places[i]] = cells[i]
        word, bit = _mesh(cells[i], sieve.size)
        sieve[word] |= bit


@kernel
def _count_boxes(
    span: tuple[int, int],
    sets: tuple[Lists, Lists, Lists],
    numbers: tuple[Indices, Indices],
    lists: tuple[Lists, Lists, Lists],
    weighs_all: NDArray[np.bool_],
    hubs: Words,
    slots: Slots,
    scratch: tuple[Indices, Indices],
    count: Offsets,
    cancelled: Flags,
) -> None:
    """Count the boxes of a span of anchors. Unsigned indices spare the inner loops a test."""
    (anchor_starts, anchors), (row_starts, rows), (column_starts, columns) = sets
    (box_starts, boxes), (slice_starts, slices), (fibre_starts, fibre_items) = lists
    (width, keys, sieve, fibres, fibre_hubs), (weights, marks) = slots, scratch
    row_sets, column_sets = numbers
    for anchor in range(span[0], span[1]):
        if box_starts[anchor] == box_starts[anchor + 1]:
            continue
        start, stop = anchor_starts[anchor], anchor_starts[anchor + 1]
        weighed, own = weighs_all[anchor], ZERO
        for i in range(start, stop):
            x = anchors[i]
            own |= hubs[x]
            if not hubs[x]:
                marks[x] = anchor
                for p in range(slice_starts[x], slice_starts[x + weighed]):
                    weights[np.uint32(slices[np.uint64(p)])] += 1
        for i in range(box_starts[anchor], box_starts[anchor + 1]):
            # Each step from a box to its members is fetched a few boxes before the next.
            far, soon = boxes[min(i + 8, boxes.size - 1)], boxes[min(i + 2, boxes.size - 1)]
            prefetch(row_sets, far)
            prefetch(column_sets, far)
            prefetch(rows, row_starts[row_sets[soon]])
            prefetch(columns, column_starts[column_sets[soon]])
            row_set, column_set, total = row_sets[boxes[i]], column_sets[boxes[i]], 0
            first, last = column_starts[column_set], column_starts[column_set + 1]
            for p in range(row_starts[row_set], row_starts[row_set + 1]):
                if cancelled[0]:
                    return
                base = rows[np.uint64(p)] * width
                for q in range(first, last):
                    slot = base + columns[np.uint64(q)]
                    if keys.size:
                        word, bit = _mesh(slot, sieve.size)
                        if not sieve[word] & bit:
                            continue
                        slot = _slot(keys, slot)
                    if own:
                        total += popcount(own & fibre_hubs[np.uint64(slot)])
                    if weighed:
                        total += weights[np.uint64(slot)]
                    elif fibres[slot] >= 0:
                        low, end = fibre_starts[fibres[slot]], fibre_starts[fibres[slot] + 1]
                        if end - low < 16 * (stop - start):
                            for r in range(low, end):
                                total += marks[np.uint32(fibre_items[np.uint64(r)])] == anchor
                            continue
                        for k in range(start, stop):
                            x, high = anchors[k], end - 1
                            while low < high and not hubs[x]:
                                middle = (low + high) >> 1
                                below = fibre_items[middle] < x
                                low, high = (middle + 1, high) if below else (low, middle)
                            total += fibre_items[low] == x and not hubs[x]
            count[boxes[i]] = total
        for i in range(start, stop if weighed else start):
            x = anchors[i]
            for p in range(slice_starts[x], slice_starts[x + (not hubs[x])]):
                weights[np.uint32(slices[np.uint64(p)])] = 0
