"""Talking to a Wiimote: start-up, the Nunchuk's coming and going, rumble and LEDs."""

import math
from collections.abc import Generator
from dataclasses import replace

from vrviz.inputs.devices.driver import Driver, Reading, Rumble, clamp
from vrviz.inputs.devices.ports import Port
from vrviz.inputs.devices.settings import DeviceSettings
from vrviz.inputs.devices.wiimote import reports
from vrviz.inputs.devices.wiimote.aim import Aim
from vrviz.inputs.devices.wiimote.reports import Acknowledgement, Memory, Report, Status, Travel
from vrviz.inputs.events import Cue

#: Yields requests, one at a time. Each is answered with its data, or None if it failed.
Dialogue = Generator[bytes, bytes | None]

_REPLY_SECONDS = 1.0
_TRIES = 2
_STATUS_SECONDS = 30.0
#: Without the reports we asked for, ask again after this long.
_MODE_SECONDS = 0.3
#: The turn of the wrist that steers at full speed.
_STEERING = math.radians(35)

_GRAVITY_COPIES = 0x16, 0x20
_CAMERA, _CAMERA_CONTROL, _CAMERA_FORMAT = 0xB00000, 0xB00030, 0xB00033
_SENSITIVITIES = (
    ("0200007101006400fe", "fd05"),
    ("0200007101009600b4", "b304"),
    ("020000710100aa0064", "6303"),
    ("020000710100c80036", "3503"),
    ("070000710100720020", "1f03"),
)
_EXTENSION = 0xA40000
_NUNCHUK_CONTROLS = frozenset({"c", "z", "stick-x", "stick-y"})
_ASK_STATUS = bytes([reports.ASK_STATUS, 0])


