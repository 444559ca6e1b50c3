"""Two eyes on one screen: side by side, or in red and cyan."""

import panda3d.core as p3d

from vrviz.displays import layers
from vrviz.displays.graphics import Graphics
from vrviz.displays.optics import NEAR, lens_of, matrix
from vrviz.displays.screen import Screen
from vrviz.preferences import Preferences
from vrviz.scene.camera import View
from vrviz.scene.draw import gpu
from vrviz.scene.head import Head, Rect

#: The screen's plane lies at this share of the way to what is orbited. That is about the floor's
#: near edge, so the scene stays behind the panels, which are drawn over it.
FRONT = 0.8
#: The photographer's rule: eyes a thirtieth of that distance apart.
BASE = 1 / 30


class _Stereo(Screen):
    """The eyes look straight ahead, and their frames meet in the plane where the panels hang."""

    stereo = True

    def __init__(self, graphics: Graphics, preferences: Preferences, window: bool) -> None:
        self._settings = preferences.stereo
        self._eyes = [p3d.NodePath(p3d.Camera(side)) for side in ("left", "right")]
        super().__init__(graphics, preferences, window)
        self.region.active = False
        for eye in self._eyes:
            eye.reparent_to(self.camera)

    def _aim(self, view: View, free: Rect) -> Head:
        settings, head = self._settings, Head(view.pose(), self.size, self.focal, free.centre)
        plane = max(settings.convergence or view.distance * FRONT, 2 * NEAR)
        apart = plane * BASE if settings.eye_distance is None else settings.eye_distance
        self.camera.set_mat(matrix(head.pose))
        self._hang_desk(head, plane)
        for eye, side in zip(self._eyes, (1, -1) if settings.swap else (-1, 1), strict=True):
            eye.set_x(side * apart / 2)
            eye.node().set_lens(lens_of(head, -side * apart / 2 / plane))
        return head


class SideBySide(_Stereo):
    draws_mouse = True

    def _furnish(self) -> None:
        for i, eye in enumerate(self._eyes):
            self.output.make_mono_display_region(i / 2, (i + 1) / 2, 0, 1).camera = eye
        # A multisampled buffer is resolved only within the last region that was drawn.
        layers.flat(self.output)

    def _resize(self, width: float, height: float) -> None:
        super()._resize(width if self._settings.squeezed else width / 2, height)


class Anaglyph(_Stereo):
    def _furnish(self) -> None:
        self._buffers: list[p3d.GraphicsOutput] = []
        self._pictures = left, right = gpu.texture(), gpu.texture()
        _, root = layers.flat(self.output)
        layers.filled(root, "anaglyph").set_shader_inputs(left=left, right=right)

    def _resize(self, width: float, height: float) -> None:
        super()._resize(width, height)
        for buffer in self._buffers:
            self.graphics.remove(buffer)
        self._buffers = [
            layers.textured(self.graphics, self.output, self._pixels, self.quality.samples, *each)
            for each in zip(self._eyes, self._pictures, strict=True)
        ]

    def render(self, changed: bool) -> None:
        for buffer in self._buffers:
            buffer.set_active(changed)
        super().render(changed)
