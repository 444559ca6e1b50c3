"""LucidGloves, which print a line of text for each sample. Nothing is ever sent to them."""

import math
import re
from typing import NamedTuple

from vrviz.inputs.devices.driver import Driver, Reading, clamp
from vrviz.inputs.devices.ports import Port
from vrviz.inputs.devices.settings import DeviceSettings

_TOKEN = re.compile(rb"([A-Z]|\([A-Z]+\))(\d{0,5})")
_LINE = re.compile(rb"(?:%b)+" % _TOKEN.pattern)
_LEGACY = re.compile(rb"\d{1,5}(?:&\d{1,5}){12}")
_FINGERS, _STICK = "ABCDE", "FG"
_LEGACY_FLAGS = "HIJKLM"
#: The trigger, grab and pinch flags follow the fingers, which postures read better.
_BUTTONS = {"H": "stick", "J": "a", "K": "b", "N": "menu"}
_ARDUINO, _ESP32 = 1023, 4095
#: Many gloves have no stick, and its pins float. A real one soon rests at the centre.
_CENTRED_SECONDS = 0.5


class Line(NamedTuple):
    values: dict[str, int]
    flags: frozenset[str]


def decode(line: bytes) -> Line | None:
    """Read one line; None for a boot message, or a line that is cut short or run together.

    >>> decode(b"A1B2C3D4E5J").flags, decode(b"C3D4E5")
    (frozenset({'J'}), None)
    """
    line = line.strip()
    if _LEGACY.fullmatch(line):
        numbers = [int(number) for number in line.split(b"&")]
        flags = frozenset(flag for flag, on in zip(_LEGACY_FLAGS, numbers[7:], strict=True) if on)
        return Line(dict(zip(_FINGERS + _STICK, numbers[:7], strict=True)), flags)
    if not _LINE.fullmatch(line):
        return None
    tokens = [(key.decode(), digits) for key, digits in _TOKEN.findall(line)]
    values = {key: int(digits) for key, digits in tokens if digits}
    flags = frozenset(key for key, digits in tokens if not digits)
    whole = len(dict(tokens)) == len(tokens) and all(finger in values for finger in _FINGERS)
    return Line(values, flags) if whole else None


class LucidGlove(Driver):
    def __init__(self, port: Port, settings: DeviceSettings) -> None:
        super().__init__(port, settings)
        self._stated = settings.lucidgloves.full_scale
        self._full = self._stated or _ARDUINO
        self._dead_zone = settings.glove.dead_zone
        self._centred_since = math.inf
        self._has_stick = False

    def receive(self, report: bytes, now: float) -> Reading | None:
        line = decode(report)
        if line is None:
            return None
        highest = max(line.values.get(key, 0) for key in _FINGERS + _STICK)
        if highest > (self._stated or _ESP32):
            return None
        if highest > self._full:
            self._full = _ESP32
        self.ready = True
        x, y = (clamp(line.values.get(key, 0) * 2 / self._full - 1) for key in _STICK)
        whole = all(key in line.values for key in _STICK)
        centred = whole and max(abs(x), abs(y)) <= self._dead_zone
        self._centred_since = min(self._centred_since, now) if centred else math.inf
        self._has_stick |= now - self._centred_since >= _CENTRED_SECONDS
        self.absent = frozenset(() if self._has_stick else ("stick", "stick-x", "stick-y"))
        return Reading(
            frozenset(name for flag, name in _BUTTONS.items() if flag in line.flags),
            {"stick-x": x, "stick-y": y} if self._has_stick and whole else {},
            bends=tuple(line.values[finger] / self._full for finger in _FINGERS),
            # The firmware is learning the hand anew, so its numbers mean nothing yet.
            suspect="O" in line.flags,
        )
