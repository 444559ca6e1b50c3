"""What is tracked of the wearer, in the room's metres: x to the right, y forwards, z up."""

import math
from collections.abc import Iterable
from operator import add, mul, sub
from typing import NamedTuple

import numpy as np

from vrviz.scene.camera import View
from vrviz.scene.head import Array, Pose

SIDES = ("left", "right")
#: OpenXR's joints: the palm, the wrist, then each finger from its root to its tip.
WRIST, KNUCKLE = 1, 7
FINGERS = (range(2, 6), *(range(root, root + 5) for root in (6, 11, 16, 21)))
#: The degrees that a finger's joints add up to when it is flat, and when it is in a fist.
_FLAT, _CURLED = np.array([15.0, 20, 20, 20, 20]), np.array([85.0, 200, 200, 200, 200])
_BENDS = np.array([joint for finger in FINGERS for joint in finger[1:-1]])


class Eye(NamedTuple):
    """Plain numbers: arrays would cost more than all that is done with them."""

    position: tuple[float, float, float]
    #: A quaternion, real part first.
    turn: tuple[float, float, float, float]
    #: The tangents of its edges: left, right, down, up.
    field: tuple[float, float, float, float]


class Limb(NamedTuple):
    """A controller, a bare hand, or a hand on a controller."""

    #: Along the ray.
    aim: Pose
    select: float = 0.0
    #: None where it has nothing to squeeze.
    grip: float | None = None
    stick: tuple[float, float] = (0.0, 0.0)
    #: By their names in bindings: those that are down, and all that it has.
    down: frozenset[str] = frozenset()
    buttons: frozenset[str] = frozenset()
    joints: Array | None = None


def posed(position: Iterable[float], turn: Iterable[float]) -> Pose:
    """`turn` is a quaternion of any length, real part first."""
    w, x, y, z = turn
    s = 2 / (w * w + x * x + y * y + z * z)
    right = 1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)
    forward = s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)
    up = s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)
    rows = np.array((*position, *right, *up, *forward)).reshape(4, 3)
    return Pose(rows[0], rows[1:])


def between(left: Eye, right: Eye) -> Pose:
    # A quaternion and its negative are the same turn.
    alike = sum(map(mul, left.turn, right.turn, strict=True)) > 0
    middle = [(a + b) / 2 for a, b in zip(left.position, right.position, strict=True)]
    return posed(middle, map(add if alike else sub, left.turn, right.turn, strict=True))


def bearing(pose: Pose) -> float:
    """Radians to the left of the room's y. It holds when looking straight down too."""
    return math.atan2(pose.axes[0, 1], pose.axes[0, 0])


def curls(joints: Array) -> list[float]:
    """From 0 for a straight finger to 1, thumb first, as a glove would read them."""
    before, after = joints[_BENDS] - joints[_BENDS - 1], joints[_BENDS + 1] - joints[_BENDS]
    lengths = np.sqrt((before**2).sum(axis=1) * (after**2).sum(axis=1))
    cosines = (before * after).sum(axis=1) / np.maximum(lengths, 1e-9)
    degrees = np.add.reduceat(np.degrees(np.arccos(cosines.clip(-1, 1))), (0, 2, 5, 8, 11))
    return list(((degrees - _FLAT) / (_CURLED - _FLAT)).clip(0, 1).tolist())


def bare_hand(joints: Array, head: Pose, side: int) -> Limb:
    """Its ray runs from the shoulder through a knuckle, which a pinch does not move."""
    turn, outwards = bearing(head), 0.15 if side else -0.15
    shoulder = head.position + np.array(
        [math.cos(turn) * outwards, math.sin(turn) * outwards, -0.2]
    )
    forward = joints[KNUCKLE] - shoulder
    forward /= max(math.hypot(*forward), 1e-6)
    gap = math.dist(joints[FINGERS[0][-1]], joints[FINGERS[1][-1]])
    # In a fist, too, the thumb lies on the index; but then the other fingers are in the palm.
    fist = math.dist(joints[FINGERS[2][-1]], joints[0]) < 0.045
    pinch = 0.0 if fist else min(max((0.05 - gap) / 0.04, 0.0), 1.0)
    yaw, pitch = math.atan2(-forward[0], forward[1]), -math.asin(min(max(forward[2], -1), 1))
    axes = View(0, 0, 0, yaw, pitch, 0).pose().axes
    return Limb(Pose(joints[KNUCKLE], axes), pinch, joints=joints)
