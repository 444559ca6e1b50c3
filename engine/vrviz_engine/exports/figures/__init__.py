"""Figures for a paper, one a module. Importing this imports matplotlib."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from matplotlib.figure import Figure

from vrviz_engine.exports.figures import style
from vrviz_engine.exports.figures.blocks import draw_blocks
from vrviz_engine.exports.figures.coverage import draw_coverage
from vrviz_engine.exports.figures.diagram import draw_diagram
from vrviz_engine.exports.figures.map import draw_map
from vrviz_engine.exports.figures.matrix import draw_matrix
from vrviz_engine.exports.results import Results
from vrviz_engine.rules import Rules

_DRAWN_FROM_THE_COVER = {
    "blocks": draw_blocks,
    "diagram": draw_diagram,
    "coverage": draw_coverage,
    "map": draw_map,
}
#: Without a date, the same figure gives the same file.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def write_figure(
    results: Results, what: str | Rules, fonts: Sequence[Path], kind: str, stream: BinaryIO
) -> None:
    """Write a figure by its name, or the matrix of some rules, as svg, pdf or png."""
    results.progress.report("Drawing")
    if kind == "pdf":
        # matplotlib embeds an OpenType font as if it were TrueType, which strict viewers refuse.
        fonts = [font for font in fonts if font.suffix.lower() != ".otf"]
    with style.applied(fonts):
        figure: Figure
        if isinstance(what, Rules):
            figure = draw_matrix(results, what)
        else:
            figure = _DRAWN_FROM_THE_COVER[what](results)
        results.progress.report("Drawing")
        # Given its bounds, matplotlib draws the figure once and not twice.
        page = figure.get_tightbbox().padded(style.MARGIN)
        figure.savefig(stream, format=kind, bbox_inches=page, metadata=_METADATA[kind])
