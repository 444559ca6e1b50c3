"""What stands round and on the floor: names, the legend, the pointed cell, suggestions."""

import math
from collections.abc import Hashable, Iterable

import numpy as np

from vrviz import palette, text
from vrviz.model.board import FloorAxis
from vrviz.model.raster import Span
from vrviz.model.study import Study
from vrviz.model.targets import LOOSE, Bar, Cell, Cone
from vrviz.palette import Colour, faded
from vrviz.scene.layout.stage import FLOOR_FAR, FLOOR_NEAR, HALF, LAYER, FloorPlace
from vrviz.scene.sketch import Label, Line, Point, Sketch

SLANT = math.radians(48)
#: Names offered to the placer, which shows those that fit.
COLUMN_NAMES, ROW_NAMES = 52, 16
NAME_LENGTH = 20
#: Suggestions that are named on the floor; the table has them all.
TAGS = 5


def _lit_columns(study: Study) -> tuple[int, ...]:
    """The columns whose names matter now."""
    if study.proposal is not None:
        return study.proposal
    if isinstance(bar := study.selected, Bar):
        return bar.rule.premise + bar.rule.conclusion
    if study.cone is None:
        return ()
    box = study.cone.box
    return tuple(box.members(study.board.sides(box)[1])[:COLUMN_NAMES].tolist())


def stamp(study: Study, place: FloorPlace, ink: Colour, worn: bool) -> Hashable:
    picture = study.floor.picture.value
    marks = picture and picture.most, study.element, study.advice.suggestions.value
    return place, study.floor.window, _lit_columns(study), ink, marks, worn


def sketch(study: Study, place: FloorPlace, ink: Colour, worn: bool) -> Sketch:
    """`ink` is the colour of the chosen box."""
    out = Sketch()
    middle = place.point(0.5, 0.5, LAYER / 2)
    half = place.width / 2 + 0.08, place.depth / 2 + 0.08
    out.plate("rim", middle, half, faded(palette.CONTROL, 0.55), 0.08, 0.08)
    if place.near == FLOOR_NEAR:
        _names(out, study, place, ink)
    for label in _legends(study, place):
        if worn:
            # Seen from the floor, text that stands at a far corner runs across the cones.
            x = label.anchor[0] + (1.8 if label.key == "axes" else -1.8)
            label = label._replace(anchor=(x, FLOOR_FAR, 0), align=(0.5, 1), backed=True)
        out.labels.append(label)
    if study.element is not None:
        outline(out, "element", study, place, study.element, palette.WHITE)
    _suggestions(out, study, place)
    return out


def _names(out: Sketch, study: Study, place: FloorPlace, ink: Colour) -> None:
    board, floor, lit = study.board, study.floor, _lit_columns(study)
    columns = [*lit, *_spread(board.columns, floor.window[1], COLUMN_NAMES)]
    short = text.shorten((board.columns.names[m] for m in columns), NAME_LENGTH)
    for i, m in enumerate(dict.fromkeys(columns)):
        if 0 <= (across := sum(floor.stretch(1, m)) / 2) <= 1:
            colour = (
                ink if m in lit else palette.FAINT if board.table.universal[m] else palette.MUTED
            )
            lines = (Line(short[board.columns.names[m]], colour, 11.5, m in lit),)
            anchor, rank = (
                place.point(1 + 0.1 / place.depth, across),
                (4 if m in lit else 7) + i / 1000,
            )
            out.labels.append(Label(("column", m), anchor, lines, (1, 0.5), (-3, 0), SLANT, rank))
    top, bottom = floor.window[0]
    # A few names out of thousands would say nothing about the rows between them.
    if (bottom - top) * board.rows.order.size <= 12 * ROW_NAMES:
        for i, g in enumerate(_spread(board.rows, floor.window[0], ROW_NAMES)):
            anchor = place.point(sum(floor.stretch(0, g)) / 2, -0.16 / place.width)
            lines = (Line(text.clip(board.rows.names[g], 12), palette.FAINT, 11),)
            out.labels.append(
                Label(("row", g), anchor, lines, (1, 0.5), (-3, 0), rank=8 + i / 1000)
            )


