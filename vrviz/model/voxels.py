"""A tricluster as a block of small cubes, so that its present and missing triples can be seen."""

from dataclasses import dataclass

import numpy as np

from vrviz import text
from vrviz.model.board import Board
from vrviz_engine.bits import Floats
from vrviz_engine.triadic.clusters import Cluster
from vrviz_engine.triadic.contents import triples_in

#: Cubes across, deep and high. Beyond that, one cube stands for several cells.
MOST = (12, 6, 14)


@dataclass(frozen=True, eq=False)
class Voxels:
    box: Cluster
    #: The data's axis that runs across, into the depth, and up.
    axes: tuple[int, int, int]
    names: tuple[tuple[str, ...], ...]
    #: The share of each cube's cells that are in the data.
    fill: Floats

    @property
    def grouped(self) -> bool:
        return self.fill.size < self.box.volume


def voxels_of(board: Board, box: Cluster) -> Voxels:
    context = board.dataset.context
    down, across = board.plane
    axes = across, down, 3 - down - across
    triples = triples_in(context, box)
    places, sizes, names = [], [], []
    for axis, most in zip(axes, MOST, strict=True):
        members = box.members(axis)
        own = members.searchsorted(triples[:, axis])
        # Fullest first, so that the gaps gather in one corner.
        order = np.argsort(-np.bincount(own, minlength=members.size), kind="stable")
        groups = np.arange(members.size) * min(most, members.size) // members.size
        places.append(groups[np.argsort(order)][own])
        sizes.append(np.bincount(groups))
        firsts = members[order[groups.searchsorted(np.arange(sizes[-1].size))]]
        pairs = zip(firsts.tolist(), sizes[-1].tolist(), strict=True)
        all_names = context.axes[axis]
        names.append(tuple(text.clip(all_names[m], 14) + f" +{n - 1}" * (n > 1) for m, n in pairs))
    counts = np.zeros([size.size for size in sizes])
    np.add.at(counts, tuple(places), 1)
    return Voxels(box, axes, tuple(names), counts / np.einsum("i,j,k", *sizes))
