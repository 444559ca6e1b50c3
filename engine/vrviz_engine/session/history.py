"""The tree of decisions. Nothing is ever removed from it, so no branch is lost."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from vrviz_engine.session.boxes import Box, Candidate, Element, Footprint, Offer
from vrviz_engine.settings import Settings


@dataclass(frozen=True, slots=True)
class Accepted:
    candidate: Candidate
    #: The iteration's element; None when a proposal was accepted with no element left.
    element: Element | None
    proved: bool
    #: Accepted by a run or by play, and so no verdict of the person's.
    automatic: bool = False


@dataclass(frozen=True, slots=True)
class Rejected:
    candidate: Candidate


@dataclass(frozen=True, slots=True)
class Skipped:
    element: Element


@dataclass(frozen=True, slots=True)
class Proposed:
    box: Box


@dataclass(frozen=True, slots=True)
class Judged:
    box: Box
    meaningful: bool | None


@dataclass(frozen=True, slots=True)
class Configured:
    settings: Settings


Decision = Accepted | Rejected | Skipped | Proposed | Judged | Configured


@dataclass(slots=True, eq=False, repr=False)
class Step:
    """The state after one decision. What follows `back` is bookkeeping; the rest never changes."""

    number: int
    parent: Step | None
    decision: Decision | None
    settings: Settings
    depth: int = 0
    iteration: int = 1
    accepted: int = 0
    covered: int = 0
    rejected: frozenset[Box] = frozenset()
    skipped: frozenset[Element] = frozenset()
    proposals: tuple[Box, ...] = ()
    footprint: Footprint | None = None
    #: Where `Back` leads: the parent, or the start of the command that ended here.
    back: Step | None = None
    redo: Step | None = None
    children: list[Step] = field(default_factory=list)
    #: Elements before this place in the strategy's order need no second look.
    cursor: int = 0
    offer: Offer | None = None
    #: How many candidates `offer` was asked for; 0 until it has been.
    offered: int = 0

    def lineage(self) -> Iterator[Step]:
        """This step and its ancestors, nearest first."""
        step: Step | None = self
        while step is not None:
            yield step
            step = step.parent

    def verdicts(self) -> dict[Box, bool]:
        """What the person holds meaningful or not at this step, latest verdict first."""
        latest: dict[Box, bool | None] = {}
        for step in self.lineage():
            match step.decision:
                case Accepted(candidate, automatic=False):
                    latest.setdefault(candidate.box, True)
                case Rejected(candidate):
                    latest.setdefault(candidate.box, False)
                case Judged(box, meaningful):
                    latest.setdefault(box, meaningful)
        return {box: verdict for box, verdict in latest.items() if verdict is not None}


class History:
    def __init__(self, settings: Settings) -> None:
        self.steps = [Step(0, None, None, settings)]
        #: The last step of each branch, oldest first.
        self.tips = {0: self.steps[0]}

    def grow(self, parent: Step, decision: Decision, footprint: Footprint | None) -> Step:
        """Add the step that `decision` leads to; an accepted box comes with its footprint."""
        step = Step(
            len(self.steps),
            parent,
            decision,
            parent.settings,
            parent.depth + 1,
            parent.iteration,
            parent.accepted,
            parent.covered,
            parent.rejected,
            parent.skipped,
            parent.proposals,
            footprint,
            back=parent,
            cursor=parent.cursor,
        )
        match decision:
            case Accepted():
                step.accepted += 1
                step.covered += decision.candidate.new
                step.iteration, step.proposals = parent.iteration + 1, ()
            case Skipped(element):
                step.skipped |= {element}
                step.iteration, step.proposals = parent.iteration + 1, ()
            case Rejected(candidate):
                step.rejected |= {candidate.box}
                step.proposals = tuple(box for box in step.proposals if box != candidate.box)
            case Proposed(box):
                step.rejected -= {box}
                step.proposals = (*(other for other in step.proposals if other != box), box)
                # Elements passed over for want of a candidate may have this one again.
                step.cursor = 0 if box in parent.rejected else step.cursor
            case Configured(settings):
                step.settings, step.cursor = settings, 0
        self.steps.append(step)
        parent.children.append(step)
        self.tips.pop(parent.number, None)
        self.tips[step.number] = step
        return step


def route(start: Step, end: Step) -> tuple[list[Step], list[Step]]:
    """The steps to undo and then the steps to make, in order, to get from `start` to `end`."""
    undo, make = [], []
    while start is not end:
        if start.depth >= end.depth and start.parent is not None:
            undo.append(start)
            start = start.parent
        elif end.parent is not None:
            make.append(end)
            end = end.parent
    return undo, make[::-1]
