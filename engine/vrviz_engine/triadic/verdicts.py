"""Learn from an analyst's verdicts which of the other boxes they would find meaningful.

The model is a Gaussian-process classifier (Rasmussen and Williams, chapter 3: logistic link,
Laplace's approximation). Its covariance adds *shape* (density and sizes) to *nearness* (shared
cells, and shared members on each axis). The verdicts decide how much each part counts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import Floats, kernel
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box
from vrviz_engine.triadic.clusters import Cluster, Clusters
from vrviz_engine.triadic.sets import Lists, Sets

#: With fewer verdicts there is no ranking.
FEWEST = 12
#: The variances tried for shape and for nearness, and on how many of the latest verdicts.
SHAPE, NEARNESS, TRIAL = (0.1, 1.0, 8.0), (2.0, 30.0), 120
#: Before any verdict, the log-odds that one standard deviation of density is worth.
PRIOR = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Ranking:
    #: For each of `kept`, the chance that it is meaningful; 1 or 0 where it has been judged.
    probability: Floats
    #: The indices of the unjudged boxes, most probably meaningful first.
    order: Indices
    #: The index of the unjudged box whose chance is nearest a half; None if all are judged.
    least_sure: int | None


def rank_by_verdicts(
    clusters: Clusters,
    kept: Indices,
    verdicts: Mapping[Box, bool],
    progress: Progress | None = None,
) -> Ranking | None:
    """Rank the kept boxes by `verdicts`, latest first; None while there are under a dozen."""
    progress = progress or Progress()
    rank = len(clusters.pools)
    judged = [box for box in verdicts if isinstance(box, Cluster) and len(box.sizes) == rank]
    if len(judged) < FEWEST:
        return None
    if not kept.size:
        return Ranking(np.empty(0), kept, None)
    labels = np.array([verdicts[box] for box in judged], float)
    shapes = _shapes(
        np.append([box.density for box in judged], clusters.density[kept]),
        np.hstack([np.transpose([box.sizes for box in judged]), clusters.sizes.T[:, kept]]),
    )
    known, unknown = shapes[:, : len(judged)], shapes[:, len(judged) :]

    among = _Nearness(_pools(judged, clusters), [np.arange(len(judged), dtype=np.int32)] * rank)
    nearness = np.zeros((len(judged), len(judged)))
    for box, row in zip(judged, nearness, strict=True):
        progress.report("Learning from the verdicts")
        among.add(box, 1.0, row)
    shape, prior = np.einsum("fi,fj->ij", known, known), PRIOR * known[0]

    def fit(scales: tuple[float, float], size: int) -> tuple[float, Floats]:
        covariance = 1 + scales[0] * shape[:size, :size] + scales[1] * nearness[:size, :size]
        return _fit(covariance, prior[:size], labels[:size], progress)

    # Verdicts of one kind are no reason to expect the other kind of boxes with another shape.
    tried = product(SHAPE, NEARNESS) if labels.min() < labels.max() else [(0.0, NEARNESS[-1])]
    scales = max(tried, key=lambda scales: fit(scales, TRIAL)[0])
    weights = fit(scales, len(judged))[1]
    slopes = scales[0] * known @ weights
    odds = weights.sum() + PRIOR * unknown[0] + np.einsum("f,fi->i", slopes, unknown)
    around = _Nearness(clusters.pools, [numbers[kept] for numbers in clusters.numbers])
    probability = np.full(kept.size, np.nan)
    for done, (box, weight) in enumerate(zip(judged, weights, strict=True)):
        progress.report("Ranking by the verdicts", done / len(judged))
        if (place := around.add(box, scales[1] * weight, odds)) >= 0:
            probability[place] = verdicts[box]
    rest = np.flatnonzero(np.isnan(probability))
    odds = odds[rest]
    probability[rest] = _logistic(odds)
    least_sure = kept.item(rest[np.abs(odds).argmin()]) if rest.size else None
    return Ranking(probability, kept[rest[np.argsort(-odds)]], least_sure)


def _shapes(density: Floats, sizes: Offsets) -> Floats:
    """A standardised row for each feature: density first, then sizes, and what is thin or wide."""
    logs = np.log(sizes)
    rows = np.vstack([density, logs, logs.sum(0) + np.log(density + 1e-9), logs.min(0)])
    rows -= rows.mean(1, keepdims=True)
    rows /= np.maximum(rows.std(1, keepdims=True), 1e-6)
    # Bumps let the middle of a range be preferred to both of its ends.
    return np.vstack([rows, 2 / (1 + rows[[0, -2]] ** 2) - 1.3])


def _pools(boxes: Sequence[Cluster], clusters: Clusters) -> list[Sets]:
    pools = []
    for axis, pool in enumerate(clusters.pools):
        starts = np.cumsum([0, *(box.sizes[axis] for box in boxes)])
        items = np.concatenate([box.members(axis) for box in boxes])
        pools.append(Sets(Lists(starts, items), pool.width))
    return pools


def _logistic(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _fit(
    covariance: Floats, prior: Floats, labels: Floats, progress: Progress
) -> tuple[float, Floats]:
    """The log evidence for `labels`, and the weight of each verdict, by Newton's method."""

    def height(weights: Floats) -> float:
        shift = covariance @ weights
        return float(
            -weights @ shift / 2 - np.logaddexp(0, (1 - 2 * labels) * (prior + shift)).sum()
        )

    weights, system = np.zeros(labels.size), covariance
    for _ in range(50):
        progress.check()
        chance, before = _logistic(prior + covariance @ weights), height(weights)
        system = np.eye(labels.size) + (chance * (1 - chance))[:, None] * covariance
        step = np.linalg.solve(system, labels - chance - weights)
        while height(weights + step) < before - 1e-9:
            step /= 2
        weights = weights + step
        if height(weights) - before < 1e-4:
            break
    return height(weights) - np.linalg.slogdet(system)[1] / 2, weights


class _Nearness:
    """How near some boxes are to any other one."""

    def __init__(self, pools: Sequence[Sets], numbers: Sequence[Indices]) -> None:
        self._pools = pools
        sets, self._boxes = Sets.joined(pools, numbers)
        self._sizes = sets.sizes.astype(float)
        self._volume = self._sizes[self._boxes].prod(1)

    def add(self, box: Box, weight: float, sums: Floats) -> int:
        """Add each one's nearness to `box`, times `weight`. Returns the place of `box`, or -1."""
        overlaps = [pool.overlaps(s) for pool, s in zip(self._pools, box.sets, strict=True)]
        shared = np.concatenate(overlaps, dtype=float)
        either = self._sizes + np.repeat(box.sizes, list(map(len, self._pools))) - shared
        volumes = self._volume, float(box.volume)
        return _add_nearness(self._boxes, shared, shared / either, volumes, weight, sums)


@kernel
def _add_nearness(
    boxes: NDArray[np.uint32],
    shared: Floats,
    jaccard: Floats,
    volumes: tuple[Floats, float],
    weight: float,
    sums: Floats,
) -> int:
    """Nearness is the mean of the Jaccard indices of two boxes' cells and of their sets."""
    (volume, own), same = volumes, -1
    weight /= boxes.shape[1] + 1
    for i in range(len(boxes)):
        cells, nearness = 1.0, 0.0
        for axis in range(boxes.shape[1]):
            cells *= shared[boxes[i, axis]]
            nearness += jaccard[boxes[i, axis]]
        sums[i] += weight * (nearness + cells / (volume[i] + own - cells))
        if cells == own and cells == volume[i]:
            same = i
    return same
