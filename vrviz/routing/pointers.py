"""Every pointer is a ray and a button. What it does depends on what the ray meets."""

import math
from dataclasses import dataclass

import numpy as np

from vrviz.control.controller import Controller
from vrviz.control.focus import Focus
from vrviz.inputs.events import Aim, Point
from vrviz.model.targets import Cell, Target
from vrviz.panels.desk import Desk, Touch
from vrviz.panels.panel import Panel
from vrviz.scene.camera import Camera
from vrviz.scene.head import Head, Ray
from vrviz.scene.scene import Scene

#: Seconds between the presses of a double click; a hand in the air is slower than one on a desk.
DOUBLE, DOUBLE_IN_AIR = 0.4, 0.6
#: Pixels that a mouse moves before a press becomes a drag.
SLACK = 5


@dataclass
class Pointer:
    #: Its last event, from which its ray is worked out again whenever the head moves.
    event: Point | Aim
    ray: Ray | None = None
    #: On the screen, in the head's pixels.
    pixel: tuple[float, float] | None = None
    touch: Touch | None = None
    target: Target | None = None
    #: How far along the ray it meets something.
    distance: float = math.inf
    down: bool = False
    #: The panel that it was pressed on, which keeps it until it is released.
    held: Panel | None = None
    pressed_at: tuple[float, float] | None = None
    dragging: bool = False
    clicked: tuple[Target | None, float] = None, -math.inf

    @property
    def steady(self) -> bool:
        """Only a mouse can be told from its tremor well enough to drag the view."""
        return isinstance(self.event, Point) and not self.event.snap


class Pointers:
    def __init__(
        self, controller: Controller, focus: Focus, desk: Desk, scene: Scene, camera: Camera
    ) -> None:
        self.all: dict[str, Pointer] = {}
        #: The only panel that takes input, while a menu or dialog is open.
        self.modal: Panel | None = None
        self.now = 0.0
        self._controller, self._model, self._focus = controller, controller.model, focus
        self._desk, self._scene, self._camera = desk, scene, camera

    def move(self, event: Point | Aim, head: Head) -> None:
        pointer = self.all.setdefault(event.source, Pointer(event))
        before, earlier_ray = pointer.pixel, pointer.ray
        pointer.event = event
        self._aim(pointer, head)
        if pointer.pressed_at and pointer.pixel and before:
            pointer.dragging |= math.dist(pointer.pixel, pointer.pressed_at) > SLACK
            if pointer.dragging:
                self._drag(
                    pointer,
                    earlier_ray,
                    (pointer.pixel[0] - before[0]) / head.size[1],
                    (pointer.pixel[1] - before[1]) / head.size[1],
                )
                return
        self._meet(pointer)

    def refresh(self, source: str, head: Head) -> None:
        """The world has moved under a place on the screen. A ray in the world is unaffected."""
        pointer = self.all.get(source)
        if pointer and pointer.pixel and not pointer.dragging and pointer.touch is None:
            self._aim(pointer, head)
            self._meet(pointer)

    def button(self, source: str, down: bool) -> None:
        if (pointer := self.all.get(source)) is None or pointer.down == down:
            return
        pointer.down = down
        if down:
            self._meet(pointer)
            self._press(pointer)
        elif pointer.held is not None:
            self._desk.surface(pointer.held).button(False)
        elif pointer.pressed_at and not pointer.dragging:
            self._click(pointer)
        if not down:
            pointer.held, pointer.pressed_at, pointer.dragging = None, None, False

    def wheel(self, source: str, notches: float) -> None:
        pointer, study = self.all.get(source), self._model.study
        if pointer is not None and pointer.touch is not None:
            self._desk.surface(pointer.touch.panel).wheel(notches)
        elif self.modal is None:
            spot = (
                pointer
                and isinstance(pointer.target, Cell)
                and pointer.ray
                and self._scene.place.meet(pointer.ray)
            )
            # The floor takes the wheel until it is whole again; at its closest, the wheel rests.
            if not (
                study
                and spot
                and (
                    study.floor.magnify(notches, spot[1:])
                    or (notches > 0 and study.floor.magnified)
                )
            ):
                self._camera.advance(notches * 0.12)

    def release(self, source: str) -> None:
        """Its device is gone. What it held is let go, and nothing is clicked."""
        if (pointer := self.all.pop(source, None)) is not None:
            self._desk.point(None)
            if pointer.held is not None:
                self._desk.surface(pointer.held).button(False)
            if self._model.study is not None and pointer.target is not None:
                self._model.study.hovered = None

    def _aim(self, pointer: Pointer, head: Head) -> None:
        event = pointer.event
        if isinstance(event, Aim):
            direction = np.array(event.direction)
            pointer.ray = Ray(np.array(event.origin), direction / np.linalg.norm(direction))
        elif event.place is None:
            pointer.ray = pointer.pixel = None
        else:
            pointer.pixel = event.place[0] * head.size[0], event.place[1] * head.size[1]
            pointer.ray = head.ray(*pointer.pixel)

    def _meet(self, pointer: Pointer) -> None:
        ray, was = pointer.ray, pointer.target
        touch = ray and self._desk.touch(ray, pointer.held)
        if touch and self.modal not in (None, touch.panel) and pointer.held is None:
            touch = None
        if touch or pointer.touch:
            self._desk.point(touch)
        hit = None
        if ray and not touch and self.modal is None:
            hit = self._scene.pick(ray, snap=not pointer.steady)
        pointer.touch, pointer.target = touch, hit.target if hit else None
        pointer.distance = touch.distance if touch else hit.distance if hit else math.inf
        # A second pointer that meets nothing leaves the first one's highlight alone.
        if self._model.study is not None and (hit or was):
            self._model.study.hovered = pointer.target

    def _press(self, pointer: Pointer) -> None:
        touch = pointer.touch
        for panel in self._desk.shown:
            # A click elsewhere closes a list, and ends the editing of a field but keeps its text.
            if (surface := self._desk.surface(panel)).engaged and panel is not (
                touch and touch.panel
            ):
                surface.button(True)
                surface.button(False)
        if touch is not None:
            pointer.held = touch.panel
            self._desk.surface(touch.panel).button(True)
        elif self.modal is not None:
            self._controller.menu = None
        elif pointer.steady:
            pointer.pressed_at = pointer.pixel
        elif pointer.ray is not None:
            self._click(pointer)

    def _click(self, pointer: Pointer) -> None:
        target, (last, when) = pointer.target, pointer.clicked
        study = self._model.study
        if study is None:
            return
        soon = self.now - when < (DOUBLE if pointer.steady else DOUBLE_IN_AIR)
        if soon and target is not None and target == last and study.proposal is None:
            pointer.clicked = None, -math.inf
            self._controller.attempt(lambda: self._focus.activate(target))
        else:
            pointer.clicked = target, self.now
            self._desk.focused = None
            self._focus.select(target)

    def _drag(self, pointer: Pointer, earlier: Ray | None, right: float, down: float) -> None:
        """A magnified floor slides under the pointer; anything else turns the view."""
        study, place = self._model.study, self._scene.place
        if study and study.floor.magnified and isinstance(pointer.target, Cell):
            start, end = (ray and place.meet(ray) for ray in (earlier, pointer.ray))
            if start and end:
                study.floor.slide(end[1] - start[1], end[2] - start[2])
        elif self._camera.flying:
            self._camera.turn(right * 1.2, -down * 1.2)
        else:
            self._camera.turn(-right * 3, down * 2)
