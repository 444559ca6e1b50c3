"""An open menu has first claim on a press, then a dialog or focused panel, then the scene."""

from collections import deque
from collections.abc import Mapping
from functools import partial

from vrviz.actions import Action, Axis, Group
from vrviz.control import menus
from vrviz.control.controller import Controller
from vrviz.control.focus import MOVES, Focus
from vrviz.inputs import events
from vrviz.model.targets import Area, Cell
from vrviz.panels.desk import Desk
from vrviz.panels.dialogs.dialog import DialogPanel
from vrviz.panels.gauge import GaugePanel
from vrviz.panels.panel import Panel
from vrviz.panels.radial import RadialPanel
from vrviz.routing.pointers import Pointers
from vrviz.scene.camera import Camera
from vrviz.scene.head import Head

_KEYS = {**{move: move.value for move in MOVES}, Action.SELECT: "space", Action.ACCEPT: "space"}
#: What still works under a dialog.
_ALWAYS = (Action.MENU, Action.QUIT, Action.FULLSCREEN)
#: These depend on the verdicts and their model, which are worked out aside.
_JUDGING = (Action.MEANINGFUL, Action.MEANINGLESS, Action.UNSURE)
_TYPING = (Action.SEARCH, Action.OPEN, Action.SAVE, Action.SAVE_AS, Action.EXPORT, Action.PICTURE)
_OPENING_FRAMES = 8
#: The most presses that wait, and for how many seconds each.
BACKLOG, PATIENCE = 32, 3.0


