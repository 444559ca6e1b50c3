"""All the panels of a viewer: which are on show, which has the pointer, which has the keys."""

import math
from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from vrviz.displays.display import Display
from vrviz.panels.panel import Panel
from vrviz.panels.surface import Surface
from vrviz.scene.head import Ray, Rect


class Touch(NamedTuple):
    panel: Panel
    #: On the desk.
    place: tuple[float, float]
    distance: float


class Desk:
    def __init__(self, display: Display, panels: Sequence[Panel], font: str | None) -> None:
        """Later panels lie over earlier ones."""
        self.panels = panels
        self.hidden = False
        #: The panel that arrows and select go to.
        self.focused: Panel | None = None
        #: What the panels cover, and what those along the edges leave.
        self.taken: tuple[Rect, ...] = ()
        self.free = Rect(0, 0, *display.size)
        self._display, self._font = display, font
        self._surfaces: dict[Panel, Surface] = {}
        self._stamps: dict[Panel, Hashable] = {}
        self._lit: Panel | None = None
        self._drawn: list[Surface] = []
        self._size = display.size, display.scale
        self._pointed: Panel | None = None

    @property
    def shown(self) -> list[Panel]:
        return [panel for panel in self.panels if self._stamps.get(panel) is not None]

    @property
    def typing(self) -> Panel | None:
        return next((panel for panel in self.shown[::-1] if self.surface(panel).typing), None)

    @property
    def settled(self) -> bool:
        return not any(own.owed or own.resting for own in map(self.surface, self.shown))

    @property
    def repainted(self) -> bool:
        """Whether a panel's new picture is waiting for the next render."""
        return bool(self._drawn)

    def surface(self, panel: Panel) -> Surface:
        if panel not in self._surfaces:
            self._surfaces[panel] = Surface(self._display, self._font, self.panels.index(panel))
        return self._surfaces[panel]

    def touch(self, ray: Ray, only: Panel | None = None) -> Touch | None:
        """The topmost panel on a ray. Given `only`, where it meets that one's plane."""
        met: dict[Hashable, tuple[float, float, float]] = {}
        for panel in [only] if only else self.shown[::-1]:
            surface = self.surface(panel)
            if panel.solid and (bounds := surface.bounds):
                if (plane := surface.mount.get_key()) not in met:
                    met[plane] = surface.meet(ray)
                x, y, distance = met[plane]
                if only or (0 <= x - bounds.x < bounds.width and 0 <= y - bounds.y < bounds.height):
                    return Touch(panel, (x, y), distance)
        return None

    def point(self, touch: Touch | None) -> None:
        panel = touch.panel if touch else None
        if self._pointed not in (None, panel) and self._pointed in self.shown:
            self.surface(self._pointed).point(None)
        if touch is not None:
            self.surface(touch.panel).point(touch.place)
        self._pointed = panel

    def update(self, seconds: float, most: float = math.inf) -> bool:
        """Says whether any picture has changed. It draws the panels in use, and `most` others."""
        for surface in self._drawn:
            surface.rest()
        self._drawn, changed = [], False
        resized, self._size = (
            self._size != (size := (self._display.size, self._display.scale)),
            size,
        )
        for panel in self.panels:
            stamp = None if self.hidden and panel.docked else panel.stamp()
            before, self._stamps[panel] = self._stamps.get(panel), stamp
            if stamp is None:
                if before is not None:
                    self.surface(panel).put_away()
                    changed = True
                continue
            surface = self.surface(panel)
            if surface.resting:
                surface.resting -= 1
                surface.owed = max(surface.owed, not surface.resting)
            if stamp != before or resized:
                rect = panel.rect(self._display.size)
                surface.place(rect, self._display.mount(panel.name, rect))
                if passes := 3 if before is None else panel.passes(before, stamp):
                    surface.owed = max(surface.owed, passes)
                else:
                    surface.defer()
            if (panel is self.focused) != (panel is self._lit):
                surface.owed = max(surface.owed, 3)
            used = panel.modal or panel in (self._pointed, self.focused, self._lit)
            if surface.owed and (used or most > 0):
                most -= not used
                if surface.frame(seconds, partial(self._draw, panel)):
                    self._drawn.append(surface)
        self._lit = self.focused
        if changed := changed or resized or bool(self._drawn):
            self._measure()
        return changed

    def _draw(self, panel: Panel) -> None:
        gained = panel is self.focused and panel is not self._lit
        if gained:
            imgui.set_next_window_focus()
        panel.draw()
        if gained or (panel is self._lit and panel is not self.focused):
            imgui.set_nav_cursor_visible(gained)

    def _measure(self) -> None:
        """The scene gets what is left once the panels along the edges are cut off."""
        bounds = {panel: rect for panel in self.shown if (rect := self.surface(panel).bounds)}
        self.taken = tuple(rect for panel, rect in bounds.items() if not panel.modal)
        width, height = self._display.size
        right = min(
            (rect.x for panel, rect in bounds.items() if panel.edge == "right"), default=width
        )
        bottom = min(
            (rect.y for panel, rect in bounds.items() if panel.edge == "bottom"), default=height
        )
        self.free = Rect(0, 0, right, bottom)

    def close(self) -> None:
        for surface in self._surfaces.values():
            surface.close()
