"""A session at one moment. Any thread may read one; nothing in it changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from vrviz_engine.bits import ZERO, Words
from vrviz_engine.measures import Measure
from vrviz_engine.progress import giving_way
from vrviz_engine.session.boxes import Bound, Box, Candidate, Element
from vrviz_engine.session.history import Accepted, Step
from vrviz_engine.session.ledger import find_redundant, recount
from vrviz_engine.settings import Settings


class Status(StrEnum):
    OPEN = "open"
    #: Every element is covered.
    COMPLETE = "complete"
    #: The `coverage` or `max_concepts` setting was reached.
    STOPPED = "stopped"
    #: What is still uncovered was left out.
    EXHAUSTED = "exhausted"


@dataclass(frozen=True, slots=True)
class Lane:
    """One iteration, as it stands or as it was decided."""

    iteration: int
    #: The step to `GoTo` to decide it afresh.
    step: int
    settings: Settings
    #: The threshold in use, automatic or set.
    threshold: float | None
    element: Element | None
    #: Best first; the first is the recommendation.
    candidates: tuple[Candidate, ...]
    rejected: tuple[Candidate, ...]
    proposed: tuple[Box, ...]
    proved: bool
    #: None in the current lane and in a skipped one.
    accepted: Box | None = None

    @property
    def measure(self) -> Measure:
        """What the candidates' pertinence is in."""
        return self.settings.ranked_by


@dataclass(frozen=True, slots=True)
class Branch:
    """The tip of a line of decisions other than the one at hand."""

    step: int
    accepted: int
    covered: int


@dataclass(frozen=True, slots=True)
class Member:
    """A box of the cover."""

    candidate: Candidate
    element: Element | None
    proved: bool
    #: Elements that no earlier member covers.
    new: int
    #: Whether the other members cover all of it.
    redundant: bool
    iteration: int
    #: The step to `GoTo` to decide it afresh, and the settings it was ranked by.
    step: int
    settings: Settings

    @property
    def measure(self) -> Measure:
        """What the candidate's pertinence is in."""
        return self.settings.ranked_by


@dataclass(frozen=True, slots=True, eq=False)
class Snapshot:
    step: int
    status: Status
    lane: Lane
    #: The nearest decided iterations, nearest first.
    past: tuple[Lane, ...]
    #: Whether `Show` could bring more candidates.
    more: bool
    covered: int
    total: int
    skipped: frozenset[Element]
    can_back: bool
    can_redo: bool
    branches: tuple[Branch, ...]
    here: Step = field(repr=False)
    #: The steps that accepted a box, oldest first.
    acceptances: Sequence[Step] = field(repr=False)
    #: A copy of the ledger, addressed as the ground says.
    uncovered: Words = field(repr=False)
    #: Only while the cover follows what `minimum` found, and no limit cuts that short.
    bound: Bound | None = None

    @property
    def settings(self) -> Settings:
        return self.lane.settings

    @property
    def share(self) -> float:
        return self.covered / self.total if self.total else 1.0

    def verdicts(self) -> dict[Box, bool]:
        """Latest first. Takes time in proportion to the history, as `members` does."""
        return self.here.verdicts()

    def members(self) -> list[Member]:
        """The cover, oldest first; without its redundant boxes if the settings prune.

        Takes time in proportion to the whole cover, so a viewer calls it off the render thread.
        """
        rows = [
            (step.decision, step.parent, step.footprint)
            for step in giving_way(self.acceptances)
            if isinstance(step.decision, Accepted) and step.parent and step.footprint
        ]
        footprints = [footprint for _, _, footprint in rows]
        news = [decision.candidate.new for decision, _, _ in rows]
        everything = np.full_like(self.uncovered, ~ZERO)
        if self.settings.prune:
            by_area = sorted(range(len(rows)), key=lambda i: rows[i][0].candidate.box.volume)
            dropped = find_redundant(footprints, everything, by_area)
            rows = [row for row, gone in zip(rows, dropped, strict=True) if not gone]
            footprints = [footprint for _, _, footprint in rows]
            news = recount(footprints, everything)
        return [
            Member(
                decision.candidate,
                decision.element,
                decision.proved,
                new,
                redundant,
                before.iteration,
                before.number,
                before.settings,
            )
            for (decision, before, _), new, redundant in zip(
                giving_way(rows), news, find_redundant(footprints, everything).tolist(), strict=True
            )
        ]
