"""What differs for a viewer whose display is a headset."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from vrviz.actions import Action
from vrviz.control.menu import Entry, Menu
from vrviz.displays.headset.controllers import SOURCE
from vrviz.displays.headset.display import Headset
from vrviz.inputs.events import Event, Motion, Pan, Point, Wheel
from vrviz.model.targets import Cell
from vrviz.scene.layout.stage import FLOOR_ASIDE
from vrviz_engine.errors import CommandError

if TYPE_CHECKING:
    from vrviz.app.viewer import Viewer


class Immersion:
    def __init__(self, viewer: Viewer, headset: Headset) -> None:
        self._viewer, self._headset = viewer, headset
        self._worn = self._lifted = False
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
        self._headset.recentre()

    def _mention_cluster(self) -> None:
        """A tricluster rises beside the map, where one who stands on it would not see it."""
        model, lifted = self._viewer.model, self._viewer.scene.place.right == FLOOR_ASIDE
        before, self._lifted = self._lifted, lifted
        if lifted and not (before or self._headset.rig.tabletop):
            model.notices.say("The cluster rises to the right of the map.")

    def _menu(self) -> None:
        """The usual one, with one more ring."""
        controller, headset = self._viewer.controller, self._headset
        self._open_menu()
        if (main := controller.menu) is not None:
            entries = (
                Entry("Table-top", lambda: headset.recentre(tabletop=True)),
                Entry("Room", headset.recentre),
                Entry("Stand" if headset.rig.seated else "Sit", headset.toggle_seated),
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
        return [event for event in events if not _flat(event)] if worn else events

    def show(self) -> None:
        """End the ray where it meets something."""
        if not self._headset.worn:
            return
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
