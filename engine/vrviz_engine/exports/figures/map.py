"""The cluster map: darker where more clusters hold a cell, grey where none does."""

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm, to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from vrviz_engine.context import AXES
from vrviz_engine.exports.clusters import settings_in_hand, to_export
from vrviz_engine.exports.figures import style
from vrviz_engine.exports.figures.grid import Grid
from vrviz_engine.exports.results import Results
from vrviz_engine.readers.names import plural
from vrviz_engine.triadic.maps import cluster_map

_BLUES = LinearSegmentedColormap.from_list(
    "", ["#cfe4fa", "#8fbdf0", "#4a7fdc", "#2a3fa8", "#141650"]
)
_NONE = "#dedfe3"


def draw_map(results: Results) -> Figure:
    found, (rows, columns) = to_export(results), results.subject.plane
    grid = Grid(results.context, (AXES[rows], AXES[columns]))
    counts = cluster_map(
        found.clusters,
        found.kept,
        results.subject.plane,
        grid.groups[0],
        grid.groups[1],
        grid.shape,
        results.progress,
    )
    least = float(np.quantile(counts[counts > 0], 0.01)) if counts.any() else 1.0
    scale = ScalarMappable(LogNorm(least, max(float(counts.max()), 2 * least)), _BLUES)
    image = np.array(scale.to_rgba(np.maximum(counts, least)))
    image[counts == 0] = to_rgba(_NONE)
    figure, axes = grid.draw(image)
    if counts.any():
        width, height = figure.get_size_inches()
        place = axes.inset_axes((0, -0.26 / height, min(2.6 / width, 1), 0.09 / height))
        bar = figure.colorbar(scale, place, orientation="horizontal")
        bar.set_label(f"{found.noun}s that hold a cell" + ", on average" * grid.grouped)
        bar.outline.set_visible(False)
        decades = np.log10(counts.max() / least)
        place.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 2.5 else (1,)))
        place.xaxis.set_major_formatter("{x:,g}")
        place.xaxis.set_minor_formatter(NullFormatter())
    subtitle = plural(len(found.kept), found.noun)
    if least_density := settings_in_hand(results.exploration).min_density:
        subtitle += f" of density {least_density:g} or more"
    subtitle += "; grey cells are in none" * (not counts.all())
    return style.finish(figure, results, "cluster map", subtitle)
