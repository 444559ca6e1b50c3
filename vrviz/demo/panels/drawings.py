"""A small picture of each kind of device, with the controls to use lit."""

from collections.abc import Collection
from typing import NamedTuple

from imgui_bundle import imgui

from vrviz import palette
from vrviz.demo.playlist import DeviceKind
from vrviz.palette import blend
from vrviz.panels import widgets

#: What is lit when the whole device is to be pointed or moved.
POINT = "point"


class Part(NamedTuple):
    """A rounded box about the picture's middle. `label` is the control's, as hints give it."""

    x: float
    y: float
    width: float
    height: float
    rounding: float
    label: str = ""
    legend: str = ""


def _round(x: float, y: float, size: float, label: str = "", legend: str = "") -> Part:
    return Part(x, y, size, size, size / 2, label, legend)


def _cross(x: float, y: float, arm: float) -> list[Part]:
    ways = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
    arms = [
        Part(x + i * arm, y + j * arm, arm, arm, 2, f"D-pad {way}") for way, (i, j) in ways.items()
    ]
    return [Part(x, y, arm, arm, 0, "D-pad"), *arms]


def _beam(x: float, y: float, dx: float, dy: float) -> list[Part]:
    return [_round(x + i * dx, y + i * dy, 4 + i, POINT) for i in range(3)]


DRAWINGS: dict[DeviceKind, list[Part]] = {
    "mouse": [
        Part(0, 6, 58, 88, 28),
        Part(-13, -14, 22, 36, 9, "click"),
        Part(13, -14, 22, 36, 9, "right click"),
        *_beam(-36, 10, -7, 0),
        *_beam(36, 10, 7, 0),
    ],
    "wiimote": [
        Part(0, 6, 44, 108, 9),
        *_cross(0, -29, 9),
        _round(0, -2, 21, "A", "A"),
        _round(-13, 18, 12, "−", "−"),
        _round(0, 18, 9, "Home"),
        _round(13, 18, 12, "+", "+"),
        _round(0, 34, 15, "1", "1"),
        _round(0, 50, 15, "2", "2"),
        *_beam(28, -46, 9, -4),
    ],
    "gamepad": [
        Part(-30, -30, 30, 18, 6, "LB", "LB"),
        Part(30, -30, 30, 18, 6, "RB", "RB"),
        Part(-38, 18, 34, 52, 17),
        Part(38, 18, 34, 52, 17),
        Part(0, 2, 110, 52, 22),
        *_cross(-30, 3, 11),
        _round(30, 16, 16, "A", "A"),
        _round(43, 2, 16, "B", "B"),
        _round(17, 2, 16, "X", "X"),
        _round(30, -12, 16, "Y", "Y"),
    ],
    "spacemouse": [
        _round(0, 0, 104),
        Part(-42, 0, 12, 38, 6, "Left button"),
        Part(42, 0, 12, 38, 6, "Right button"),
        _round(0, 0, 60, "Lean right", "←  →"),
    ],
    "controller": [
        Part(2, 22, 30, 72, 14),
        Part(20, -6, 22, 16, 7, "click"),
        Part(0, -22, 52, 36, 18),
        _round(-10, -22, 16, "Stick"),
        _round(12, -29, 13, "Left Y/B", "Y"),
        _round(12, -14, 13, "Left X/A", "X"),
        *_beam(33, -36, 9, -5),
    ],
}


def keys(names: list[str]) -> list[Part]:
    """Key caps side by side."""
    width = 46 if len(names) > 1 else 104
    places = [(i - (len(names) - 1) / 2) * 52 for i in range(len(names))]
    return [Part(x, 0, width, 46, 8, name, name) for x, name in zip(places, names, strict=True)]


def draw(parts: list[Part], x: float, y: float, lit: Collection[str]) -> None:
    canvas = imgui.get_window_draw_list()
    for part in parts:
        on = part.label in lit
        if part.label == POINT and not on:
            continue
        colour = palette.GOLD if on else palette.LINE if part.label else palette.MUTED
        colour = colour if part.label else blend(colour, palette.TEXT, 0.3)
        left, top = x + part.x - part.width / 2, y + part.y - part.height / 2
        corner = left + part.width, top + part.height
        canvas.add_rect_filled((left, top), corner, widgets.packed(colour), part.rounding)
        if part.legend:
            with widgets.font(21 if part.height > 30 else 12, bold=True):
                legend = widgets.fitted(part.legend, part.width)
                size = imgui.calc_text_size(legend)
                spot = x + part.x - size.x / 2, y + part.y - size.y / 2
                canvas.add_text(spot, widgets.packed(palette.SKY if on else palette.TEXT), legend)