class Wiimote(Driver):
    def __init__(self, port: Port, settings: DeviceSettings) -> None:
        super().__init__(port, settings)
        self._settings = settings.wiimote
        self._aim = Aim(settings.wiimote)
        self._rumble = Rumble()
        self._gravity = reports.Gravity()
        self._reading = Reading()
        self._level = 0.0, 0.0
        self._leds = 0x10
        self._answered = self._plugged = self._unidentified = False
        self._started = self._filming = False
        self._nunchuk: tuple[Travel, Travel] | None = None
        self._dialogue: Dialogue | None = None
        self._request = b""
        self._tries = 0
        self._heard = self._reply_due = self._status_due = self._mode_due = -math.inf

    def receive(self, report: bytes, now: float) -> Reading | None:
        decoded, self._heard = reports.decode(report), now
        if decoded is None or not decoded.whole:
            # Its buttons are good enough to let go of something, but not to press it.
            down = self._reading.down
            if decoded:
                down &= decoded.buttons | _NUNCHUK_CONTROLS
            return replace(self._reading, down=down, suspect=True)
        if isinstance(decoded.reply, Status):
            self._take_status(decoded.reply, now)
        elif decoded.reply:
            self._take_reply(decoded.reply, now)
        elif report[0] == reports.EVERYTHING:
            self._mode_due = now + _MODE_SECONDS
            self._reading = self._read(decoded, now)
            return self._reading
        else:
            # Linux's own driver has chosen another mode. The buttons work meanwhile.
            down = decoded.buttons | self._reading.down & _NUNCHUK_CONTROLS
            self._reading = replace(self._reading, down=down)
            return self._reading
        return None

    def tick(self, now: float) -> None:
        if not self.ready and now - self._heard > _TRIES * _REPLY_SECONDS:
            # It went while it was being started.
            self._answered = self._plugged = self._unidentified = False
            self._dialogue, self._status_due = None, min(self._status_due, now + _REPLY_SECONDS)
        if self._rumble.switch(now):
            self._send(bytes([reports.RUMBLE, 0]))
        if self._answered and now >= self._mode_due:
            self._set_mode(now)
            self._status_due = now  # whoever changed the mode may have stopped the camera too
        if self._dialogue:
            if now >= self._reply_due:
                self._ask_again(now)
        elif self._answered and not self._started:
            self._begin(self._start(), now)
        elif self._unidentified:
            self._begin(self._identify(), now)
        elif now >= self._status_due:
            # Until the first answer this is the probe that tells a remote from an empty slot.
            self._status_due = now + (_STATUS_SECONDS if self._answered else _REPLY_SECONDS)
            self._send(_ASK_STATUS)

    def cue(self, cue: Cue, now: float) -> None:
        if self._settings.rumble:
            self._rumble.start(cue, now)

    def show(self, share: float) -> None:
        # One LED is always lit, to show the connection, and all four only when all is covered.
        leds = (0x10, 0x30, 0x70, 0xF0)[int(clamp(share, 0.0) * 3)]
        if leds != self._leds:
            self._leds = leds
            self._send(bytes([reports.LEDS, leds]))

    def stop(self) -> None:
        if self._answered:
            self.outbox += [
                bytes([reports.MODE, 0, reports.BUTTONS_ONLY]),
                bytes([reports.CAMERA_CLOCK, 0]),
                bytes([reports.CAMERA, 0]),
                bytes([reports.LEDS, 0x10]),
            ]

    def _read(self, report: Report, now: float) -> Reading:
        assert report.acceleration
        aim = self._aim
        place = aim.update(self._gravity.scale(report.acceleration), report.dots, now)
        down, axes = report.buttons, {}
        if self._nunchuk and (nunchuk := report.nunchuk):
            down |= {name for name, held in (("c", nunchuk.c), ("z", nunchuk.z)) if held}
            axes["stick-x"] = clamp(self._nunchuk[0].scale(nunchuk.stick[0]))
            axes["stick-y"] = clamp(self._nunchuk[1].scale(nunchuk.stick[1]))
        # Steering is measured from how the remote was held when a button went down.
        if not self._reading.down:
            self._level = aim.roll, aim.pitch
        axes["roll"] = clamp(math.remainder(aim.roll - self._level[0], math.tau) / _STEERING)
        axes["pitch"] = clamp((aim.pitch - self._level[1]) / _STEERING)
        self._describe()
        return Reading(down, axes, place, aim.jitter)

    def _describe(self) -> None:
        pointer = "infrared pointer" if self._aim.infrared else "tilt pointer"
        if self._settings.pointer == "none":
            pointer = "no pointer"
        self.detail = pointer + (", Nunchuk" if self._nunchuk else "")
        self.absent = frozenset() if self._nunchuk else _NUNCHUK_CONTROLS

    def _take_status(self, status: Status, now: float) -> None:
        self._answered = True
        self._status_due = now + _STATUS_SECONDS
        self.battery, self.battery_low = status.battery, status.battery_low
        if self._filming and not status.camera:
            self._started = self._filming = False
        if status.extension != self._plugged:
            self._plugged = self._unidentified = status.extension
            self._nunchuk = None
        self._set_mode(now)  # a status report stops the data until the mode is set again

    def _set_mode(self, now: float) -> None:
        self._mode_due = now + _MODE_SECONDS
        self._send(bytes([reports.MODE, 4, reports.EVERYTHING]))

    def _start(self) -> Dialogue:
        self._send(bytes([reports.LEDS, self._leds]))
        for address in _GRAVITY_COPIES:
            if gravity := reports.decode_gravity((yield reports.read(address, 10)) or b""):
                self._gravity = gravity
                break
        first, second = map(bytes.fromhex, _SENSITIVITIES[self._settings.sensitivity - 1])
        for request in (
            bytes([reports.CAMERA_CLOCK, 6]),
            bytes([reports.CAMERA, 6]),
            reports.write(_CAMERA_CONTROL, b"\x01"),
            reports.write(_CAMERA, first),
            reports.write(_CAMERA + 0x1A, second),
            reports.write(_CAMERA_FORMAT, b"\x01"),
            reports.write(_CAMERA_CONTROL, b"\x08"),
        ):
            if (yield request) is None:
                break  # a remote without a camera can still point by tilt
        else:
            self._filming = True
        self._mode_due = -math.inf
        self._describe()
        self.ready = self._started = True

    def _identify(self) -> Dialogue:
        """Set up whatever is in the socket. A plug that is half in reads as blank at first."""
        self._unidentified = False
        for _ in range(4):
            yield reports.write(_EXTENSION + 0xF0, b"\x55")
            yield reports.write(_EXTENSION + 0xFB, b"\x00")
            kind = ((yield reports.read(_EXTENSION + 0xFA, 6)) or b"\xff\xff")[-2:]
            if kind != b"\xff\xff":
                break
        else:
            self._plugged = False  # so the next status report tries again
        if kind == b"\0\0":
            travel = reports.decode_travel((yield reports.read(_EXTENSION + 0x20, 16)) or b"")
            if self._plugged and not self._unidentified:
                self._nunchuk = travel or (Travel(), Travel())

    def _begin(self, dialogue: Dialogue, now: float) -> None:
        self._dialogue = dialogue
        self._continue(None, now)

    def _continue(self, answer: bytes | None, now: float) -> None:
        assert self._dialogue
        try:
            self._request, self._tries = self._dialogue.send(answer), 0
        except StopIteration:
            self._dialogue = None
        else:
            self._ask_again(now)

    def _ask_again(self, now: float) -> None:
        if self._tries == _TRIES:
            self._continue(None, now)
        else:
            self._tries += 1
            self._reply_due = now + _REPLY_SECONDS
            self._send(self._request)

    def _take_reply(self, reply: Memory | Acknowledgement, now: float) -> None:
        """Replies to another program's requests arrive here too, so each must match ours."""
        if not self._dialogue:
            return
        kind = self._request[0]
        if isinstance(reply, Memory):
            if kind == reports.READ and reply.address == int.from_bytes(self._request[3:5]):
                self._continue(None if reply.error else reply.data, now)
        elif reply.report == kind and (reply.error or kind != reports.READ):
            self._continue(None if reply.error else b"", now)

    def _send(self, report: bytes) -> None:
        # Every output report also sets the motor.
        self.outbox.append(bytes([report[0], report[1] | self._rumble.on]) + report[2:])
