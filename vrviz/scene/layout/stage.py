"""The fixed measures of the scene, and the few that follow what is open."""

from dataclasses import dataclass

from vrviz.scene.head import Ray
from vrviz.scene.sketch import Point

#: Half the width of the floor, and of the front lane, which is farther and looks no wider.
HALF, LANE_HALF = 3.75, 4.35
#: The front lane's cones stand at y = 0, the tallest this high.
TALLEST = 1.3
FLOOR_FAR, FLOOR_NEAR = -0.72, -3.3
#: The floor draws back to here to make room for histograms, or aside for a tricluster.
FLOOR_BACK, FLOOR_ASIDE = -1.4, 0.3
#: Where histograms stand.
APRON_FAR, APRON_NEAR = -2.55, -4.1
#: Their near edge for someone who stands on the floor: on it, and ahead of where one starts.
APRON_AHEAD = -2.15
#: Flat things lie in layers this far apart, clear of depth-buffer noise.
LAYER = 0.004


@dataclass(frozen=True)
class FloorPlace:
    near: float = FLOOR_NEAR
    right: float = HALF

    def point(self, down: float, across: float, z: float = 2 * LAYER) -> Point:
        """From shares of the floor, down from its far edge and across from its left."""
        return across * self.width - HALF, FLOOR_FAR + down * (self.near - FLOOR_FAR), z

    @property
    def width(self) -> float:
        return self.right + HALF

    @property
    def depth(self) -> float:
        return FLOOR_FAR - self.near

    def meet(self, ray: Ray) -> tuple[float, float, float] | None:
        """How far along `ray` it meets the floor's plane, and at which shares down and across."""
        if ray.direction[2] * ray.origin[2] >= 0:
            return None
        distance = float(-ray.origin[2] / ray.direction[2])
        x, y, _ = ray.at(distance).tolist()
        return distance, (FLOOR_FAR - y) / self.depth, (x + HALF) / self.width
