"""What every driver has in common. A driver sees bytes and a clock, and does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from vrviz.inputs.devices.ports import Port
from vrviz.inputs.devices.settings import DeviceSettings
from vrviz.inputs.events import Cue

Place = tuple[float, float]

#: Seconds of rumble for each cue: on, then off and on again.
RUMBLES = {
    Cue.SELECT: (0.04,),
    Cue.ACCEPT: (0.12,),
    Cue.REJECT: (0.06, 0.08, 0.06),
    Cue.BACK: (0.07,),
    Cue.REFUSE: (0.04, 0.05, 0.04, 0.05, 0.04),
    Cue.COMPLETE: (0.1, 0.08, 0.1, 0.08, 0.3),
}


@dataclass(frozen=True, slots=True)
class Reading:
    """The whole state of a device's controls at one moment."""

    down: frozenset[str] = frozenset()
    #: From -1 to 1, rightwards, upwards or forwards.
    axes: Mapping[str, float] = field(default_factory=dict)
    #: Where it points, before smoothing; (0, 0) is the top left of the screen.
    place: Place | None = None
    #: How far `place` wanders when the device lies still.
    jitter: float = 0.0
    #: Uncalibrated finger sensors from thumb to little, as shares of their full scale.
    bends: tuple[float, ...] = ()
    #: The report was damaged, so nothing may begin or complete for a moment.
    suspect: bool = False


class Rumble:
    """Plays a pattern of pulses on a motor that is either on or off."""

    def __init__(self) -> None:
        self.on = False
        self._switches: list[float] = []

    def start(self, cue: Cue, now: float) -> None:
        self._switches = [now]
        for seconds in RUMBLES[cue]:
            self._switches.append(self._switches[-1] + seconds)

    def switch(self, now: float) -> bool:
        """Follow the pattern, and say whether `on` has changed."""
        was = self.on
        self.on = sum(moment <= now for moment in self._switches) % 2 == 1
        return self.on != was


class Driver(ABC):
    #: Whether reports keep coming at rest, so that silence means that the device is gone.
    streams: ClassVar[bool] = True

    def __init__(self, port: Port, settings: DeviceSettings) -> None:
        #: Whether a device has answered and can be used.
        self.ready = False
        #: Reports to be written, oldest first.
        self.outbox: list[bytes] = []
        #: From 0 to 1, where the device tells.
        self.battery: float | None = None
        self.battery_low = False
        #: A few words on its state.
        self.detail = port.name
        #: Controls of its kind that this device lacks now.
        self.absent: frozenset[str] = frozenset()

    @abstractmethod
    def receive(self, report: bytes, now: float) -> Reading | None:
        """Take one report. Any bytes at all are allowed."""

    def tick(self, now: float) -> Reading | None:
        """Let time pass. A device that does not stream returns its present state."""
        return None

    def cue(self, cue: Cue, now: float) -> None:  # noqa: B027
        """Rumble, if it can."""

    def show(self, share: float) -> None:  # noqa: B027
        """Show progress, if it can."""

    def stop(self) -> None:  # noqa: B027
        """Leave the device quiet."""


def clamp(value: float, low: float = -1.0, high: float = 1.0) -> float:
    return low if value < low else high if value > high else value
