"""The order diagram of the chosen concepts: a line runs down to a next-larger intent."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from vrviz_engine.bits import Floats, bare_kernel, bare_subkernel
from vrviz_engine.context import Offsets
from vrviz_engine.exports.figures import style
from vrviz_engine.exports.results import Results
from vrviz_engine.readers.names import plural
from vrviz_engine.rules.inclusion import next_larger

#: Concepts that a page has room for.
MOST = 32
_HEIGHT = 3.6
_NODE = 0.22
#: How far a line should keep from the middle of a node that it passes.
_CLEAR = 0.8 * _NODE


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


def _place(y: Floats, edges: Offsets, width: float) -> Floats:
    """Give each node a column of its own, such that lines are short and pass by other nodes."""
    x = (np.arange(y.size) + 0.5) * width / y.size
    if edges.size:
        # Seeded, so that the figure repeats.
        random, steps = np.random.default_rng(0), 4 * y.size**2
        pairs = random.integers(y.size, size=(steps, 2))
        slack = 1.5 * (1 - np.arange(steps) / steps) ** 3 * random.exponential(size=steps)
        _anneal(x, y, edges, pairs, slack, np.empty((len(edges), y.size)))
    return x


@bare_kernel
def _anneal(
    x: Floats, y: Floats, edges: Offsets, pairs: Offsets, slack: Floats, sides: Floats
) -> None:
    """Swap each pair of columns in turn, unless that costs more than its slack."""
    now = _cost(x, y, edges, sides)
    for step in range(slack.size):
        a, b = pairs[step, 0], pairs[step, 1]
        x[a], x[b] = x[b], x[a]
        tried = _cost(x, y, edges, sides)
        if tried - now <= slack[step]:
            now = tried
        else:
            x[a], x[b] = x[b], x[a]


@bare_subkernel
def _cost(x: Floats, y: Floats, edges: Offsets, sides: Floats) -> float:
    """The lines' widths, and penalties for those that graze a node or cross one another."""
    cost = 0.0
    for line in range(len(edges)):
        a, b = edges[line, 0], edges[line, 1]
        run, rise = x[b] - x[a], y[b] - y[a]
        cost += abs(run)
        for node in range(x.size):
            dx, dy = x[node] - x[a], y[node] - y[a]
            sides[line, node] = 0
            if node != a and node != b:
                sides[line, node] = run * dy - rise * dx
                along = min(max((run * dx + rise * dy) / (run**2 + rise**2), 0.0), 1.0)
                away = (dx - along * run) ** 2 + (dy - along * rise) ** 2
                if away < _CLEAR**2:
                    cost += 40 * (_CLEAR - away**0.5)
        # Two lines cross if each has the ends of the other on different sides.
        for other in range(line):
            c, d = edges[other, 0], edges[other, 1]
            if sides[line, c] * sides[line, d] < 0 and sides[other, a] * sides[other, b] < 0:
                cost += 0.3
    return cost
