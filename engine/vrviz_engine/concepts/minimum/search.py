"""The search for a shortest cover: by any concepts first, then by those that a person allows."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import Words
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.concepts.grecond import greedy_cover
from vrviz_engine.concepts.lattice import list_concepts
from vrviz_engine.concepts.minimum import exact
from vrviz_engine.concepts.minimum.core import Core
from vrviz_engine.concepts.minimum.essence import essence
from vrviz_engine.concepts.minimum.graph import UNSETTLED, Graph, set_aside
from vrviz_engine.concepts.table import Table, footprint, intent_of
from vrviz_engine.context import Indices
from vrviz_engine.errors import CancelledError
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box, Element
from vrviz_engine.session.ledger import find_redundant, read_bits, take
from vrviz_engine.settings import Settings

#: How often the rest is searched again after concepts that are not allowed were replaced.
_REPAIRS = 2
#: Attributes that are tried, one at a time, to turn a barred concept into one that is allowed.
_TRIES = 32


class Search:
    """Finds `concepts` that cover the set bits of `wanted`, and proves a `lower_bound` on them."""

    def __init__(
        self,
        table: Table,
        settings: Settings,
        kept: int,
        rejected: frozenset[Box],
        progress: Progress,
    ) -> None:
        self._table, self._settings, self._kept = table, settings, kept
        self._rejected, self._progress = rejected, progress
        self._deadline = time.monotonic() + (settings.time_limit or math.inf)
        self._random = np.array([settings.seed], np.uint64)
        self._restricted = bool(rejected) or settings.min_objects * settings.min_attributes > 1
        self.concepts: list[Box] = []
        self.lower_bound = 0
        self.witness: tuple[Element, ...] = ()

    def run(self, wanted: Words) -> None:
        """Raises `CancelledError` only before there is any cover."""
        self._progress.report("Seeking the fewest concepts")
        if not self._restricted:
            self._offer(self._relaxed(wanted, True), wanted)
            return
        # What the greedy cover leaves has no concept that is allowed.
        greedy = self._allowed_cover(wanted)
        wanted = wanted & ~self._without(wanted, greedy)
        self._offer(greedy, wanted)
        with suppress(CancelledError):
            self._repair(wanted)
            if len(self.concepts) > self.lower_bound and not self._halted():
                self._solve_restricted(wanted)

    def _offer(self, concepts: list[Box], wanted: Words) -> None:
        """Keep `concepts`, less the redundant ones, unless a shorter cover is known."""
        if len(concepts) > self.lower_bound:
            by_area = sorted(range(len(concepts)), key=lambda i: concepts[i].volume)
            footprints = [footprint(self._table, *concept.sets) for concept in concepts]
            dropped = find_redundant(footprints, wanted, by_area).tolist()
            concepts = [c for c, gone in zip(concepts, dropped, strict=True) if not gone]
        if not self.concepts or len(concepts) < len(self.concepts):
            self.concepts = concepts
        self._show(len(self.concepts))

    def _show(self, size: int) -> None:
        size, least = self._kept + size, self._kept + self.lower_bound
        self._progress.stage = f"Fewest so far: {size:,} concepts; at least {least:,} are needed"

    def _halted(self) -> bool:
        return bool(self._progress.flag[0]) or time.monotonic() > self._deadline

    def _allows(self, concept: Box) -> bool:
        size, width = concept.sizes
        large = size >= self._settings.min_objects and width >= self._settings.min_attributes
        return large and concept not in self._rejected

    def _allowed_cover(self, wanted: Words) -> list[Box]:
        return greedy_cover(self._table, wanted, self._settings, self._rejected, self._progress)

    def _without(self, wanted: Words, concepts: Sequence[Box]) -> Words:
        rest = wanted.copy()
        for concept in concepts:
            take(rest, *footprint(self._table, *concept.sets))
        return rest

    def _repair(self, wanted: Words) -> None:
        """Cover greedily what only barred concepts of a free cover hold; search the rest again."""
        settled: list[Box] = []
        for attempt in range(_REPAIRS + 1):
            rest = self._without(wanted, settled)
            allowed = [c for c in self._relaxed(rest, attempt == 0) if self._allows(c)]
            patches = self._allowed_cover(self._without(rest, allowed))
            self._offer(settled + allowed + patches, wanted)
            settled += patches
            if not patches or len(self.concepts) == self.lower_bound or self._halted():
                return

    def _solve_restricted(self, wanted: Words) -> None:
        table = self._table
        couples = essence(table, read_bits(wanted, table.addresses), self._progress)[1]
        if couples.size > exact.MOST_COUPLES:
            return
        lattice = list_concepts(
            table, self._settings.min_objects, exact.MOST_CONCEPTS, self._progress
        )
        self._show(len(self.concepts))
        if lattice is not None:
            allowed = [concept for concept in lattice if self._allows(concept)]
            graph = Graph.of(table, np.sort(couples))
            found, bound = exact.solve(
                graph, allowed, len(self.concepts), self._random, self._halted
            )
            self.lower_bound = max(self.lower_bound, bound)
            self._offer(found or self.concepts, wanted)

    def _relaxed(self, wanted: Words, proving: bool) -> list[Box]:
        """A short cover by any concepts. `proving` says that its bound is the whole search's."""
        table = self._table
        graph, sources = essence(table, read_bits(wanted, table.addresses), self._progress)
        leaders = set_aside(graph, self._progress)
        alone = np.flatnonzero(leaders == np.arange(leaders.size))
        left = np.flatnonzero(leaders == UNSETTLED)
        core = Core(graph.part(left), self._random, self._settings.time_limit)

        def watch() -> bool:
            if proving:
                self.lower_bound = alone.size + core.lower_bound
                self._show(len(self.concepts) or alone.size + len(core.groups))
            return self._halted()

        core.search(watch, self._progress)
        objects, attributes = table.rows_of(sources), table.items[sources]
        if proving:
            apart = np.concatenate([alone, left[core.witness]])
            self.witness = tuple(
                sorted(zip(objects[apart].tolist(), attributes[apart].tolist(), strict=True))
            )
        # Each vertex joins the group of the one that it follows in the end.
        labels = np.empty(leaders.size, np.int64)
        labels[left] = core.labels()
        labels[alone] = len(core.groups) + np.arange(alone.size)
        leaders[left] = left
        while not np.array_equal(further := leaders[leaders], leaders):
            leaders = further
        return self._close(labels[leaders], objects, attributes)

    def _close(self, labels: NDArray[np.int64], objects: Indices, attributes: Indices) -> list[Box]:
        """A concept for each clique."""
        order = np.argsort(labels, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if order.size else []
        return list(dict.fromkeys(self._around(objects[g], attributes[g]) for g in groups))

    def _around(self, objects: Indices, attributes: Indices) -> Box:
        """A concept that holds a rectangle: the tallest, unless only another is allowed."""
        table = self._table
        tallest = Concept.closing(table, np.unique(attributes))
        if self._allows(tallest):
            return tallest
        widest = intent_of(table, np.unique(objects))
        further = np.setdiff1d(widest, tallest.intent)[:_TRIES]
        intents = [*(np.append(tallest.intent, m) for m in further), widest]
        return next(filter(self._allows, (Concept.closing(table, b) for b in intents)), tallest)
