"""Projection walls and floors: one window, cut into a picture for each, seen from one eye."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import panda3d.core as p3d
from msgspec.structs import replace

from vrviz.displays import layers
from vrviz.displays.graphics import Graphics
from vrviz.displays.optics import frustum, matrix, sheet, transform
from vrviz.displays.room import WHOLE, Hook, Wall, load_room
from vrviz.displays.screen import SMALLEST, Screen
from vrviz.preferences import Preferences
from vrviz.scene.camera import View
from vrviz.scene.head import Array, Head, Pose, Ray, Rect

#: Desk pixels to the radian, which makes a label's letters 0.65° high.
FOCAL = 1150


@dataclass(frozen=True, eq=False)
class _Surrounded(Head):
    """Its pixels are the whole window's. It projects onto the first wall, and points at any."""

    walls: Sequence[Wall] = ()
    #: The eye in the room, and the room's x, y and z in the world.
    room: Pose | None = None

    def ray(self, x: float, y: float) -> Ray:
        for wall in self.walls:
            left, top, width, height = wall.viewport
            right, down = (x / self.size[0] - left) / width, (y / self.size[1] - top) / height
            if self.room is not None and 0 <= right <= 1 and 0 <= down <= 1:
                direction = (wall.at(right, down) - self.room.position) @ self.room.axes
                return Ray(self.pose.position, direction / np.linalg.norm(direction))
        return super().ray(x, y)


class Walls(Screen):
    spans = True

    def __init__(self, graphics: Graphics, preferences: Preferences, window: bool) -> None:
        self._room = room = load_room(preferences.walls)
        self._first = first = next(iter(room.walls.values()))
        self._facing = first.facing(room.eye)
        (width, height), (left, low, ahead) = first.size(), first.corner_from(room.eye)
        wanted = ahead / FOCAL * (preferences.scale or 1)
        #: In metres.
        self._pixel = pixel = min(wanted, width / SMALLEST[0], height / SMALLEST[1])
        self._desk_size, self._focal = (width / pixel, height / pixel), ahead / pixel
        x, y, wide, high = first.viewport
        self._window = self._desk_size[0] / wide, self._desk_size[1] / high
        self._centre = (
            x * self._window[0] - left / pixel,
            y * self._window[1] + (low + height) / pixel,
        )
        self._hooks: dict[str, p3d.NodePath[Any]] = {}
        if room.stand is not None:
            # Looking down at the cones' lane, so that turning goes round them.
            across, back, up = room.stand
            ahead = max(-back, 2)
            self.home = View(
                across, back + ahead, 0, 0, math.atan2(up, ahead), math.hypot(up, ahead)
            )
        # As tall as keeps the pictures in proportion.
        tall = round(preferences.size[0] * self._window[1] / self._window[0])
        super().__init__(graphics, replace(preferences, size=(preferences.size[0], tall)), window)

    def _furnish(self) -> None:
        self.region.active = False
        self._rig = self.world.attach_new_node("room")
        for name, wall in self._room.walls.items():
            (width, height), (x, y, ahead) = wall.size(), wall.corner_from(self._room.eye)
            lens = frustum(x / ahead, (x + width) / ahead, y / ahead, (y + height) / ahead)
            camera = self._rig.attach_new_node(p3d.Camera(name, lens))
            camera.set_mat(matrix(wall.facing(self._room.eye)))
            left, top, wide, high = wall.viewport
            edges = left, min(left + wide, 1), max(1 - top - high, 0), 1 - top
            self.output.make_mono_display_region(*edges).camera = camera
        self.desk.reparent_to(self._rig)
        self.desk.set_mat(self._on(self._first, (0, 0), (0, 0)))
        self._cursors = layers.flat(self.output)[1].attach_new_node("cursors")
        self._cursors.set_pos_hpr_scale(
            (0, 1, 0), (0, 0, 0), (1 / self._window[0], -1 / self._window[1], 1)
        )

    @property
    def focal(self) -> float:
        """With room to spare, for the scene is seen a little from one side."""
        return self._focal * 1.07

    def _resize(self, width: float, height: float) -> None:
        self.size, self.scale = self._desk_size, max(width / self._window[0], 0.5)

    def _aim(self, view: View, free: Rect) -> Head:
        room, pose = self._room, view.pose()
        eye = pose.position
        if room.stand is not None:
            turn: Array = view._replace(pitch=0).pose().axes[[0, 2, 1]]
        else:
            # The frame of a wall cannot shift, so the eye does, to centre the scene.
            turn = self._facing.axes.T @ pose.axes
            x, y, _, _ = self._first.viewport
            right = self._centre[0] - x * self._window[0] - free.centre[0]
            up = free.centre[1] + y * self._window[1] - self._centre[1]
            eye = eye + np.array([right, up]) @ pose.axes[:2] * view.distance / self._focal * 0.88
        self._rig.set_mat(transform(turn, eye - room.eye @ turn))
        return _Surrounded(
            Pose(eye, self._facing.axes @ turn),
            self._window,
            self._focal,
            self._centre,
            turns=len(room.walls) > 1 or self._first.viewport != WHOLE or bool(room.panels),
            walls=list(room.walls.values()),
            room=Pose(np.array(room.eye), turn),
        )

    def mount(self, panel: str, rect: Rect) -> p3d.NodePath[Any]:
        if panel == "cursors":
            return self._cursors
        hooks: dict[Any, Hook] = self._room.panels
        if (hook := hooks.get(panel)) is None:
            return self.desk
        if panel not in self._hooks:
            self._hooks[panel] = self._rig.attach_new_node(panel)
        self._hooks[panel].set_mat(self._on(self._room.walls[hook.wall], hook.at, rect[:2]))
        return self._hooks[panel]

    def _on(self, wall: Wall, at: tuple[float, float], pivot: tuple[float, float]) -> p3d.LMatrix4f:
        return sheet(Pose(wall.at(*at), wall.facing(self._room.eye).axes), pivot, self._pixel)
