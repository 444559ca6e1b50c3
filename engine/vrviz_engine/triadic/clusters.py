"""Biclusters, triclusters and triconcepts: boxes with a density, singly and by the million."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from vrviz_engine.bits import LOW, Floats
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box
from vrviz_engine.triadic.sets import Sets


class Cluster(Box):
    """A box, `count` of whose cells are in the data. Its sets are read-only."""

    __slots__ = ("count",)

    key: tuple[bytes, ...]

    def __init__(self, packed: tuple[bytes, ...], count: int) -> None:
        self.key, self.count = packed, count
        self.sizes = tuple([len(members) >> 2 for members in packed])

    @property
    def sets(self) -> tuple[Indices, ...]:
        return tuple([np.frombuffer(members, np.int32) for members in self.key])

    @property
    def density(self) -> float:
        return self.count / self.volume


def _falling(values: Floats | Offsets) -> Offsets:
    """The stable order from greatest to least, from two of numpy's far faster unstable sorts."""
    order = np.argsort(-values)
    ordered = values[order]
    ranks = (ordered[1:] != ordered[:-1]).astype(np.int64).cumsum()
    order[1:] |= ranks << 32
    order.sort()
    return order & LOW


class Clusters:
    """Distinct boxes, densest first, then largest first: a lower index is a better box.

    Box `i` has set `numbers[axis][i]` of `pools[axis]`. `sizes` has a row for each box.
    """

    def __init__(
        self,
        pools: Sequence[Sets],
        numbers: Sequence[Indices],
        count: Offsets | None = None,
        *,
        partial: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Put boxes in order. Without `count`, they are full."""
        self.pools = tuple(pools)
        #: Whether a search stopped early, so that there may be more.
        self.partial = partial
        progress = progress or Progress()
        sizes = [pool.sizes[number] for pool, number in zip(pools, numbers, strict=True)]
        volume = np.asarray(math.prod(sizes))
        count = volume if count is None else count
        density = count / volume
        progress.check()
        order = _falling(volume)
        progress.check()
        order = order[_falling(density[order])]
        progress.check()
        self.numbers = tuple(number[order] for number in numbers)
        self.sizes: Indices = np.array([size[order] for size in sizes], np.int32).T
        self.count: Offsets = count[order]
        self.volume: Offsets = volume[order]
        self.density: Floats = density[order]
        self._found: dict[Box, int | None] = {}

    def __len__(self) -> int:
        return self.count.size

    def __getitem__(self, index: int | np.integer) -> Cluster:
        packed = [
            pool.packed(number.item(index))
            for pool, number in zip(self.pools, self.numbers, strict=True)
        ]
        return Cluster(tuple(packed), self.count.item(index))

    def __iter__(self) -> Iterator[Cluster]:
        return map(self.__getitem__, range(len(self)))

    @property
    def noun(self) -> str:
        return "bicluster" if len(self.pools) == 2 else "tricluster"

    def find(self, box: Box) -> int | None:
        """The index of the box with the same sets, if there is one."""
        if box not in self._found:
            self._found[box] = self._search(box) if len(box.sizes) == len(self.pools) else None
        return self._found[box]

    def _search(self, box: Box) -> int | None:
        alike = np.flatnonzero(self.volume == box.volume)
        for pool, number, members in zip(self.pools, self.numbers, box.sets, strict=True):
            alike = alike[pool.sizes[number[alike]] == members.size]
            if not alike.size or members[-1] >= pool.width:
                return None
            alike = alike[pool.overlaps(members)[number[alike]] == members.size]
        return int(alike[0]) if alike.size else None

    def __repr__(self) -> str:
        return f"<Clusters: {len(self):,}{', partial' if self.partial else ''}>"
