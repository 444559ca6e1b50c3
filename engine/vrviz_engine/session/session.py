"""The stepping session: commands in, snapshots out."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from vrviz_engine.errors import CancelledError, CommandError
from vrviz_engine.progress import Progress, giving_way
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Bound, Box, Candidate, Ground, Offer, Plan, Planner, Strategy
from vrviz_engine.session.history import (
    Accepted,
    Configured,
    Decision,
    History,
    Judged,
    Proposed,
    Rejected,
    Skipped,
    Step,
    route,
)
from vrviz_engine.session.snapshot import Branch, Lane, Snapshot, Status
from vrviz_engine.session.state import State
from vrviz_engine.settings import Method, Settings

#: The recommendation and a dozen rivals.
CANDIDATES = 13
MOST_CANDIDATES = 1000
#: Steps that keep their offer. The others rank again when revisited, which spares the garbage
#: collector some thirty objects a step.
_REMEMBERED = 256
_FINISHED = "The cover is finished: there is no candidate left."


class Session:
    """One cover of one ground, with every branch that was tried. Use it from one thread.

    A snapshot shows `candidates` boxes an iteration, and the `lanes` nearest past iterations.
    """

    def __init__(
        self,
        ground: Ground,
        settings: Settings | None = None,
        *,
        candidates: int = CANDIDATES,
        lanes: int = 0,
    ) -> None:
        self.ground = ground
        self.history = History(settings or Settings())
        self.step = self.history.steps[0]
        self._candidates, self._lanes = candidates, lanes
        self._total = ground.addresses.size
        self._state = State(ground.addresses)
        self._planner = ground if isinstance(ground, Planner) else None
        self._strategies: dict[Settings, Strategy] = {}
        self._ranked: OrderedDict[Step, None] = OrderedDict()
        #: The past lanes last shown, by the step that ended each.
        self._shown: dict[Step, Lane] = {}

    def apply(self, command: commands.Command, progress: Progress | None = None) -> Snapshot:
        """Carry out `command` and return the state after it."""
        self.execute(command, progress)
        return self.snapshot()

    def execute(
        self,
        command: commands.Command,
        progress: Progress | None = None,
        watch: Callable[[], None] | None = None,
    ) -> None:
        """Carry out `command` without ranking the next iteration.

        One that is refused (`CommandError`) or cancelled changes nothing, except that a
        cancelled run keeps what it has accepted. A run calls `watch` after each acceptance.
        """
        progress = progress or Progress()
        start = self.step
        match command:
            case commands.Accept(box, automatic):
                offer, candidate, _ = self._pick(box, progress, 1 if box is None else None)
                self._decide(_acceptance(candidate, offer, automatic))
            case commands.Reject(box):
                offer, candidate, others = self._pick(box, progress)
                self._decide(Rejected(candidate))
                if offer is not None and offer.anchored and not others:
                    self._decide(Skipped(offer.element), start)
            case commands.Skip():
                offer = self._offer(1, progress)
                if offer is None:
                    raise CommandError("Nothing is left to skip.")
                self._decide(Skipped(offer.element))
            case commands.Propose(attributes):
                self._decide(Proposed(self._closure(attributes, progress)))
            case commands.Judge(box, meaningful):
                self._decide(Judged(box, meaningful))
            case commands.Configure(settings):
                self._decide(Configured(settings))
            case commands.RunToEnd() if not self._plans():
                self._run(progress, watch)
            case commands.RunToEnd() | commands.FinishFewest():
                self._finish(progress, watch)
            case commands.Back():
                if start.back is None:
                    raise CommandError("This is the start: there is nothing to undo.")
                self._return_to(start.back)
            case commands.Redo():
                if start not in self.history.redo:
                    raise CommandError("There is nothing to redo.")
                self.move(self.history.redo[start])
            case commands.GoTo(number):
                if not 0 <= number < len(self.history.steps):
                    raise CommandError(f"There is no step {number}.")
                self._return_to(self.history.steps[number])
            case commands.Show(count):
                self._candidates = min(max(count, 1), MOST_CANDIDATES)
                self._shown = {}

    def snapshot(self, progress: Progress | None = None) -> Snapshot:
        progress = progress or Progress()
        step = self.step
        # The past comes first: seeking the present lane last leaves a strategy ready to go on.
        past = self._past(progress)
        lane = self._lane(None, progress)
        if step.covered == self._total:
            status = Status.COMPLETE
        elif self._stopped():
            status = Status.STOPPED
        else:
            status = Status.OPEN if lane.candidates else Status.EXHAUSTED
        return Snapshot(
            step=step.number,
            here=step,
            status=status,
            lane=lane,
            past=past,
            more=step.offer is not None and len(step.offer.candidates) > self._candidates,
            covered=step.covered,
            total=self._total,
            skipped=self._state.skipped.frozen(),
            can_back=step.back is not None,
            can_redo=step in self.history.redo,
            branches=tuple(
                Branch(tip.number, tip.accepted, tip.covered)
                for tip in self.history.tips.values()
                if tip is not step
            ),
            acceptances=self._state.acceptances(),
            uncovered=self._state.ledger.uncovered.copy(),
            bound=self._bound(),
        )

    def glance(self, before: Snapshot) -> Snapshot:
        """How far a run has come. It ranks nothing, and keeps the lanes of `before`."""
        return replace(
            before,
            step=self.step.number,
            here=self.step,
            covered=self.step.covered,
            acceptances=self._state.acceptances(),
            uncovered=self._state.ledger.uncovered.copy(),
        )

    def bookmark(self) -> Callable[[], None]:
        """A way back to here that, unlike `Back`, leaves `Redo` leading where it does now."""
        step, redo, count = self.step, self.history.redo.get(self.step), self._candidates

        def restore() -> None:
            self.move(step)
            self.history.redo.pop(step, None)
            if redo is not None:
                self.history.redo[step] = redo
            if count != self._candidates:
                self.execute(commands.Show(count))

        return restore

    def record(self, decision: Decision) -> Step:
        """Make a new step from a decision as it stands, with no ranking. Loading uses this too."""
        footprint = None
        if isinstance(decision, Accepted):
            footprint = self.ground.footprint(decision.candidate.box)
        self._enter(
            self.history.grow(self.step, decision, footprint, self._state.toggled(decision))
        )
        return self.step

    def move(self, target: Step) -> None:
        """Make `target` the present step, leaving `back` and `redo` links as they are."""
        undo, make = route(self.step, target)
        for step in giving_way(undo):
            self._state.leave(step)
        for step in giving_way(make):
            self._enter(step)
        self.step = target

    def _enter(self, step: Step) -> None:
        self._state.enter(step)
        self.step = step

    def _decide(self, decision: Decision, start: Step | None = None) -> None:
        """Take a step that ends the command begun at `start`, by default the present step."""
        start = start or self.step
        # Deciding as before rejoins the old branch, so that it is not there twice.
        child = self.history.child.get(self.step)
        while child is not None:
            if child.back is start and child.decision == decision:
                self._enter(child)
                return
            child = child.sibling
        self.record(decision).back = start

    def _return_to(self, target: Step) -> None:
        undo, make = route(self.step, target)
        step = self.step
        # Going straight back, leave a trail for `Redo` to follow command by command.
        while undo and not make and step is not target:
            before = step.back if step.back and step.back.depth > target.depth else target
            self.history.redo[before], step = step, before
        self.move(target)

    def _run(self, progress: Progress, watch: Callable[[], None] | None) -> None:
        start = self.step
        self._pick(None, progress, 1)
        try:
            with suppress(CancelledError):
                while True:
                    offer, ranked = self._ranking(1, progress)
                    if not ranked:
                        break
                    self.record(_acceptance(ranked[0], offer, automatic=True))
                    if watch is not None:
                        watch()
                    progress.report("Covering", self.step.covered / self._total)
        finally:
            if self.step is not start:
                self.step.back = start

    def _finish(self, progress: Progress, watch: Callable[[], None] | None) -> None:
        start, plan = self.step, self.step.plan
        if self._planner is None:
            raise CommandError("Only a cover by concepts can be finished with the fewest.")
        settings = replace(start.settings, strategy=Method.MINIMUM)
        if not self._stopped() and (plan is None or plan.interrupted):
            plan = self._plan(settings, progress)
        if plan is None or self._stopped() or plan.bound.size == start.accepted:
            raise CommandError(_FINISHED)
        if settings != start.settings:
            self.record(Configured(settings))
        self.step.plan, self.step.offered = plan, 0
        try:
            # Cancelling ends the search; what that found is accepted all the same.
            while offer := self._offer(1, Progress()):
                self.record(_acceptance(offer.candidates[0], offer, automatic=True))
                if watch is not None:
                    watch()
        finally:
            if self.step is not start:
                self.step.back = start

    def _plans(self) -> bool:
        return self._planner is not None and self.step.settings.strategy is Method.MINIMUM

    def _plan(self, settings: Settings, progress: Progress) -> Plan:
        assert self._planner is not None
        state = self._state
        return self._planner.plan(
            settings, state.ledger.uncovered, self.step.accepted, *state.refused(), progress
        )

    def _bound(self) -> Bound | None:
        bound, settings = self.step.bound, self.step.settings
        if bound is None or settings.coverage < 1:
            return None
        return bound if bound.size <= (settings.max_concepts or bound.size) else None

    def _closure(self, attributes: tuple[int, ...], progress: Progress) -> Box:
        box = self.ground.close(attributes)
        if not self._strategy(progress).rate(box).new:
            raise CommandError("That concept covers nothing new: all its crosses are covered.")
        if self._stopped():
            raise CommandError("The cover has reached its limit; raise the limit to go on.")
        return box

    def _strategy(self, progress: Progress) -> Strategy:
        settings = self.step.settings
        strategy = self._strategies.get(settings)
        if strategy is None:
            if len(self._strategies) > self._lanes + 1:
                del self._strategies[next(iter(self._strategies))]
            strategy = self.ground.strategy(settings, self._state.ledger.uncovered, progress)
            self._strategies[settings] = strategy
        return strategy

    def _stopped(self) -> bool:
        step, settings = self.step, self.step.settings
        enough = settings.max_concepts is not None and step.accepted >= settings.max_concepts
        return enough or not self._total or step.covered / self._total >= settings.coverage

    def _offer(self, count: int, progress: Progress) -> Offer | None:
        step = self.step
        if step.offered < count and not self._stopped():
            if step.plan is None and self._plans():
                step.plan = self._plan(step.settings, progress)
            strategy = step.plan.strategy if step.plan else self._strategy(progress)
            step.offer = strategy.offer(step.cursor, count, *self._state.refused(), progress)
            step.offered = count
            if step.offer is not None:
                step.cursor = step.offer.cursor
            self._ranked[step] = None
            self._ranked.move_to_end(step)
            if len(self._ranked) > _REMEMBERED:
                oldest, _ = self._ranked.popitem(last=False)
                oldest.offer, oldest.offered = None, 0
        return step.offer

    def _ranking(self, count: int, progress: Progress) -> tuple[Offer | None, list[Candidate]]:
        """The offer, and its first `count` candidates with the person's own ranked among them."""
        # One more than is shown tells whether there are more.
        offer = self._offer(count + (count > 1), progress)
        ranked = list(offer.candidates[:count]) if offer else []
        if self.step.proposals and not self._stopped():
            strategy, offered = self._strategy(progress), {c.box for c in ranked}
            own = [strategy.rate(box) for box in self.step.proposals if box not in offered]
            ranked = strategy.rank(ranked + own)
        return offer, ranked

    def _pick(
        self, box: Box | None, progress: Progress, count: int | None = None
    ) -> tuple[Offer | None, Candidate, bool]:
        """The candidate that a command means, and whether it has any rival."""
        offer, ranked = self._ranking(count or max(self._candidates, 2), progress)
        if not ranked:
            raise CommandError(_FINISHED)
        for candidate in ranked:
            if box is None or candidate.box == box:
                return offer, candidate, len(ranked) > 1
        raise CommandError("That is not a candidate of this iteration.")

    def _lane(self, outcome: Decision | None, progress: Progress) -> Lane:
        """The lane of the present step, as `outcome` ended it."""
        step = self.step
        # A plan is not saved, and is too dear to search for again just to show a past lane.
        forgotten = outcome is not None and step.plan is None and self._plans()
        offer, ranked = (None, []) if forgotten else self._ranking(self._candidates, progress)
        element, proved = (offer.element, offer.proved) if offer else (None, True)
        rejected: dict[Box, Candidate] = {}
        earlier = step if isinstance(step.decision, Rejected) else step.last_rejection
        while earlier is not None and isinstance(earlier.decision, Rejected):
            box = earlier.decision.candidate.box
            if box in self._state.rejected:
                rejected[box] = self._strategy(progress).rate(box)
            earlier = earlier.last_rejection
        accepted = None
        if isinstance(outcome, Accepted):
            accepted, element, proved = outcome.candidate.box, outcome.element, outcome.proved
            if all(candidate.box != accepted for candidate in ranked):
                ranked.append(outcome.candidate)
        elif isinstance(outcome, Skipped) and outcome.element != element:
            # Its last candidate was rejected, so the offer has moved on to another element.
            element, ranked = outcome.element, []
        return Lane(
            step.iteration,
            step.number,
            step.settings,
            self._strategy(progress).threshold,
            element,
            tuple(ranked),
            tuple(rejected.values())[::-1],
            step.proposals,
            proved,
            accepted,
        )

    def _past(self, progress: Progress) -> tuple[Lane, ...]:
        """Rebuild the nearest lanes. A run ranks no rivals, so they may be sought only now."""
        here, ends = self.step, list[Step]()
        step = here if here.ends_iteration else here.last_end
        while step is not None and len(ends) < self._lanes:
            ends.append(step)
            step = step.last_end
        try:
            for step in reversed(ends):
                if step not in self._shown and step.parent is not None:
                    self.move(step.parent)
                    self._shown[step] = self._lane(step.decision, progress)
        finally:
            self.move(here)
        self._shown = {step: self._shown[step] for step in ends}
        return tuple(self._shown.values())


def _acceptance(candidate: Candidate, offer: Offer | None, automatic: bool) -> Accepted:
    element = offer.element if offer and offer.anchored else None
    return Accepted(candidate, element, offer is None or offer.proved, automatic)
