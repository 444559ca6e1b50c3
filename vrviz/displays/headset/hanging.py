"""Where panels hang in the room: lasting ones above the cones, passing ones where one looks."""

import math
from typing import Any

import numpy as np
import panda3d.core as p3d

from vrviz.displays.headset.body import bearing
from vrviz.displays.optics import sheet
from vrviz.scene.camera import View
from vrviz.scene.head import Array, Pose, Rect

#: Metres from the eyes: far enough to look at for long, and nearer for what lies over the rest.
_LASTING, _PASSING = 1.5, 1.0
#: Each one's pivot, in desk pixels right of straight ahead and above the horizon, and as a share
#: of its height. They form a band over the scene, which lies below the horizon.
_BAND = {
    "process": (0, 130, 1.0),
    "settings": (-570, 290, 0.0),
    "table": (590, 40, 1.0),
    "details": (900, 40, 1.0),
}
#: The least radians between two of them.
_GAP = 0.015
#: The others: desk pixels above the gaze, and their pivot likewise.
_GAZED = {"notices": (230, 0.0), "gauge": (-200, 1.0)}


class Follower:
    """A point that ignores a sway, and glides after a real move."""

    def __init__(self) -> None:
        self.point: Array = np.zeros(3)
        self._gliding = False

    def put(self, point: Array) -> None:
        self.point, self._gliding = point, False

    def follow(self, point: Array, slack: float, seconds: float) -> bool:
        """Says whether it has moved."""
        self._gliding = math.dist(point, self.point) > (slack / 5 if self._gliding else slack)
        if self._gliding:
            self.point = point + (self.point - point) * math.exp(-4 * seconds)
        return self._gliding


class Hanging:
    def __init__(self, room: p3d.NodePath[Any], desk: p3d.NodePath[Any], focal: float) -> None:
        """While nobody wears the headset, panels lie on the window's `desk`."""
        self._desk, self._focal = desk, focal
        self._root = room.attach_new_node("panels")
        self._band = self._root.attach_new_node("band")
        self._mounts: dict[str, p3d.NodePath[Any]] = {}
        self._rects: dict[str, Rect] = {}
        #: The width of the panel that is straight ahead.
        self._middle = 0.0
        self._centre = Follower()
        self._head: Pose | None = None

    def mount(self, panel: str, rect: Rect) -> p3d.NodePath[Any]:
        if panel not in self._mounts:
            self._mounts[panel] = self._desk.attach_new_node(panel)
        # A panel that is put away has nothing on its mount.
        if rect != self._rects.get(panel) or not self._mounts[panel].get_num_children():
            widened = panel == "process" and rect.width != self._middle
            self._rects[panel] = rect
            if widened:
                self._middle = rect.width
            for each in _BAND.keys() & self._rects.keys() if widened else [panel]:
                self._hang(each)
        return self._mounts[panel]

    def face(self, head: Pose | None) -> None:
        """Gather round `head`; with none, go back to the desk."""
        self._head = head
        if head is not None:
            self._centre.put(head.position)
            self._root.set_pos(*head.position.tolist())
            self._band.set_h(math.degrees(bearing(head)))
        for panel in self._mounts:
            self._hang(panel)

    def follow(self, head: Pose, seconds: float) -> None:
        self._head = head
        if self._centre.follow(head.position, 0.45, seconds):
            self._root.set_pos(*self._centre.point.tolist())

    def _hang(self, panel: str) -> None:
        mount, rect, head = self._mounts[panel], self._rects[panel], self._head
        if head is None:
            mount.reparent_to(self._desk)
            mount.clear_transform()
            return
        if panel in _BAND:
            right, above, share = _BAND[panel]
            parent, distance, origin = self._band, _LASTING, np.zeros(3)
            # Those at the sides make way for a wide one in the middle, as an exhibit has.
            clear = sum(math.atan(own / 2 / self._focal) for own in (self._middle, rect.width))
            aside = max(abs(right) / self._focal, clear + _GAP) if right else 0
            yaw, pitch = -math.copysign(aside, right), 0.0
        else:
            above, share = _GAZED.get(panel, (0, 0.5))
            parent, distance, origin = self._root, _PASSING, head.position - self._centre.point
            yaw, pitch = bearing(head), -math.asin(min(max(head.axes[2, 2], -1), 1))
        axes, pixel = View(0, 0, 0, yaw, pitch, 0).pose().axes, distance / self._focal
        place = origin + axes[2] * distance + axes[1] * above * pixel
        mount.reparent_to(parent)
        pivot = rect.centre[0], rect.y + rect.height * share
        mount.set_mat(sheet(Pose(place, axes), pivot, pixel))
