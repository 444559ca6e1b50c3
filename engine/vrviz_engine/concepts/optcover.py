"""OPTCOVER (Mouakher and Ben Yahia): for each uncovered couple, its most pertinent concept."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cmp_to_key

import numpy as np

from vrviz_engine.bits import ONE, Flags, Words, bare_kernel, signed
from vrviz_engine.concepts.concept import Concept, measure_set
from vrviz_engine.concepts.pseudo import by_attribute, by_object, gather, weights
from vrviz_engine.concepts.search import compare, search
from vrviz_engine.concepts.table import Table, first_equal, footprint
from vrviz_engine.context import Indices
from vrviz_engine.measures import Measure
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box, Candidate, Element, Offer
from vrviz_engine.session.ledger import count_new
from vrviz_engine.settings import Settings

#: Concepts that the search for a recommendation may visit. A count, so that results repeat.
BUDGET = 100_000
#: The same for its rivals, which decide nothing and should not hold up the step.
RIVALS_BUDGET = 30_000
#: The same while there is no candidate at all, for giving up then leaves the couple out.
LAST_BUDGET = 2_000_000
#: A row this short has too few concepts to be worth searching by its objects.
_SHORT = 8
_NONE_HOPELESS = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.uint8)

#: The attributes of a pseudo-concept, its lines, and whether those are its objects.
_Pseudo = tuple[Indices, Words, bool]


class OptCover:
    def __init__(
        self,
        table: Table,
        order: Indices | None,
        threshold: float | None,
        settings: Settings,
        uncovered: Words,
    ) -> None:
        """`order` lists couple numbers; None takes the couples row by row."""
        self._table, self._uncovered, self._measure = table, uncovered, settings.measure
        self._order = np.arange(table.items.size, dtype=np.int32) if order is None else order
        self.threshold = threshold
        self._unscored = float(
            0 if self.threshold is None else settings.measure.to_pertinence(self.threshold)
        )
        self._code, self._always_scored = settings.measure.code, self.threshold is None
        self._least = int(settings.min_objects), int(settings.min_attributes)
        # The shares favour few attributes, and have no good bound from the objects' side.
        n = table.starts.size - 1
        self._flips_below = 0 if settings.measure.is_share else n + self._always_scored
        self._supports = table.supports
        self._columns = self._supports, n, weights(settings.measure, n, self._supports)
        # These two only fall as an intent grows, so m's closure sets a least size for the best.
        falls = settings.measure in (Measure.BOND, Measure.ALL_CONFIDENCE) and self._least[1] == 1
        self._floor = self._unscored if falls else 0.0
        self._local = np.full(table.slots.size, -1, np.int32)
        self._scratch = np.zeros(table.bits.shape[1], np.uint64)
        # A couple without a candidate speaks for those of equal rows and columns, of which
        # there may be thousands. Kept from the first such couple on, while `_rejected` stays so.
        self._hopeless = _NONE_HOPELESS
        self._rejected: frozenset[Box] = frozenset()

    def offer(
        self,
        cursor: int,
        count: int,
        rejected: frozenset[Box],
        skipped: frozenset[Element],
        progress: Progress,
    ) -> Offer | None:
        if rejected is not self._rejected:
            if not rejected >= self._rejected:
                self._hopeless = _NONE_HOPELESS
            self._rejected = rejected
        while True:
            cursor, g, m = _next_couple(
                self._table, self._uncovered, self._order, cursor, *self._least, self._hopeless
            )
            if g < 0:
                return None
            if (g, m) not in skipped:
                found, proved = self._candidates(g, m, count, rejected, progress)
                if found:
                    return Offer((g, m), cursor, tuple(found), proved)
                self._give_up(g, m)
            cursor += 1

    def _give_up(self, g: int, m: int) -> None:
        table = self._table
        if self._hopeless is _NONE_HOPELESS:
            self._hopeless = (
                first_equal(table.starts, table.items),
                first_equal(table.column_starts, table.holders),
                np.zeros(table.items.size, np.uint8),
            )
        rows, columns, flags = self._hopeless
        flags[table.couple(rows[g], columns[m])] = 1

    def _candidates(
        self, g: int, m: int, count: int, rejected: frozenset[Box], progress: Progress
    ) -> tuple[list[Candidate], bool]:
        pseudo, rivals = self._pseudo_concept(g, m), list[Candidate]()
        if count > 1:
            rivals, proved = self._best(pseudo, count, (RIVALS_BUDGET,) * 2, rejected, progress)
            if proved:
                return rivals, True
        # Short of a proof the best is sought alone, so that it does not depend on `count`.
        best, proved = self._best(pseudo, 1, (BUDGET, LAST_BUDGET), rejected, progress)
        others = [rival for rival in rivals if best and rival.box != best[0].box]
        return best + others[: count - 1], proved

    def _pseudo_concept(self, g: int, m: int) -> _Pseudo:
        table = self._table
        row = table.items[table.starts[g] : table.starts[g + 1]]
        lines = by_attribute(table, self._uncovered, row, m, self._local)
        support = self._supports.item(m)
        if row.size > max(support, _SHORT) and support < self._flips_below:
            return row, by_object(lines, int(row.searchsorted(m)), support), True
        return row, lines, False

    def _best(
        self,
        pseudo: _Pseudo,
        count: int,
        budget: tuple[int, int],
        rejected: frozenset[Box],
        progress: Progress,
    ) -> tuple[list[Candidate], bool]:
        table, (row, _, flipped), wanted = self._table, pseudo, count
        while True:
            floor = self._floor if wanted == 1 else 0.0
            intents, figures, found, proved = search(
                table,
                *pseudo,
                *gather(*pseudo, *self._columns, self._least[flipped], floor),
                self._code,
                self._unscored,
                *self._least,
                wanted,
                budget,
                self._scratch,
                progress.flag,
            )
            progress.check()
            flags, kept = (
                np.unpackbits(intents.view(np.uint8), 1, row.size, "little").view(np.bool_),
                [],
            )
            for i in range(found):
                pertinence, new, size, measured = figures[i].tolist()
                concept = Concept(table, row.compress(flags[i]), int(size))
                if concept not in rejected:
                    scored = measured > 1 or self._always_scored
                    kept.append(Candidate(concept, pertinence, scored, int(new)))
            if len(kept) >= count or found < wanted:
                return kept[:count], proved
            wanted = 2 * wanted - len(kept)

    def rate(self, box: Box) -> Candidate:
        extent, intent = box.sets
        new = count_new(self._uncovered, footprint(self._table, extent, intent))
        score = measure_set(self._table, self._measure, intent, extent.size, new)
        return Candidate(box, self._unscored if score is None else score, score is not None, new)

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        def better(a: Candidate, b: Candidate) -> int:
            return compare(self._code, b.pertinence, a.pertinence) or b.new - a.new

        by_intent = sorted(candidates, key=lambda candidate: candidate.box.members(1).tolist())
        return sorted(by_intent, key=cmp_to_key(better))


def by_coverage(table: Table, settings: Settings, uncovered: Words) -> OptCover:
    """A strategy that covers any couple for which `settings` and the rejections leave a concept."""
    settings = replace(settings, measure=Measure.COVERAGE, threshold=None)
    return OptCover(table, None, None, settings, uncovered)


@bare_kernel
def _next_couple(
    table: Table,
    uncovered: Words,
    order: Indices,
    cursor: int,
    min_objects: int,
    min_attributes: int,
    given_up: tuple[Indices, Indices, Flags],
) -> tuple[int, int, int]:
    """The first uncovered couple from `cursor` on that may have a candidate.

    Returns its place in `order`, its object and its attribute; the last two are -1 at the end.
    """
    starts, items, column_starts, _, _, _, _, addresses = table
    first_rows, first_columns, hopeless = given_up
    for place in range(cursor, order.size):
        p = order[place]
        if uncovered[addresses[p] >> 6] >> np.uint64(addresses[p] & 63) & ONE:
            g, after, m = 0, starts.size - 1, signed(items[p])
            while g + 1 < after:
                middle = (g + after) >> 1
                g, after = (middle, after) if starts[middle] <= p else (g, middle)
            tall = column_starts[m + 1] - column_starts[m] >= min_objects
            if not tall or starts[g + 1] - starts[g] < min_attributes:
                continue
            if hopeless.size:
                twin = starts[first_rows[g]] + p - starts[g]
                while items[twin] != first_columns[m]:
                    twin -= 1
                if hopeless[twin]:
                    continue
            return place, g, m
    return order.size, -1, -1
