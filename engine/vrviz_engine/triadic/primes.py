"""OA-biclusters and OAC-prime triclusters (Ignatov and others), with exact densities.

Counting a box cell by cell is what makes the textbook algorithm slow. Here boxes that share a set
on one axis, their *anchor*, are counted together: one pass finds how much of every fibre lies in
the anchor, and each box then adds up one figure for each cell of its other two sets.
"""

from __future__ import annotations

import numpy as np

from vrviz_engine.bits import Flags, kernel
from vrviz_engine.context import Context, Indices, Offsets, TriadicContext
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.fibres import Fibres, as_triples, fibres
from vrviz_engine.triadic.sets import SPREAD, Lists, Sets, distinct, group

#: Steps of counting between two reports of progress.
STRIDE = 20_000_000
#: A plane is held whole, not hashed, when it has at most this many cells for each fibre.
ROOMY = 16


def triclusters(context: TriadicContext, progress: Progress | None = None) -> Clusters:
    """The distinct boxes ((m, b)′, (g, b)′, (g, m)′) of all triples (g, m, b)."""
    return primes(context, progress)[0]


def biclusters(context: Context, progress: Progress | None = None) -> Clusters:
    """The distinct boxes (m′, g′) of all crosses (g, m).

    >>> table = Context.from_couples("gh", "ab", [0, 0, 1], [0, 1, 0])
    >>> [(box, box.density) for box in biclusters(table)]
    [(Cluster([0], [0, 1]), 1.0), (Cluster([0, 1], [0]), 1.0), (Cluster([0, 1], [0, 1]), 0.75)]
    """
    return primes(context, progress)[0]


def primes(
    context: Context | TriadicContext, progress: Progress | None = None
) -> tuple[Clusters, Offsets]:
    """The prime boxes of a context, and for each triple or cross how many its own box holds."""
    progress = progress or Progress()
    progress.report("Finding prime sets")
    triples = as_triples(context)
    widths = [*map(len, context.axes), 1][:3]
    along = fibres(triples)
    pools, own = [], np.empty_like(triples)
    for axis in range(3):
        progress.check()
        lists, number = distinct(along[axis].members)
        pools.append(Sets(lists, widths[axis]))
        own[:, axis] = along[axis].of_triples(number)
    boxes, generated = distinct(Lists(np.arange(0, own.size + 1, 3), own.ravel()))
    numbers = list(np.ascontiguousarray(boxes.items.reshape(-1, 3).T))
    count = _count(triples, along, pools, numbers, progress)
    rank = len(context.axes)
    return Clusters(pools[:rank], numbers[:rank], count), count[generated]


def _count(
    triples: Indices,
    along: list[Fibres],
    pools: list[Sets],
    numbers: list[Indices],
    progress: Progress,
) -> Offsets:
    sizes = [pool.sizes[number].astype(float) for pool, number in zip(pools, numbers, strict=True)]
    costs = [
        pool.totals(np.bincount(triples[:, axis], minlength=pool.width))
        + np.bincount(numbers[axis], sizes[axis - 1] * sizes[axis - 2], len(pool))
        for axis, pool in enumerate(pools)
    ]
    axis = min(range(3), key=lambda axis: costs[axis].sum())
    first, second = (axis + 1) % 3, (axis + 2) % 3

    # Each fibre gets a slot: its cell of the plane, or a place in a hash table of those cells.
    width = pools[second].width
    cells, room = along[axis].first.astype(np.int64) * width + along[axis].second, 0
    if pools[first].width * width <= ROOMY * cells.size:
        keys, slots, room = (
            np.empty(0, np.int64),
            cells.astype(np.int32),
            pools[first].width * width,
        )
    else:
        room = 1 << (3 * cells.size).bit_length()
        keys, slots = np.full(room, -1), np.empty(cells.size, np.int32)
        _hash_cells(cells, keys, slots)
    slices = group(triples[:, axis], pools[axis].width, along[axis].of_triples(slots))
    anchored = group(numbers[axis], len(pools[axis]))

    count, weights = np.zeros(numbers[0].size, np.int64), np.zeros(room, np.int32)
    spent, start = costs[axis].cumsum(), 0
    while start < spent.size:
        progress.report("Measuring densities", spent[start] / spent[-1])
        end = int(np.searchsorted(spent, spent[start] + STRIDE, "right"))
        _count_boxes(
            start,
            end,
            pools[axis].lists,
            slices,
            anchored,
            (pools[first].lists, pools[second].lists),
            (numbers[first], numbers[second]),
            width,
            keys,
            weights,
            count,
            progress.flag,
        )
        start = end
    progress.report("Sorting by density")
    return count


@kernel
def _slot(keys: Offsets, cell: int) -> int:
    """Where `cell` is in the table, or the free slot where it would go."""
    slot = np.int64(np.uint64(cell) * SPREAD >> np.uint64(32)) & (keys.size - 1)
    while keys[slot] != cell and keys[slot] >= 0:
        slot = (slot + 1) & (keys.size - 1)
    return int(slot)


@kernel
def _hash_cells(cells: Offsets, keys: Offsets, slots: Indices) -> None:
    for i in range(cells.size):
        slots[i] = _slot(keys, cells[i])
        keys[slots[i]] = cells[i]


@kernel
def _count_boxes(
    start: int,
    end: int,
    anchors: Lists,
    slices: Lists,
    anchored: Lists,
    others: tuple[Lists, Lists],
    numbers: tuple[Indices, Indices],
    width: int,
    keys: Offsets,
    weights: Indices,
    count: Offsets,
    cancelled: Flags,
) -> None:
    """Count the boxes of anchors `start` to `end`. `weights` is zero before and after."""
    (row_starts, rows), (column_starts, columns) = others
    for anchor in range(start, end):
        members = anchors.items[anchors.starts[anchor] : anchors.starts[anchor + 1]]
        for x in members:
            for p in range(slices.starts[x], slices.starts[x + 1]):
                weights[slices.items[p]] += 1
        for box in anchored.items[anchored.starts[anchor] : anchored.starts[anchor + 1]]:
            row_set, column_set, total = numbers[0][box], numbers[1][box], 0
            for p in range(row_starts[row_set], row_starts[row_set + 1]):
                if cancelled[0]:
                    return
                for q in range(column_starts[column_set], column_starts[column_set + 1]):
                    cell = rows[p] * width + columns[q]
                    total += weights[_slot(keys, cell) if keys.size else cell]
            count[box] = total
        for x in members:
            for p in range(slices.starts[x], slices.starts[x + 1]):
                weights[slices.items[p]] = 0
