"""How much the first so many concepts cover, beside what the other strategies reach."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from vrviz_engine.errors import CommandError
from vrviz_engine.exports.figures import style
from vrviz_engine.exports.results import Results
from vrviz_engine.readers.names import plural
from vrviz_engine.session.commands import RunToEnd
from vrviz_engine.session.session import Session
from vrviz_engine.settings import Method

#: Beyond this many crosses, other covers would take too long to find for a figure.
RIVALS_UP_TO = 250_000
_RIVALS = {
    Method.OPTCOVER: ("OPTCOVER", "#b59a2b", (0, (1, 1.4))),
    Method.GRECOND: ("GreConD", "#332288", (0, (4, 2))),
    Method.MINIMUM: ("fewest found", "#cc6677", (0, (5, 1.5, 1, 1.5))),
}


def draw_coverage(results: Results) -> Figure:
    snapshot = results.snapshot
    figure, axes = style.canvas(6.2, 3.4)

    def curve(news: list[int], name: str, colour: str, **line: object) -> None:
        shares = np.cumsum([0, *news]) / max(snapshot.total, 1)
        text = f"{name}: {plural(len(news), 'concept')}"
        axes.plot(shares, color=colour, label=text, clip_on=False, **line)  # type: ignore[arg-type]
        axes.plot(
            len(news), shares[-1], "o", color=colour, mec="white", ms=6, clip_on=False, zorder=4
        )

    own = [member.new for member in results.members]
    curve(own, "this cover", "#1f9583", lw=2.2, zorder=3, solid_capstyle="round")
    axes.fill_between(*axes.lines[0].get_data(), color="#44aa99", alpha=0.09, lw=0)
    for method, (name, colour, dashes) in _RIVALS.items():
        if snapshot.total <= RIVALS_UP_TO and (news := _rival(results, method)) != own:
            curve(news, name, colour, lw=1.2, ls=dashes)
    axes.set(xlabel="concepts", ylabel="crosses covered", ylim=(0, 1))
    axes.set_xlim(0, max(axes.get_xlim()[1], 1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    axes.spines["left"].set_visible(False)
    axes.legend(loc="lower right", handlelength=2.8, labelspacing=0.7, borderaxespad=1)
    subtitle = f"The share of {plural(snapshot.total, 'cross')} that the first concepts cover"
    return style.finish(figure, results, "coverage", subtitle)


def _rival(results: Results, method: Method) -> list[int]:
    """What each concept newly covers when a strategy has its own way from the start."""
    settings = replace(results.snapshot.settings, strategy=method, coverage=1.0, max_concepts=None)
    session = Session(results.ground, settings)
    with suppress(CommandError):
        session.execute(RunToEnd(), results.progress)
    results.progress.check()
    return [member.new for member in session.snapshot(results.progress).members()]
