"""The visitor's game: cover the floor with as few cones as the machine does."""

import math
from collections.abc import Callable
from enum import Enum, auto

from vrviz.actions import Action
from vrviz.app.viewer import Viewer
from vrviz.demo.library import Library, Piece
from vrviz.demo.shots import group, show_fewest
from vrviz.demo.wording import CONTROLS, Caption
from vrviz.inputs.desktop import MOUSE
from vrviz.inputs.events import Cue
from vrviz.model.study import Study
from vrviz.model.targets import Area, Cone
from vrviz_engine.session import commands

#: Seconds in which a second click is the rest of a double click, and takes no second cone.
BOUNCE = 0.5
#: Seconds for which a result stays, however eagerly the button is still being pressed.
SAVOUR = 1.5


class Stage(Enum):
    OPENING = auto()
    PLAYING = auto()
    FINISHED = auto()
    #: The machine's cover is on show.
    ANSWERED = auto()


class Game:
    def __init__(self, viewer: Viewer, library: Library) -> None:
        self.stage = Stage.OPENING
        self.piece: Piece | None = None
        #: Whether no game could be opened.
        self.broken = False
        #: The visitor's cones, and which step of the prompt they have come to, from 0.
        self.cones = self.step = 0
        self._viewer, self._model, self._library = viewer, viewer.model, library
        self._turn = -1
        self._now, self._changed = 0.0, -math.inf
        self._clicks: dict[str, object] = {}

    @property
    def handlers(self) -> dict[Action, Callable[[], object]]:
        """Whatever a device offers for yes goes on, and whatever it offers for no goes back."""
        return {
            **dict.fromkeys((Action.ACCEPT, Action.SELECT), self._go_on),
            **dict.fromkeys((Action.BACK, Action.REJECT, Action.CANCEL), self._undo),
            Action.MENU: self._menu,
            Action.RESTART: self._open,
        }

    def begin(self) -> None:
        """For a new visitor."""
        self._turn += 1
        self.step, self.broken = 0, False
        self._open()

    def update(self, seconds: float) -> None:
        self._now += seconds
        # There is nothing on the floor for arrows to choose, and no menu of a cell.
        self._model.area, self._viewer.controller.menu = Area.CONES, None
        clicks = {source: own.clicked for source, own in self._viewer.pointers.all.items()}
        clicked = [new[0] for source, new in clicks.items() if new != self._clicks.get(source)]
        self._clicks = dict(clicks)
        if (
            self.stage not in (Stage.PLAYING, Stage.FINISHED)
            or (study := self._model.study) is None
        ):
            return
        if study.selected is not None and study.selected != self._offered(study, study.selected):
            study.select(None)
        if study.picked and study.picked in clicked and self._now - self._changed > BOUNCE:
            self._go_on()
        self.cones = len(study.snapshot.acceptances)
        self.step = max(self.step, 2 if self.cones else 1 if self._meant(study) else 0)
        if study.finished != (self.stage is Stage.FINISHED):
            self._enter(Stage.FINISHED if study.finished else Stage.PLAYING)

    def controls(self) -> dict[str, str]:
        """What the device in hand calls each control that a template may name."""
        return {name: self._viewer.controller.hint(Action(name)) or name for name in CONTROLS}

    def caption(self) -> Caption | None:
        piece, study = self.piece, self._model.study
        if piece is None or piece.best is None or study is None:
            return None
        wording, best = piece.wording, piece.best
        score: dict[str, str | int] = {"cones": self.cones, "best": best, **self.controls()}
        if self.stage is Stage.ANSWERED:
            name, detail = "answer", wording.line("again", **score)
        elif self.stage is Stage.FINISHED:
            name = "lost" if self.cones > best else "tied" if self.cones == best else "won"
            detail = wording.line("outcome", **score)
        else:
            name, detail = "goal", ()
            cone = self._meant(study) or study.cone
            if cone is not None and self.stage is Stage.PLAYING:
                detail = wording.line("choice", **group(wording, study.board, cone.box, 5))
        if name != "goal" and self._model.source == MOUSE:
            detail = ()  # The button says it.
        return Caption(name, wording.line(name, **score), detail)

    def _meant(self, study: Study) -> Cone | None:
        """What the device in hand points at, or else what was chosen with the arrows."""
        pointer = self._viewer.pointers.all.get(self._model.source)
        pointed = self._offered(study, pointer and pointer.target)
        return pointed or self._offered(study, study.picked)

    def _offered(self, study: Study, target: object) -> Cone | None:
        """`target`, if it is a cone that can be taken now."""
        in_front = isinstance(target, Cone) and target.iteration == study.snapshot.lane.iteration
        return target if isinstance(target, Cone) and in_front and not study.finished else None

    def _enter(self, stage: Stage) -> None:
        self.stage, self._changed = stage, self._now

    def _open(self, failed: int = 0) -> None:
        games = self._library.games

        def opened(piece: Piece | None) -> None:
            if piece is None:
                self._open(failed + 1)
            else:
                self.piece, self.cones = piece, 0
                self._enter(Stage.PLAYING)
                self._viewer.framing.reset()

        self._enter(Stage.OPENING)
        if failed < len(games):
            self._library.open(games[(self._turn + failed) % len(games)], opened)
        else:
            self.broken = True

    def _go_on(self) -> None:
        controller, work = self._viewer.controller, self._model.work

        if work.tasks or self.stage is Stage.OPENING:
            return
        study = controller.study
        if self.stage is Stage.PLAYING and not study.finished:
            cone = self._meant(study)
            controller.send(commands.Accept(cone.box if cone else None), Cue.ACCEPT)
            self._changed = self._now
            self._viewer.framing.reset()
        elif self.stage is not Stage.PLAYING and self._now - self._changed > SAVOUR:
            if self.stage is Stage.FINISHED:
                self._enter(Stage.ANSWERED)
                show_fewest(work)
            else:
                self._turn += 1
                self._open()

    def _undo(self) -> None:
        controller = self._viewer.controller
        self._viewer.framing.reset()
        if self.stage is Stage.ANSWERED:
            self._open()
        elif self.stage is not Stage.OPENING and controller.study.snapshot.can_back:
            controller.send(commands.Back(), Cue.BACK)

    def _menu(self) -> None:
        """A mouse has only its right button to spare; the others' menu button brings them home."""
        self._viewer.controller.perform(
            Action.BACK if self._model.source == MOUSE else Action.RESET
        )
