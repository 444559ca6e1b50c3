"""What the desk needs of a panel."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Literal

from vrviz.control.controller import Controller
from vrviz.scene.head import Rect

MARGIN = 10


def sidebar(desk: tuple[float, float]) -> float:
    """The width of the column at the right."""
    return min(max(desk[0] * 0.225, 290), 400)


def centred(desk: tuple[float, float], width: float, height: float) -> Rect:
    width, height = min(width, desk[0] - 2 * MARGIN), min(height, desk[1] - 2 * MARGIN)
    return Rect((desk[0] - width) / 2, (desk[1] - height) / 2, width, height)


class Panel(ABC):
    #: Tells a display where to hang it.
    name: str
    #: Whether it is one of the lasting panels, which the focus visits and which can be hidden.
    docked = True
    #: The side of the desk that it takes from the scene.
    edge: Literal["right", "bottom"] | None = None
    #: Whether it takes all input until it is closed. Labels make no room for so brief a visit.
    modal = False
    #: Whether pointers stop at it.
    solid = True

    def __init__(self, controller: Controller) -> None:
        self.controller, self.model = controller, controller.model

    @abstractmethod
    def rect(self, desk: tuple[float, float]) -> Rect:
        """The most of the desk that it may draw on."""

    @abstractmethod
    def stamp(self) -> Hashable:
        """Everything that it shows, so that it is drawn only on a change. None puts it away."""

    def passes(self, before: Hashable, stamp: Hashable) -> int:
        """Frames to draw for a change, as ImGui sizes things by the frame before.

        With 0, it waits until such changes have ceased.
        """
        return 2

    @abstractmethod
    def draw(self) -> None: ...
