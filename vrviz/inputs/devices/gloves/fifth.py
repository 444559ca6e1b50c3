"""5DT Data Glove 5 and 14 Ultra. The wire format is the one that VRPN reads."""

import struct

from vrviz.inputs.devices.controls import GLOVE_AXES, GLOVE_BUTTONS
from vrviz.inputs.devices.driver import Driver, Reading
from vrviz.inputs.devices.ports import Port
from vrviz.inputs.devices.settings import DeviceSettings

_FULL = 4095
_FIVE_SENSORS = 0x10
_LENGTH = 64


def decode(report: bytes, product: int) -> tuple[int, ...] | None:
    """The five or fourteen sensors of a report; None if it is damaged."""
    if len(report) < _LENGTH:
        return None
    words = struct.unpack_from(">14H", report)
    sensors = words[::3] if product & _FIVE_SENSORS else words
    return sensors if max(sensors) <= _FULL else None


class FifthGlove(Driver):
    def __init__(self, port: Port, settings: DeviceSettings) -> None:
        super().__init__(port, settings)
        self.absent = frozenset(GLOVE_BUTTONS | GLOVE_AXES)
        self._product = port.product

    def receive(self, report: bytes, now: float) -> Reading | None:
        sensors = decode(report, self._product)
        if sensors is None or not any(sensors):  # all zero: a radio port with no glove on it
            return None
        self.ready = True
        if len(sensors) == 5:
            return Reading(bends=tuple(value / _FULL for value in sensors))
        # Two joints for each finger, then its spread from the next, which no posture uses.
        joints = zip(sensors[::3], sensors[1::3], strict=True)
        return Reading(bends=tuple((knuckle + second) / 2 / _FULL for knuckle, second in joints))
