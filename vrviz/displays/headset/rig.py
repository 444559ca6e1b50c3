"""Where the wearer's room lies in the scene. Only the wearer moves it, and it stays level."""

import math
from collections.abc import Sequence

import numpy as np

from vrviz.displays.headset.body import bearing
from vrviz.displays.headset.settings import LARGEST, SMALLEST
from vrviz.scene.camera import REACH
from vrviz.scene.head import Array, Pose
from vrviz.scene.layout.stage import FLOOR_NEAR

#: One starts on the map, a step in from its near edge.
START = np.array([0, FLOOR_NEAR + 0.45, 0])
#: How far below the eyes the floor is put for someone seated, and a table-top for anyone.
STANDING, TABLE_BELOW = 1.6, 0.5
TABLE_SIZE = 0.16
#: The floor is never lifted nearer to the eyes than this.
_CHIN = 0.15
#: How far from the selection a wearer is put down.
_ARM = 0.75


class Rig:
    def __init__(self, size: float, seated: bool) -> None:
        #: Metres of the room to one of the scene.
        self.size = self._usual = size
        self.seated = seated
        #: Radians anticlockwise from the scene's y to the room's.
        self.yaw = 0.0
        #: The room's origin in the scene, and its x, y and z there.
        self.origin: Array = np.zeros(3)
        self.axes: Array = np.eye(3)
        #: Counts the moves.
        self.moves = 0
        #: The height in the room of the ground that the wearer stands on, or seems to.
        self._ground = 0.0

    @property
    def tabletop(self) -> bool:
        return self.size < math.sqrt(TABLE_SIZE * max(self._usual, 0.5))

    @property
    def floor(self) -> float:
        """The height of the scene's floor in the room."""
        return float(-self.origin[2] * self.size)

    def in_scene(self, point: Array) -> Array:
        return self.origin + point @ self.axes / self.size

    def recentre(self, head: Pose, tabletop: bool = False) -> None:
        """Face the cones from the start, wherever the wearer stands and looks."""
        x, y, z = head.position.tolist()
        self._ground = z - STANDING if self.seated else 0.0
        if tabletop:
            near = np.array([0, FLOOR_NEAR - 1.4, 0])
            self._pin(np.array([x, y, z - TABLE_BELOW]), near, -bearing(head), TABLE_SIZE)
        else:
            self._pin(np.array([x, y, self._ground]), START, -bearing(head), self._usual)

    def teleport(self, head: Pose, spot: Array) -> None:
        """Put the wearer's feet over `spot` of the scene."""
        feet = np.array([*head.position[:2], self.floor])
        self._pin(feet, spot * (1, 1, 0), self.yaw, self.size)

    def approach(self, head: Pose, point: Array) -> None:
        """Stand before `point` at arm's length, facing it from the front."""
        self.turn(head, -bearing(head) - self.yaw)
        self.teleport(head, point - (0, _ARM / self.size, 0))

    def step(self, head: Pose, metres: float) -> None:
        """Forwards, as the wearer faces."""
        turn = bearing(head)
        ahead = np.array([-math.sin(turn), math.cos(turn), 0]) * metres
        self.teleport(head, self.in_scene(head.position + ahead))

    def turn(self, head: Pose, left: float) -> None:
        """About the head, which stays where it is."""
        self._pin(head.position, self.in_scene(head.position), self.yaw + left, self.size)

    def hold(self, head: Pose, hands: Sequence[Array], held: Sequence[Array]) -> None:
        """Keep the scene's points `held` in one hand or two. Two turn and scale it as well."""
        yaw, size = self.yaw, self.size
        if len(hands) == 2:
            (x, y, _), (u, v, _) = hands[1] - hands[0], held[1] - held[0]
            # Hands one above the other say nothing of a turn.
            if min(math.hypot(x, y), math.hypot(u, v) * size) > 0.05:
                yaw = math.atan2(v, u) - math.atan2(y, x)
            size = math.dist(*hands) / max(math.dist(*held), 1e-6)
            size = min(max(size, SMALLEST), LARGEST)
        middle, point = np.mean(hands, axis=0), np.mean(held, axis=0)
        floor = max(min(middle[2] - point[2] * size, head.position[2] - _CHIN), self._ground)
        self._pin(np.array([*middle[:2], floor]), point * (1, 1, 0), yaw, size)

    def _pin(self, here: Array, there: Array, yaw: float, size: float) -> None:
        """Make `here` in the room be `there` in the scene."""
        cos, sin = math.cos(yaw), math.sin(yaw)
        self.yaw, self.size, self.axes = (
            yaw,
            size,
            np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]),
        )
        self.origin = there.clip(-REACH, REACH) - here @ self.axes / size
        self.moves += 1
