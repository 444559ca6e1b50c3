"""Three steps, drawn for the device in the visitor's hand and worded from its bindings."""

from collections.abc import Hashable, Mapping
from typing import cast

from imgui_bundle import imgui

from vrviz import palette
from vrviz.actions import Action
from vrviz.app.viewer import Viewer
from vrviz.demo.game import Game
from vrviz.demo.panels import caption, drawings
from vrviz.demo.panels.lettering import write
from vrviz.demo.playlist import DeviceKind
from vrviz.demo.wording import Line, Span, fill
from vrviz.inputs.desktop import KEYBOARD, MOUSE
from vrviz.inputs.devices import load_settings
from vrviz.inputs.events import Hand
from vrviz.panels import gauge, widgets
from vrviz.panels.panel import MARGIN, Panel
from vrviz.scene.head import Rect

WIDTH, STEP = 264, 160
#: For each step, the controls to light: by the name of an action, or as they are labelled.
_LIT: dict[DeviceKind, tuple[tuple[str, ...], ...]] = {
    "keyboard": (("left", "right"), ("accept",), ("back",)),
    "mouse": ((drawings.POINT,), ("click",), ("right click",)),
    "wiimote": ((drawings.POINT, "left", "right"), ("select",), ("back",)),
    "gamepad": (("left", "right"), ("select",), ("back",)),
    "glove": (("right",), ("accept",), ("back",)),
    "spacemouse": (("right",), ("select",), ("back",)),
    "controller": ((drawings.POINT,), ("click",), ("back",)),
    "hand": (("Point",), ("select",), ("back",)),
}


class PromptPanel(Panel):
    name = "table"
    edge = "right"
    docked = False
    shown = False

    def __init__(
        self, viewer: Viewer, game: Game, prompts: Mapping[DeviceKind, tuple[str, str, str]]
    ) -> None:
        super().__init__(viewer.controller)
        self._devices, self._game, self._prompts = viewer.devices, game, prompts
        glove = (viewer.devices.settings if viewer.devices else load_settings()).glove
        #: The fingers of each posture, by its label. One that may be anyhow is drawn curled.
        self._postures = {
            glove.buttons()[name]: tuple(0.9 * (high == 1) for _, high in bends)
            for name, bends in glove.ranges().items()
        }

    @property
    def kind(self) -> DeviceKind:
        source = self.model.source
        if source in (KEYBOARD, MOUSE):
            return cast(DeviceKind, source)
        if kind := self._devices and self._devices.kind(source):
            return cast(DeviceKind, kind)
        # Anything else came with a headset: a bare hand if it selects by a posture.
        return "hand" if self.controller.hint(Action.SELECT) in self._postures else "controller"

    @property
    def steps(self) -> tuple[Line, ...]:
        controls = self._game.controls()
        return tuple(fill(step, controls) for step in self._prompts[self.kind])

    def rect(self, desk: tuple[float, float]) -> Rect:
        height = min(desk[1] - caption.HEIGHT - 3 * MARGIN, 3 * STEP + 10)
        return Rect(desk[0] - MARGIN - WIDTH, MARGIN, WIDTH, height)

    def stamp(self) -> Hashable:
        return (self.model.source, self.kind, self._game.step) if self.shown else None

    def draw(self) -> None:
        height = (imgui.get_io().display_size.y - 10) / 3
        controls = self._game.controls()
        with widgets.card(fill=True):
            canvas = imgui.get_window_draw_list()
            for i, (words, lit) in enumerate(zip(self.steps, _LIT[self.kind], strict=True)):
                top, now = 5 + i * height, i == self._game.step
                if now:
                    glow = widgets.packed(palette.faded(palette.CONTROL, 0.7))
                    canvas.add_rect_filled((7, top + 2), (WIDTH - 7, top + height - 2), glow, 8)
                labels = [controls.get(name, name) for name in lit]
                self._picture(68, top + height / 2, labels)
                colour = palette.TEXT if now else palette.MUTED
                room = Rect(132, top + 8, WIDTH - 142, 30)
                write((Span(str(i + 1), now),), room, (27,), colour, bold=True, align=0)
                write(
                    words,
                    room._replace(y=top + 36, height=height - 46),
                    (18, 16, 12),
                    colour,
                    align=0,
                )

    def _picture(self, x: float, y: float, labels: list[str]) -> None:
        kind, chord = self.kind, labels[0].removesuffix(" (hold)")
        if kind == "keyboard":
            drawings.draw(drawings.keys(labels), x, y, labels)
        elif kind in drawings.DRAWINGS:
            drawings.draw(drawings.DRAWINGS[kind], x, y, [*labels, *chord.split(" + ")])
        else:
            gauge.dial(x, y, Hand("", self._postures.get(chord, ()), " "), None)
