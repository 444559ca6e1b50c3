"""Turn a viewer into an exhibit: who is in charge of it, and what they may do."""

import logging
import math
from collections.abc import Collection
from typing import TYPE_CHECKING, cast

import panda3d.core as p3d

from vrviz.actions import Action
from vrviz.app.viewer import Viewer
from vrviz.demo.activity import Activity
from vrviz.demo.director import Director
from vrviz.demo.game import Game
from vrviz.demo.library import Library
from vrviz.demo.panels.caption import CaptionPanel
from vrviz.demo.panels.operator import History, OperatorPanel
from vrviz.demo.panels.prompt import PromptPanel
from vrviz.demo.panels.score import ScorePanel
from vrviz.demo.playlist import Playlist
from vrviz.demo.tour import Tour
from vrviz.displays.headset.controllers import SOURCE as CONTROLLERS
from vrviz.inputs.events import Button, Event, Hold, Motion, Point, Presence, Typed
from vrviz.model.notices import Notice
from vrviz.panels.gauge import GaugePanel

if TYPE_CHECKING:
    from vrviz.displays.headset.display import Headset

#: All of the viewer's own actions that a visitor keeps. The game adds the rest.
KEPT = (Action.LEFT, Action.RIGHT)
#: The operator's panel closes after this long, even if visitors keep the exhibit awake.
OPERATOR_SECONDS = 120

_log = logging.getLogger(__name__)


class Exhibit:
    """Call `step` before each frame. The viewer must not be durable."""

    def __init__(
        self,
        viewer: Viewer,
        playlist: Playlist,
        history: History | None = None,
        shunned: Collection[str] = (),
    ) -> None:
        self.viewer, self._options = viewer, playlist.options
        controller = viewer.controller
        self.library = Library(playlist, viewer.model, shunned)
        viewer.framing = self.director = Director(viewer)
        self.tour = Tour(viewer.model, self.library, controller.cue)
        self.game = Game(viewer, self.library)
        controller.handlers = {action: controller.handlers[action] for action in KEPT}
        controller.handlers |= self.game.handlers | {Action.RESET: self._go_home}
        self.visited = False
        self.operator = OperatorPanel(viewer, self.library, history or History())
        self.captions = CaptionPanel(controller, self.tour, self.library)
        self.score = ScorePanel(controller, self.game, self.library)
        self.prompt = PromptPanel(viewer, self.game, playlist.options.prompts)
        self._gauge = next(panel for panel in viewer.desk.panels if isinstance(panel, GaugePanel))
        viewer.desk.panels = [self.captions, self.score, self.prompt, self._gauge, self.operator]
        viewer.screen = self._screen
        self._activity = Activity()
        self._now = self._last_active = self._unlocked = 0.0
        self._worn, self._cursor = False, True
        self.headset = cast("Headset", viewer.display) if hasattr(viewer.display, "worn") else None
        #: The devices that the viewer has heard from since the tour last resumed.
        self._used: set[str] = set()
        self._noticed: tuple[Notice, ...] = ()
        self.library.prepare_games()

    @property
    def suspect(self) -> str:
        """The key of the entry that the engine is working on, to blame if the process dies."""
        touring = not (self.visited or self.viewer.model.idle) and self.tour.item
        return self.library.reading or (touring.key if touring else "")

    def step(self, seconds: float) -> None:
        self._now += seconds
        was_worn, self._worn = self._worn, self.headset is not None and self.headset.worn
        if self._worn and not was_worn:
            self._go_home()  # Not wherever the last wearer wandered off to.
            self._last_active = self._now
            self.viewer.model.source = CONTROLLERS  # The prompt is for them before they stir.
            self._welcome()
        left = self._options.idle_seconds - (self._now - self._last_active)
        if left <= 0 or self._now - self._unlocked > OPERATOR_SECONDS:
            self.operator.open = False
        if self.visited and (left <= 0 or self.game.broken or (was_worn and not self._worn)):
            self._resume()
        if self.visited:
            self.game.update(seconds)
        else:
            self.tour.update(seconds)
        flown = not (self.visited or self._worn)
        self.director.fly(self.tour.move if flown else None, self.tour.share)
        self.captions.update(not self.visited, seconds)
        self.score.shown = self.prompt.shown = self.visited
        self.score.countdown = math.ceil(left) if left <= self._options.countdown_seconds else None
        self._show_cursor(self.visited or self.operator.open)
        self._log_notices()
        # Windows throw their changes into this queue, and nothing else would ever empty it.
        p3d.EventQueue.get_global_event_queue().clear()

    def _screen(self, events: list[Event]) -> list[Event]:
        admitted = [event for event in events if self._admit(event)]
        self._used |= {event.source for event in admitted}
        return admitted

    def _admit(self, event: Event) -> bool:
        source = event.source
        active = self._activity.counts(event, self._now)
        if active:
            self._last_active = self._now
            self.operator.heard = source
        if isinstance(event, Presence):
            return True
        if isinstance(event, Typed) and event.key == self._options.operator_key:
            self.operator.open, self._unlocked = not self.operator.open, self._now
            return False
        if self.operator.open:
            return self.operator.admit(event)
        if isinstance(event, Motion) and not active:
            return not any(event.speeds.values())
        if not self.visited:
            if active:
                self.viewer.model.source = source
                self._welcome()
            # The press that wakes the exhibit takes no cone.
            return self.visited and isinstance(event, Point | Motion)
        # A pointer that only trembles must not take the prompt from the device in hand.
        return active or source == self.viewer.model.source or isinstance(event, Button | Hold)

    def _go_home(self) -> None:
        self.director.reset()
        if self.headset is not None and self.headset.worn:
            self.headset.recentre()

    def _welcome(self) -> None:
        if not self.visited and self.library.playable:
            self.visited = True
            self.operator.visitors += 1
            self.game.begin()

    def _resume(self) -> None:
        self.visited = False
        viewer = self.viewer
        viewer.model.stop()
        # Whatever is still held, a jammed stick too, is let go.
        for source in self._used:
            viewer.router.handle(Presence(source, False), viewer.head)
        self._used.clear()
        self.tour.restart()

    def _show_cursor(self, shown: bool) -> None:
        display, changed, self._cursor = self.viewer.display, shown != self._cursor, shown
        if changed and isinstance(display.output, p3d.GraphicsWindow) and not display.draws_mouse:
            display.output.request_properties(p3d.WindowProperties(cursor_hidden=not shown))

    def _log_notices(self) -> None:
        """Visitors see none of them. The library has logged its own faults, once."""
        before, self._noticed = self._noticed, self.viewer.model.notices.shown
        for notice in self._noticed:
            if notice.text not in [*(old.text for old in before), *self.library.faults.values()]:
                _log.log(logging.WARNING if notice.warning else logging.INFO, "%s", notice.text)
