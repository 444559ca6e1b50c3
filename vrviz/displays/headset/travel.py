"""Get about by hand: teleport, turn, step back, and hold the world."""

import math
from collections.abc import Sequence

import numpy as np

from vrviz.displays.headset.body import Limb
from vrviz.displays.headset.rig import Rig
from vrviz.scene.head import Array, Pose

#: A stick counts from this far out, and again once it has been back this near the middle.
_PUSHED, _BACK = 0.7, 0.3
_STEP = 0.6
#: The arc is that of a throw, in metres and seconds.
_SPEED, _GRAVITY = 7.0, 9.8
_ALONG = np.linspace(0, 1, 17)[:, None]


class Travel:
    def __init__(self, rig: Rig, snap: float) -> None:
        self._rig, self._snap = rig, snap
        #: The points of the arc, in the room, while a teleport is being aimed.
        self.arc: Array | None = None
        self._aiming: int | None = None
        self._centred = [False, False]
        #: The point of the scene that each side holds.
        self._held: dict[int, Array] = {}

    @property
    def busy(self) -> bool:
        return self.arc is not None or bool(self._held)

    def release(self) -> None:
        self.arc, self._aiming, self._centred, self._held = None, None, [False, False], {}

    def hold(self, head: Pose, hands: dict[int, Array]) -> None:
        """`hands` are those that grip."""
        if hands.keys() != self._held.keys():
            self._held = {side: self._rig.in_scene(hand) for side, hand in hands.items()}
        elif hands:
            self._rig.hold(head, [*hands.values()], [*self._held.values()])

    def steer(
        self, head: Pose, limbs: Sequence[Limb | None], scrolling: int | None, dwelling: int | None
    ) -> None:
        """The stick of the side that is `scrolling` is a panel's. One `dwelling` aims without."""
        for side, limb in enumerate(limbs):
            if limb is None or self._held:
                self._centred[side] = False
                if self._aiming == side:
                    self.arc = self._aiming = None
                continue
            x, y = limb.stick
            tilt = math.hypot(x, y)
            if self._aiming == side and tilt < _BACK and dwelling != side:
                if self.arc is not None:
                    self._rig.teleport(head, self._rig.in_scene(self.arc[-1]))
                self.arc = self._aiming = None
            elif self._aiming == side or (self._aiming is None and dwelling == side):
                self._aiming, self.arc = side, self._throw(limb.aim, straight=dwelling == side)
            elif tilt > _PUSHED and self._centred[side] and self._aiming is None:
                if abs(x) > abs(y):
                    self._rig.turn(head, -math.copysign(self._snap, x))
                elif scrolling != side and y > 0:
                    self._aiming = side
                elif scrolling != side:
                    self._rig.step(head, -_STEP)
            self._centred[side] = tilt < _BACK or (self._centred[side] and tilt <= _PUSHED)

    def _throw(self, aim: Pose, straight: bool) -> Array | None:
        """None if it does not come down: pointing at the sky is the way to think again."""
        height, forward = aim.position[2] - self._rig.floor, aim.axes[2]
        if height <= 0 or forward[2] > (-0.1 if straight else 0.8):
            return None
        gravity, velocity = 0 if straight else _GRAVITY, forward * _SPEED * self._rig.size**0.5
        landing = math.sqrt(velocity[2] ** 2 + 2 * gravity * height)
        times = _ALONG * 2 * height / (landing - velocity[2])
        return np.asarray(aim.position + velocity * times - times**2 * (0, 0, gravity / 2))
