"""One flat picture: a window, or a buffer where there is to be none."""

import math
import sys
from collections.abc import Sequence
from typing import Any

import panda3d.core as p3d

from vrviz.displays import monitors
from vrviz.displays.graphics import Graphics
from vrviz.displays.optics import lens_of, matrix, sheet
from vrviz.displays.quality import choose
from vrviz.inputs.events import Input
from vrviz.preferences import Preferences
from vrviz.scene.camera import View
from vrviz.scene.head import Head, Rect

#: Narrow, so that a nearer cone cannot pass for a taller one.
FIELD = math.radians(30)
#: Panels and text shrink to fit a desk smaller than this.
SMALLEST = (1180, 660)
#: How far ahead of the eye the desk hangs, in metres.
DESK = 4.0
_AHEAD = View(0, 0, 0, 0, 0, 0).pose()


class Screen:
    inputs: Sequence[Input] = ()
    stereo = draws_mouse = False
    home: View | None = None
    #: Whether full screen means all the monitors together.
    spans = False

    def __init__(self, graphics: Graphics, preferences: Preferences, window: bool) -> None:
        """Without `window`, `preferences.size` is the picture's own, and text is scaled to it."""
        self.graphics, self.closed = graphics, False
        self.quality = choose(preferences.quality, graphics.renderer)
        width, height = preferences.size
        if window:
            self._density = preferences.scale or graphics.pipe.get_display_zoom()
            self.output: p3d.GraphicsOutput = self._open(preferences)
        else:
            self._density = preferences.scale or max(min(width / 1600, height / 900), 1)
            self.output = graphics.buffer(preferences.size, self.quality.samples)
            self.output.set_sort(0)  # Last, as a window is.
        self.world: p3d.NodePath[Any] = p3d.NodePath("world")
        if self.quality.samples:
            self.world.set_antialias(p3d.AntialiasAttrib.M_multisample)
        self.camera = self.world.attach_new_node(p3d.Camera("eye"))
        self.region = self.output.make_mono_display_region()
        self.region.camera = self.camera
        self.desk = self.camera.attach_new_node("desk")
        self.size, self.scale = (0.0, 0.0), 1.0
        self._pixels = 0, 0
        self._head: Head | None = None
        self._seen: object = None
        self._furnish()
        self.poll()

    def _furnish(self) -> None:
        """The output is open and not yet measured: other displays add their own parts."""

    def _open(self, preferences: Preferences) -> p3d.GraphicsWindow:
        pipe, number = self.graphics.pipe, preferences.monitor
        self._spanning = self.spans and number is None
        area = monitors.monitor(number) if number else monitors.desktop() if self.spans else None
        self._origin = area.origin if area else None
        unknown = 1 << 14
        self._whole = (
            area.size if area else (pipe.display_width or unknown, pipe.display_height or unknown)
        )
        wanted = zip(preferences.size, self._whole, strict=True)
        width, height = (min(round(side * self._density), most) for side, most in wanted)
        self._windowed, self._full = (width, height), preferences.fullscreen
        properties = self._frame()
        properties.title, properties.cursor_hidden = "vrviz", self.draws_mouse
        return self.graphics.window(properties, self.quality.samples)

    def _frame(self) -> p3d.WindowProperties:
        size = self._whole if self._full else self._windowed
        properties = p3d.WindowProperties(size=size, fullscreen=self._full)
        if self._origin is not None:
            (x, y), (width, height) = self._origin, self._whole
            properties.set_origin(x + (width - size[0]) // 2, y + (height - size[1]) // 2)
            # Only X11 can give a chosen monitor to a window, and no system several.
            if self._spanning or sys.platform != "linux":
                properties.fullscreen, properties.undecorated = False, self._full
        return properties

    @property
    def focal(self) -> float:
        return self.size[1] / 2 / math.tan(FIELD / 2)

    def poll(self) -> bool:
        self.closed |= isinstance(self.output, p3d.GraphicsWindow) and self.output.is_closed()
        pixels = self.output.get_x_size(), self.output.get_y_size()
        if pixels == self._pixels or min(pixels) < 1:
            return False
        self._pixels = pixels
        self._resize(*pixels)
        return True

    def _resize(self, width: float, height: float) -> None:
        self.scale = min(self._density, width / SMALLEST[0], height / SMALLEST[1])
        self.size = width / self.scale, height / self.scale

    def look(self, view: View, free: Rect) -> Head:
        if self._head is None or (view, free, self.size) != self._seen:
            self._seen = view, free, self.size
            self._head = self._aim(view, free)
        return self._head

    def _aim(self, view: View, free: Rect) -> Head:
        before, head = self._head, Head(view.pose(), self.size, self.focal, free.centre)
        self.camera.set_mat(matrix(head.pose))
        if before is None or (before.size, before.centre) != (head.size, head.centre):
            self.camera.node().set_lens(lens_of(head))
            self._hang_desk(head, DESK)
        return head

    def _hang_desk(self, head: Head, ahead: float) -> None:
        pose = _AHEAD._replace(position=_AHEAD.axes[2] * ahead)
        self.desk.set_mat(sheet(pose, head.centre, ahead / head.focal))

    def mount(self, panel: str, rect: Rect) -> p3d.NodePath[Any]:
        return self.desk

    def render(self, changed: bool) -> None:
        # An inactive window still takes in its events.
        self.output.set_active(changed)
        self.graphics.render()

    def retitle(self, title: str) -> None:
        if isinstance(self.output, p3d.GraphicsWindow):
            self.output.request_properties(p3d.WindowProperties(title=title))

    def toggle_fullscreen(self) -> None:
        if isinstance(self.output, p3d.GraphicsWindow):
            self._full = not self._full
            self._windowed = self._pixels if self._full else self._windowed
            self.output.request_properties(self._frame())

    def close(self) -> None:
        self.graphics.close()
