"""The hand as it is read, and the ring that fills while a decision is held."""

import math
from collections.abc import Hashable

from imgui_bundle import imgui

from vrviz import palette
from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.inputs.events import Hand, Hold
from vrviz.palette import blend
from vrviz.panels import widgets
from vrviz.panels.panel import MARGIN, Panel
from vrviz.panels.widgets import packed
from vrviz.scene.head import Rect

SIDE = 116
#: From the thumb to the little finger: where each starts, which way it points, and its length.
_FINGERS = (
    (-19, 18, -0.95, 24),
    (-14, -2, -0.12, 32),
    (-4, -4, 0, 36),
    (6, -3, 0.1, 33),
    (15, 0, 0.25, 25),
)


class GaugePanel(Panel):
    name = "gauge"
    docked = solid = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        #: By source.
        self.hands: dict[str, Hand] = {}
        self.holds: dict[str, Hold] = {}

    def rect(self, desk: tuple[float, float]) -> Rect:
        return Rect(MARGIN, desk[1] - 150 - 260, 2 * SIDE + 40, 260)

    def stamp(self) -> Hashable:
        return (*self.hands.values(), *self.holds.values()) or None

    def draw(self) -> None:
        sources = list(dict.fromkeys([*self.holds, *self.hands]))[:2]
        prompt = next((hand.prompt for hand in self.hands.values() if hand.prompt), "")
        with widgets.card((0, 1), width=0 if prompt else len(sources) * (SIDE + 6) + 18):
            if prompt:
                widgets.wrapped(prompt, palette.GOLD, 17)
            for source in sorted(sources):
                corner = imgui.get_cursor_screen_pos()
                imgui.dummy((SIDE, SIDE + 18))
                dial(
                    corner.x + SIDE / 2,
                    corner.y + SIDE / 2,
                    self.hands.get(source),
                    self.holds.get(source),
                )
                imgui.same_line()


def dial(x: float, y: float, hand: Hand | None, hold: Hold | None) -> None:
    canvas, radius = imgui.get_window_draw_list(), SIDE / 2 - 4
    canvas.add_circle((x, y), radius, packed(palette.CONTROL), 48, 6)
    if hold is not None:
        colour = palette.REJECTED if hold.action is Action.REJECT else palette.GOLD
        canvas.path_arc_to((x, y), radius, -math.pi / 2, math.tau * hold.fraction - math.pi / 2, 48)
        canvas.path_stroke(packed(colour), 6)
    if hand is not None:
        skin = palette.TEXT if hand.posture else palette.MUTED
        canvas.add_rect_filled(
            (x - 19, y - 1), (x + 20, y + 35), packed(blend(skin, palette.PANEL, 0.45)), 11
        )
        for (dx, dy, lean, length), curl in zip(_FINGERS, hand.curls, strict=False):
            reach = length * (1 - 1.3 * curl)
            root = x + dx, y + dy + 3
            tip = root[0] + math.sin(lean) * reach, root[1] - math.cos(lean) * reach
            canvas.add_line(root, tip, packed(skin), 8)
            for end in (root, tip):
                canvas.add_circle_filled((end[0] + 0.5, end[1] + 0.5), 4, packed(skin))
    words = hold.action.caption if hold else (hand and hand.posture) or ""
    canvas.add_text(
        (x - imgui.calc_text_size(words).x / 2, y + SIDE / 2 + 2), packed(palette.TEXT), words
    )
