"""Triples as something to cover with triclusters."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from vrviz_engine.bits import Words
from vrviz_engine.context import AXES, Indices, Offsets, TriadicContext
from vrviz_engine.errors import CommandError, InputError
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box, Candidate, Element, Footprint, Offer
from vrviz_engine.session.ledger import count_new
from vrviz_engine.settings import Order, Settings
from vrviz_engine.triadic.clusters import Cluster, Clusters
from vrviz_engine.triadic.contents import Catalogue, best_holders, footprint, lay_out
from vrviz_engine.triadic.filters import keep
from vrviz_engine.triadic.primes import primes
from vrviz_engine.triadic.sets import group


class TriclusterGround:
    def __init__(self, context: TriadicContext) -> None:
        self.context = context
        self.axes = context.axes
        self.addresses = np.arange(context.incidences, dtype=np.int64)
        self.triples = lay_out(context)
        self._mined: tuple[Clusters, Offsets] | None = None

    @property
    def clusters(self) -> Clusters:
        """All the triclusters. `mine` gives the same, and reports while it first finds them."""
        return self.mine()

    def mine(self, progress: Progress | None = None) -> Clusters:
        self._mined = self._mined or primes(self.context, progress)
        return self._mined[0]

    @cached_property
    def _order(self) -> Indices:
        """As OPTCOVER orders couples: those whose own box holds the most come first."""
        assert self._mined is not None
        return np.argsort(-self._mined[1], kind="stable").astype(np.int32)

    def footprint(self, box: Box) -> Footprint:
        return footprint(self.triples, box)

    def close(self, attributes: Sequence[int]) -> Box:
        raise CommandError(
            "Attributes alone do not make a tricluster. Choose one from a cell's list instead."
        )

    def box(self, sets: Sequence[Sequence[int]]) -> Cluster:
        """Any box with three non-empty, ascending sets, whether a prime tricluster or not."""
        if len(sets) != 3:
            raise InputError(f"a tricluster has three sets, not {len(sets)}")
        packed = []
        for given, names, axis in zip(sets, self.axes, AXES, strict=True):
            members = np.asarray(given)
            listed = members.ndim == 1 and members.size and members.dtype.kind in "iu"
            ascending = listed and (members[1:] > members[:-1]).all()
            if not (ascending and members[0] >= 0 and members[-1] < len(names)):
                raise InputError(
                    f"a tricluster's {axis} must be one or more ascending positions "
                    f"from 0 to {len(names) - 1}"
                )
            packed.append(members.astype(np.int32).tobytes())
        _, masks = self.footprint(Cluster(tuple(packed), 0))
        return Cluster(tuple(packed), int(np.bitwise_count(masks).sum()))

    def strategy(self, settings: Settings, uncovered: Words, progress: Progress) -> Densest:
        clusters, order = self.mine(progress), self._order
        if settings.order is Order.ROWS:
            order = self.addresses.astype(np.int32)
        kept = keep(clusters, settings, progress)
        return Densest(self, kept, order, settings.min_density, uncovered)


class Densest:
    """For each uncovered triple, the kept triclusters that hold it, densest first."""

    def __init__(
        self,
        ground: TriclusterGround,
        kept: Indices,
        order: Indices,
        threshold: float,
        uncovered: Words,
    ) -> None:
        self.threshold: float | None = threshold
        self._ground, self._order, self._uncovered = ground, order, uncovered
        self._clusters = clusters = ground.clusters
        pools = clusters.pools
        users = tuple(
            group(numbers[kept], len(pool), kept)
            for pool, numbers in zip(pools, clusters.numbers, strict=True)
        )
        self._catalogue = Catalogue(
            tuple(pool.lists for pool in pools),
            clusters.numbers,
            tuple(pool.holders for pool in pools),
            users,
            tuple(
                np.bincount(pool.lists.items, np.diff(starts)[pool.owners], pool.width).astype(
                    float
                )
                for pool, (starts, _) in zip(pools, users, strict=True)
            ),
            tuple(np.full(len(pool), -1, np.int32) for pool in pools),
        )
        self._scratch = np.empty(uncovered.size, np.int32), np.empty_like(uncovered)
        self._rejected: frozenset[Box] = frozenset()
        self._barred = np.zeros(len(clusters), np.bool_)

    def offer(
        self,
        cursor: int,
        count: int,
        rejected: frozenset[Box],
        skipped: frozenset[Element],
        progress: Progress,
    ) -> Offer | None:
        clusters, triples = self._clusters, self._ground.triples
        if rejected is not self._rejected:
            for box in rejected ^ self._rejected:
                if (index := clusters.find(box)) is not None:
                    self._barred[index] = box in rejected
            self._rejected = rejected
        best = np.empty((count, 2), np.int64)
        while True:
            cursor, found = best_holders(
                triples,
                self._catalogue,
                clusters.density,
                clusters.count,
                self._barred,
                self._uncovered,
                self._order,
                cursor,
                best,
                self._scratch,
                progress.flag,
            )
            progress.check()
            if not found:
                return None
            element = tuple(triples.columns[:, self._order[cursor]].tolist())
            if element not in skipped:
                candidates = [
                    Candidate(clusters[index], clusters.density.item(index), True, new)
                    for index, new in best[:found].tolist()
                ]
                return Offer(element, cursor, tuple(candidates), proved=True)
            cursor += 1

    def rate(self, box: Box) -> Candidate:
        words, masks = self._ground.footprint(box)
        density = int(np.bitwise_count(masks).sum()) / box.volume
        return Candidate(box, density, True, count_new(self._uncovered, (words, masks)))

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return sorted(candidates, key=lambda c: (-c.pertinence, -c.new, -c.box.volume))
