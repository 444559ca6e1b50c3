"""The prime sets of a triadic context: what one axis holds when the other two are fixed."""

from typing import NamedTuple

import numpy as np

from vrviz_engine.context import Context, Indices, TriadicContext
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.sets import Lists, group


class Fibres(NamedTuple):
    """The fibres along one axis, sorted by their position on the next axis, then the last."""

    members: Lists
    #: The triple that each entry of `members.items` comes from.
    triples: Indices
    #: Each fibre's position on the next axis and on the one after it, counting round.
    first: Indices
    second: Indices

    def of_triples(self, values: Indices) -> Indices:
        """Give each triple the value of the fibre it lies on."""
        spread = np.empty(self.triples.size, np.int32)
        spread[self.triples] = np.repeat(values, np.diff(self.members.starts))
        return spread


def as_triples(context: Context | TriadicContext) -> Indices:
    """The sorted triples of a context. A table's crosses all hold under one condition."""
    if isinstance(context, TriadicContext):
        return np.require(context.triples, np.int32, ["C", "W"]).reshape(-1, 3)
    triples = np.zeros((context.incidences, 3), np.int32)
    triples[:, 0] = np.repeat(np.arange(len(context.objects)), np.diff(context.starts))
    triples[:, 1] = context.items
    return triples


def fibres(triples: Indices, progress: Progress) -> list[Fibres]:
    """The fibres along each axis, of triples sorted by object, attribute, condition."""
    order = np.arange(len(triples), dtype=np.int32)
    found = []
    for axis in (2, 1, 0):
        progress.check()
        columns = (triples if axis == 2 else triples.take(order, axis=0)).T
        members, first, second = (columns[(axis + turn) % 3].copy() for turn in range(3))
        new = np.ones(order.size + 1, np.bool_)
        new[1:-1] = (first[1:] != first[:-1]) | (second[1:] != second[:-1])
        starts = np.flatnonzero(new)
        found.append(Fibres(Lists(starts, members), order, first[starts[:-1]], second[starts[:-1]]))
        if axis:
            progress.check()
            # A stable sort by the last key turns the three keys round by one.
            order = group(members, int(members.max(initial=0)) + 1, order).items
    return found[::-1]
