"""What the viewer needs of any display."""

from collections.abc import Sequence
from typing import Any, Protocol

import panda3d.core as p3d

from vrviz.displays.graphics import Graphics
from vrviz.displays.quality import Quality
from vrviz.inputs.events import Input
from vrviz.scene.camera import View
from vrviz.scene.head import Head, Rect


class Display(Protocol):
    graphics: Graphics
    quality: Quality
    #: The window, or the picture off screen, that panels share their textures with.
    output: p3d.GraphicsOutput
    #: The root of the scene, in metres.
    world: p3d.NodePath[Any]
    #: The desk that panels are laid out on, in pixels, and texels to each of those.
    size: tuple[float, float]
    scale: float
    closed: bool
    #: Those that come with it, such as a headset's controllers.
    inputs: Sequence[Input]
    #: Whether each eye has a picture of its own, so that what is nearer must hide what is not.
    stereo: bool
    #: Whether the system's cursor would mislead, and the mouse needs a ring.
    draws_mouse: bool
    #: The view to rest at, where the scene is to surround people and not to fit a frame.
    home: View | None

    @property
    def focal(self) -> float:
        """As `Head.focal`; known before there is a head, to fit the camera with."""

    def poll(self) -> bool:
        """Take in what has happened to the display. Says whether it must be drawn again."""

    def look(self, view: View, free: Rect) -> Head:
        """Show the world from `view`, centred in the part of the desk that panels leave free.

        Returns the same object for as long as nothing moves.
        """

    def mount(self, panel: str, rect: Rect) -> p3d.NodePath[Any]:
        """The node for a panel at `rect`. Its x and y are the desk's pixels, right and down."""

    def render(self, changed: bool) -> None:
        """End the frame. Nothing need be drawn unless something has `changed`."""

    def close(self) -> None: ...
