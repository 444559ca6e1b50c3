"""What the figures share: type, colours, headings and keys. Lengths are in inches."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

from vrviz_engine.clipping import clip
from vrviz_engine.exports.results import Results, named

INK, MUTED, RULE, PAPER = "#1b2033", "#666f8a", "#d9dde8", "#f5f6fa"
#: Covered by a concept that has no colour of its own, and not covered.
OTHER, UNCOVERED = "#b4bccf", "#16181f"
#: After Paul Tol's muted scheme, which colour-blind readers can tell apart.
COLOURS = (
    "#44aa99",
    "#5a48b8",
    "#ddcc77",
    "#cc6677",
    "#88ccee",
    "#117733",
    "#aa4499",
    "#999933",
    "#882255",
)
WIDTH, MARGIN = 7.0, 0.18

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 8,
    "text.color": INK,
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.labelpad": 6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e9ebf2",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "savefig.dpi": 220,
    # Journals refuse the Type 3 fonts that are the default.
    "pdf.fonttype": 42,
    "svg.hashsalt": "vrviz",
    **{f"{axis}tick.major.size": 0 for axis in "xy"},
    **{f"{axis}tick.minor.size": 0 for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.labelsize": 7 for axis in "xy"},
}


@cache
def _family(font: Path) -> str:
    """Register a font under a name of its own, so that no installed one is taken for it."""
    name = f"vrviz {len(font_manager.fontManager.ttflist)}"
    font_manager.fontManager.ttflist.append(
        font_manager.FontEntry(fname=str(font), name=name, weight=400, size="scalable")
    )
    return name


@contextmanager
def applied(fonts: Sequence[Path]) -> Iterator[None]:
    """Our style alone, whatever a person's matplotlibrc or notebook has set."""
    chosen: Any = dict(matplotlib.rcParamsDefault.items()) | _SETTINGS
    chosen["font.family"] = [*map(_family, fonts), "DejaVu Sans"]
    del chosen["backend"]
    with matplotlib.rc_context(chosen), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def label(name: str, limit: int = 34) -> str:
    """A name on one short line."""
    return clip(_UNPRINTABLE.sub(" ", name), limit)


def phrase(names: Sequence[str], limit: int) -> str:
    """As many of `names` as fit in about `limit` characters, and how many do not.

    >>> phrase(["milk", "hair", "backbone", "tail"], 16)
    'milk · hair +2'
    >>> phrase(["Would you recommend us to a friend?", "Plan=Pro"], 34)
    'Would you recommend us… · Plan=Pro'
    """
    if len(names) == 2 and limit >= 30:
        # "+1" would make the premises that share a long name all alike.
        rooms = (max(limit - 3 - len(other), limit // 2 - 1) for other in reversed(names))
        return " · ".join(map(label, names, rooms, strict=True))
    text = label(names[0], limit) if names else ""
    for shown, name in enumerate(names[1:], 1):
        if len(longer := f"{text} · {label(name)}") > limit:
            return f"{text} +{len(names) - shown:,}"
        text = longer
    return text


def caption(results: Results, member: int, limit: int) -> str:
    """A member of the cover by a person's name for it, or by its intent."""
    box = results.boxes[member]
    if name := results.note(box).name:
        return label(name, limit)
    intent = box.members(1)
    # The rarest attributes tell most about it.
    starts = results.ground.table.column_starts
    rarest = intent[(starts[intent + 1] - starts[intent]).argsort(stable=True)]
    return phrase(named(results.context.attributes, rarest), limit)


def leading(results: Results, count: int) -> list[int]:
    """The members that newly cover the most, in the cover's order."""
    members = results.members
    return sorted(sorted(range(len(members)), key=lambda i: -members[i].new)[:count])


def colours(results: Results) -> dict[int, str]:
    """The members that have a colour of their own, in every figure."""
    return dict(zip(leading(results, len(COLOURS)), COLOURS, strict=False))


def canvas(width: float, height: float) -> tuple[Figure, Axes]:
    """Axes of just this size. The saved page grows to hold whatever is put around them."""
    figure = Figure((width, height))
    return figure, figure.add_axes((0, 0, 1, 1))


def finish(
    figure: Figure,
    results: Results,
    title: str,
    subtitle: str,
    key: Sequence[tuple[str, str]] = (),
    marker: str = "s",
) -> Figure:
    """Put a heading above all that is drawn, and beneath it a key of (colour, text)."""
    drawn = figure.get_tightbbox()
    # Not dpi_scale_trans, which stays behind when the page is trimmed.
    inches = Affine2D().scale(*1 / figure.get_size_inches()) + figure.transFigure
    name = label(results.exploration.dataset.name, 40)
    figure.text(drawn.x0, drawn.y1 + 0.42, f"{name}: {title}", size=12, transform=inches)
    figure.text(drawn.x0, drawn.y1 + 0.22, subtitle, color=MUTED, transform=inches)
    if key:
        longest = max(len(text) for _, text in key)
        figure.legend(
            [Line2D([], [], ls="", marker=marker, ms=7, mew=0, color=colour) for colour, _ in key],
            [text for _, text in key],
            loc="upper left",
            bbox_to_anchor=(drawn.x0, drawn.y0 - 0.14),
            bbox_transform=inches,
            ncols=int(min(max(drawn.width / (0.052 * longest + 0.35), 1), 4)),
            fontsize=7.5,
            borderpad=0,
            borderaxespad=0,
            handlelength=1,
            labelspacing=0.55,
        )
    return figure


def say(axes: Axes, message: str) -> None:
    """In place of a figure that has nothing to show."""
    axes.set_axis_off()
    axes.text(0, 0.5, message, color=MUTED, transform=axes.transAxes)
