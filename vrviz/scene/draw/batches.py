"""Cones, blocks, strokes and plates: one draw call for all of a kind."""

from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from vrviz.displays.quality import Quality
from vrviz.scene.draw import gpu
from vrviz.scene.sketch import Sketch
from vrviz.scene.tween import Rows, Tween

COLUMNS = ("place", "shape", "tint")
_ALPHA = 11


class Batch:
    """Instances of one mesh. The shader does the gliding, so that a frame of it costs nothing."""

    def __init__(
        self,
        parent: p3d.NodePath[Any],
        name: str,
        vertices: NDArray[np.float32],
        order: int,
        solid: bool = False,
        columns: tuple[str, ...] = COLUMNS,
    ) -> None:
        both = tuple(f"{column}_{end}" for end in ("to", "from") for column in columns)
        self._node, self._least = gpu.mesh(vertices, both), len(vertices)
        self.path = gpu.attach(parent, self._node, gpu.shader(name, name), order, solid)
        self.path.hide()
        self._count = 0
        # Written in place: setting an input anew makes a new render state.
        self._left = p3d.PTA_float.empty_array(1)
        self.path.set_shader_input("left", self._left)

    def glide(self, left: float) -> None:
        self._left[0] = left

    def show(self, rows: Rows, start: Rows | None = None) -> None:
        if len(rows):
            rows = np.concatenate([rows, rows if start is None else start], axis=1)
            # Panda3D checks every array against the number of vertices, instanced or not.
            padding = bytes(max(self._least - len(rows), 0) * rows.shape[1] * 4)
            data = self._node.modify_geom(0).modify_vertex_data()
            data.modify_array_handle(1).set_data(rows.tobytes() + padding)
        if len(rows) != self._count:
            self._count = len(rows)
            self.path.set_instance_count(self._count)
            if self._count:
                self.path.show()
            else:
                self.path.hide()


class Figures:
    """Draws one part's sketches, each growing out of the one before."""

    def __init__(self, parent: p3d.NodePath[Any], quality: Quality, seconds: float) -> None:
        shadows = Batch(parent, "shadow", gpu.QUAD, 22)
        cones = Batch(parent, "cone", _cone(quality.facets), 30, True)
        self._moving = False
        self._kinds = [
            (Tween(12, [5, _ALPHA], seconds), [cones, shadows]),
            (Tween(12, [6, _ALPHA], seconds), [Batch(parent, "block", _cube(), 31, True)]),
            (Tween(12, [_ALPHA], seconds), [Batch(parent, "stroke", gpu.QUAD, 40)]),
            (Tween(12, [_ALPHA], seconds), [Batch(parent, "plate", gpu.QUAD, 20)]),
        ]
        self._sent = [0] * len(self._kinds)

    def aim(self, sketch: Sketch, at_once: bool = False) -> None:
        goals = sketch.cones, sketch.blocks, sketch.strokes, sketch.plates
        self._moving = True
        for (tween, _), goal in zip(self._kinds, goals, strict=True):
            tween.aim(goal, at_once)

    def step(self, seconds: float) -> bool:
        if not self._moving:
            return False
        moved = False
        for i, (tween, batches) in enumerate(self._kinds):
            if tween.step(seconds):
                moved = True
                for batch in batches:
                    batch.glide(tween.left)
                    if self._sent[i] != tween.version:
                        batch.show(tween.end, tween.start)
                self._sent[i] = tween.version
        self._moving = moved
        return moved


def _cone(facets: int) -> NDArray[np.float32]:
    angles = np.linspace(0, 2 * np.pi, facets + 1)
    foot = np.stack([np.cos(angles), np.sin(angles), np.zeros_like(angles)], axis=1)
    rim, centre = foot + np.array([0, 0, 1]), np.tile((0, 0, 2), (facets, 1))
    corners = foot[:-1], foot[1:], rim[1:], foot[:-1], rim[1:], rim[:-1], rim[:-1], rim[1:], centre
    return np.stack(corners, axis=1).reshape(-1, 3).astype(np.float32)


def _cube() -> NDArray[np.float32]:
    faces = []
    for axis in range(3):
        u, v, normal = np.roll(np.eye(3), -axis, axis=0)
        for side in (1, -1):
            corners = (gpu.QUAD[::side, :1] * u + gpu.QUAD[::side, 1:2] * v + side * normal + 1) / 2
            faces.append(np.hstack([corners, np.tile(side * normal, (6, 1))]))
    return np.concatenate(faces).astype(np.float32)
