"""The part of the graph that cannot be set aside: few cliques for it, and a lower bound."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from vrviz_engine.bits import Words
from vrviz_engine.concepts.grecond import greedy_cover
from vrviz_engine.concepts.lattice import list_concepts
from vrviz_engine.concepts.minimum import exact
from vrviz_engine.concepts.minimum.graph import Graph, witness
from vrviz_engine.concepts.minimum.grouping import Grouping
from vrviz_engine.concepts.table import extent_of
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.errors import CancelledError
from vrviz_engine.progress import Progress
from vrviz_engine.session.ledger import set_bits
from vrviz_engine.settings import Settings

#: Work is counted, not timed, so that results repeat. A unit takes under a nanosecond.
#: This much without a better cover ends a descent; a time limit multiplies it by its seconds.
_PATIENCE = 300_000_000
_PATIENCE_PER_COUPLE = 200_000
#: A descent that keeps gaining ends after this many times its patience.
_STAMINA = 30
#: Work between two looks at the clock.
_SLICE = 20_000_000


class Core:
    """`groups` are intents whose concepts hold every vertex; no fewer than `lower_bound` can."""

    def __init__(self, graph: Graph, random: Words, seconds: float | None) -> None:
        self._graph, self._random = graph, random
        patience = min(_PATIENCE, _PATIENCE_PER_COUPLE * graph.rows.size)
        self._patience = int(patience * min(max(seconds or 1, 1), 1e6))
        self.groups: list[Indices] = list(np.unique(graph.columns)[:, None])
        self.witness: Offsets = np.empty(0, np.int64)
        self.lower_bound = 0

    def search(self, watch: Callable[[], bool], progress: Progress) -> None:
        """Work until the bounds meet or no longer move, or `watch` says to stop."""

        def done() -> bool:
            return watch() or len(self.groups) == self.lower_bound

        by_attribute = self.groups
        self._prove(self._patience // 100, progress)
        # Each start is a trap on some tables that the other leads out of.
        if not done():
            self._descend(by_attribute, done, progress)
        with suppress(CancelledError):
            if not done():
                self._descend(self._greedy(progress), done, progress)
            for _ in range(max(self._patience // _PATIENCE, 1)):
                if done():
                    return
                self._prove(min(self._patience, _PATIENCE) // 4, progress)
            if not done():
                self._solve(watch, progress)
        watch()

    def labels(self) -> Offsets:
        """For each vertex, a group that holds it."""
        labels = np.empty(self._graph.rows.size, np.int64)
        for k, intent in enumerate(self.groups):
            labels[self._graph.inside(extent_of(self._graph.table, intent), intent)] = k
        return labels

    def _prove(self, work: int, progress: Progress) -> None:
        found = witness(self._graph, self.witness, len(self.groups), work, self._random, progress)
        if found.size >= self.witness.size:
            self.witness, self.lower_bound = found, max(self.lower_bound, found.size)

    def _greedy(self, progress: Progress) -> list[Indices]:
        table = self._graph.table
        wanted = set_bits(
            table.addresses[self._graph.couples], int(table.addresses.max()) // 64 + 1
        )
        return [
            c.members(1) for c in greedy_cover(table, wanted, Settings(), frozenset(), progress)
        ]

    def _descend(self, start: list[Indices], done: Callable[[], bool], progress: Progress) -> None:
        if len(start) < len(self.groups):
            self.groups = start
        if not Grouping.fits(self._graph, len(start)):
            return
        grouping, idle, total = Grouping(self._graph, start), 0, 0
        while idle < self._patience and total < _STAMINA * self._patience and not done():
            before, work = grouping.count, min(_SLICE, self._patience // 4)
            spent = grouping.improve(work, self.lower_bound, self._random, progress.flag)
            idle, total = (idle + spent) * (grouping.count == before), total + spent
            if grouping.count < len(self.groups):
                self.groups = grouping.intents()

    def _solve(self, halted: Callable[[], bool], progress: Progress) -> None:
        if self._graph.rows.size > exact.MOST_COUPLES:
            return
        cliques = list_concepts(self._graph.span(), 1, exact.MOST_CONCEPTS, progress)
        if cliques is not None and not halted():
            found, bound = exact.solve(
                self._graph, list(cliques), len(self.groups), self._random, halted
            )
            self.lower_bound = max(self.lower_bound, bound)
            self.groups = [concept.members(1) for concept in found] or self.groups
