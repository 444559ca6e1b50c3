"""The radial menu. A pointer need only be in the right direction from its centre."""

import math
from collections.abc import Hashable

from imgui_bundle import imgui

from vrviz import palette
from vrviz.control import menus
from vrviz.control.menu import Menu
from vrviz.palette import Colour, faded
from vrviz.panels import theme, widgets
from vrviz.panels.panel import Panel, centred, sidebar
from vrviz.panels.widgets import packed
from vrviz.scene.head import Rect

OUTER, INNER = 200, 62


class RadialPanel(Panel):
    name = "menu"
    docked, modal = False, True
    _seen = (0.0, 0.0)

    def rect(self, desk: tuple[float, float]) -> Rect:
        return centred((desk[0] - sidebar(desk), desk[1] - 80), 2 * OUTER + 4, 2 * OUTER + 4)

    def stamp(self) -> Hashable:
        menu = self.controller.menu
        return menu and (menu, menu.index)

    def draw(self) -> None:
        if (menu := self.controller.menu) is None:
            return
        io, canvas = imgui.get_io(), imgui.get_background_draw_list()
        x, y = io.display_size.x / 2, io.display_size.y / 2
        count, pointer = len(menu.entries), (io.mouse_pos.x - x, io.mouse_pos.y - y)
        if pointer != self._seen and math.hypot(*pointer) < 2 * OUTER:
            turn = math.atan2(pointer[0], -pointer[1]) / math.tau
            menu.index = round(turn * count) % count if math.hypot(*pointer) > INNER else None
        self._seen = pointer
        canvas.add_circle_filled((x, y), OUTER, packed(faded(palette.PANEL, 0.97)), 96)
        for i, entry in enumerate(menu.entries):
            angle, half, lit = (
                math.tau * i / count - math.pi / 2,
                math.pi / count - 0.012,
                i == menu.index,
            )
            canvas.path_arc_to((x, y), (OUTER + INNER) / 2, angle - half, angle + half, 24)
            canvas.path_stroke(packed(palette.GOLD if lit else palette.CONTROL), OUTER - INNER - 12)
            reach = OUTER * 0.68
            spot = x + math.cos(angle) * reach, y + math.sin(angle) * reach
            _caption(spot, entry.caption, entry.hint, palette.SKY if lit else palette.TEXT)
        lit = menu.index is None
        canvas.add_circle_filled((x, y), INNER, packed(palette.GOLD if lit else palette.SKY), 48)
        _caption((x, y), menu.title, _way_out(menu), palette.SKY if lit else palette.MUTED)
        if imgui.is_mouse_released(0):
            menus.choose(self.controller)


def _way_out(menu: Menu) -> str:
    return "close" if menu.parent is None else "back"


def _caption(spot: tuple[float, float], caption: str, hint: str, colour: Colour) -> None:
    lines = [""]
    for word in caption.split():
        if lines[-1] and len(lines[-1]) + len(word) > 10:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    canvas, y = imgui.get_background_draw_list(), spot[1] - (len(lines) + bool(hint)) * 8.5
    for i, words in enumerate([*lines, hint]):
        own = i < len(lines)
        with widgets.font(theme.SIZE if own else theme.SMALL, bold=own):
            x = spot[0] - imgui.calc_text_size(words).x / 2
            canvas.add_text((x, y + 17 * i), packed(colour if own else faded(colour, 0.65)), words)
