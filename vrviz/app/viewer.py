"""The viewer: its parts, and the order in which each frame visits them."""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from vrviz.app import commands
from vrviz.app.framing import Framing
from vrviz.control import clusters
from vrviz.control.controller import Controller
from vrviz.control.deciding import Deciding
from vrviz.control.files import Files
from vrviz.control.focus import Focus
from vrviz.displays.display import Display
from vrviz.inputs.desktop import Desktop
from vrviz.inputs.devices import Devices
from vrviz.inputs.events import Event, Input
from vrviz.model.model import Model
from vrviz.panels.desk import Desk
from vrviz.panels.details import DetailsPanel
from vrviz.panels.dialogs.dialog import DialogPanel
from vrviz.panels.gauge import GaugePanel
from vrviz.panels.notices import NoticesPanel
from vrviz.panels.process import ProcessPanel
from vrviz.panels.radial import RadialPanel
from vrviz.panels.settings import SettingsPanel
from vrviz.panels.table import TablePanel
from vrviz.preferences import Preferences
from vrviz.routing.cursors import Cursors
from vrviz.routing.pointers import Pointers
from vrviz.routing.router import Router
from vrviz.scene.camera import Camera
from vrviz.scene.head import Rect
from vrviz.scene.scene import Scene
from vrviz_engine.progress import RIGHT_OF_WAY

if TYPE_CHECKING:
    from vrviz.displays.headset.display import Headset

#: A still picture is drawn again this often, in seconds, in case something has covered it.
REFRESH = 0.5


class Viewer:
    def __init__(
        self,
        display: Display,
        preferences: Preferences,
        inputs: Sequence[Input] = (),
        durable: bool = True,
    ) -> None:
        """Without `durable` nothing is journalled or remembered: for pictures and exhibits."""
        self.display, self.preferences = display, preferences
        self.desktop = Desktop(display.output)
        self.inputs: list[Input] = [self.desktop, *dict.fromkeys([*inputs, *display.inputs])]
        self.devices = next((each for each in inputs if isinstance(each, Devices)), None)
        self.scene = Scene(display.world, display.quality, preferences)
        if display.stereo:
            # Text that showed through a nearer cone would tell the eyes two depths at once.
            self.scene.root.set_depth_test(True, 1)
        self.model = Model(preferences.pace, durable)
        self.camera = Camera(preferences.animation)
        self.controller = controller = Controller(self.model, self.inputs)
        self.files = Files(self.model, durable)
        self.focus = Focus(controller)
        Deciding(controller)
        clusters.install(controller)
        self.table, self.dialogs = TablePanel(controller, self.focus), DialogPanel(controller)
        radial, gauge = RadialPanel(controller), GaugePanel(controller)
        docked = (
            SettingsPanel(controller, self.devices),
            self.table,
            DetailsPanel(controller),
            ProcessPanel(controller),
        )
        floating = gauge, self.dialogs, NoticesPanel(controller, self.files), radial
        self.desk = Desk(display, [*docked, *floating], preferences.font)
        self.pointers = Pointers(controller, self.focus, self.desk, self.scene, self.camera)
        modals = radial, self.dialogs
        self.router = Router(
            controller, self.focus, self.desk, self.pointers, self.camera, modals, gauge
        )
        self.framing = Framing(self.model, self.scene, self.camera, display)
        self.head = display.look(self.camera.view, self.desk.free)
        self._cursors = Cursors(
            display.mount("cursors", Rect(0, 0, *display.size)), display.draws_mouse
        )
        #: May change or drop a frame's events before they are routed.
        self.screen: Callable[[list[Event]], list[Event]] = list
        self.quitting = False
        self._still = REFRESH
        self._changed = True
        commands.install(self)
        self._immersion = None
        if hasattr(display, "worn"):
            from vrviz.app.immersion import Immersion

            self._immersion = Immersion(self, cast("Headset", display))

    @property
    def settled(self) -> bool:
        """Whether nothing is being worked out, and the last frame showed no change."""
        return (
            self.model.idle
            and self.desk.settled
            and not (self._changed or self.controller.waiting or self.router.busy)
        )

    def frame(self, seconds: float) -> bool:
        """One frame, `seconds` after the last. Says whether it differs from that one."""
        changed = self.update(seconds)
        self._still = 0 if changed or self._still >= REFRESH else self._still + seconds
        self.display.render(not self._still)
        return changed

    def update(self, seconds: float) -> bool:
        """All of a frame but the drawing."""
        # A headset's poll waits for the next frame, which is the time for other work.
        polled = self.display.poll()
        with RIGHT_OF_WAY:
            self._changed = self._advance(seconds) or polled
        return self._changed

    def _advance(self, seconds: float) -> bool:
        self.router.update(seconds)
        self.desktop.typing, self.desktop.paused = self.desk.typing is not None, self.router.busy
        self.pointers.now += seconds
        events = self.screen([event for each in self.inputs for event in each.poll()])
        for event in self._immersion.admit(events) if self._immersion else events:
            self.router.handle(event, self.head)
        before = self.model.study and self.model.study.snapshot
        self.controller.update()
        self.model.update(seconds)
        # A head that turns feels a late frame, so there the panels take turns, after the cones.
        panels = 1 if self.head.turns else math.inf
        if (study := self.model.study) is not None and study.snapshot is not before:
            panels -= 1
            for each in self.inputs:
                each.show(study.snapshot.share)
        changed = self.desk.update(seconds, panels)
        self.camera.steer(self.router.speeds, seconds)
        changed |= self.framing.update(self.desk.free, seconds)
        head, self.head = self.head, self.display.look(self.camera.view, self.desk.free)
        if self.head is not head:
            self.pointers.refresh(self.model.source, self.head)
        # Round a head that turns, panels hang clear of the scene and not where the desk has them.
        taken = () if self.head.turns else self.desk.taken
        changed |= self.scene.update(study, self.head, taken, seconds)
        changed |= self._cursors.update(self.pointers.all.values())
        if self._immersion:
            self._immersion.show()
        return changed

    def close(self) -> None:
        """The window goes first: journalling the last decisions may take a moment."""
        self.display.close()
        self.model.close()
        for each in self.inputs:
            each.close()
        self.desk.close()