class Router:
    def __init__(
        self,
        controller: Controller,
        focus: Focus,
        desk: Desk,
        pointers: Pointers,
        camera: Camera,
        modals: tuple[RadialPanel, DialogPanel],
        gauge: GaugePanel,
    ) -> None:
        self._controller, self._model, self._focus = controller, controller.model, focus
        self._desk, self._pointers, self._camera = desk, pointers, camera
        self._radial, self._dialogs = modals
        self._gauge = gauge
        self._backlog: deque[events.Press] = deque(maxlen=BACKLOG)
        self._waited, self._opening = 0.0, 0
        self._motions: dict[str, Mapping[Axis, float]] = {}
        controller.handlers[Action.AREA] = self._next_area
        controller.handlers[Action.MENU] = self._open_menu
        # Through the radial menu too, these must reach the panel that has the focus.
        self._scene = {
            action: controller.handlers[action] for action in (*MOVES, Action.SELECT, Action.CANCEL)
        }
        controller.handlers |= {action: partial(self._navigate, action) for action in self._scene}

    @property
    def speeds(self) -> Mapping[Axis, float]:
        """What all devices together ask of the camera."""
        total: dict[Axis, float] = {}
        for speeds in self._motions.values():
            for axis, speed in speeds.items():
                total[axis] = min(max(total.get(axis, 0) + speed, -1), 1)
        return total

    @property
    def busy(self) -> bool:
        """Whether a press is waiting, or has opened a text field that is not there yet."""
        return bool(self._backlog or self._opening)

    def update(self, seconds: float) -> None:
        """Carry out the presses that have waited for those before them."""
        self._opening = 0 if self._desk.typing else max(self._opening - 1, 0)
        self._waited = self._waited + seconds if self._backlog else 0.0
        while self._backlog and (self._ready(self._backlog[0].action) or self._waited > PATIENCE):
            self._waited = 0.0
            self.press(self._backlog.popleft().action)

    def _ready(self, action: Action) -> bool:
        """A press means what is on show, so it waits for a step that is about to change that."""
        model = self._model
        if action in _JUDGING:
            return model.idle or model.work.running
        return not model.work.stepping

    def handle(self, event: events.Event, head: Head) -> None:
        source, pointers = event.source, self._pointers
        pointers.modal = (
            self._radial
            if self._controller.menu
            else self._dialogs
            if self._dialogs.dialog
            else None
        )
        if not isinstance(event, events.Presence | events.Hand):
            self._model.source = source
        match event:
            case events.Press(action=action):
                if source not in pointers.all and self._model.study is not None:
                    # A mouse left lying on the floor must not go on highlighting.
                    self._model.study.hovered = None
                if action is Action.CANCEL and self._model.work.stepping and self._model.abandon():
                    self._backlog.clear()
                elif self._backlog or not self._ready(action):
                    self._backlog.append(event)
                else:
                    self.press(action)
            case events.Motion(speeds=speeds):
                self._motions[source] = speeds
            case events.Point() | events.Aim():
                pointers.move(event, head)
            case events.Button(down=down):
                pointers.button(source, down)
            case events.Wheel(notches=notches):
                pointers.wheel(source, notches)
            case events.Pan(by=(right, down)):
                height = head.size[1] / head.focal
                self._camera.pan(-right * height, down * height)
            case events.Typed(text=text, key=key):
                if (panel := self._desk.typing) is not None:
                    self._type(panel, text, key)
            case events.Hold(fraction=fraction):
                self._gauge.holds[source] = event
                if not fraction:
                    del self._gauge.holds[source]
            case events.Hand():
                self._gauge.hands[source] = event
            case events.Presence(connected=connected, notice=notice):
                if notice:
                    self._model.notices.say(notice, warning=not connected)
                if not connected:
                    self._forget(source)

    def press(self, action: Action) -> None:
        controller, menu = self._controller, self._controller.menu
        self._opening = _OPENING_FRAMES if action in _TYPING else 0
        if menu is not None and (action.group is Group.FOCUS or action is Action.ACCEPT):
            if action in MOVES:
                menu.step(1 if action in (Action.RIGHT, Action.DOWN) else -1)
            elif action in (Action.SELECT, Action.ACCEPT):
                menus.choose(controller)
            else:
                controller.menu = menu.parent if action is Action.CANCEL else None
        elif action is Action.ACCEPT and self._panel is not None:
            self._navigate(action)
        elif self._dialogs.dialog is None or action.group is Group.FOCUS or action in _ALWAYS:
            controller.menu = None
            controller.perform(action)
        elif action in (Action.HELP, Action.BACK):
            self._dialogs.close()

    @property
    def _panel(self) -> Panel | None:
        if self._dialogs.dialog is not None:
            return self._dialogs
        return self._desk.focused if self._desk.focused in self._desk.shown else None

    def _navigate(self, action: Action) -> None:
        if (panel := self._panel) is None:
            self._scene[action]()
        elif action is not Action.CANCEL:
            self._desk.surface(panel).key(_KEYS[action])
        elif self._desk.surface(panel).engaged:
            self._desk.surface(panel).key("escape")
        elif panel is self._dialogs:
            self._dialogs.close()
        else:
            self._desk.focused, self._model.area = None, Area.CONES

    def _type(self, panel: Panel, text: str, key: str) -> None:
        surface = self._desk.surface(panel)
        if text:
            surface.type(text)
        elif key == "escape" and panel is self._dialogs:
            self._dialogs.close()
        else:
            surface.key(key)

    def _open_menu(self) -> None:
        study = self._model.study
        cell = study and self._model.source == "mouse" and study.hovered
        if isinstance(cell, Cell) and self._dialogs.dialog is None:
            self._focus.select(cell)
            menus.open_cell(self._controller, cell)
        else:
            menus.open_main(self._controller)

    def _next_area(self) -> None:
        desk = self._desk
        if self._dialogs.dialog is not None:
            desk.surface(self._dialogs).key("tab")
            return
        stops: list[Area | Panel] = [*self._focus.areas(), *(p for p in desk.shown if p.docked)]
        here = self._panel or self._model.area
        stop = stops[(stops.index(here) + 1) % len(stops) if here in stops else 0]
        desk.focused = stop if isinstance(stop, Panel) else None
        if isinstance(stop, Area):
            self._focus.enter(stop)
        else:
            self._model.area = Area.PANEL

    def _forget(self, source: str) -> None:
        self._pointers.release(source)
        self._backlog = deque((own for own in self._backlog if own.source != source), BACKLOG)
        for held in (self._motions, self._gauge.hands, self._gauge.holds):
            held.pop(source, None)
        if self._model.source == source:
            self._model.source = "keyboard"
