"""Triconcepts: the maximal full boxes with three non-empty sets."""

from collections.abc import Sequence

import numpy as np

from vrviz_engine.context import Indices, Offsets, TriadicContext
from vrviz_engine.errors import CancelledError, InputError
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.fibres import as_triples, fibres
from vrviz_engine.triadic.sets import Lists, Sets, distinct, group
from vrviz_engine.triadic.walks import begin, new_walk, search

#: A search stops at this many triconcepts, unless told otherwise.
LIMIT = 1_000_000
#: It also stops once their sets hold this many members in all, some 200 MB.
MOST_MEMBERS = 50_000_000
#: The most triconcepts between two reports of progress.
BATCH = 1 << 15


def triconcepts(
    context: TriadicContext,
    progress: Progress | None = None,
    limit: int = LIMIT,
    *,
    plane: Sequence[int] = (0, 1),
    cell: Sequence[int] | None = None,
    least: Sequence[int] = (1, 1, 1),
) -> Clusters:
    """The triconcepts, largest first, with at least `least` members on each axis.

    With `cell`, only those that hold its position on each axis of `plane`. A search that is
    cancelled, or finds more than `limit`, returns what it has as `partial`.
    """
    if min(*least, limit) < 1:
        raise InputError(f"max-concepts and the least sizes start at 1, not {min(*least, limit)}")
    triples, widths = as_triples(context), [len(axis) for axis in context.axes]
    if cell is not None:
        if not len(set(plane) & {0, 1, 2}) == len(plane) == len(cell):
            raise InputError(f"a cell has a position on each of some axes 0 to 2, not on {plane}")
        for axis, position in zip(plane, cell, strict=True):
            triples = _beside(triples, widths, axis, position)
    progress = progress or Progress()
    degrees = [np.bincount(triples[:, axis], minlength=widths[axis]) for axis in range(3)]
    roles = _roles(triples, degrees)
    # With rare items first, few closures reach back to an earlier item and are thrown away.
    names = [np.argsort(degrees[axis], kind="stable").astype(np.int32) for axis in roles[:2]]
    outer, inner = (np.argsort(names[role])[triples[:, roles[role]]] for role in range(2))
    turned = np.array([outer, triples[:, roles[2]], inner], np.int32)
    order = np.arange(len(triples), dtype=np.int32)
    for keys in turned[::-1]:
        order = group(keys[order], max(widths), order).items
    sizes, members, partial = _find(
        np.ascontiguousarray(turned.T).take(order, axis=0),
        [widths[axis] for axis in roles],
        [least[axis] for axis in roles],
        limit,
        progress,
    )
    owners = np.repeat(np.tile(np.arange(3, dtype=np.int8), len(sizes)), sizes.ravel())
    pools, numbers = [], []
    for axis, role in enumerate(map(roles.index, range(3))):
        starts = np.append(0, sizes[:, role].cumsum())
        lists, number = distinct(Lists(starts, members[: owners.size][owners == role]))
        pools.append(Sets(_renamed(lists, names[role]) if role < 2 else lists, widths[axis]))
        numbers.append(number)
    return Clusters(pools, numbers, partial=partial)


def _roles(triples: Indices, degrees: list[Offsets]) -> list[int]:
    """The axes of the outer walk, of the inner one, and of its rows.

    Long fibres have many intersections, so the outer walk takes the axis with the shortest.
    """

    def pairs(axis: int) -> float:
        cells = np.sort(_cells(triples, degrees[axis - 2].size, axis))
        lengths = np.diff(np.flatnonzero(np.diff(cells, prepend=-1, append=-2)))
        return float(np.square(lengths).sum())

    by_length = np.argsort(list(map(np.count_nonzero, degrees)), kind="stable").tolist()
    outer = min(by_length, key=pairs)
    return [outer, *(axis for axis in by_length if axis != outer)]


def _cells(triples: Indices, width: int, axis: int) -> Offsets:
    """A number for the fibre along `axis` of each triple. `width` is that of the next axis."""
    return triples[:, axis - 1].astype(np.int64) * width + triples[:, axis - 2]


def _beside(triples: Indices, widths: list[int], axis: int, position: int) -> Indices:
    """The triples that are still triples when moved to `position` along `axis`.

    Their triconcepts are exactly those of all the triples that hold that position.
    """
    if not 0 <= position < widths[axis]:
        raise InputError(f"axis {axis} has positions 0 to {widths[axis] - 1}, not {position}")
    cells = _cells(triples, widths[axis - 2], axis)
    return triples[np.isin(cells, cells[triples[:, axis] == position])]


def _find(
    triples: Indices, widths: list[int], least: list[int], limit: int, progress: Progress
) -> tuple[Offsets, Indices, bool]:
    """The sizes of each triconcept's sets, all their members in a row, and whether more may exist.

    `triples` are sorted (outer, row, inner); everything else goes (outer, inner, row).
    """
    along = fibres(triples, Progress())[0]
    count, largest = along.first.size, sum(widths)
    shared = Lists(np.zeros(count + 1, np.int64), np.empty(count, np.int32))
    outer = new_walk(along.members, widths[0], least[0], least[1] * least[2])
    inner = new_walk(shared, widths[1], least[1], least[2])
    begin(outer, count)
    table = np.empty(count, np.int32)
    sizes, members = np.empty((BATCH, 3), np.int64), np.empty(BATCH * 8 + largest, np.int32)
    parts, found, held, more = [(sizes[:0], members[:0])], 0, 0, count > 0
    # One more than the limit is sought, to know whether the list is whole.
    while more and found <= limit and held <= MOST_MEMBERS:
        try:
            progress.report(f"Finding triconcepts: {found:,} so far")
        except CancelledError:
            break
        room = sizes[: min(BATCH, limit + 1 - found)]
        new, used, more = search(
            outer, inner, along.first, along.second, table, room, members, largest, progress.flag
        )
        parts.append((sizes[:new].copy(), members[:used].copy()))
        found, held = found + new, held + used
    sizes, members = (np.concatenate(part) for part in zip(*parts, strict=True))
    return sizes[:limit], members, more or found > limit


def _renamed(lists: Lists, names: Indices) -> Lists:
    """The lists with each item replaced by its name, and ascending again."""
    sets = Sets(Lists(lists.starts, names[lists.items]), names.size)
    starts, owners = sets.holders
    return group(
        owners, len(sets), np.repeat(np.arange(names.size, dtype=np.int32), np.diff(starts))
    )
