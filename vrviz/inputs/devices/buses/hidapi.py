"""Wiimotes, 5DT gloves and SpaceMice, through hidapi."""

import contextlib
import errno
import importlib
import os
import sys
from typing import Any

from vrviz.inputs.devices.ports import HID_PRODUCTS, NO_PERMISSION, Family, Link, Port

_VENDORS = sorted({vendor for vendor, _ in HID_PRODUCTS})
#: Usage page and usage of a SpaceMouse's own interface, and of one that does not tell.
_MULTI_AXIS = (1, 8), (0, 0)
_LONGEST_REPORT = 64


class HidBus:
    def __init__(self, library: Any = None) -> None:
        """`library` stands in for the hidapi module."""
        self._library = library
        if sys.platform == "darwin":  # where it must start on the thread that will end it
            with contextlib.suppress(ImportError):
                self._hidapi()

    def _hidapi(self) -> Any:
        if self._library is None:
            # On Linux the module `hid` goes through libusb, which cannot see Bluetooth.
            name = "hidraw" if sys.platform == "linux" else "hid"
            self._library = importlib.import_module(name)
        return self._library

    def scan(self) -> list[Port]:
        ports = {}
        # By vendor, because listing everything would query each keyboard and mouse too.
        for vendor in _VENDORS:
            for found in self._hidapi().enumerate(vendor, 0):
                product = found["product_id"]
                if (vendor, product) not in HID_PRODUCTS:
                    continue
                family, name = HID_PRODUCTS[vendor, product]
                usage = found["usage_page"], found["usage"]
                if family is not Family.SPACEMOUSE or usage in _MULTI_AXIS:
                    path = os.fsdecode(found["path"])
                    ports[path] = Port(family, path, name, product, found["serial_number"] or "")
        return list(ports.values())

    def open(self, port: Port) -> Link:
        device = self._hidapi().device()
        try:
            device.open_path(os.fsencode(port.path))
        except OSError:
            # hidapi gives no error number.
            if sys.platform == "linux" and not os.access(port.path, os.R_OK | os.W_OK):
                raise PermissionError(errno.EACCES, NO_PERMISSION) from None
            raise OSError(errno.EBUSY, "it cannot be opened") from None
        return _HidLink(device)


class _HidLink:
    def __init__(self, device: Any) -> None:
        self._device = device

    def read(self, timeout: float) -> bytes:
        # A time-out of 0 would wait for ever.
        return bytes(self._device.read(_LONGEST_REPORT, max(1, round(timeout * 1000))))

    def write(self, report: bytes) -> None:
        self._device.write(report)  # fails on an empty DolphinBar slot, which is no error

    def close(self) -> None:
        self._device.close()
