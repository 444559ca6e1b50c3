"""The tree of decisions. Nothing is ever removed from it, so no branch is lost."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from vrviz_engine.session.boxes import Bound, Box, Candidate, Element, Footprint, Offer, Plan
from vrviz_engine.settings import Settings


@dataclass(frozen=True, slots=True)
class Accepted:
    candidate: Candidate
    #: The element that the iteration's boxes were sought for, if there was one.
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
#: The settings that a plan depends on.
_planning = attrgetter("strategy", "seed", "time_limit", "min_objects", "min_attributes")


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
    proposals: tuple[Box, ...] = ()
    footprint: Footprint | None = None
    #: The box that this step rejects or restores, or the element that it leaves out.
    toggled: Box | Element | None = None
    #: The nearest earlier steps that ended an iteration, and that rejected a box in this one.
    last_end: Step | None = None
    last_rejection: Step | None = None
    #: Where `Back` leads: the parent, or the start of the command that ended here.
    back: Step | None = None
    #: The step made from its parent before this one.
    sibling: Step | None = None
    #: Elements before this place in the strategy's order need no second look.
    cursor: int = 0
    offer: Offer | None = None
    #: How many candidates `offer` was asked for; 0 until it has been.
    offered: int = 0
    plan: Plan | None = None
    #: Of the finished plan that a saved file had here.
    saved_bound: Bound | None = None

    @property
    def bound(self) -> Bound | None:
        return self.plan.bound if self.plan else self.saved_bound

    @property
    def ends_iteration(self) -> bool:
        return isinstance(self.decision, Accepted | Skipped)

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
    """Steps point only backwards, so a closed history is freed with no garbage collection."""

    def __init__(self, settings: Settings) -> None:
        self.steps = [Step(0, None, None, settings)]
        #: The last step of each branch, oldest first.
        self.tips = {0: self.steps[0]}
        #: Where `Redo` leads from a step, and the latest step made from it.
        self.redo: dict[Step, Step] = {}
        self.child: dict[Step, Step] = {}

    def grow(
        self,
        parent: Step,
        decision: Decision,
        footprint: Footprint | None,
        toggled: Box | Element | None,
    ) -> Step:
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
            parent.proposals,
            footprint,
            toggled,
            parent if parent.ends_iteration else parent.last_end,
            parent if isinstance(parent.decision, Rejected) else parent.last_rejection,
            back=parent,
            cursor=parent.cursor,
        )
        planned = parent.plan.boxes if parent.plan else ()
        plan_holds = True
        match decision:
            case Accepted(candidate):
                step.accepted += 1
                step.covered += candidate.new
                plan_holds = candidate.box in planned
            case Skipped():
                plan_holds = False
            case Rejected(candidate):
                step.proposals = tuple(box for box in step.proposals if box != candidate.box)
                plan_holds = candidate.box not in planned
            case Proposed(box):
                step.proposals = (*(other for other in step.proposals if other != box), box)
                if toggled is not None:
                    # Elements passed over for want of a candidate may have this one again.
                    step.cursor, plan_holds = 0, False
            case Configured(settings):
                step.settings, step.cursor = settings, 0
                plan_holds = _planning(settings) == _planning(parent.settings)
        if step.ends_iteration:
            step.iteration, step.proposals, step.last_rejection = parent.iteration + 1, (), None
        if plan_holds:
            step.plan, step.saved_bound = parent.plan, parent.saved_bound
        self.steps.append(step)
        step.sibling, self.child[parent] = self.child.get(parent), step
        self.redo.pop(parent, None)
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
