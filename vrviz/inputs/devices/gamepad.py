"""Gamepads. SDL knows their protocols, so a report here is the state that SDL gave."""

import struct
from dataclasses import replace

from vrviz.inputs.devices.controls import GAMEPAD_AXES, GAMEPAD_BUTTONS
from vrviz.inputs.devices.driver import Driver, Reading, Rumble, clamp
from vrviz.inputs.devices.ports import Port
from vrviz.inputs.devices.settings import DeviceSettings
from vrviz.inputs.events import Cue

#: A bit for each button and then the axes, in SDL's order.
REPORT = struct.Struct("<H6h")
BUTTON_COUNT = 15

_BUTTONS = list(GAMEPAD_BUTTONS)[:BUTTON_COUNT]
_TRIGGERS = list(GAMEPAD_BUTTONS)[BUTTON_COUNT:]
#: A trigger is a button too: down past the first, up again below the second.
_PULLED, _LET_GO = 0.6, 0.4


class Gamepad(Driver):
    streams = False

    def __init__(self, port: Port, settings: DeviceSettings) -> None:
        super().__init__(port, settings)
        self._rumbles = settings.gamepad.rumble
        self._rumble = Rumble()
        self._reading = Reading()

    def receive(self, report: bytes, now: float) -> Reading:
        if len(report) != REPORT.size:
            return replace(self._reading, suspect=True)
        self.ready = True
        bits, *values = REPORT.unpack(report)
        axes = {
            name: clamp(value / (-32767 if name.endswith("-y") else 32767))
            for name, value in zip(GAMEPAD_AXES, values, strict=True)
        }
        down = {name for bit, name in enumerate(_BUTTONS) if bits >> bit & 1}
        was = self._reading.down
        down.update(
            name for name in _TRIGGERS if axes[name] > (_LET_GO if name in was else _PULLED)
        )
        self._reading = Reading(frozenset(down), axes)
        return self._reading

    def tick(self, now: float) -> Reading:
        if self._rumble.switch(now):
            self.outbox.append(bytes([self._rumble.on]))
        return self._reading

    def cue(self, cue: Cue, now: float) -> None:
        if self._rumbles:
            self._rumble.start(cue, now)
