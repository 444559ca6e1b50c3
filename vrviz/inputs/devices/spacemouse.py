"""3Dconnexion's SpaceMice: six axes and a few buttons, reported only when they change."""

import math
import struct
from typing import NamedTuple

from vrviz.inputs.devices.driver import Driver, Reading, clamp
from vrviz.inputs.devices.ports import UNIVERSAL_RECEIVER, Port
from vrviz.inputs.devices.settings import DeviceSettings

Triple = tuple[int, ...]

_FULL = 350
#: The cap cannot be pushed this far.
_IMPOSSIBLE = 8 * _FULL
#: A cap that is pushed keeps reporting; silence means that the radio link is lost.
_STALE_SECONDS = 0.5
#: How far the cap leans to step the focus, and how far it comes back before the next step.
_LEAN, _UNLEAN = 0.5, 0.3
_BUTTONS = ("left", "right", *(f"button-{number}" for number in range(3, 33)))
#: The device's y is towards the user and its z is down.
_AXES = (("x", 1), ("y", -1), ("z", -1), ("pitch", 1), ("roll", -1), ("twist", 1))


class Report(NamedTuple):
    translation: Triple | None = None
    rotation: Triple | None = None
    buttons: int | None = None
    #: From 0 to 1.
    battery: float | None = None


def decode(b: bytes) -> Report | None:
    """Read an input report; None if it is damaged or of another kind.

    >>> decode(bytes.fromhex("02 00 00 e2 ff 00 00")).rotation
    (0, -30, 0)
    """
    if len(b) < 2:
        return None
    if b[0] == 3:
        return Report(buttons=int.from_bytes(b[1:5], "little"))
    if b[0] == 0x17:
        return Report(battery=min(1, b[1] / 100))
    if b[0] not in (1, 2) or len(b) < 7:
        return None
    values = struct.unpack_from("<6h" if b[0] == 1 and len(b) >= 13 else "<3h", b, 1)
    if max(map(abs, values)) > _IMPOSSIBLE:
        return None
    return Report(values[:3], values[3:] or None) if b[0] == 1 else Report(rotation=values)


class SpaceMouse(Driver):
    streams = False

    def __init__(self, port: Port, settings: DeviceSettings) -> None:
        super().__init__(port, settings)
        self.ready = port.product != UNIVERSAL_RECEIVER
        self._translation: Triple = (0, 0, 0)
        self._rotation: Triple = (0, 0, 0)
        self._buttons: frozenset[str] = frozenset()
        self._leaning = False
        self._moved = -math.inf

    def receive(self, report: bytes, now: float) -> Reading | None:
        decoded = decode(report)
        if decoded is None:
            # The larger models have further reports, which do not concern us.
            return self._reading(suspect=True) if report[0] in (1, 2, 3) else None
        self.ready = True
        if decoded.battery is not None:
            self.battery, self.battery_low = decoded.battery, decoded.battery <= 0.1
        elif decoded.buttons is not None:
            bits = decoded.buttons
            self._buttons = frozenset(name for i, name in enumerate(_BUTTONS) if bits >> i & 1)
        else:
            self._translation = decoded.translation or self._translation
            self._rotation = decoded.rotation or self._rotation
            self._moved = now
        return self._reading()

    def tick(self, now: float) -> Reading:
        if now - self._moved > _STALE_SECONDS:
            self._translation = self._rotation = (0, 0, 0)
        return self._reading()

    def _reading(self, suspect: bool = False) -> Reading:
        values = zip(_AXES, self._translation + self._rotation, strict=True)
        axes = {name: clamp(sign * value / _FULL) for (name, sign), value in values}
        # No view rolls, so leaning the cap is free to step the focus. It pushes other axes a
        # little, and they push it, so whichever is strongest wins.
        roll = axes["roll"]
        strongest = abs(roll) >= max(map(abs, axes.values()))
        self._leaning = abs(roll) > _UNLEAN if self._leaning else strongest and abs(roll) > _LEAN
        down = self._buttons
        if self._leaning:
            down |= {"lean-right" if roll > 0 else "lean-left"}
        if self._leaning or strongest:
            axes = dict.fromkeys(axes, 0.0) | {"roll": roll}
        return Reading(down, axes, suspect=suspect)
