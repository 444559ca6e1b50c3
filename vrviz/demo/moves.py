"""Where the camera looks in each shot, and how it travels meanwhile."""

from __future__ import annotations

import itertools
import math
from typing import NamedTuple

import numpy as np

from vrviz.scene.camera import Extent, View, fit
from vrviz.scene.layout import histograms, lanes, tricluster
from vrviz.scene.layout.stage import (
    APRON_FAR,
    APRON_NEAR,
    FLOOR_FAR,
    FLOOR_NEAR,
    HALF,
    LANE_HALF,
    TALLEST,
)

Range = tuple[float, float]
Extents = tuple[Extent, ...]


class Angle(NamedTuple):
    """What is in view, and from where: degrees to the right of straight on, and above level."""

    extents: Extents
    yaw: float
    pitch: float

    def view(self, room: tuple[float, float], focal: float) -> View:
        yaw = math.radians(self.yaw)
        turn = View(0, 0, 0, yaw, 0, 0).pose().axes[[0, 2, 1]]
        turned = [Extent(tuple(turn @ point), margins) for point, margins in self.extents]
        front = fit(turned, room, focal, math.radians(self.pitch))
        return View._make([*(np.array(front[:3]) @ turn).tolist(), yaw, *front[4:]])


class Move(NamedTuple):
    start: Angle
    end: Angle


def _box(x: Range, y: Range, z: Range, margins: tuple[float, float, float, float]) -> Extents:
    return tuple(Extent(corner, margins) for corner in itertools.product(x, y, z))


_WIDE, _FLAT = (-HALF, HALF), (0.0, 0.0)
_FLOOR = _box(_WIDE, (FLOOR_NEAR, FLOOR_FAR), _FLAT, (84, 24, 24, 84))
_LANE = _box((-LANE_HALF, LANE_HALF), _FLAT, (0, TALLEST), (56, 30, 72, 10))
_LEADERS = _box((-1.9, 1.9), _FLAT, (0, TALLEST), (10, 10, 90, 0))
_BACK, _HIGH = lanes.past_place(4)
_PAST = (Extent((0, _BACK, _HIGH + lanes.PAST_TALLEST), (0, 0, 8, 0)),)
_BARS = _box((-3.0, 3.3), (APRON_NEAR, APRON_FAR), (0, histograms.TALLEST), (110, 30, 50, 100))
_CUBE = _box(
    (tricluster.MIDDLE - tricluster.ROOM[0] / 2, tricluster.MIDDLE + tricluster.ROOM[0] / 2),
    (FLOOR_NEAR, FLOOR_NEAR + tricluster.ROOM[1]),
    (0, tricluster.ROOM[2]),
    (130, 190, 24, 84),
)
_STAGE = _FLOOR + _LANE

OVER_THE_FLOOR = Move(Angle(_STAGE, -14, 30), Angle(_FLOOR + _LEADERS, 3, 46))
ALONG_THE_LANE = Move(Angle(_STAGE, -24, 17), Angle(_STAGE, 18, 21))
#: Taken by turns, so that one concept is not framed like the last.
AT_THE_LEADER = (
    Move(Angle(_STAGE, 13, 25), Angle(_FLOOR + _LEADERS, 3, 31)),
    Move(Angle(_FLOOR + _LEADERS, -5, 34), Angle(_STAGE, -15, 26)),
)
AT_THE_BARS = (
    Move(Angle(_BARS, -16, 25), Angle(_BARS, -3, 32)),
    Move(Angle(_BARS, 2, 34), Angle(_BARS, 14, 28)),
)
RISING = Move(Angle(_STAGE + _PAST, 12, 23), Angle(_STAGE + _PAST, -8, 33))
SETTLING = Move(Angle(_STAGE, -9, 32), Angle(_STAGE, 6, 26))
ROUND_THE_CUBE = (
    Move(Angle(_FLOOR + _CUBE, -8, 28), Angle(_CUBE, 24, 17)),
    Move(Angle(_CUBE, 20, 22), Angle(_CUBE, -20, 16)),
)
DOWN_ON_THE_FLOOR = Move(Angle(_FLOOR, 10, 38), Angle(_FLOOR, -3, 54))
