"""Raw reports written to a file, one JSON object a line, and played back through the drivers."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from vrviz.inputs.devices.adapter import Adapter, Names
from vrviz.inputs.devices.gloves.calibration import Calibration, Calibrations
from vrviz.inputs.devices.ports import Port
from vrviz.inputs.devices.settings import DeviceSettings
from vrviz.inputs.events import Event
from vrviz_engine.errors import InputError

Happening = Literal["open", "in", "out", "calibrate", "gone"]

_HEADER = b'{"vrviz-reports":1}\n'
_YEAR = 366 * 24 * 3600
#: Every timer in a driver has run out after this much silence.
_SETTLED_SECONDS = 20.0

_log = logging.getLogger(__name__)


class _Entry(msgspec.Struct, omit_defaults=True):
    seconds: Annotated[float, msgspec.Meta(ge=0, le=_YEAR)]
    device: int
    what: Happening
    hex: str = ""
    port: Port | None = None
    calibration: Calibration | None = None


class Recorder:
    """Shared by the threads of all devices. It never replaces an existing file."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("xb", buffering=0)
            self._file.write(_HEADER)
        except OSError as error:
            raise InputError(
                f"{path}: cannot record there ({error.strerror}); name a new file"
            ) from None
        self._began = time.monotonic()
        self._lock = threading.Lock()
        self._devices = 0

    def track(self, port: Port, calibration: Calibration | None) -> Track:
        self._devices += 1
        # Recordings are for sending, and these two can hold a Bluetooth address.
        port = replace(port, path="", serial="")
        self.write(_Entry(time.monotonic(), self._devices, "open", "", port, calibration))
        return Track(self, self._devices)

    def write(self, entry: _Entry) -> None:
        entry.seconds = round(entry.seconds - self._began, 6)
        with self._lock:
            if self._file.closed:
                return
            try:
                self._file.write(msgspec.json.encode(entry) + b"\n")
            except OSError as error:
                _log.error("%s: recording stopped (%s)", self._file.name, error.strerror)
                self._file.close()

    def close(self) -> None:
        with self._lock:
            self._file.close()


@dataclass(frozen=True, slots=True)
class Track:
    """One device's part of a recording."""

    recorder: Recorder
    device: int

    def note(self, now: float, what: Happening, report: bytes = b"") -> None:
        self.recorder.write(_Entry(now, self.device, what, report.hex(" ")))


def replay(path: Path, settings: DeviceSettings) -> Iterator[tuple[float, Event]]:
    """Yield each event that a recording gives, with its time, as fast as it can be read."""
    names = Names()
    events: deque[Event] = deque()
    adapters: dict[int, Adapter] = {}
    stepped: dict[int, float] = {}

    def collect(device: int) -> Iterator[tuple[float, Event]]:
        adapters[device].driver.outbox.clear()
        while events:
            yield stepped[device], events.popleft()

    for entry, report in _entries(path):
        now, device = entry.seconds, entry.device
        # Holds and repeats go on between reports, as they do when a read times out.
        for other, adapter in adapters.items():
            until = min(now, stepped[other] + _SETTLED_SECONDS)
            while stepped[other] + adapter.patience < until:
                stepped[other] += adapter.patience
                adapter.step(b"", stepped[other])
                yield from collect(other)
        if entry.port:
            calibrations = Calibrations(None)
            if entry.calibration:
                calibrations.put(entry.port, entry.calibration)
            adapters[device] = Adapter(entry.port, settings, names, calibrations, events)
        if device not in adapters or entry.what == "out":
            continue
        stepped[device] = now
        if entry.what == "in":
            adapters[device].step(report, now)
        elif entry.what == "calibrate":
            adapters[device].calibrate(now)
        elif entry.what == "gone":
            adapters[device].leave()
        yield from collect(device)
        if entry.what == "gone":
            del adapters[device]


def _entries(path: Path) -> Iterator[tuple[_Entry, bytes]]:
    try:
        with path.open("rb") as file:
            if file.readline(100).strip() != _HEADER.strip():
                raise InputError(
                    f"{path}: not a recording; make one with `vrviz doctor --record FILE`"
                )
            for number, line in enumerate(file, 2):
                if not line.strip():
                    continue
                try:
                    entry = msgspec.json.decode(line, type=_Entry)
                    report = bytes.fromhex(entry.hex)
                except (msgspec.DecodeError, ValueError) as error:
                    raise InputError(
                        f"{path}, line {number}: damaged ({error}); delete that line to go on"
                    ) from None
                yield entry, report
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None
