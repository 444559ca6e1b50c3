"""Controllers, hands, the ray and the teleport's arc, all as rods."""

from collections.abc import Callable
from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from vrviz import palette
from vrviz.displays.headset.body import FINGERS, SIDES, WRIST
from vrviz.displays.headset.controllers import Controllers
from vrviz.displays.optics import matrix
from vrviz.displays.pictures import SCENE_ALONE
from vrviz.palette import Colour, faded
from vrviz.scene.draw.batches import Batch
from vrviz.scene.head import Array, Pose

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


def _controller(gripping: bool, selecting: bool) -> Array:
    """Right, forward and up from where its ray starts."""
    ring = _CIRCLE[:, (0, 2, 1)] * 0.032 + (0, -0.012, 0.004)
    parts = (
        (0, -0.135, -0.062, 0.015, 0, -0.06, -0.018, 0.02, *palette.LINE),
        (0, -0.062, -0.012, 0.023, 0, -0.035, -0.008, 0.021, *palette.LINE),
        (0, -0.058, 0.006, 0.004, 0, -0.058, 0.019, 0.007, *palette.MUTED),
        (0, -0.02, -0.004, 0.009, 0, 0, 0, 0.004, *(palette.GOLD if selecting else palette.TEXT)),
    )
    band = _rods(ring[:-1], ring[1:], 0.004, palette.TEAL if gripping else palette.MUTED)
    return np.concatenate([parts, band])


def _ray(far: float, meets: bool, selecting: bool) -> Array:
    """Along y."""
    colour = faded(palette.GOLD if meets else palette.TEXT, 0.6)
    rod = 0, 0, 0, 0.0015, 0, far, 0, 0.001 * far * meets, *colour
    dot = 0, far, 0, (0.0025 if selecting else 0.004) * (far + 0.4)
    return np.array([(*dot, *dot, *faded(palette.TEXT, 0.99))] * meets + [rod])


def _capsule(around: int = 10, rings: int = 3) -> NDArray[np.float32]:
    half = np.linspace(0, np.pi / 2, rings + 1)
    heights = np.concatenate([half - np.pi / 2, half])[:, None]
    turns, ends = np.linspace(0, 2 * np.pi, around + 1), np.repeat([0, 1], rings + 1)[:, None]
    normals = np.cos(heights) * np.cos(turns), np.cos(heights) * np.sin(turns), np.sin(heights)
    grid = np.stack(np.broadcast_arrays(ends, 0, 0, *normals), axis=-1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 6).astype(np.float32)


class _Model:
    """A shape that is made again only when its arguments change, and otherwise just moved."""

    def __init__(self, room: p3d.NodePath[Any], order: int) -> None:
        self._batch = Batch(room, "capsule", _capsule(), order, solid=True)
        self._batch.path.hide(SCENE_ALONE)
        self._made: object = None

    def carry(self, pose: Pose, make: Callable[..., Array], *arguments: object) -> None:
        self._batch.path.set_mat(matrix(pose))
        if self._made != arguments:
            self._made = arguments
            self._batch.show(make(*arguments).astype(np.float32))

    def lay(self, *parts: Array) -> None:
        """Rods in the room's own metres, or none."""
        if parts or self._made is not None:
            self._made = "laid" if parts else None
            self._batch.path.clear_transform()
            self._batch.show(np.concatenate([np.zeros((0, 12)), *parts], dtype=np.float32))


class Models:
    def __init__(self, room: p3d.NodePath[Any]) -> None:
        # After the panels, which know no depth and would cover a hand held before them.
        self._limbs, self._ray = [_Model(room, 300) for _ in SIDES], _Model(room, 301)

    def update(self, controllers: Controllers, length: float, meets: bool) -> None:
        """`length` is the ray's, in the room's metres."""
        for model, limb in zip(self._limbs, controllers.limbs, strict=True):
            if limb is None:
                model.lay()
            elif (joints := limb.joints) is not None:
                colour = palette.GOLD if limb.select > 0.7 else palette.MUTED
                model.lay(_rods(joints[_BONES[:, 0]], joints[_BONES[:, 1]], 0.008, colour))
            else:
                model.carry(limb.aim, _controller, (limb.grip or 0) > 0.5, limb.select > 0.5)
        limb, arc = controllers.limbs[controllers.side], controllers.travel.arc
        if arc is not None:
            ring, ink = arc[-1] + _CIRCLE * 0.25, faded(palette.TEAL, 0.95)
            self._ray.lay(
                _rods(arc[:-1], arc[1:], 0.003, ink), _rods(ring[:-1], ring[1:], 0.012, ink)
            )
        elif limb is not None and not controllers.travel.busy:
            self._ray.carry(limb.aim, _ray, length if meets else _STUB, meets, limb.select > 0.5)
        else:
            self._ray.lay()
