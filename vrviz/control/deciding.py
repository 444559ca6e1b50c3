"""The actions that step the cover, and those that open its rules."""

from collections.abc import Callable

from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.inputs.events import Cue
from vrviz.model.table import Tab
from vrviz.model.targets import Area, Bar, Cone
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.errors import CommandError
from vrviz_engine.measures import Measure
from vrviz_engine.rules import rule_source
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Box
from vrviz_engine.session.session import CANDIDATES

#: More cones than this are too thin to tell apart.
MOST = 97


class Deciding:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._model = controller, controller.model
        send = controller.send
        handlers: dict[Action, Callable[[], object]] = {
            Action.ACCEPT: self._accept,
            Action.REJECT: lambda: send(commands.Reject(self._meant()), Cue.REJECT),
            Action.SKIP: lambda: send(commands.Skip(), Cue.REJECT),
            Action.PROPOSE: self._propose,
            Action.MORE: lambda: self._show(2),
            Action.FEWER: lambda: self._show(0.5),
            Action.MEASURE: self._next_measure,
            Action.BACK: lambda: send(commands.Back(), Cue.BACK),
            Action.REDO: lambda: send(commands.Redo(), Cue.ACCEPT),
            Action.PLAY: self._play,
            Action.RUN: lambda: send(commands.RunToEnd()),
            Action.FEWEST: lambda: send(commands.FinishFewest()),
            Action.RETURN: self._return,
            Action.RESTART: lambda: self._go_to(0),
            Action.RULES: self._rules,
            Action.CLEAR: self._clear,
        }
        controller.handlers |= handlers

    def _meant(self) -> Box | None:
        """None for the recommended one, so that quick presses each meet their own iteration."""
        study = self._controller.study
        cone, lane = study.cone, study.snapshot.lane
        if cone is None or study.finished or not study.picked:
            return None
        if any(candidate.box == cone.box for candidate in lane.candidates):
            return cone.box
        if any(candidate.box == cone.box for candidate in lane.rejected):
            raise CommandError("That one was rejected. Go back, or propose it again.")
        if study.return_step(cone) is not None:
            raise CommandError(
                f"That is from iteration {cone.iteration}: return there to decide it."
            )
        raise CommandError("That is no candidate of this iteration. Select a cone in front.")

    def _accept(self) -> None:
        if self._controller.study.proposal is not None:
            self._propose()
        else:
            self._controller.send(commands.Accept(self._meant()), Cue.ACCEPT)

    def _propose(self) -> None:
        """Begin choosing attributes, or hand in those that are chosen."""
        controller, study = self._controller, self._controller.study
        if not study.board.of_concepts:
            raise CommandError("Only concepts can be proposed; the cones are triclusters now.")

        def stand() -> None:
            lane, study.proposal = study.snapshot.lane, None
            if lane.proposed:
                study.select(Cone(lane.iteration, lane.proposed[-1], lane.step))
            self._model.area = Area.CONES
            controller.show(Tab.LANE)

        if study.proposal is None:
            study.proposal, self._model.area = (), Area.FLOOR
            controller.show(Tab.NAMES)
        else:
            controller.send(commands.Propose(study.proposal), Cue.SELECT, stand)

    def _show(self, factor: float) -> None:
        snapshot = self._controller.study.snapshot
        if factor > 1 and not snapshot.more:
            raise CommandError("These are all the candidates.")
        rivals = max(round((len(snapshot.lane.candidates) - 1) * factor), CANDIDATES // 2)
        self._controller.send(commands.Show(min(rivals + 1, MOST)))

    def _next_measure(self) -> None:
        measures = list(Measure)
        place = measures.index(self._controller.study.snapshot.settings.measure)
        self._controller.configure(measure=measures[(place + 1) % len(measures)])

    def _play(self) -> None:
        if not self._model.work.stop():
            if self._controller.study.finished:
                raise CommandError("The cover is finished: there is nothing left to play.")
            self._model.work.play()

    def _return(self) -> None:
        study = self._controller.study
        if study.cone is None or (step := study.return_step(study.cone)) is None:
            raise CommandError("Select a cone of a past iteration first.")
        self._go_to(step)

    def _go_to(self, step: int) -> None:
        study = self._controller.study
        if not study.board.of_concepts and study.advice.verdicts:
            self._model.notices.say(
                "Verdicts given since then are undone too; Redo brings them back."
            )
        self._controller.send(commands.GoTo(step), Cue.BACK)

    def _rules(self) -> None:
        study = self._controller.study
        front = study.lanes[0]
        if isinstance(study.selected, Bar):
            box: Box | None = study.selected.concept
        elif study.cone is not None:
            box = study.cone.box
        else:
            box = front.candidates[0].box if front.candidates else None
        if not isinstance(box, Concept):
            raise CommandError("Rules belong to concepts: select a concept's cone first.")
        lane = (study.cone and study.lane_of(study.cone)) or front
        rivals = lane.candidates if study.cone is None or study.lane_of(study.cone) else ()
        source = rule_source(study.board.table, box, rivals)
        if source is None:
            raise CommandError("A single attribute has no rules, and neither has any rival here.")
        if source != box and source not in study.charts.concepts:
            self._model.notices.say("A single attribute has no rules: these are its best rival's.")
        study.charts.toggle(source)
        self._after_rules()

    def _clear(self) -> None:
        self._controller.study.charts.clear()
        self._after_rules()

    def _after_rules(self) -> None:
        study = self._controller.study
        if isinstance(study.selected, Bar) and study.selected.concept not in study.charts.concepts:
            study.selected, self._model.area = None, Area.CONES
        self._controller.cue(Cue.SELECT)
        self._controller.show(Tab.RULES if study.charts.concepts else Tab.LANE)
