"""The tour's caption, under the scene."""

import math
from collections.abc import Hashable

from imgui_bundle import imgui

from vrviz import palette
from vrviz.control.controller import Controller
from vrviz.demo.library import Library
from vrviz.demo.panels.lettering import write
from vrviz.demo.tour import Tour
from vrviz.demo.wording import SILENCE, Span, Wording
from vrviz.panels import widgets
from vrviz.panels.panel import MARGIN, Panel
from vrviz.scene.head import Rect

HEIGHT = 146
#: Seconds that new words take to appear, and the steps they do it in.
FADE, STEPS = 0.4, 8
INVITATION = 300


class Banner(Panel):
    """A strip along the bottom of the desk."""

    name = "process"
    edge = "bottom"
    docked = False
    shown = False

    def rect(self, desk: tuple[float, float]) -> Rect:
        return Rect(MARGIN, desk[1] - MARGIN - HEIGHT, desk[0] - 2 * MARGIN, HEIGHT)


class CaptionPanel(Banner):
    solid = False

    def __init__(self, controller: Controller, tour: Tour, library: Library) -> None:
        super().__init__(controller)
        self._tour, self._library = tour, library
        self._invitation = Wording(library.playlist.options.captions).say("invitation")
        self._age = 0.0

    def update(self, shown: bool, seconds: float) -> None:
        self.shown = shown
        self._age = 0.0 if self._tour.caption is SILENCE else self._age + seconds

    @property
    def _alpha(self) -> float:
        return min(math.ceil(self._age / FADE * STEPS) / STEPS, 1)

    def stamp(self) -> Hashable:
        shown = self._tour.caption, self._tour.piece, self._alpha, self._library.playable
        return shown if self.shown else None

    def draw(self) -> None:
        caption, piece, alpha = self._tour.caption, self._tour.piece, self._alpha
        width = imgui.get_io().display_size.x
        with widgets.card(fill=True):
            room = Rect(24, 8, width - 48, 64)
            write(caption.headline, room, (42, 36, 31, 27, 22), bold=True, alpha=alpha)
            write(caption.detail, room._replace(y=70, height=36), (25, 21, 16), alpha=alpha)
            foot = Rect(18, HEIGHT - 36, width - INVITATION - 48, 28)
            if piece is not None:
                source = "  ·  ".join(filter(None, (piece.title, piece.credit)))
                write((Span(source, False),), foot, (15,), palette.FAINT, align=0)
            if self._library.playable:
                pill = foot._replace(x=width - INVITATION - 10, width=INVITATION)
                corners = pill[:2], (pill.x + pill.width, pill.y + pill.height)
                imgui.get_window_draw_list().add_rect_filled(
                    *corners, widgets.packed(palette.TEAL), 14
                )
                write((Span(self._invitation, False),), pill, (21, 16), palette.SKY, bold=True)
