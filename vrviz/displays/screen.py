"""One flat picture: a window, or a buffer where there is to be none."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import panda3d.core as p3d

from vrviz.displays.graphics import Graphics
from vrviz.displays.quality import choose
from vrviz.inputs.events import Input
from vrviz.preferences import Preferences
from vrviz.scene.camera import View
from vrviz.scene.head import Head, Pose, Rect

#: Narrow, so that a nearer cone cannot pass for a taller one.
FIELD = math.radians(30)
NEAR, FAR = 0.1, 150.0
#: Panels and text shrink to fit a desk smaller than this.
SMALLEST = (1180, 660)
#: How far ahead of the eye the desk hangs, in metres.
DESK = 4.0


def matrix(pose: Pose) -> p3d.LMatrix4f:
    """A pose as the transform of a Panda3D camera, which looks along its y."""
    rows = np.eye(4)
    rows[:3, :3], rows[3, :3] = pose.axes[[0, 2, 1]], pose.position
    return p3d.LMatrix4f(*rows.ravel().tolist())


def lens_of(head: Head) -> p3d.PerspectiveLens:
    (width, height), (x, y) = head.size, head.centre
    lens = p3d.PerspectiveLens()
    lens.set_film_size(width, height)
    lens.set_focal_length(head.focal)
    lens.set_film_offset(width / 2 - x, y - height / 2)
    lens.set_near_far(NEAR, FAR)
    return lens


class Screen:
    inputs: Sequence[Input] = ()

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
        self.poll()

    def _open(self, preferences: Preferences) -> p3d.GraphicsWindow:
        pipe = self.graphics.pipe
        self._whole = pipe.display_width or 1 << 14, pipe.display_height or 1 << 14
        wanted = zip(preferences.size, self._whole, strict=True)
        width, height = (min(round(side * self._density), most) for side, most in wanted)
        self._windowed = width, height
        properties = p3d.WindowProperties(
            size=self._whole if preferences.fullscreen else self._windowed
        )
        properties.title, properties.fullscreen = "vrviz", preferences.fullscreen
        return self.graphics.window(properties, self.quality.samples)

    @property
    def focal(self) -> float:
        return self.size[1] / 2 / math.tan(FIELD / 2)

    def poll(self) -> bool:
        self.closed = isinstance(self.output, p3d.GraphicsWindow) and self.output.is_closed()
        pixels = self.output.get_x_size(), self.output.get_y_size()
        if pixels == self._pixels or min(pixels) < 1:
            return False
        self._pixels = width, height = pixels
        self.scale = min(self._density, width / SMALLEST[0], height / SMALLEST[1])
        self.size = width / self.scale, height / self.scale
        return True

    def look(self, view: View, free: Rect) -> Head:
        if self._head is None or (view, free, self.size) != self._seen:
            self._seen = view, free, self.size
            before, head = self._head, Head(view.pose(), self.size, self.focal, free.centre)
            self.camera.set_mat(matrix(head.pose))
            if before is None or (before.size, before.centre) != (head.size, head.centre):
                self.camera.node().set_lens(lens_of(head))
                (x, y), pixel = head.centre, DESK / head.focal
                rows = (
                    (pixel, 0, 0, 0),
                    (0, 0, -pixel, 0),
                    (0, pixel, 0, 0),
                    (-x * pixel, DESK, y * pixel, 1),
                )
                self.desk.set_mat(p3d.LMatrix4f(*(value for row in rows for value in row)))
            self._head = head
        return self._head

    def mount(self, panel: str, rect: Rect) -> p3d.NodePath[Any]:
        return self.desk

    def render(self, changed: bool) -> None:
        # An inactive window still takes in its events.
        self.output.set_active(changed)
        self.graphics.render()

    def retitle(self, title: str) -> None:
        self._request(p3d.WindowProperties(title=title))

    def toggle_fullscreen(self) -> None:
        if isinstance(self.output, p3d.GraphicsWindow):
            full = not self.output.is_fullscreen()
            self._windowed = self._pixels if full else self._windowed
            self._request(
                p3d.WindowProperties(fullscreen=full, size=self._whole if full else self._windowed)
            )

    def _request(self, properties: p3d.WindowProperties) -> None:
        if isinstance(self.output, p3d.GraphicsWindow):
            self.output.request_properties(properties)

    def close(self) -> None:
        self.graphics.close()
