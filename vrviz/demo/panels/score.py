"""The visitor's panel: the goal, the score against the machine, and three buttons."""

from collections.abc import Hashable

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.demo.game import Game, Stage
from vrviz.demo.library import Library
from vrviz.demo.panels.caption import HEIGHT, Banner
from vrviz.demo.panels.lettering import write
from vrviz.demo.wording import Caption, Span, Wording
from vrviz.palette import Colour
from vrviz.panels import widgets
from vrviz.scene.head import Rect

#: The width of the two scores together.
SCORES = 264
_ONWARDS = {Stage.FINISHED: "reveal", Stage.ANSWERED: "replay"}


class ScorePanel(Banner):
    def __init__(self, controller: Controller, game: Game, library: Library) -> None:
        super().__init__(controller)
        #: Seconds until the tour resumes, once they are few.
        self.countdown: int | None = None
        self._game = game
        self._general = Wording(library.playlist.options.captions)

    @property
    def caption(self) -> Caption:
        caption = self._game.caption() or self._general.caption("waiting")
        if self.countdown is None:
            return caption
        return Caption("countdown", self._wording.line("countdown", seconds=self.countdown), ())

    @property
    def _wording(self) -> Wording:
        return self._game.piece.wording if self._game.piece else self._general

    @property
    def _share(self) -> float:
        study = self.model.study
        return study.snapshot.share if study and self._game.stage is not Stage.OPENING else 0

    def stamp(self) -> Hashable:
        game = self._game
        return (self.caption, game.stage, game.cones, self._share) if self.shown else None

    def draw(self) -> None:
        caption, game, wording = self.caption, self._game, self._wording
        width = imgui.get_io().display_size.x
        with widgets.card(fill=True):
            room = Rect(22, 8, width - SCORES - 56, 46)
            write(caption.headline, room, (36, 31, 27, 20), bold=True, align=0)
            write(caption.detail, room._replace(y=52, height=38), (21, 16), align=0)
            if game.piece is None:
                return
            imgui.set_cursor_pos((22, HEIGHT - 48))
            imgui.push_style_var(imgui.StyleVar_.frame_padding, (16, 7))
            with widgets.font(21, bold=True):
                for action, name, enabled, colour in (
                    (Action.ACCEPT, _ONWARDS.get(game.stage, "take"), True, palette.GOLD),
                    (Action.BACK, "undo", game.cones and game.stage is not Stage.ANSWERED, None),
                    (Action.RESTART, "restart", game.cones, None),
                ):
                    words = text.visual(text.clip(wording.say(name), 32)).replace("#", "♯")
                    widgets.action_button(self.controller, action, words, bool(enabled), colour)
            imgui.pop_style_var()
            left = width - SCORES - 16
            _score(left, wording.say("you"), game.cones, palette.GOLD)
            _score(left + SCORES / 2, wording.say("machine"), game.piece.best or 0, palette.TEAL)
            _bar(Rect(left + 8, HEIGHT - 40, SCORES - 16, 22), self._share)


def _score(x: float, who: str, cones: int, colour: Colour) -> None:
    write((Span(who, False),), Rect(x, 10, SCORES / 2, 24), (21, 16), palette.MUTED)
    write((Span(f"{cones:,}", False),), Rect(x, 32, SCORES / 2, 70), (62, 42), colour, bold=True)


def _bar(room: Rect, share: float) -> None:
    canvas = imgui.get_window_draw_list()
    for part, colour in ((1, palette.CONTROL), (share, palette.COVERED)):
        if part:
            corner = room.x + max(room.width * part, 12), room.y + room.height
            canvas.add_rect_filled(room[:2], corner, widgets.packed(colour), 6)
    write((Span(text.percent(share), False),), room, (16,), bold=True)
