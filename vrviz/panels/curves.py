"""Coverage curves: the share covered against the number of concepts."""

from collections.abc import Sequence
from typing import Any

from imgui_bundle import imgui

from vrviz import palette
from vrviz.model.cover import Curve
from vrviz.palette import Colour, faded
from vrviz.panels.widgets import packed
from vrviz.scene.head import Rect

INSET = 6


def plot(box: Rect, curves: Sequence[tuple[Curve, Colour]], reach: float) -> None:
    """The last curve is the person's own: it is drawn on top, filled, with a dot at its end."""
    canvas = imgui.get_window_draw_list()
    canvas.add_rect_filled(
        box[:2], (box.x + box.width, box.y + box.height), packed(faded(palette.SKY, 0.7)), 6
    )
    left, bottom = box.x + INSET, box.y + box.height - INSET
    width, height = box.width - 2 * INSET, box.height - 2 * INSET
    for share in (0.5, 1):
        y = round(bottom - share * height)
        canvas.add_line((left, y), (left + width, y), packed(faded(palette.LINE, 0.4)))
    for i, (curve, colour) in enumerate(curves):
        points: list[Any] = [
            (left + width * n / reach, bottom - height * share) for n, share in curve
        ]
        own = i == len(curves) - 1
        if own and len(points) > 2:
            under = [*points, (points[-1][0], bottom)]
            canvas.add_concave_poly_filled(under, packed(faded(colour, 0.16)))
        canvas.add_polyline(points, packed(colour), 2 if own else 1.3, 0)
        if points:
            canvas.add_circle_filled(points[-1], 3 if own else 2, packed(colour))
