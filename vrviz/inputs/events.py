"""What any input tells the viewer, and what the viewer tells it back.

`source` names one device for as long as it is connected: "mouse", "Wiimote 1", "Gamepad 2".
An input sends nothing while it rests, so every event but `Presence` and `Hand` is activity.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from vrviz.actions import Action, Axis

Vector = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Press:
    source: str
    action: Action


@dataclass(frozen=True, slots=True)
class Motion:
    """All that `source` holds now. It lasts until its next `Motion`; an empty one stops it."""

    source: str
    speeds: Mapping[Axis, float]


@dataclass(frozen=True, slots=True)
class Point:
    """A place on the screen, from (0, 0) at the top left to (1, 1); None when pointing away."""

    source: str
    place: tuple[float, float] | None
    #: Whether a near miss counts as the nearest target, as an unsteady hand needs.
    snap: bool = False


@dataclass(frozen=True, slots=True)
class Aim:
    """A ray in the world, in metres, from a tracked controller or hand."""

    source: str
    origin: Vector
    direction: Vector


@dataclass(frozen=True, slots=True)
class Button:
    """The pointer's select button. With no pointer, send `Press(source, Action.SELECT)`."""

    source: str
    down: bool


@dataclass(frozen=True, slots=True)
class Hold:
    """How far a held decision has come, from 0 to 1, for the ring. 0 puts the ring away."""

    source: str
    action: Action
    fraction: float


@dataclass(frozen=True, slots=True)
class Hand:
    """A hand as it is read: the bend of each finger from thumb to little, 0 straight, 1 curled."""

    source: str
    curls: tuple[float, ...]
    posture: str | None
    #: What calibration asks the wearer to do now, if it is under way.
    prompt: str = ""


@dataclass(frozen=True, slots=True)
class Presence:
    """A device came, went, or has something to say. Going releases all that it held."""

    source: str
    connected: bool
    notice: str = ""


@dataclass(frozen=True, slots=True)
class Wheel:
    """Notches away from the person, at the pointer."""

    source: str
    notches: float


@dataclass(frozen=True, slots=True)
class Pan:
    """The view dragged by shares of the screen's height, rightwards and downwards."""

    source: str
    by: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Typed:
    """Text for the field that is being edited, or an editing key such as "ctrl+a"."""

    source: str
    text: str = ""
    key: str = ""


Event = Press | Motion | Point | Aim | Button | Hold | Hand | Presence | Wheel | Pan | Typed


class Cue(StrEnum):
    """A moment worth a sound or a rumble."""

    SELECT = "select"
    ACCEPT = "accept"
    REJECT = "reject"
    BACK = "back"
    REFUSE = "refuse"
    COMPLETE = "complete"


class Input(Protocol):
    """Called on the render thread, so nothing here may wait."""

    def poll(self) -> list[Event]:
        """What happened since the last frame."""

    def cue(self, cue: Cue, source: str) -> None:
        """`source` caused `cue`; it may be another input's."""

    def show(self, share: float) -> None:
        """How much is covered now, from 0 to 1."""

    def hint(self, source: str, action: Action) -> str | None:
        """What to press for `action`, such as "A"; None if unbound or `source` is not ours."""

    def close(self) -> None: ...
