"""Which boxes the settings keep, and why none when none."""

from weakref import WeakKeyDictionary

import numpy as np

from vrviz_engine.context import AXES, Indices
from vrviz_engine.progress import Progress
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.merging import merge

#: Merged lists that are remembered for each collection.
REMEMBERED = 8

_merged: WeakKeyDictionary[Clusters, dict[tuple[float, ...], Indices]] = WeakKeyDictionary()


def keep(clusters: Clusters, settings: Settings, progress: Progress | None = None) -> Indices:
    """The boxes that are large and dense enough and survive merging, densest first."""
    least = _least_sizes(clusters, settings)
    large = np.ones(len(clusters), np.bool_)
    for axis, size in enumerate(least):
        large &= clusters.sizes[:, axis] >= size
    kept = np.flatnonzero(large).astype(np.int32)
    if settings.merge and kept.size:
        # Only a denser box displaces another, so one merge serves every least density.
        known, key = _merged.setdefault(clusters, {}), (settings.merge, *least)
        if key not in known:
            known[key] = merge(clusters, kept, settings.merge, progress or Progress())
            if len(known) > REMEMBERED:
                del known[next(iter(known))]
        kept = known[key]
    return kept[clusters.density[kept] >= settings.min_density]


def why_empty(clusters: Clusters, settings: Settings) -> str | None:
    """Which filter leaves nothing, and how far to lower it; None if something is kept."""
    noun = clusters.noun
    if not len(clusters):
        return f"There are no {noun}s to filter."
    filters = [
        (f"min-{AXES[axis]}", size, clusters.sizes[:, axis].astype(float))
        for axis, size in enumerate(_least_sizes(clusters, settings))
    ]
    left = np.ones(len(clusters), np.bool_)
    for name, least, values in (*filters, ("min-density", settings.min_density, clusters.density)):
        best = values[left].max()
        if best < least:
            which = "" if left.all() else " that the other filters leave"
            # Rounded down, so that the advice works as typed.
            advice = np.floor(best * 1000) / 1000
            return (
                f"{name} {least:.10g} removes every {noun}: none of the {left.sum():,}{which} "
                f"reaches it. Lower it to {advice:.10g} or less."
            )
        left &= values >= least
    return None


def _least_sizes(clusters: Clusters, settings: Settings) -> tuple[int, ...]:
    least = settings.min_objects, settings.min_attributes, settings.min_conditions
    return least[: len(clusters.pools)]
