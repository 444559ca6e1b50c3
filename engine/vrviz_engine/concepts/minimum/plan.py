"""The shortest cover found, offered concept by concept."""

import heapq
from collections.abc import Sequence

import numpy as np

from vrviz_engine.bits import Words
from vrviz_engine.concepts.coverage import ByCoverage, covering
from vrviz_engine.concepts.minimum.search import Search
from vrviz_engine.concepts.table import Table, footprint
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Bound, Box, Element, Offer, Plan
from vrviz_engine.session.ledger import count_new, set_bits
from vrviz_engine.settings import Settings


def plan(
    table: Table,
    settings: Settings,
    uncovered: Words,
    kept: int,
    rejected: frozenset[Box],
    skipped: frozenset[Element],
    progress: Progress,
) -> Plan:
    left_out = np.array([table.couple(g, m) for g, m in skipped], np.int64)
    search = Search(table, settings, kept, rejected, progress)
    search.run(uncovered & ~set_bits(table.addresses[left_out], uncovered.size))
    boxes = search.concepts
    bound = Bound(kept + len(boxes), kept + search.lower_bound, kept, search.witness)
    return Plan(frozenset(boxes), _Planned(table, uncovered, boxes), bound, bool(progress.flag[0]))


class _Planned(ByCoverage):
    """No concept of a plan is redundant, so each has an open couple until it is accepted."""

    def __init__(self, table: Table, uncovered: Words, boxes: Sequence[Box]) -> None:
        super().__init__(table, uncovered)
        self._boxes = boxes
        self._footprints = [footprint(table, *box.sets) for box in boxes]
        self._first = sorted((-count_new(uncovered, f), k) for k, f in enumerate(self._footprints))
        self._heap: list[tuple[int, int]] = []

    def offer(
        self,
        cursor: int,
        count: int,
        rejected: frozenset[Box],
        skipped: frozenset[Element],
        progress: Progress,
    ) -> Offer | None:
        if not self._goes_on(cursor):
            self._heap = self._first.copy()
        heap, best = self._heap, list[tuple[int, int]]()
        while heap and len(best) < count:
            bound, k = heapq.heappop(heap)
            new = count_new(self._uncovered, self._footprints[k])
            if new == -bound:
                best.append((bound, k))
            elif new:
                heapq.heappush(heap, (-new, k))
        for entry in best:
            heapq.heappush(heap, entry)
        candidates = tuple(covering(self._boxes[k], -bound) for bound, k in best)
        element = self._first_open(candidates[0].box, skipped) if candidates else None
        return Offer(element, self._serial, candidates, True, anchored=False) if element else None
