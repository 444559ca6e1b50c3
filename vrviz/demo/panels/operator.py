"""The operator's panel: how the exhibit is doing, and the one way to end it from the floor."""

import time
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import timedelta

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.actions import Action
from vrviz.app.viewer import Viewer
from vrviz.demo.library import Library
from vrviz.inputs.desktop import KEYBOARD, MOUSE
from vrviz.inputs.events import Button, Event, Motion, Point, Press, Wheel
from vrviz.panels import widgets
from vrviz.panels.panel import Panel, centred
from vrviz.scene.head import Rect


@dataclass(frozen=True)
class History:
    """What the supervisor knows of the time before this viewer."""

    seconds: float = 0.0
    restarts: int = 0
    log: str = ""


class OperatorPanel(Panel):
    name = "dialog"
    docked, modal = False, True

    def __init__(self, viewer: Viewer, library: Library, history: History) -> None:
        super().__init__(viewer.controller)
        self.open = False
        self.visitors = 0
        #: The device that was last used, so that each can be tried.
        self.heard = ""
        self.rows: tuple[tuple[str, str], ...] = ()
        self._viewer, self._library, self._history = viewer, library, history
        self._start = self._counted = time.monotonic()
        self._frames, self._rate = 0, 0.0

    def admit(self, event: Event) -> bool:
        """While it is open, only the keyboard and the mouse count, and only for this panel."""
        if event == Press(KEYBOARD, Action.QUIT):
            self._viewer.quitting = True
        elif event == Press(KEYBOARD, Action.CANCEL):
            self.open = False
        if isinstance(event, Motion):
            return not event.speeds
        if isinstance(event, Button | Wheel) and event.source == MOUSE:
            pointer = self._viewer.pointers.all.get(MOUSE)
            on_it = pointer is not None and pointer.touch is not None
            return on_it or event == Button(MOUSE, False)
        return isinstance(event, Point) and event.source == MOUSE

    def rect(self, desk: tuple[float, float]) -> Rect:
        return centred(desk, 700, 440)

    def stamp(self) -> Hashable:
        """Asked once a frame, open or not, so it counts them too."""
        self._frames += 1
        if (elapsed := (now := time.monotonic()) - self._counted) >= 1:
            self._rate, self._frames, self._counted = self._frames / elapsed, 0, now
        self.rows = self._report(now - self._start) if self.open else ()
        return self.rows or None

    def _report(self, seconds: float) -> tuple[tuple[str, str], ...]:
        viewer, history, library = self._viewer, self._history, self._library
        whole, own = (timedelta(seconds=int(s)) for s in (history.seconds + seconds, seconds))
        rows = [
            ("Uptime", f"{whole}; this viewer {own}; {text.counted(history.restarts, 'restart')}"),
            ("Frame rate", f"{self._rate:.0f} a second, quality {viewer.display.quality.tier}"),
            ("Renderer", viewer.display.graphics.renderer),
            ("Visitors", f"{self.visitors:,} since this viewer started"),
            ("Playlist", str(library.playlist.path)),
            ("Log", history.log),
            ("Last input", self.heard),
        ]
        devices = viewer.devices.listing() if viewer.devices else []
        for device in devices:
            battery = "" if device.battery is None else f"; battery {device.battery:.0%}"
            rows.append((device.source, device.state + battery))
        rows += [("Devices", "none but the keyboard and mouse")] * (not devices)
        faults = [f"{item}: {fault}" for item, fault in dict(library.faults).items()]
        return (*rows, *(("Skipped", fault) for fault in (*library.playlist.faults, *faults)))

    def draw(self) -> None:
        imgui.set_next_window_bg_alpha(1)
        with widgets.card(fill=True):
            widgets.heading("Operator", size=21)
            with widgets.scrolling("report", -36):
                for name, value in self.rows:
                    widgets.line(name, palette.MUTED, 130)
                    imgui.same_line(140)
                    widgets.wrapped(value, palette.GOLD if name == "Skipped" else palette.TEXT, 15)
            if widgets.button("Close (Esc)"):
                self.open = False
            imgui.same_line()
            if widgets.button("End the exhibit (Ctrl+Q)", colour=palette.REJECTED):
                self._viewer.quitting = True
