"""The one pose from which labels are laid out and screen places become rays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Rect(NamedTuple):
    """In a head's pixels, from the top left."""

    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2


class Ray(NamedTuple):
    origin: Array
    #: Of unit length.
    direction: Array

    def at(self, distance: float) -> Array:
        return self.origin + self.direction * distance


class Pose(NamedTuple):
    position: Array
    #: Rows: right, up, forward.
    axes: Array


@dataclass(frozen=True, eq=False)
class Head:
    """A pinhole view. Its pixels are those that text is sized in, not the screen's own."""

    pose: Pose
    size: tuple[float, float]
    #: Pixels to the unit of tangent.
    focal: float
    #: Where straight ahead lands.
    centre: tuple[float, float]
    #: For a worn or surrounded view: text faces the eye and is sized by angle.
    turns: bool = False
    #: Whether it is that of someone who stands on the floor, which must then stay as it is.
    worn: bool = False

    def project(self, points: Array) -> tuple[Array, Array]:
        """The pixel of each point, and how far ahead it is."""
        local = (points - self.pose.position) @ self.pose.axes.T
        scale = self.focal / np.maximum(local[:, 2:], 1e-6)
        return local[:, :2] * scale * (1, -1) + self.centre, local[:, 2]

    def upward(self, points: Array) -> Array:
        """From each point to one pixel above it, as text stands there."""
        away = points - self.pose.position
        if not self.turns:
            return np.outer(away @ self.pose.axes[2] / self.focal, self.pose.axes[1])
        level = np.maximum(np.hypot(away[:, :1], away[:, 1:2]), 1e-6)
        up: Array = np.hstack([-away[:, :2] * away[:, 2:] / level, level]) / self.focal
        return up

    def point(self, x: float, y: float, ahead: float) -> Array:
        """The inverse of `project`."""
        local = (x - self.centre[0]) / self.focal, (self.centre[1] - y) / self.focal, 1.0
        return np.asarray(self.pose.position + np.array(local) @ self.pose.axes * ahead)

    def ray(self, x: float, y: float) -> Ray:
        direction = self.point(x, y, 1) - self.pose.position
        return Ray(self.pose.position, direction / np.linalg.norm(direction))
