"""Fly the camera through the tour's moves."""

import math

import numpy as np

from vrviz.app.framing import Framing
from vrviz.app.viewer import Viewer
from vrviz.demo.moves import Move
from vrviz.scene.camera import View
from vrviz.scene.head import Array, Rect

#: Seconds by which each of two stages trails the move. With two, no flight starts with a jerk.
LAG = 0.42


class Director(Framing):
    """Without a move to fly it frames the scene as the viewer always does."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer.model, viewer.scene, viewer.camera, viewer.display)
        self._viewer = viewer
        self._move: Move | None = None
        self._share = 0.0
        self._planned: object = None
        self._ends = np.zeros((2, len(View._fields)))
        self._stages: list[Array] = []
        self._cut = False

    def fly(self, move: Move | None, share: float = 0.0) -> None:
        """Be `share` of the way through `move`."""
        if move is None and self._move is not None:
            self._stages = []
            self.reset()
        self._move, self._share = move, share

    def cut(self) -> None:
        """Be where the move is at the next frame, without flying there."""
        self._cut = True

    def update(self, free: Rect, seconds: float) -> bool:
        camera, focal = self._viewer.camera, self._viewer.display.focal
        before = camera.view
        changed = super().update(free, seconds)
        if self._move is None:
            return changed
        if self._planned != (plan := (self._move, free, focal)):
            self._planned = plan
            ends = [angle.view(free[2:], focal) for angle in self._move]
            if (home := self._viewer.display.home) is not None:
                # People stand in this scene, and would lose their footing if it swooped.
                ends = [home._replace(yaw=home.yaw + end.yaw / 3) for end in ends]
            self._ends = np.array(ends)
        goal = self._ends[0] + (self._ends[1] - self._ends[0]) * self._share
        if not self._stages:
            yaw = math.remainder(before.yaw, math.tau)
            self._stages = [np.array(before._replace(yaw=yaw)) for _ in range(2)]
        for stage in self._stages:
            stage += (goal - stage) * (1 if self._cut else 1 - math.exp(-seconds / LAG))
            goal = stage
        camera.automatic = self._cut = False
        camera.go(View._make(goal.tolist()), at_once=True)
        return True
