"""Controllers, hands, the ray and the teleport's arc, all as rods in one batch."""

from __future__ import annotations

from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from vrviz import palette
from vrviz.displays.headset.body import FINGERS, WRIST, Limb
from vrviz.displays.headset.controllers import Controllers
from vrviz.displays.pictures import SCENE_ALONE
from vrviz.palette import Colour, faded
from vrviz.scene.draw.batches import Batch
from vrviz.scene.head import Array

#: The ray's length when it meets nothing.
_STUB = 1.2
_ROUND = np.linspace(0, 2 * np.pi, 21)
_CIRCLE = np.stack([np.cos(_ROUND), np.sin(_ROUND), np.zeros_like(_ROUND)], axis=1)
_BONES = np.array(
    [pair for finger in FINGERS for pair in zip([WRIST, *finger], finger, strict=False)]
)


def _rods(starts: Array, ends: Array, radius: float, colour: Colour) -> Array:
    rows = np.empty((len(starts), 12))
    rows[:, :3], rows[:, 4:7], rows[:, 8:] = starts, ends, colour
    rows[:, 3] = rows[:, 7] = radius
    return rows


def _controller() -> Array:
    """Right, up and forward of where its ray starts."""
    ring = _CIRCLE * 0.032 + (0, 0.004, -0.012)
    parts = (
        (0, -0.062, -0.135, 0.015, 0, -0.018, -0.06, 0.02, *palette.LINE),
        (0, -0.012, -0.062, 0.023, 0, -0.008, -0.035, 0.021, *palette.LINE),
        (0, 0.006, -0.058, 0.004, 0, 0.019, -0.058, 0.007, *palette.MUTED),
        (0, -0.004, -0.02, 0.009, 0, 0, 0, 0.004, *palette.TEXT),
    )
    return np.concatenate([parts, _rods(ring[:-1], ring[1:], 0.004, palette.MUTED)])


def _capsule(around: int = 10, rings: int = 3) -> NDArray[np.float32]:
    half = np.linspace(0, np.pi / 2, rings + 1)
    heights = np.concatenate([half - np.pi / 2, half])[:, None]
    turns, ends = np.linspace(0, 2 * np.pi, around + 1), np.repeat([0, 1], rings + 1)[:, None]
    normals = np.cos(heights) * np.cos(turns), np.cos(heights) * np.sin(turns), np.sin(heights)
    grid = np.stack(np.broadcast_arrays(ends, 0, 0, *normals), axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 6).astype(np.float32)


class Models:
    def __init__(self, room: p3d.NodePath[Any]) -> None:
        # After the panels, which know no depth and would cover a hand held before them.
        self._batch = Batch(room, "capsule", _capsule(), 300, solid=True)
        self._batch.path.hide(SCENE_ALONE)
        self._controller = _controller()

    def update(self, controllers: Controllers, length: float, meets: bool) -> None:
        """`length` is the ray's, in the room's metres."""
        parts = [np.zeros((0, 12))] + [self._limb(limb) for limb in controllers.limbs if limb]
        limb, arc = controllers.limbs[controllers.side], controllers.travel.arc
        if arc is not None:
            ring, ink = arc[-1] + _CIRCLE * 0.25, faded(palette.TEAL, 0.95)
            parts += [_rods(arc[:-1], arc[1:], 0.003, ink), _rods(ring[:-1], ring[1:], 0.012, ink)]
        elif limb is not None and not controllers.travel.busy:
            colour = palette.GOLD if meets else palette.TEXT
            start, far = limb.aim.position, length if meets else _STUB
            end = (start + limb.aim.axes[2] * far).tolist()
            rods = [(*start.tolist(), 0.0015, *end, 0.001 * far * meets, *faded(colour, 0.6))]
            if meets:
                dot = *end, (0.0025 if limb.select > 0.5 else 0.004) * (far + 0.4)
                rods.insert(0, (*dot, *dot, *faded(palette.TEXT, 0.99)))
            parts.append(np.array(rods))
        self._batch.show(np.concatenate(parts, dtype=np.float32))

    def _limb(self, limb: Limb) -> Array:
        if limb.joints is not None:
            colour = palette.GOLD if limb.select > 0.7 else palette.MUTED
            return _rods(limb.joints[_BONES[:, 0]], limb.joints[_BONES[:, 1]], 0.008, colour)
        rows = self._controller.copy()
        ends = rows.reshape(-1, 3, 4)[:, :2, :3]
        ends[:] = ends @ limb.aim.axes + limb.aim.position
        if (limb.grip or 0) > 0.5:
            rows[4:, 8:] = palette.TEAL
        if limb.select > 0.5:
            rows[3, 8:] = palette.GOLD
        return rows
