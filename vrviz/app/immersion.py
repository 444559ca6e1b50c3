"""What differs for a viewer whose display is a headset."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from vrviz.actions import Action
from vrviz.control.menu import Entry, Menu
from vrviz.displays.headset.controllers import SOURCE
from vrviz.displays.headset.display import Headset
from vrviz.inputs.events import Event, Motion, Pan, Point, Wheel
from vrviz.model.targets import Cell
from vrviz.scene.layout.stage import APRON_NEAR
from vrviz_engine.errors import CommandError

if TYPE_CHECKING:
    from vrviz.app.viewer import Viewer

_BEFORE_BARS = np.array([0, APRON_NEAR - 1.2, 0])


class Immersion:
    def __init__(self, viewer: Viewer, headset: Headset) -> None:
        self._viewer, self._headset = viewer, headset
        self._worn = self._bars = self._lifted = False
        handlers, rig = viewer.controller.handlers, headset.rig
        self._instead(Action.RESET, self._reset)
        self._instead(Action.FRAME, lambda: rig.approach(headset.wearer, viewer.framing.selection))
        self._instead(Action.FLY, self._refuse_flight)
        self._open_menu = handlers[Action.MENU]
        self._instead(Action.MENU, self._menu)

    def _instead(self, action: Action, deed: Callable[[], object]) -> None:
        """For as long as the headset is worn."""
        handlers = self._viewer.controller.handlers
        usual = handlers[action]
        handlers[action] = lambda: deed() if self._headset.worn else usual()

    def _reset(self) -> None:
        self._viewer.framing.reset()
        self._recentre(self._headset.recentre)

    def _recentre(self, how: Callable[[], object]) -> None:
        how()
        self._stand_clear()

    def _stand_clear(self) -> None:
        """However the wearer recentres, it is not into the histograms."""
        if self._bars and not self._headset.rig.tabletop:
            self._headset.rig.teleport(self._headset.wearer, _BEFORE_BARS)

    def _mention_bars(self) -> None:
        """Histograms rise where the wearer starts, and only the wearer may move away."""
        viewer, study = self._viewer, self._viewer.model.study
        before, self._bars = self._bars, study is not None and bool(study.charts.shown)
        if self._bars and not before and viewer.head.pose.position[1] > APRON_NEAR:
            control = viewer.controller.hint(Action.RESET) or Action.RESET.caption
            viewer.model.notices.say(f"Rules rise where you began. {control} puts you before them.")

    def _mention_cluster(self) -> None:
        """A tricluster rises beside the map, where one who stands on it would not see it."""
        model = self._viewer.model
        lifted = model.study is not None and model.study.voxels.value is not None
        before, self._lifted = self._lifted, lifted
        if lifted and not (before or self._bars or self._headset.rig.tabletop):
            model.notices.say("The cluster rises to the right of the map.")

    def _menu(self) -> None:
        """The usual one, with one more ring."""
        controller, headset = self._viewer.controller, self._headset
        self._open_menu()
        if (main := controller.menu) is not None:
            entries = (
                Entry("Table-top", lambda: headset.recentre(tabletop=True)),
                Entry("Room", lambda: self._recentre(headset.recentre)),
                Entry(
                    "Stand" if headset.rig.seated else "Sit",
                    lambda: self._recentre(headset.toggle_seated),
                ),
                Entry("Bring the panels here", headset.gather),
            )
            ring = Menu("Headset", entries, parent=main)
            main.entries += (Entry(ring.title, lambda: setattr(controller, "menu", ring)),)

    def _refuse_flight(self) -> None:
        raise CommandError("In a headset, teleport or drag the world.")

    def admit(self, events: list[Event]) -> list[Event]:
        """A place in the mirror is no place in the wearer's world, and only the wearer moves."""
        pointers, worn = self._viewer.pointers, self._headset.worn
        if worn and not self._worn:
            for source in list(pointers.all):
                pointers.release(source)
        self._worn = worn
        if worn and self._headset.recentred:
            self._stand_clear()
        return [event for event in events if not _flat(event)] if worn else events

    def show(self) -> None:
        """End the ray where it meets something."""
        if not self._headset.worn:
            return
        self._mention_bars()
        self._mention_cluster()
        pointer = self._viewer.pointers.all.get(SOURCE)
        if pointer is None:
            self._headset.point(float("inf"), None, False)
        elif pointer.touch is not None:
            self._headset.point(pointer.distance, pointer.touch.panel, True)
        else:
            solid = pointer.target is not None and not isinstance(pointer.target, Cell)
            self._headset.point(pointer.distance, pointer.target, False, solid)


def _flat(event: Event) -> bool:
    moving = isinstance(event, Motion) and bool(event.speeds)
    return moving or (isinstance(event, Point | Pan | Wheel) and event.source != SOURCE)
