"""LucidGloves, on the serial ports that the settings name.

Merely opening a port restarts most Arduinos, 3D printers among them, and a glove has the same
USB identity as any of those. So no port is ever tried on a guess.
"""

import errno
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from vrviz.inputs.devices.ports import NO_PERMISSION, Family, Link, Port
from vrviz.inputs.devices.settings import LucidSettings

if TYPE_CHECKING:
    from serial import Serial

_LONGEST_LINE = 512
_READ_SECONDS = 0.05


def usb_ports() -> list[str]:
    """The serial ports on which a glove could be. None of them is opened."""
    from serial.tools.list_ports import comports

    return sorted(port.device for port in comports() if port.vid is not None)


def _exists(path: str) -> bool:
    if sys.platform == "win32":
        from serial.tools.list_ports import comports

        return any(port.device == path.upper() for port in comports())
    return Path(path).exists()


class SerialBus:
    def __init__(self, settings: LucidSettings) -> None:
        self._settings = settings

    def scan(self) -> list[Port]:
        paths = filter(_exists, self._settings.ports)
        return [Port(Family.LUCID, path, "LucidGloves", serial=path) for path in paths]

    def open(self, port: Port) -> Link:
        from serial import Serial

        try:
            line = Serial(port.path, self._settings.baud, timeout=_READ_SECONDS, exclusive=True)
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno == errno.EACCES:
                raise PermissionError(errno.EACCES, NO_PERMISSION) from None
            raise OSError(errno.EBUSY, "it is in use or is not a serial port") from None
        return _SerialLink(line)


class _SerialLink:
    """A report is one line."""

    def __init__(self, line: Serial) -> None:
        self._line = line
        self._buffer = b""

    def read(self, timeout: float) -> bytes:
        # The time-out is fixed, because changing it sets the whole port up again.
        while b"\n" not in self._buffer and len(self._buffer) < _LONGEST_LINE:
            chunk = self._line.read(self._line.in_waiting or 1)
            if not chunk:
                return b""
            self._buffer += chunk
        report, _, self._buffer = self._buffer.partition(b"\n")
        return report

    def write(self, report: bytes) -> None:
        """What is sent to a glove drives its servos, so nothing is."""

    def close(self) -> None:
        self._line.close()
