"""Place labels all round a head that turns, so that none overlaps wherever it looks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrviz.scene.head import Array, Head, Rect
from vrviz.scene.placing import Placed, place
from vrviz.scene.sketch import Label

#: The chart reaches this far from the horizon, which is 80°, and has this margin in pixels.
_POLE, _MARGIN = 2.44, 280


@dataclass(frozen=True, eq=False)
class _Chart(Head):
    """Mercator's, because it keeps level text level and in shape, and only makes it larger."""

    #: The pixel of each label, and 1 or 0 for whether it is on the chart.
    spots: tuple[Array, Array] = np.zeros(0), np.zeros(0)

    def project(self, points: Array) -> tuple[Array, Array]:
        return self.spots


def place_all_round(
    labels: Sequence[Label], sizes: Sequence[tuple[float, float]], head: Head
) -> list[Placed]:
    if len(labels) < 2:
        # The name of what is pointed at changes every frame, needs no room and is never picked.
        return [Placed(0, 0, 0, Rect(0, 0, 0, 0))] * len(labels)
    anchors = np.array([label.anchor for label in labels])
    x, y, z = (anchors - head.pose.position).T
    bearings, slopes = np.arctan2(x, y), z / np.maximum(np.hypot(x, y), 1e-6)
    # The chart is cut open where labels are farthest apart.
    ordered = np.sort(bearings)
    first = ordered[np.diff(ordered, prepend=ordered[-1] - math.tau).argmax()]
    down = np.clip(-np.arcsinh(slopes), -_POLE, _POLE)
    spots = np.stack([(bearings - first) % math.tau, down - down.min()], axis=1) * head.focal
    size = spots.max(axis=0) + 2 * _MARGIN
    spots += _MARGIN
    stretches, within = np.cosh(down).tolist(), np.where(abs(down) < _POLE, 1.0, 0.0)
    placed = place(
        [
            label._replace(offset=(label.offset[0] * by, label.offset[1] * by))
            for label, by in zip(labels, stretches, strict=True)
        ],
        [(width * by, height * by) for (width, height), by in zip(sizes, stretches, strict=True)],
        _Chart(head.pose, tuple(size.tolist()), head.focal, tuple(size / 2), spots=(spots, within)),
        (),
    )
    charted, ahead = spots.tolist(), head.project(anchors)[0].tolist()
    # What reaches round past the cut would meet the first labels again.
    found, end = [], min((each.rect.x for each in placed), default=0) + math.tau * head.focal
    for i, aside, risen, rect in (each for each in placed if each.rect.x + each.rect.width <= end):
        by, (left, top), (at_x, at_y) = stretches[i], charted[i], ahead[i]
        seen = at_x + (rect.x - left) / by, at_y + (rect.y - top) / by, *sizes[i]
        found.append(Placed(i, aside / by, round(risen / by), Rect(*seen)))
    return found
