"""The order diagram of the chosen concepts: a line runs down to a next-larger intent."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from vrviz_engine.bits import Floats
from vrviz_engine.exports.figures import style
from vrviz_engine.exports.results import Results
from vrviz_engine.readers.names import plural
from vrviz_engine.rules.inclusion import next_larger

#: Concepts that a page has room for.
MOST = 32
_HEIGHT = 3.6
_NODE = 0.22


def draw_diagram(results: Results) -> Figure:
    shown, own = style.leading(results, MOST), style.colours(results)
    width = min(max(0.5 * len(shown), 3.4), style.WIDTH + 0.4)
    figure, axes = style.canvas(width, _HEIGHT if shown else 0.3)
    if not shown:
        style.say(axes, "No concept is accepted yet.")
        return style.finish(figure, results, "order diagram", "")
    boxes = [results.boxes[i] for i in shown]
    below = next_larger([box.members(1) for box in boxes])
    edges = np.array([(i, j) for i, larger in enumerate(below) for j in larger], int).reshape(-1, 2)
    sizes = np.array([box.sizes[0] for box in boxes], float)
    if wide := sizes.max() > max(4 * sizes.min(), 20):
        axes.set_yscale("log")
    heights = np.log(sizes) if wide else sizes
    x = _place(heights / (np.ptp(heights) or 1) * _HEIGHT, edges, width)
    for edge in edges:
        axes.plot(x[edge], sizes[edge], color="#9aa3ba", lw=0.9, zorder=1)
    fills = [own.get(i, style.OTHER) for i in shown]
    axes.scatter(x, sizes, (72 * _NODE) ** 2, fills, edgecolors="white", lw=1.2, clip_on=False)
    for i, fill, *point in zip(shown, fills, x, sizes, strict=True):
        ink = "white" if np.dot(to_rgb(fill), (0.3, 0.59, 0.11)) < 0.58 else style.INK
        size = 7 if i < 99 else 5.5 if i < 999 else 4
        axes.text(
            point[0], point[1], str(i + 1), size=size, color=ink, ha="center", va="center_baseline"
        )
    axes.set(xticks=[], xlim=(0, width), ylabel="objects")
    axes.margins(y=0.06)
    axes.yaxis.set_major_locator(
        LogLocator(subs=(1, 2, 5)) if wide else MaxNLocator(integer=True, steps=[1, 2, 5, 10])
    )
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y")
    axes.spines[:].set_visible(False)
    total = len(results.members)
    which = f"The {MOST} of {total:,} concepts that add most" if total > MOST else ""
    subtitle = f"{which or plural(total, 'concept')}; a line leads down to a subconcept"
    key = [
        (c, f"{i + 1}   {style.caption(results, i, 50)}") for i, c in zip(shown, fills, strict=True)
    ]
    return style.finish(figure, results, "order diagram", subtitle, key, "o")


def _place(y: Floats, edges: np.ndarray, width: float) -> Floats:
    """Give each node a column of its own, such that lines are short and pass by other nodes."""
    x = (np.arange(y.size) + 0.5) * width / y.size
    if not edges.size:
        return x
    ends = (edges[:, :, None] == np.arange(y.size)).any(axis=1)

    def cost() -> float:
        points = x + 1j * y
        start, line = points[edges[:, :1]], np.diff(points[edges], axis=1)
        along = ((points - start) / line).real.clip(0, 1)
        grazing = (0.8 * _NODE - abs(start + along * line - points)).clip(0)[~ends]
        # Whether a line has the two ends of another on different sides.
        sides = ((points - start) / line).imag.round(9)
        parts = sides[:, edges[:, 0]] * sides[:, edges[:, 1]] < 0
        return float(abs(line.real).sum() + 40 * grazing.sum() + 0.15 * (parts & parts.T).sum())

    # Simulated annealing over swaps, seeded so that the figure repeats.
    random, steps = np.random.default_rng(0), 4 * y.size**2
    now = cost()
    for step, pair in enumerate(random.integers(y.size, size=(steps, 2))):
        x[pair] = x[pair[::-1]]
        tried = cost()
        if tried - now <= 1.5 * (1 - step / steps) ** 3 * random.exponential():
            now = tried
        else:
            x[pair] = x[pair[::-1]]
    return x
