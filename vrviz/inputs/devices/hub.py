"""All connected devices as one input, with the thread that finds them."""

import atexit
import logging
import threading
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from vrviz.actions import Action
from vrviz.config import user_folder
from vrviz.inputs.devices import legend
from vrviz.inputs.devices.adapter import MODELS, Adapter, DeviceState, Names
from vrviz.inputs.devices.buses import system_buses
from vrviz.inputs.devices.buses.gamepads import GamepadBus
from vrviz.inputs.devices.connection import Connection
from vrviz.inputs.devices.gloves.calibration import Calibrations
from vrviz.inputs.devices.ports import Bus, Port
from vrviz.inputs.devices.recording import Recorder
from vrviz.inputs.devices.settings import DeviceSettings, load_settings
from vrviz.inputs.events import Cue, Event, Hand, Hold, Motion, Point, Presence

#: Each of these replaces the one before it from the same source.
_STATES = (Point, Motion, Hand, Hold)
_JOIN_SECONDS = 2.0

_log = logging.getLogger(__name__)


class Devices:
    """An `Input` for every Wiimote, glove, gamepad and SpaceMouse, whenever they come and go."""

    def __init__(
        self,
        config: DeviceSettings | None = None,
        *,
        buses: Sequence[Bus] | None = None,
        record: Path | None = None,
        remember: bool = True,
        scan_seconds: float = 1.0,
    ) -> None:
        """Start looking. Only bad settings or a bad `record` path raise, with `InputError`.

        `buses` replaces the system's. Without `remember`, new calibrations are not saved.
        """
        self.settings = config or load_settings()
        #: Ports that were found but could not be opened, and why.
        self.refused: dict[Port, str] = {}
        #: Buses that cannot be scanned, and why.
        self.unavailable: dict[Bus, str] = {}
        #: Set once every bus has been looked at.
        self.scanned = threading.Event()
        self._recorder = Recorder(record) if record else None
        self._buses = system_buses(self.settings) if buses is None else buses
        self._gamepads = [bus for bus in self._buses if isinstance(bus, GamepadBus)]
        self._calibrations = Calibrations(user_folder() / "gloves", save=remember)
        self._names = Names()
        self._events: deque[Event] = deque()
        # The scanner replaces its dictionaries whole, so other threads read them without a lock.
        self._connections: dict[Port, Connection] = {}
        self._share = 0.0
        self._closing = threading.Event()
        self._scanner = threading.Thread(
            target=self._keep_scanning, args=[scan_seconds], name="vrviz devices", daemon=True
        )
        self._scanner.start()
        atexit.register(self.close)  # or a Wiimote could be left rumbling

    def poll(self) -> list[Event]:
        for bus in self._gamepads:
            bus.tend()
        events: list[Event] = []
        latest: dict[tuple[type, str], int] = {}
        for _ in range(len(self._events)):
            event = self._events.popleft()
            if not isinstance(event, _STATES):
                latest.clear()  # a click belongs where the pointer was at the time
                events.append(event)
            elif (at := latest.setdefault((type(event), event.source), len(events))) < len(events):
                events[at] = event
            else:
                events.append(event)
        return events

    def cue(self, cue: Cue, source: str) -> None:
        if connection := self._find(source):
            connection.cues.append(cue)

    def show(self, share: float) -> None:
        self._share = share
        for connection in self._connections.values():
            connection.share = share

    def hint(self, source: str, action: Action) -> str | None:
        if connection := self._find(source):
            adapter = connection.adapter
            return legend.hint(adapter.bindings, action, adapter.driver.absent)
        return None

    def legend(self, source: str) -> list[tuple[str, str]]:
        """Each control of `source` and what it does."""
        if connection := self._find(source):
            return legend.legend(connection.adapter.bindings, connection.adapter.driver.absent)
        return []

    def kind(self, source: str) -> str | None:
        """One of "wiimote", "glove", "gamepad" and "spacemouse", if `source` is ours."""
        connection = self._find(source)
        return connection.adapter.model.kind if connection else None

    def listing(self) -> list[DeviceState]:
        """The connected devices, then any that could not be opened."""
        states = [state for adapter in self.adapters() if (state := adapter.state())]
        return sorted(states, key=lambda state: state.source) + [
            DeviceState(port.name, MODELS[port.family].kind, f"{reason}; run vrviz doctor")
            for port, reason in self.refused.items()
        ]

    def adapters(self) -> list[Adapter]:
        """One for each open port, for reading only."""
        return [each.adapter for each in self._connections.values() if each.is_alive()]

    def calibrate(self, source: str) -> None:
        """Guide the wearer of the glove `source` through a calibration. Others need none."""
        if connection := self._find(source):
            connection.wants_calibration = True

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closing.set()
        self._scanner.join(_JOIN_SECONDS)
        for connection in self._connections.values():
            connection.closing = True
        for connection in self._connections.values():
            connection.join(_JOIN_SECONDS)
        for bus in self._gamepads:
            bus.close()
        if self._recorder:
            self._recorder.close()

    def _find(self, source: str) -> Connection | None:
        connections = self._connections.values()
        return next((each for each in connections if each.adapter.source == source), None)

    def _keep_scanning(self, seconds: float) -> None:
        self._closing.wait(0.02)  # loading libraries holds the GIL: let the constructor return
        while not self._closing.is_set():
            try:
                self._scan()
            except Exception:
                _log.exception("looking for devices failed")
                self._closing.wait(10 * seconds)
            self.scanned.set()
            self._closing.wait(seconds)

    def _scan(self) -> None:
        self._connections = {
            port: connection
            for port, connection in self._connections.items()
            if connection.is_alive()
        }
        refused, unavailable = {}, {}
        for bus in self._buses:
            try:
                ports = bus.scan()
            except (OSError, ImportError) as error:
                ports, unavailable[bus] = [], str(error)
            for port in ports:
                if port not in self._connections and not self._closing.is_set():
                    try:
                        self._connect(bus, port)
                    except OSError as error:
                        refused[port] = error.strerror or str(error)
        for port in refused.keys() - self.refused.keys():
            notice = f"{port.name} found, but {refused[port]}: run vrviz doctor"
            self._events.append(Presence(port.name, False, notice))
        self.refused, self.unavailable = refused, unavailable

    def _connect(self, bus: Bus, port: Port) -> None:
        link = bus.open(port)
        adapter = Adapter(port, self.settings, self._names, self._calibrations, self._events)
        recorder = self._recorder
        track = recorder.track(port, self._calibrations.get(port)) if recorder else None
        connection = Connection(link, adapter, track)
        connection.start()
        self._connections = self._connections | {port: connection}
        connection.share = self._share
