"""What a ray meets. Every pointer, whatever device it comes from, is a ray."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from vrviz.model.targets import Target
from vrviz.scene.head import Array, Ray
from vrviz.scene.sketch import Sketch

#: A cone is met as a stack of this many boxes.
SLICES = 5
#: How far, in radians, an unsteady pointer may miss.
SNAP = math.radians(1.5)


class Shapes:
    def __init__(self, sketches: Iterable[Sketch]) -> None:
        self._targets: list[Target] = []
        lows, highs = [np.zeros((0, 3))], [np.zeros((0, 3))]
        for sketch in sketches:
            cones = {key: row for key, row in sketch.cones.items() if key in sketch.targets}
            rows = np.array(list(cones.values())).reshape(-1, 12)
            for level in range(SLICES):
                # Never thinner than can be hit, even at the tip.
                radius = np.maximum(rows[:, 4] * (1 - level / SLICES), np.minimum(rows[:, 4], 0.07))
                bottom, top = (rows[:, 5] * rows[:, 6] * (level + i) / SLICES for i in (0, 1))
                lows.append(rows[:, :3] + np.stack([-radius, -radius, bottom], 1))
                highs.append(rows[:, :3] + np.stack([radius, radius, top + 0.02], 1))
                self._targets += [sketch.targets[key] for key in cones]
            blocks = {key: row for key, row in sketch.blocks.items() if key in sketch.targets}
            rows = np.array(list(blocks.values())).reshape(-1, 12)
            lows.append(rows[:, :3] - rows[:, 4:7] * (0.5, 0.5, 0))
            highs.append(lows[-1] + rows[:, 4:7])
            self._targets += [sketch.targets[key] for key in blocks]
        self._low, self._high = np.concatenate(lows), np.concatenate(highs)

    def meet(self, ray: Ray) -> tuple[Target, float] | None:
        """The nearest target on the ray, and how far along it is."""
        inverse = 1 / np.where(ray.direction == 0, 1e-12, ray.direction)
        near, far = (self._low - ray.origin) * inverse, (self._high - ray.origin) * inverse
        enter, leave = np.minimum(near, far).max(axis=1), np.maximum(near, far).min(axis=1)
        met = np.flatnonzero((enter <= leave) & (enter > 0))
        if not met.size:
            return None
        first = met[enter[met].argmin()]
        return self._targets[first], float(enter[first])

    def nearest(self, ray: Ray) -> tuple[Target, float] | None:
        """The target that the ray passes closest to, if it is a near miss."""
        if not self._targets:
            return None
        away = (self._low + self._high) / 2 - ray.origin
        distances = np.linalg.norm(away, axis=1)
        cosines = away @ ray.direction / distances
        best = int(cosines.argmax())
        return (
            (self._targets[best], float(distances[best]))
            if cosines[best] > math.cos(SNAP)
            else None
        )

    def bounds(self, target: Target) -> tuple[Array, Array] | None:
        own = [i for i, other in enumerate(self._targets) if other == target]
        return (self._low[own].min(axis=0), self._high[own].max(axis=0)) if own else None
