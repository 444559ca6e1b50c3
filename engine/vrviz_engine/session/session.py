"""The stepping session: commands in, snapshots out."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from vrviz_engine.errors import CancelledError, CommandError
from vrviz_engine.progress import Progress
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Box, Candidate, Ground, Offer, Strategy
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
from vrviz_engine.session.ledger import Ledger
from vrviz_engine.session.snapshot import Branch, Lane, Snapshot, Status
from vrviz_engine.settings import Settings

#: The recommendation and a dozen rivals.
CANDIDATES = 13
MOST_CANDIDATES = 1000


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
        self._ledger = Ledger(ground.addresses)
        self._acceptances: list[Step] = []
        self._strategies: dict[Settings, Strategy] = {}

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
                offer, candidate, _ = self._pick(box, progress)
                element, proved = (offer.element, offer.proved) if offer else (None, True)
                self._decide(Accepted(candidate, element, proved, automatic))
            case commands.Reject(box):
                offer, candidate, others = self._pick(box, progress)
                if offer is None or others:
                    self._decide(Rejected(candidate))
                else:
                    self.record(Rejected(candidate))
                    self.record(Skipped(offer.element)).back = start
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
            case commands.RunToEnd():
                self._run(progress, watch)
            case commands.Back():
                if start.back is None:
                    raise CommandError("This is the start: there is nothing to undo.")
                self._return_to(start.back)
            case commands.Redo():
                if start.redo is None:
                    raise CommandError("There is nothing to redo.")
                self.move(start.redo)
            case commands.GoTo(number):
                if not 0 <= number < len(self.history.steps):
                    raise CommandError(f"There is no step {number}.")
                self._return_to(self.history.steps[number])
            case commands.Show(count):
                self._candidates = min(max(count, 1), MOST_CANDIDATES)

    def snapshot(self, progress: Progress | None = None) -> Snapshot:
        progress = progress or Progress()
        step = self.step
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
            past=self._past(progress),
            more=step.offer is not None and len(step.offer.candidates) > self._candidates,
            covered=step.covered,
            total=self._total,
            skipped=step.skipped,
            can_back=step.back is not None,
            can_redo=step.redo is not None,
            branches=tuple(
                Branch(tip.number, tip.accepted, tip.covered)
                for tip in self.history.tips.values()
                if tip is not step
            ),
            acceptances=tuple(self._acceptances),
            uncovered=self._ledger.uncovered.copy(),
        )

    def record(self, decision: Decision) -> Step:
        """Make a new step from a decision as it stands, with no ranking. Loading uses this too."""
        footprint = None
        if isinstance(decision, Accepted):
            footprint = self.ground.footprint(decision.candidate.box)
        self.step.redo = None
        self._enter(self.history.grow(self.step, decision, footprint))
        return self.step

    def move(self, target: Step) -> None:
        """Make `target` the present step, leaving `back` and `redo` links as they are."""
        undo, make = route(self.step, target)
        for step in undo:
            if step.footprint is not None:
                self._ledger.uncover()
                self._acceptances.pop()
        for step in make:
            self._enter(step)
        self.step = target

    def _enter(self, step: Step) -> None:
        if step.footprint is not None:
            self._ledger.cover(step.footprint)
            self._acceptances.append(step)
        self.step = step

    def _decide(self, decision: Decision) -> None:
        # Deciding as before rejoins the old branch, so that it is not there twice.
        for child in self.step.children:
            if child.back is self.step and child.decision == decision:
                self._enter(child)
                return
        self.record(decision)

    def _return_to(self, target: Step) -> None:
        undo, make = route(self.step, target)
        step = self.step
        # Going straight back, leave a trail for `Redo` to follow command by command.
        while undo and not make and step is not target:
            before = step.back if step.back and step.back.depth > target.depth else target
            before.redo, step = step, before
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
                    element, proved = (offer.element, offer.proved) if offer else (None, True)
                    self.record(Accepted(ranked[0], element, proved, automatic=True))
                    if watch is not None:
                        watch()
                    progress.report("Covering", self.step.covered / self._total)
        finally:
            if self.step is not start:
                self.step.back = start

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
            if len(self._strategies) > self._lanes:
                self._strategies.clear()
            strategy = self.ground.strategy(settings, self._ledger.uncovered, progress)
            self._strategies[settings] = strategy
        return strategy

    def _stopped(self) -> bool:
        step, settings = self.step, self.step.settings
        enough = settings.max_concepts is not None and step.accepted >= settings.max_concepts
        return enough or not self._total or step.covered / self._total >= settings.coverage

    def _offer(self, count: int, progress: Progress) -> Offer | None:
        step = self.step
        if step.offered < count and not self._stopped():
            step.offer = self._strategy(progress).offer(
                step.cursor, count, step.rejected, step.skipped, progress
            )
            step.offered = count
            if step.offer is not None:
                step.cursor = step.offer.cursor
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
            raise CommandError("The cover is finished: there is no candidate left.")
        for candidate in ranked:
            if box is None or candidate.box == box:
                return offer, candidate, len(ranked) > 1
        raise CommandError("That is not a candidate of this iteration.")

    def _lane(self, outcome: Decision | None, progress: Progress) -> Lane:
        """The lane of the present step, as `outcome` ended it."""
        step = self.step
        offer, ranked = self._ranking(self._candidates, progress)
        element, proved = (offer.element, offer.proved) if offer else (None, True)
        rejected: dict[Box, Candidate] = {}
        for earlier in step.lineage():
            if isinstance(earlier.decision, Accepted | Skipped):
                break
            if isinstance(earlier.decision, Rejected):
                box = earlier.decision.candidate.box
                if box in step.rejected:
                    rejected[box] = self._strategy(progress).rate(box)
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
        here, lanes = self.step, list[Lane]()
        try:
            for step in here.lineage():
                if len(lanes) == self._lanes or step.parent is None:
                    break
                if isinstance(step.decision, Accepted | Skipped):
                    self.move(step.parent)
                    lanes.append(self._lane(step.decision, progress))
        finally:
            self.move(here)
        return tuple(lanes)
