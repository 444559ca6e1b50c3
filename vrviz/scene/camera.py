"""Where the view is from: it orbits a point or flies freely, and glides to where it is sent."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vrviz.actions import Axis
from vrviz.scene.head import Array, Pose

PITCH = math.radians(28)
NEAREST, FARTHEST = 0.4, 60.0
#: The scene lies within this many metres of the origin, and so does the point that is orbited.
REACH = 30.0


class View(NamedTuple):
    x: float
    y: float
    z: float
    yaw: float
    pitch: float
    distance: float

    def pose(self) -> Pose:
        right = np.array([math.cos(self.yaw), math.sin(self.yaw), 0])
        level = np.array([-right[1], right[0], 0])
        cos, sin = math.cos(self.pitch), math.sin(self.pitch)
        axes = np.array([right, level * sin + (0, 0, cos), level * cos - (0, 0, sin)])
        return Pose(np.array(self[:3]) - axes[2] * self.distance, axes)


class Extent(NamedTuple):
    """A point to keep in view, with the pixels that its labels need left, right, up and down."""

    point: tuple[float, float, float]
    margins: tuple[float, float, float, float] = (0, 0, 0, 0)


def fit(extents: Sequence[Extent], room: tuple[float, float], focal: float, pitch: float) -> View:
    """The nearest view from the front that shows all of `extents` in `room` pixels."""
    axes = View(0, 0, 0, 0, pitch, 0).pose().axes
    local = np.array([extent.point for extent in extents]) @ axes.T
    margins = np.array([extent.margins for extent in extents])
    limits = np.maximum(np.repeat(room, 2) / 2 - margins, 20) / focal
    # Each side of the picture is a plane that the eye must stay behind.
    (left, right, top, bottom), eye = limits.T, np.zeros(3)
    x, y, ahead = local.T
    low, high = -200.0, float(ahead.min()) - NEAREST
    for _ in range(24):
        depth = ahead - (middle := (low + high) / 2)
        spans = (
            ((x - right * depth).max(), (x + left * depth).min()),
            ((y - top * depth).max(), (y + bottom * depth).min()),
        )
        if all(start <= end for start, end in spans):
            low, eye = middle, np.array([*(sum(span) / 2 for span in spans), middle])
        else:
            high = middle
    distance = float(ahead.mean() - eye[2])
    return View._make([*(eye @ axes + axes[2] * distance).tolist(), 0, pitch, distance])


class Camera:
    def __init__(self, seconds: float) -> None:
        self.view = self._goal = View(0, 0, 0, 0, PITCH, 14)
        self.pose = self.view.pose()
        self.flying = False
        #: Whether it keeps the whole scene in view by itself; any move by hand ends that.
        self.automatic = True
        self._seconds = seconds

    def go(self, view: View, at_once: bool = False) -> None:
        turns = round((self.view.yaw - view.yaw) / math.tau)
        self._goal = view._replace(yaw=view.yaw + turns * math.tau)
        if at_once:
            self._set(self._goal)

    def focus(self, point: Array, distance: float) -> None:
        self.automatic = False
        self.go(View._make([*point.tolist(), self.view.yaw, self.view.pitch, distance]))

    def turn(self, right: float, up: float) -> None:
        """By radians: round the point when orbiting, on the spot in flight."""
        view = self.view
        if not self.flying:
            pitch = min(max(view.pitch + up, 0.03), math.pi / 2)
            self._move(view._replace(yaw=view.yaw + right, pitch=pitch))
            return
        pitch = min(max(view.pitch - up, -math.pi / 2), math.pi / 2)
        turned = view._replace(yaw=view.yaw - right, pitch=pitch)
        self._shift(turned, self.pose.position - turned.pose().position)

    def pan(self, right: float, up: float) -> None:
        """By shares of the distance to the point."""
        self._shift(self.view, np.array([right, up]) @ self.pose.axes[:2] * self.view.distance)

    def advance(self, amount: float) -> None:
        """Come nearer by a factor of e for each unit; in flight, go on through."""
        if self.flying:
            self._shift(self.view, self.pose.axes[2] * amount * 4)
        else:
            distance = min(max(self._goal.distance * math.exp(-amount), NEAREST), FARTHEST)
            self.automatic, self._goal = False, self._goal._replace(distance=distance)

    def steer(self, speeds: Mapping[Axis, float], seconds: float) -> None:
        turn, tilt, strafe, rise, advance = (speeds.get(axis, 0) * seconds for axis in Axis)
        if turn or tilt:
            self.turn(turn * 1.3, tilt * 0.9)
        if strafe or rise:
            reach = 3 / self.view.distance if self.flying else 0.3
            self.pan(strafe * reach, rise * reach)
        if advance:
            self.advance(advance)

    def step(self, seconds: float) -> bool:
        """Glide on, and say whether it was still on its way."""
        if self.view == self._goal:
            return False
        left = math.exp(-5 * seconds / self._seconds) if self._seconds else 0
        gaps = [(now - goal) * left for now, goal in zip(self.view, self._goal, strict=True)]
        glided = View(*(goal + gap for goal, gap in zip(self._goal, gaps, strict=True)))
        self._set(glided if max(map(abs, gaps)) > 2e-3 else self._goal)
        return True

    def _shift(self, view: View, by: Array) -> None:
        x, y, z = (np.array(view[:3]) + by).clip(-REACH, REACH).tolist()
        self._move(view._replace(x=x, y=y, z=z))

    def _move(self, view: View) -> None:
        self.automatic, self._goal = False, view._replace(distance=self._goal.distance)
        self._set(view)

    def _set(self, view: View) -> None:
        self.view, self.pose = view, view.pose()
