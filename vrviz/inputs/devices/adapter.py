"""One port's life, from bytes to events: arriving, working, falling silent and leaving."""

import itertools
import math
import threading
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from vrviz.inputs.devices.driver import Driver, Reading
from vrviz.inputs.devices.gamepad import Gamepad
from vrviz.inputs.devices.gloves.calibration import Calibrations
from vrviz.inputs.devices.gloves.fifth import FifthGlove
from vrviz.inputs.devices.gloves.glove import Glove
from vrviz.inputs.devices.gloves.lucid import LucidGlove
from vrviz.inputs.devices.mapper import Mapper
from vrviz.inputs.devices.ports import Family, Port
from vrviz.inputs.devices.settings import Bindings, DeviceSettings, GloveSettings, WiimoteSettings
from vrviz.inputs.devices.smoothing import Cursor, OneEuro
from vrviz.inputs.devices.spacemouse import SpaceMouse
from vrviz.inputs.devices.wiimote.remote import Wiimote
from vrviz.inputs.events import Cue, Event, Presence

#: After this much silence a streaming device lets go of everything, and after this much it is
#: lost. A DolphinBar slot or a serial port stays open when its device has gone.
_QUIET_SECONDS, _LOST_SECONDS = 0.3, 3.0


class Model(NamedTuple):
    driver: type[Driver]
    #: Its section of the settings.
    kind: str
    title: str


MODELS = {
    Family.WIIMOTE: Model(Wiimote, "wiimote", "Wiimote"),
    Family.FIFTH: Model(FifthGlove, "glove", "Glove"),
    Family.LUCID: Model(LucidGlove, "glove", "Glove"),
    Family.GAMEPAD: Model(Gamepad, "gamepad", "Gamepad"),
    Family.SPACEMOUSE: Model(SpaceMouse, "spacemouse", "SpaceMouse"),
}


@dataclass(frozen=True, slots=True)
class DeviceState:
    source: str
    #: "wiimote", "glove", "gamepad" or "spacemouse".
    kind: str
    state: str
    #: From 0 to 1, where the device tells.
    battery: float | None = None


class Names:
    """Gives each device the lowest free number of its kind, so one that returns has its own."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._lock = threading.Lock()

    def take(self, title: str) -> str:
        with self._lock:
            names = (f"{title} {number}" for number in itertools.count(1))
            name = next(name for name in names if name not in self._taken)
            self._taken.add(name)
            return name

    def free(self, name: str) -> None:
        with self._lock:
            self._taken.discard(name)


class Adapter:
    """Used by one thread. Others may read its attributes and `state`."""

    def __init__(
        self,
        port: Port,
        settings: DeviceSettings,
        names: Names,
        calibrations: Calibrations,
        events: deque[Event],
    ) -> None:
        self.port = port
        self.model = MODELS[port.family]
        self.bindings: Bindings = getattr(settings, self.model.kind)
        self.driver = self.model.driver(port, settings)
        #: None until a device answers on the port.
        self.source: str | None = None
        self.reading = Reading()
        self._events = events
        self._settings, self._names, self._calibrations = settings, names, calibrations
        self._mapper: Mapper | Glove | None = None
        self._heard = -math.inf
        self._warned = False

    @property
    def patience(self) -> float:
        """How long to wait for a report before `step` is due without one."""
        return 0.02 if self.source else 0.25

    def step(self, report: bytes, now: float) -> None:
        """Take `report`, which is empty if none came in time."""
        driver = self.driver
        reading = driver.receive(report, now) if report else None
        present = driver.tick(now)
        reading = reading or present
        if driver.ready and not self._mapper:
            self._arrive(now)
        if not (self._mapper and self.source):
            return
        silence = now - self._heard if driver.streams else 0
        if silence > _QUIET_SECONDS:
            self._events += self._mapper.release()
        if reading:
            self.reading, self._heard = reading, now
            self._events += self._mapper.update(reading, now)
        elif silence > _LOST_SECONDS:
            self.leave()
            return
        if driver.battery_low and not self._warned:
            self._warned = True
            self._events.append(Presence(self.source, True, f"{self.source}: battery low"))

    def cue(self, cue: Cue, now: float) -> None:
        if self.source:
            self.driver.cue(cue, now)

    def calibrate(self, now: float) -> None:
        if isinstance(self._mapper, Glove):
            self._events += self._mapper.calibrate(now)

    def leave(self) -> None:
        """Let go of all that the device held, and wait for the next one."""
        if self._mapper and self.source:
            self._events += self._mapper.release()
            self._events.append(Presence(self.source, False, f"{self.source} disconnected"))
            self._names.free(self.source)
        self.source = self._mapper = None
        self.reading, self._warned = Reading(), False
        self.driver = self.model.driver(self.port, self._settings)

    def state(self) -> DeviceState | None:
        source, mapper, driver = self.source, self._mapper, self.driver
        if source is None:
            return None
        words = [driver.detail]
        if isinstance(mapper, Glove) and mapper.calibrating:
            words.append("calibrating")
        if driver.battery_low:
            words.append("battery low")
        return DeviceState(source, self.model.kind, ", ".join(words), driver.battery)

    def _arrive(self, now: float) -> None:
        source, bindings = self._names.take(self.model.title), self.bindings
        if isinstance(bindings, GloveSettings):
            self._mapper = Glove(source, self.port, bindings, self._calibrations)
        elif isinstance(bindings, WiimoteSettings):
            cursor = Cursor(OneEuro(bindings.min_cutoff, bindings.beta))
            self._mapper = Mapper(source, bindings, cursor, confirm=True)
        else:
            self._mapper = Mapper(source, bindings)
        self.source, self._heard = source, now
        self._events.append(Presence(source, True, f"{source} connected"))