def _spread(axis: FloorAxis, span: Span, count: int) -> Iterable[int]:
    """Members at even steps over a span, or all if they are few; the widest come first."""
    low, high = span
    first, last = axis.edges.searchsorted(span)
    places = np.arange(max(first - 1, 0), min(last, axis.order.size))
    if places.size > count * 1.4:
        spots = low + (np.arange(count) + 0.5) / count * (high - low)
        places = np.unique(axis.edges.searchsorted(spots) - 1)
    middles = (axis.edges[places] + axis.edges[places + 1]) / 2
    places = places[(low <= middles) & (middles <= high)]
    widths = (axis.edges[places + 1] - axis.edges[places]).round(9)
    return axis.order[places[np.argsort(-widths, kind="stable")]].tolist()  # type: ignore[no-any-return]


def _legends(study: Study, place: FloorPlace) -> Iterable[Label]:
    board, picture = study.board, study.floor.picture.value
    shown = []
    for axis, (low, high) in zip((board.rows, board.columns), study.floor.window, strict=True):
        first, last = axis.edges.searchsorted((low + 1e-12, high - 1e-12)).tolist()
        some = f"{last - first + 1:,} of " * (last - first + 1 < axis.order.size)
        shown.append(f"{axis.title} ({some}{axis.order.size:,})")
    axes = (Line(f"↓ {shown[0]}    → {shown[1]}", palette.MUTED, 11),)
    yield Label("axes", place.point(-0.1 / place.depth, 0), axes, (0, 0), rank=2.9)
    words = palette.MUTED
    if picture is not None and picture.most is not None:
        parts = [
            (f"{study.map.noun}s:  " * (place.right == HALF), words),
            ("■ ", palette.NO_CLUSTER),
            ("none   1 ", words),
        ]
        parts += [*(("■", colour) for colour in palette.DEPTH), (f" {picture.most:,.0f}", words)]
    else:
        parts = [("■ ", palette.UNCOVERED), ("uncovered   ", words)]
        parts += [("■ ", palette.COVERED), ("covered", words)]
    key = tuple(Line(part, colour, 11, inline=True) for part, colour in parts)
    yield Label("legend", (place.right, FLOOR_FAR + 0.1, 0), key, (1, 0), rank=2.9)


def outline(
    out: Sketch, key: str, study: Study, place: FloorPlace, cell: Cell, colour: Colour
) -> Point | None:
    """Draw round a cell, never smaller than can be seen. Returns its middle, if it is in view."""
    rows, columns = study.floor.stretch(0, cell.row), study.floor.stretch(1, cell.column)
    down, across = sum(rows) / 2, sum(columns) / 2
    if not (0 <= down <= 1 and 0 <= across <= 1):
        return None
    half = (
        max((columns[1] - columns[0]) * place.width / 2, 0.04) + 0.012,
        max((rows[1] - rows[0]) * place.depth / 2, 0.04) + 0.012,
    )
    middle = place.point(down, across, 3 * LAYER)
    out.plate(key, middle, half, colour, 0.025, 0.018)
    return middle


def _suggestions(out: Sketch, study: Study, place: FloorPlace) -> None:
    """Hollow, dashed and in a colour of their own, so that none passes for data."""
    found, (down, across) = study.advice.suggestions.value, study.board.plane
    if (
        found is None
        or down != 0
        or not 0 <= (row := sum(study.floor.stretch(0, found.user)) / 2) <= 1
    ):
        return
    colour, names = palette.SUGGESTED, study.board.columns.names
    out.stroke("user", place.point(row, 0), place.point(row, 1), colour, 1.5, 8)
    user = (
        Line("suggested for", colour, 11),
        Line(text.clip(study.board.rows.names[found.user], 14), colour, 12, True),
    )
    out.labels.append(Label("user", place.point(row, 0), user, (1, 0.5), (-8, 0), rank=0.5))
    for rank, item in enumerate(item for item in found.items if item.axis == across):
        key = f"suggested {rank}"
        middle = outline(out, key, study, place, Cell(found.user, item.member), colour)
        if middle and rank < TAGS:
            lines = (Line(f"{rank + 1}. {text.clip(names[item.member], 18)}?", colour, 12),)
            reason = Cone(LOOSE, item.reason)
            out.labels.append(
                Label(
                    key,
                    middle,
                    lines,
                    align=(0.5, 1),
                    offset=(0, -12),
                    rank=2.95,
                    rise=0,
                    target=reason,
                    backed=True,
                )
            )
