"""Rings on the desk for pointers that have no cursor of their own."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import panda3d.core as p3d

from vrviz import palette
from vrviz.displays.pictures import SCENE_ALONE
from vrviz.routing.pointers import Pointer
from vrviz.scene.draw import gpu
from vrviz.scene.draw.batches import Batch
from vrviz.scene.sketch import Instance, Sketch


class Cursors:
    def __init__(self, desk: p3d.NodePath[Any], mouse: bool) -> None:
        """With `mouse`, that gets one too."""
        self._mouse = mouse
        self._batch = Batch(desk, "plate", gpu.QUAD, 200)
        self._batch.path.set_depth_test(False)
        self._batch.path.hide(SCENE_ALONE)
        self._shown: list[Instance] = []

    def update(self, pointers: Iterable[Pointer]) -> bool:
        sketch = Sketch()
        for i, pointer in enumerate(pointers):
            if pointer.pixel is not None and (self._mouse or not pointer.steady):
                centre, radius = (*pointer.pixel, 0), 9 if pointer.down else 13
                colour = palette.GOLD if pointer.target or pointer.touch else palette.TEXT
                for part, (size, ink, border) in enumerate(
                    ((radius + 2, palette.SKY, 7), (radius, colour, 3), (2.5, colour, 0))
                ):
                    sketch.plate((i, part), centre, (size, size), ink, size, border, 0.8)
        rows = list(sketch.plates.values())
        if rows == self._shown:
            return False
        self._shown = rows
        self._batch.show(np.array(rows, np.float32).reshape(-1, 12))
        return True
