"""Gamepads, through SDL. One thread makes every call to it and hands each pad its reports."""

import atexit
import errno
import queue
import sys
import threading
from collections import deque
from typing import TYPE_CHECKING

from vrviz.inputs.devices.buses import sdl
from vrviz.inputs.devices.gamepad import BUTTON_COUNT, REPORT
from vrviz.inputs.devices.ports import HID_PRODUCTS, Family, Link, Port

if TYPE_CHECKING:
    from pygame._sdl2.controller import Controller

NO_LAYOUT = "its layout is unknown"

_BUSY_SECONDS, _IDLE_SECONDS = 0.004, 0.25
#: The motor stops by itself after this long, should we never get to stop it.
_RUMBLE_MILLISECONDS = 400


class _Pad:
    """The link to one gamepad. An output report is one byte: the motor on or off."""

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.buttons = sum(controller.get_button(bit) << bit for bit in range(BUTTON_COUNT))
        self.axes = [controller.get_axis(axis) for axis in range(6)]
        self.motor: deque[bytes] = deque(maxlen=1)
        self.reports: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()

    def report(self) -> None:
        self.reports.put(REPORT.pack(self.buttons, *self.axes))

    def read(self, timeout: float) -> bytes:
        try:
            report = self.reports.get(timeout=timeout)
        except queue.Empty:
            return b""
        if report is None:
            raise OSError(errno.ENODEV, "unplugged")
        return report

    def write(self, report: bytes) -> None:
        self.motor.append(report)

    def close(self) -> None:
        """SDL's thread closes the pad when it is unplugged."""


class GamepadBus:
    def __init__(self, threaded: bool = sys.platform != "darwin") -> None:
        """macOS delivers gamepads to the main thread only; there `tend` does the work."""
        sdl.prepare()
        self._threaded = threaded
        self._thread = threading.Thread(target=self._run, name="vrviz SDL", daemon=True)
        self._started, self._closing = threading.Event(), threading.Event()
        self._failure = ""
        # By SDL's instance number, and replaced whole because the scanner reads them.
        self._pads: dict[str, _Pad] = {}
        self._ports: list[Port] = []

    def scan(self) -> list[Port]:
        if self._threaded and self._thread.ident is None:
            self._thread.start()
            self._started.wait(1.5)
        if self._failure:
            raise OSError(self._failure)
        return self._ports

    def open(self, port: Port) -> Link:
        if (pad := self._pads.get(port.path)) is None:
            raise OSError(errno.ENOTSUP, NO_LAYOUT)
        pad.report()
        return pad

    def tend(self) -> None:
        """Called every frame on the main thread."""
        if not self._threaded and not self._closing.is_set():
            self._pump()

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(2)
        elif not self._threaded:
            self._keep({})

    def _run(self) -> None:
        while not (self._closing.is_set() or self._failure):
            self._pump()
            self._closing.wait(_BUSY_SECONDS if self._pads else _IDLE_SECONDS)
        self._keep({})

    def _pump(self) -> None:
        if self._failure:
            return
        try:
            if not self._started.is_set():
                self._start()
            self._take_events()
        except (ImportError, RuntimeError) as error:  # pygame.error is a RuntimeError
            self._failure = str(error) or "SDL failed"
            self._keep({})
        self._started.set()

    def _start(self) -> None:
        with sdl.STARTING:
            import pygame
            from pygame._sdl2 import controller

            pygame.display.init()
            pygame.joystick.init()
            controller.init()
        atexit.register(self.close)  # registered after pygame's own, so that it runs first
        self._survey()

    def _take_events(self) -> None:
        import pygame

        moved = set()
        for event in pygame.event.get():
            if event.type in (pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED):
                self._survey()
            elif (pad := self._pads.get(str(getattr(event, "instance_id", "")))) is None:
                continue
            elif event.type == pygame.CONTROLLERAXISMOTION:
                pad.axes[event.axis] = event.value
                moved.add(pad)
            elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                bit = 1 << event.button if event.button < BUTTON_COUNT else 0
                down = event.type == pygame.CONTROLLERBUTTONDOWN
                pad.buttons = pad.buttons | bit if down else pad.buttons & ~bit
                pad.report()  # each one, so that a quick tap is not lost
        for pad in moved:
            pad.report()
        for pad in self._pads.values():
            if pad.motor:
                strength = 0.6 * pad.motor.pop()[0]
                pad.controller.rumble(strength, strength, _RUMBLE_MILLISECONDS)

    def _survey(self) -> None:
        import pygame
        from pygame._sdl2 import controller

        pads, ports = {}, []
        for index in range(pygame.joystick.get_count()):
            try:
                stick = pygame.joystick.Joystick(index)
                guid = bytes.fromhex(stick.get_guid())
                vendor, product = (int.from_bytes(guid[at : at + 2], "little") for at in (4, 8))
                if (vendor, product) in HID_PRODUCTS:
                    continue  # read through hidapi, and not twice
                path = str(stick.get_instance_id())
                if controller.is_controller(index):
                    pads[path] = self._pads.get(path) or _Pad(controller.Controller(index))
                ports.append(Port(Family.GAMEPAD, path, stick.get_name() or "Gamepad", product))
            except pygame.error:
                continue  # unplugged this very moment
        self._keep(pads)
        self._ports = ports

    def _keep(self, pads: dict[str, _Pad]) -> None:
        """Close every pad but these."""
        gone = [pad for path, pad in self._pads.items() if path not in pads]
        self._ports = [port for port in self._ports if port.path in pads]
        self._pads = pads
        for pad in gone:
            pad.reports.put(None)
            pad.controller.quit()
