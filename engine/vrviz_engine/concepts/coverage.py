"""What GreConD and a plan share: they rank concepts by the couples that each newly covers."""

from collections.abc import Sequence
from itertools import count

from vrviz_engine.bits import Words
from vrviz_engine.concepts.table import Table, footprint, open_couples
from vrviz_engine.session.boxes import Box, Candidate, Element
from vrviz_engine.session.ledger import count_new

_serials = count(1)


class ByCoverage:
    """Along one line of decisions a concept's gain only falls, so an old gain bounds the new.

    Each offer's cursor is a fresh serial number. Getting the latest one back shows that the line
    goes on; any other means that the session has gone back, and the bounds are void.
    """

    threshold: float | None = None

    def __init__(self, table: Table, uncovered: Words) -> None:
        self._table, self._uncovered = table, uncovered
        self._serial = next(_serials)

    def rate(self, box: Box) -> Candidate:
        return covering(box, count_new(self._uncovered, footprint(self._table, *box.sets)))

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return sorted(candidates, key=lambda candidate: -candidate.new)

    def _goes_on(self, cursor: int) -> bool:
        latest, self._serial = self._serial, next(_serials)
        return cursor == latest

    def _first_open(self, box: Box, skipped: frozenset[Element]) -> Element | None:
        """A couple of `box` that is neither covered nor left out."""
        extent, intent = box.sets
        couples = open_couples(self._table, self._uncovered, extent, intent, len(skipped) + 1)
        return next((c for c in map(tuple, couples.tolist()) if c not in skipped), None)


def covering(box: Box, new: int) -> Candidate:
    return Candidate(box, float(new), True, new)
