"""OA-biclusters and OAC-prime triclusters (Ignatov and others), with exact densities."""

from collections.abc import Iterator

import numpy as np

from vrviz_engine.context import Context, Indices, Offsets, TriadicContext
from vrviz_engine.cores import share_out
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.counting import count_cells
from vrviz_engine.triadic.fibres import as_triples, fibres
from vrviz_engine.triadic.sets import Sets, distinct, side_by_side

#: Triples that are too few to be worth a second thread.
_FEW = 50_000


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
    pools, numbers, count, generated = _unsorted(context, progress)
    progress.report("Sorting by density")
    rank = len(context.axes)
    return Clusters(pools[:rank], numbers[:rank], count, progress=progress), count[generated]


def _unsorted(
    context: Context | TriadicContext, progress: Progress
) -> tuple[list[Sets], list[Indices], Offsets, Indices]:
    """The sets of each axis, each box's sets and count, and each triple's box.

    The fibres are freed on return, before sorting takes its own memory.
    """
    progress.report("Finding prime sets")
    triples = as_triples(context)
    widths = [*map(len, context.axes), 1][:3]
    along = fibres(triples, progress)
    found, own = dict[int, Sets](), np.empty((3, len(triples)), np.int32)

    def pool(axes: Iterator[int]) -> None:
        for axis in axes:
            lists, number = distinct(along[axis].members, progress)
            found[axis], own[axis] = Sets(lists, widths[axis]), along[axis].of_triples(number)

    share_out(pool, range(3), "Finding prime sets", progress, alone=len(triples) < _FEW)
    pools = [found[axis] for axis in range(3)]
    boxes, generated = distinct(side_by_side(own.T), progress)
    numbers = list(np.ascontiguousarray(boxes.items.reshape(-1, 3).T))
    count = count_cells(triples, along, pools, numbers, progress)
    return pools, numbers, count, generated
