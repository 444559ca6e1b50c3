"""What a ray meets. Every pointer, whatever device it comes from, is a ray."""

import math
from collections.abc import Iterable

import numpy as np

from vrviz.model.targets import Cone, Target
from vrviz.scene.head import Array, Ray
from vrviz.scene.sketch import Instance, Sketch

#: A cone is met as a stack of this many boxes.
SLICES = 5
#: How far, in radians, an unsteady pointer may miss.
SNAP = math.radians(1.5)


class Shapes:
    def __init__(self, sketches: Iterable[Sketch]) -> None:
        #: The instance that each target is drawn as.
        self.solids: dict[Target, Instance] = {}
        for sketch in sketches:
            shapes = sketch.cones | sketch.blocks
            self.solids |= {target: shapes[key] for key, target in sketch.targets.items()}
        targets = list(self.solids)
        rows = np.array(list(self.solids.values())).reshape(-1, 12)
        is_cone = np.array([isinstance(target, Cone) for target in targets], np.bool_)
        cones, bars = rows[is_cone].repeat(SLICES, axis=0), rows[~is_cone]
        level = np.resize(np.arange(SLICES) / SLICES, len(cones))
        # Never thinner than can be hit, even at the tip.
        radius = np.maximum(cones[:, 4] * (1 - level), np.minimum(cones[:, 4], 0.07))
        height = cones[:, 5] * cones[:, 6]
        lows = np.stack([-radius, -radius, height * level], 1)
        highs = np.stack([radius, radius, height * (level + 1 / SLICES) + 0.02], 1)
        corners = bars[:, :3] - bars[:, 4:7] * (0.5, 0.5, 0)
        self._low = np.concatenate([cones[:, :3] + lows, corners])
        self._high = np.concatenate([cones[:, :3] + highs, corners + bars[:, 4:7]])
        #: Low and high, by axis, by box: long rows are much quicker to reduce.
        self._planes = np.ascontiguousarray([self._low.T, self._high.T])
        owners = np.append(np.flatnonzero(is_cone).repeat(SLICES), np.flatnonzero(~is_cone))
        self._targets = [targets[i] for i in owners.tolist()]

    def meet(self, ray: Ray) -> tuple[Target, float] | None:
        """The nearest target on the ray, and how far along it is."""
        direction = [1 / (part or 1e-12) for part in ray.direction.tolist()]
        along = (self._planes - ray.origin[:, None]) * np.array(direction)[:, None]
        enter, leave = along.min(axis=0).max(axis=0), along.max(axis=0).min(axis=0)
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
