"""The map of a plane: how many kept boxes hold each cell, and which."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vrviz_engine.bits import Flags, Floats, kernel
from vrviz_engine.context import Indices
from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.sets import Lists, group


def _check_plane(plane: tuple[int, int], rank: int) -> None:
    if len(set(plane)) != 2 or not set(plane) <= set(range(rank)):
        raise InputError(f"a plane is two different axes from 0 to {rank - 1}, not {plane}")


def holding(
    clusters: Clusters, kept: Indices, plane: tuple[int, int], row: int, column: int
) -> Indices:
    """The kept boxes whose projection on `plane` holds a cell, densest first."""
    _check_plane(plane, len(clusters.pools))
    for axis, position in zip(plane, (row, column), strict=True):
        kept = having(clusters, kept, axis, position)
    return np.sort(kept)


def having(clusters: Clusters, kept: Indices, axis: int, position: int) -> Indices:
    """The kept boxes that have one position of one axis."""
    pool = clusters.pools[axis]
    if not 0 <= position < pool.width:
        raise InputError(f"axis {axis} has positions 0 to {pool.width - 1}, not {position}")
    return kept[pool.overlaps(np.array([position]))[clusters.numbers[axis][kept]] > 0]


def cluster_map(
    clusters: Clusters,
    kept: Indices,
    plane: tuple[int, int],
    row_groups: ArrayLike,
    column_groups: ArrayLike,
    shape: tuple[int, int],
    progress: Progress | None = None,
) -> NDArray[np.float32]:
    """For each group of cells, the mean number of kept boxes whose projection holds a cell.

    The groups give each position on their axis a row or column of the result, or -1 to leave it
    out. The cost follows the distinct sets and the result, not the cells that the boxes span.
    """
    progress = progress or Progress()
    progress.report("Drawing the map")
    _check_plane(plane, len(clusters.pools))
    sides = []
    for axis, given, length in zip(plane, (row_groups, column_groups), shape, strict=True):
        pool, groups = clusters.pools[axis], np.array(given, np.int32)
        if groups.shape != (pool.width,) or groups.max(initial=-1) >= length:
            raise InputError(f"axis {axis} needs {pool.width} groups, each below {length}")
        numbers = clusters.numbers[axis][kept]
        used = np.zeros(len(pool), np.bool_)
        used[numbers] = True
        binned = Lists(np.zeros(len(pool) + 1, np.int64), np.empty_like(pool.lists.items))
        heights = np.empty_like(pool.lists.items)
        _bin(pool.lists, used, groups, np.zeros(length, np.int32), binned, heights)
        cells = np.maximum(np.bincount(groups[groups >= 0], minlength=length), 1)
        sides.append((binned, heights, numbers, cells))
    # The side with the longer sets is the one to walk only once for each distinct set.
    spans = [np.diff(binned.starts)[numbers].sum() for binned, _, numbers, _ in sides]
    turned = spans[1] > spans[0]
    (outer, outer_heights, keys, rows), (inner, inner_heights, values, columns) = (
        sides[::-1] if turned else sides
    )
    sums = np.zeros((rows.size, columns.size))
    partners = group(keys, outer.starts.size - 1, values)
    _paint(outer, outer_heights, partners, inner, inner_heights, sums, progress.flag)
    progress.check()
    sums /= np.outer(rows, columns)
    return np.ascontiguousarray(sums.T if turned else sums, np.float32)


@kernel
def _bin(
    sets: Lists,
    used: NDArray[np.bool_],
    groups: Indices,
    tally: Indices,
    binned: Lists,
    heights: Indices,
) -> None:
    """Write each used set as the groups it meets and how many members it has in each."""
    size = 0
    for number in range(used.size):
        if used[number]:
            for p in range(sets.starts[number], sets.starts[number + 1]):
                place = groups[sets.items[p]]
                if place >= 0:
                    binned.items[size] = place
                    size += tally[place] == 0
                    tally[place] += 1
            for p in range(binned.starts[number], size):
                heights[p] = tally[binned.items[p]]
                tally[binned.items[p]] = 0
        binned.starts[number + 1] = size


@kernel
def _paint(
    outer: Lists,
    outer_heights: Indices,
    partners: Lists,
    inner: Lists,
    inner_heights: Indices,
    sums: Floats,
    cancelled: Flags,
) -> None:
    """Add each outer set times the sum of the inner sets that share a box with it."""
    width = sums.shape[1]
    line, met = np.zeros(width), np.empty(width + 1, np.uint32)
    for number in range(outer.starts.size - 1):
        if outer.starts[number] == outer.starts[number + 1] or cancelled[0]:
            continue
        size = 0
        for p in range(partners.starts[number], partners.starts[number + 1]):
            for q in range(inner.starts[partners.items[p]], inner.starts[partners.items[p] + 1]):
                column = np.uint32(inner.items[np.uint64(q)])
                met[size] = column
                size += line[column] == 0
                line[column] += inner_heights[np.uint64(q)]
        for p in range(outer.starts[number], outer.starts[number + 1]):
            row, height = outer.items[p], float(outer_heights[p])
            # A whole line at once runs in vector instructions.
            if 5 * size > width:
                for c in range(width):
                    sums[row, c] += height * line[c]
            else:
                for i in range(size):
                    sums[row, met[i]] += height * line[met[i]]
        for i in range(size):
            line[met[i]] = 0
