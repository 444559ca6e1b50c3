"""Where the camera looks in each shot, and how it travels meanwhile."""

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


_FLAT, _DEEP = (0.0, 0.0), (FLOOR_NEAR, FLOOR_FAR)
_FLOOR = _box((-HALF, HALF), _DEEP, _FLAT, (70, 10, 24, 70))
_LANE = _box((-LANE_HALF, LANE_HALF), _FLAT, (0, TALLEST), (30, 10, 62, 10))
#: Close up, the ends of the stage may leave the picture.
_LEADER = _box((-1.5, 1.5), _FLAT, (0, TALLEST), (0, 0, 70, 0))
_MIDDLE = _box((-2.6, 2.6), _DEEP, _FLAT, (0, 0, 0, 52))
_BACK, _HIGH = lanes.past_place(1)
_PAST = (Extent((0, _BACK, _HIGH + lanes.PAST_TALLEST), (0, 0, 8, 0)),)
_CUBE = _box(
    (tricluster.MIDDLE - tricluster.ROOM[0] / 2, tricluster.MIDDLE + tricluster.ROOM[0] / 2),
    (FLOOR_NEAR, FLOOR_NEAR + tricluster.ROOM[1]),
    (0, tricluster.ROOM[2]),
    (130, 190, 30, 70),
)
_STAGE, _HEART = _FLOOR + _LANE, _MIDDLE + _LEADER

OVER_THE_FLOOR = Move(Angle(_MIDDLE, -24, 24), Angle(_FLOOR, 3, 52))
ALONG_THE_LANE = Move(Angle(_HEART, -30, 13), Angle(_HEART, 24, 18))
#: Taken by turns, so that one concept is not framed like the last.
AT_THE_LEADER = (
    Move(Angle(_HEART, 14, 20), Angle(_HEART, 1, 30)),
    Move(Angle(_HEART, -3, 28), Angle(_HEART, -17, 20)),
)
RISING = Move(Angle(_HEART, 14, 21), Angle(_STAGE + _PAST, -7, 25))
SETTLING = Move(Angle(_STAGE, -7, 27), Angle(_HEART, 9, 22))
ROUND_THE_CUBE = (
    Move(Angle(_FLOOR + _CUBE, -8, 30), Angle(_CUBE, 26, 17)),
    Move(Angle(_CUBE, 22, 24), Angle(_CUBE, -18, 18)),
)
DOWN_ON_THE_FLOOR = Move(Angle(_FLOOR, 10, 36), Angle(_FLOOR, -3, 54))


def at_the_bars(premises: int, turn: int) -> Move:
    """Histograms grow wider with their premises, up to the width of the floor."""
    half = min(0.8 + 0.21 * premises, HALF - 0.2)
    bars = _box(
        (0.2 - half, 0.2 + half),
        (APRON_NEAR, APRON_FAR),
        (0, histograms.TALLEST),
        (70, 10, 110, 70),
    )
    if turn % 2:
        return Move(Angle(bars, -20, 22), Angle(bars, -4, 36))
    return Move(Angle(bars, 0, 40), Angle(bars, 16, 30))
