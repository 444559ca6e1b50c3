"""Rule histograms, a block for each concept: premises across, conclusions into the depth."""

from collections.abc import Hashable

import numpy as np

from vrviz import palette, text
from vrviz.model.charts import Chart, Side
from vrviz.model.study import Study
from vrviz.palette import faded
from vrviz.scene.layout.floor import SLANT
from vrviz.scene.layout.scales import Scale
from vrviz.scene.layout.stage import APRON_FAR, APRON_NEAR, FLOOR_FAR, HALF, LAYER
from vrviz.scene.sketch import Label, Line, Sketch
from vrviz_engine.rules.rule import REST

TALLEST, DEEPEST = 0.42, 0.42
#: Room at a block's left for its conclusions, and at its right for its scale.
_NAMES, _TICKS = 0.85, 0.2


def stamp(study: Study, near: float) -> Hashable:
    return study.charts.shown, near, id(study.shown.notes)


def sketch(study: Study, near: float) -> Sketch:
    """`near` is the y of their near edge."""
    out, charts = Sketch(), study.charts.shown
    if not charts:
        return out
    settings = study.charts
    scale = Scale.over(np.concatenate([chart.heights for chart in charts]).tolist(), most=2)
    tints = np.concatenate([chart.colours for chart in charts])
    tints = tints[np.isfinite(tints)]
    low, high = (float(tints.min()), float(tints.max())) if tints.size else (0.0, 1.0)
    # Shallow blocks leave room behind them, into which their bars may grow.
    spare = APRON_FAR - APRON_NEAR - DEEPEST * max(len(chart.conclusions) for chart in charts)
    tallest = TALLEST + 0.55 * max(spare, 0)
    wanted = [max(len(chart.premises), 3) for chart in charts]
    room = 2 * HALF + 0.5 - len(charts) * (_NAMES + _TICKS)
    pitch = min(room / sum(wanted), 0.42)
    x = -(sum(wanted) * pitch + len(charts) * (_NAMES + _TICKS)) / 2 - 0.2
    legend = Label("bars", (0.15, FLOOR_FAR + 0.1, 0), (), rank=2.5)
    if near != APRON_NEAR:
        # They stand on the floor's picture, over which their names could not be read.
        depth = APRON_FAR - APRON_NEAR - max(spare, 0)
        middle, half = (-0.1, near + depth / 2 - 0.15, 2 * LAYER), (-x, depth / 2 + 0.35)
        out.plate("mat", middle, half, faded(palette.SKY, 0.94), 0.2, softness=0.1)
        legend = legend._replace(anchor=(0.1, near + depth, tallest), offset=(0, 34), backed=True)
    for chart, columns in zip(charts, wanted, strict=True):
        _block(out, study, chart, (x + _NAMES, near), columns * pitch, scale, tallest, (low, high))
        x += _NAMES + columns * pitch + _TICKS
    parts = [
        (f"bars: {settings.height} high, {settings.colour} {text.figure(low)} ", palette.MUTED)
    ]
    parts += [*(("■", colour) for colour in palette.HEAT), (f" {text.figure(high)}", palette.MUTED)]
    key = tuple(Line(part, colour, 11, inline=True) for part, colour in parts)
    out.labels.append(legend._replace(lines=key))
    return out


def _block(
    out: Sketch,
    study: Study,
    chart: Chart,
    corner: tuple[float, float],
    width: float,
    scale: Scale,
    tallest: float,
    tints: tuple[float, float],
) -> None:
    board, own, (left, near) = study.board, chart.concept, corner
    rows = max(len(chart.conclusions), 1)
    dx, dy = width / max(len(chart.premises), 1), min((APRON_FAR - APRON_NEAR) / rows, DEEPEST)
    far, right = near + rows * dy, left + width
    middle, half = (
        (left + width / 2, far - rows * dy / 2, LAYER),
        (width / 2 + 0.04, rows * dy / 2 + 0.04),
    )
    out.plate(own, middle, half, faded(palette.CONTROL, 0.8), 0.05)
    shares = np.nan_to_num((chart.colours - tints[0]) / ((tints[1] - tints[0]) or np.inf), posinf=1)
    colours = palette.ramp(palette.HEAT, shares if tints[0] < tints[1] else shares + 0.5).tolist()
    side = min(dx * 0.62, 0.2), min(dy * 0.5, 0.2)
    for (bar, x, y), value, colour in zip(chart.bars, chart.heights.tolist(), colours, strict=True):
        base, height = (
            (left + (x + 0.5) * dx, far - (y + 0.5) * dy, LAYER),
            tallest * scale.share(value),
        )
        key = own, bar.rule.premise, bar.rule.conclusion
        out.block(key, base, (*side, max(height, 0.01)), tuple(colour))
        out.targets[key] = bar

    names = board.columns.names
    used = {m for part in (*chart.premises, *chart.conclusions) for m in part if m != REST}
    short = text.shorten((names[m] for m in used), 16)

    def line(members: Side, arrow: str = "") -> tuple[Line]:
        words = " + ".join(short[names[m]] for m in members[:2] if m != REST)
        words = "all the rest" if members == (REST,) else text.clip(words, 22)
        more = f" +{len(members) - 2}" * (len(members) > 2)
        return (Line(arrow + words + more, palette.MUTED, 11.5),)

    for x, premise in enumerate(chart.premises):
        anchor = left + (x + 0.5) * dx, near - 0.06, 0.0
        out.labels.append(
            Label((own, "if", premise), anchor, line(premise), (1, 0.5), (-3, 0), SLANT, 3)
        )
    for y, conclusion in enumerate(chart.conclusions):
        row = far - (y + 0.5) * dy
        out.stroke(
            (own, "row", y),
            (left, row, 2 * LAYER),
            (right, row, 2 * LAYER),
            faded(palette.LINE, 0.8),
        )
        anchor, words = (left - 0.08, row, 0.0), line(conclusion, "→ ")
        out.labels.append(
            Label((own, "then", conclusion), anchor, words, (1, 0.5), (-4, 0), rank=2.8)
        )
    for i, tick in enumerate(scale.ticks if chart.bars else ()):
        z = tallest * scale.share(tick)
        out.stroke(
            (own, "tick", i), (left, far, z), (right + 0.04, far, z), faded(palette.LINE, 0.8)
        )
        lines = (Line(f"{tick:,.4g}", palette.FAINT, 11),)
        out.labels.append(
            Label((own, "tick", i), (right + 0.04, far, z), lines, (0, 0.5), (3, 0), rank=3.5)
        )

    title = "Basis of the cover" if own is None else study.note(own).name or board.describe(own, 3)
    count = text.counted(len(chart.rules), "rule")
    if len(chart.bars) < len(chart.rules):
        count = f"{len(chart.bars)} of {count}"
    heading = Line(
        f"{text.clip(title, int((width + _NAMES) * 13))}  ·  {count}", palette.TEXT, 12, True
    )
    top = middle[0], far, tallest if chart.bars else 0
    out.labels.append(Label((own, "title"), top, (heading,), offset=(0, 9), rank=0.8, backed=True))
