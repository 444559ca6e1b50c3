"""The rule matrix: premises down, conclusions across, a dot for each rule."""

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from vrviz_engine.context import Context
from vrviz_engine.exports.figures import style
from vrviz_engine.exports.results import Results
from vrviz_engine.ordering import order_table
from vrviz_engine.readers.names import plural
from vrviz_engine.rules import Rule, Rules

Side = tuple[int, ...]

ROWS, COLUMNS = 24, 18
_CONSIDERED = 20_000
_PITCH = 0.23
_FULL = (72 * _PITCH * 0.88) ** 2
_HEAT = LinearSegmentedColormap.from_list(
    "", ["#f6d06a", "#ee8a5b", "#c2477d", "#6a2c91", "#221a5c"]
)


def draw_matrix(results: Results, rules: Rules) -> Figure:
    shown = _strongest(rules)
    if not shown:
        figure, axes = style.canvas(4, 0.3)
        style.say(axes, "There are no rules to show.")
        return style.finish(figure, results, "rule matrix", "")
    rows, columns = _seriate(shown)
    width, height = _PITCH * len(columns), _PITCH * len(rows)
    figure, axes = style.canvas(width, height)
    lifts = np.array([rule.lift for rule in shown])
    dots = axes.scatter(
        [columns.index(rule.conclusion) for rule in shown],
        [rows.index(rule.premise) for rule in shown],
        [_FULL * rule.confidence for rule in shown],
        lifts,
        cmap=_HEAT,
        vmin=min(lifts.min(), 1),
        vmax=max(lifts.max(), 1.1),
        lw=0,
    )

    def labels(sides: list[Side], limit: int) -> list[str]:
        return [style.phrase([results.context.attributes[m] for m in s], limit) for s in sides]

    axes.xaxis.tick_top()
    axes.set_xticks(
        range(len(columns)), labels(columns, 36), rotation=50, ha="left", rotation_mode="anchor"
    )
    axes.set_yticks(range(len(rows)), labels(rows, 58))
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    axes.set(xlabel="conclusion", ylabel="premise")
    axes.grid()
    axes.spines[:].set_visible(False)

    left = 1 + 0.45 / width
    place = axes.inset_axes((left, 1 - 1.5 / height, 0.1 / width, 1.2 / height))
    bar = figure.colorbar(dots, place, ticks=MaxNLocator(4))
    bar.outline.set_visible(False)
    place.set_title("lift", size=8, color=style.MUTED, loc="left")
    shares = 0.25, 0.5, 1
    legend = axes.legend(
        [
            Line2D([], [], ls="", marker="o", mew=0, color=style.OTHER, ms=(_FULL * s) ** 0.5)
            for s in shares
        ],
        [f"{share:.0%}" for share in shares],
        title="confidence",
        loc="upper left",
        bbox_to_anchor=(left, 1 - 1.75 / height),
        alignment="left",
        fontsize=7,
        borderpad=0,
        borderaxespad=0,
        labelspacing=1.3,
    )
    legend.get_title().set_color(style.MUTED)
    subtitle = plural(len(rules), "rule")
    if len(shown) < len(rules):
        subtitle = f"{len(shown):,} of {subtitle}: the premises and conclusions of most leverage"
    return style.finish(figure, results, "rule matrix", subtitle)


def _strongest(rules: Rules) -> list[Rule]:
    """Fill rows and columns in order of leverage, and keep each rule that falls within them."""
    rows: set[Side] = set()
    columns: set[Side] = set()
    ranked = list(rules.best("leverage", _CONSIDERED))
    # Single conclusions recur from rule to rule, and so fill a matrix; the rest of an intent
    # would be a column with one dot.
    singles = [rule for rule in ranked if len(rule.conclusion) == 1]
    for rule in singles if len(singles) > 4 * ROWS else ranked:
        if len(rows | {rule.premise}) <= ROWS and len(columns | {rule.conclusion}) <= COLUMNS:
            rows.add(rule.premise)
            columns.add(rule.conclusion)
    return [rule for rule in ranked if rule.premise in rows and rule.conclusion in columns]


def _seriate(rules: list[Rule]) -> tuple[list[Side], list[Side]]:
    """The premises and the conclusions, ordered as a table is, so that groups of rules show."""
    rows = {side: i for i, side in enumerate(sorted({rule.premise for rule in rules}))}
    columns = {side: i for i, side in enumerate(sorted({rule.conclusion for rule in rules}))}
    places = [rows[rule.premise] for rule in rules], [columns[rule.conclusion] for rule in rules]
    down, across = order_table(Context.from_couples([""] * len(rows), [""] * len(columns), *places))
    return [list(rows)[i] for i in down], [list(columns)[i] for i in across]
