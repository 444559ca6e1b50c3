"""Devices written from their protocols. Nothing here imports the code under test.

Each is a state machine that is given the time, so that it serves on a fake clock and behind
`FakeHid` on the real one.
"""

import ctypes
import math
import os
import random
import struct
import threading
import time
from collections import deque

RELAXED = (0.35, 0.38, 0.42, 0.45, 0.45)
HANDS = {
    "relaxed": RELAXED,
    "open": (0.03, 0.02, 0.02, 0.04, 0.05),
    "fist": (0.97, 0.98, 0.98, 0.97, 0.95),
    "point": (0.7, 0.08, 0.9, 0.92, 0.9),
    "two": (0.8, 0.05, 0.1, 0.88, 0.9),
    "pinch": (0.62, 0.66, 0.15, 0.12, 0.1),
    "thumb-up": (0.05, 0.92, 0.95, 0.93, 0.9),
    "little": (0.85, 0.9, 0.92, 0.8, 0.12),
    "horns": (0.8, 0.06, 0.9, 0.88, 0.12),
    "phone": (0.05, 0.9, 0.9, 0.85, 0.1),
    "three": (0.8, 0.05, 0.06, 0.18, 0.85),
    "four": (0.88, 0.05, 0.05, 0.08, 0.1),
}


class Simulator:
    vendor = product = 0
    usage = (1, 5)
    period = 0.01

    def __init__(self):
        self.plugged = True
        self.permitted = True
        self.written = []
        self.pending = deque()
        self.random = random.Random(1)
        self._due = 0.0

    def write(self, report):
        self.written.append(report)
        return len(report)

    def next_report(self, now):
        if self.pending:
            return self.pending.popleft()
        if now + 1e-9 >= self._due:
            self._due = now + self.period
            return self.sample(now)
        return b""

    def sample(self, now):
        return b""

    def unplug(self, last=b""):
        """Go, after `last`: the part of a report that still got through."""
        self.pending.extend([last] if last else [])
        self.plugged = False


class Wiimote(Simulator):
    """Silent until given a mode, blind until its camera is started in the right order."""

    vendor = 0x057E
    MASKS = dict(  # noqa: RUF012
        zip(
            ["left", "right", "down", "up", "plus", "two", "one", "b", "a", "minus", "home"],
            [0x100, 0x200, 0x400, 0x800, 0x1000, 1, 2, 4, 8, 0x10, 0x80],
            strict=True,
        )
    )
    CALIBRATION = bytes.fromhex("84 82 86 30 9f 9d 9f 02 40 2e")
    ZERO, ONE = (531, 520, 536), (636, 628, 638)
    LENGTHS = {0x12: 3, 0x16: 22, 0x17: 7}  # noqa: RUF012

    def __init__(self, product=0x0306, bar=True):
        super().__init__()
        self.product = product
        self.eeprom = bytearray(0x30)
        self.eeprom[0x16:0x2A] = self.CALIBRATION * 2
        self.buttons = set()
        self.battery = 160
        #: Where it aims, -1 to 1 from the bar, or None if no bar is in view.
        self.aim = (0.0, 0.0) if bar else None
        self.roll = self.pitch = self.noise = 0.0
        self.hidden, self.lamps = set(), []
        self.stick = (0.0, 0.0)
        self.stick_calibration = bytes.fromhex("80808000b3b3b300 e61e82 dc2480")
        self.extension = None
        self.has_camera = True
        self.drop = self.blank_reads = 0
        self.faults = []
        self.switch(True)

    def switch(self, on):
        """A remote that is off is an empty DolphinBar slot."""
        self.on = on
        self.mode, self.leds, self.rumbling, self.pulses = None, 0, False, 0
        self.camera, self.unlocked = [], []
        self.pending.clear()

    def plug(self, extension="0000a4200000"):
        self.extension, self.unlocked = extension, []
        self.status()

    def status(self):
        flags = (self.battery < 20) | bool(self.extension) << 1 | bool(self.camera) << 3
        self.mode = None
        self._reply(0x20, bytes([flags | self.leds, 0, 0, self.battery]))

    def _reply(self, kind, body):
        self.pending.append(bytes([kind]) + self._word().to_bytes(2) + body)

    def _word(self):
        return sum(self.MASKS.get(name, 0) for name in set(self.buttons))

    def write(self, report):
        if not self.on:
            return -1
        kind, flags = report[:2]
        if len(report) != self.LENGTHS.get(kind, 2):
            self.faults.append(f"wrong length: {report.hex()}")
        if self.drop and kind in (0x16, 0x17):
            self.drop -= 1
            return len(report)
        if kind in (0x16, 0x17) and any(reply[0] in (0x21, 0x22) for reply in list(self.pending)):
            self.faults.append("two requests at once")
        self.pulses += flags & 1 and not self.rumbling
        self.rumbling = bool(flags & 1)
        if kind == 0x11:
            self.leds = flags & 0xF0
        elif kind == 0x12:
            self.mode = report[2] if flags & 4 else None
        elif kind in (0x13, 0x1A):
            self.camera = [*self.camera, kind] if flags & 4 else []
        elif kind == 0x15:
            self.status()
        elif kind == 0x16:
            self._store(flags & 4, int.from_bytes(report[2:5]), report[6 : 6 + report[5]])
        elif kind == 0x17:
            self._fetch(flags & 4, int.from_bytes(report[2:5]), int.from_bytes(report[5:7]))
        if flags & 2 and kind not in (0x15, 0x16, 0x17):
            self._reply(0x22, bytes([kind, 0]))
        return super().write(report)

    def _store(self, registers, address, data):
        error = 0
        if not registers:
            self.faults.append("EEPROM written")
        elif address >> 16 == 0xB0 and self.has_camera:
            self.camera.append((address & 0xFF, data.hex()))
        elif address >> 16 == 0xA4 and self.extension:
            self.unlocked.append((address & 0xFF, data.hex()))
        else:
            error = 7
        self._reply(0x22, bytes([0x16, error]))

    def _fetch(self, registers, address, size):
        data, error = b"\xff" * size, 0
        if not registers:
            data = bytes(self.eeprom[address : address + size])
        elif not self.extension:
            error = 7
        elif self.blank_reads:
            self.blank_reads -= 1
        elif self._decrypted() and address == 0xA400FA:
            data = bytes.fromhex(self.extension)
        elif self._decrypted() and address == 0xA40020 and self.stick_calibration:
            total = sum(self.stick_calibration)
            data = self.stick_calibration + bytes([(total + 0x55) % 256, (total + 0xAA) % 256])
        head = bytes([(size - 1) << 4 | error]) + (address & 0xFFFF).to_bytes(2)
        self._reply(0x21, head + data.ljust(16, b"\0"))

    def _decrypted(self):
        return self.extension and self.unlocked[-2:] == [(0xF0, "55"), (0xFB, "00")]

    def sees(self):
        blocks = [(0, "020000710100aa0064"), (0x1A, "6303")]
        return self.camera[-7:] == [0x13, 0x1A, (0x30, "01"), *blocks, (0x33, "01"), (0x30, "08")]

    def sample(self, now):
        if not (self.on and self.mode):
            return b""
        if self.mode != 0x37:
            return b"\x30" + self._word().to_bytes(2)
        roll, pitch = math.radians(self.roll), math.radians(self.pitch)
        g = math.sin(roll) * math.cos(pitch), -math.sin(pitch), math.cos(roll) * math.cos(pitch)
        x, y, z = (
            round(zero + share * (one - zero) + self.random.gauss(0, self.noise))
            for share, zero, one in zip(g, self.ZERO, self.ONE, strict=True)
        )
        word = self._word() | (x & 3) << 13 | (y & 2) << 4 | (z & 2) << 5
        head = b"\x37" + word.to_bytes(2) + bytes([x >> 2, y >> 2, z >> 2])
        return head + self._infrared(roll) + self._nunchuk()

    def _infrared(self, roll):
        dots = []
        for end in (100, -100) if self.aim else ():  # the camera keeps no order
            x, y = end - 512 * self.aim[0], -384 * self.aim[1]
            x, y = x * math.cos(roll) - y * math.sin(roll), x * math.sin(roll) + y * math.cos(roll)
            x, y = (round(value + self.random.gauss(0, self.noise)) for value in (x + 512, y + 384))
            if end not in self.hidden and 0 <= x < 1024 and 0 <= y < 768:
                dots.append((x, y))
        slots = ([*self.lamps, *dots] if self.sees() else []) + [(1023, 1023)] * 4
        block = b""
        for (x1, y1), (x2, y2) in (slots[:2], slots[2:4]):
            high = y1 >> 8 << 6 | x1 >> 8 << 4 | y2 >> 8 << 2 | x2 >> 8
            block += bytes([x1 & 255, y1 & 255, high, x2 & 255, y2 & 255])
        return block

    def _nunchuk(self):
        if not self._decrypted():
            return b"\xff" * 6
        x, y = (
            round(centre + reach * share + self.random.gauss(0, self.noise))
            for (centre, reach), share in zip(((130, 100), (128, 92)), self.stick, strict=True)
        )
        released = ("c" not in self.buttons) << 1 | ("z" not in self.buttons)
        return bytes([x, y, 0x80, 0x80, 0xB3, released])


class Hand(Simulator):
    """Fingers that take time to move, and tremble."""

    def __init__(self):
        super().__init__()
        self.noise = 0.01
        self.curls = self._from = self._to = RELAXED
        self._began, self._seconds = None, 0.15

    def make(self, shape, seconds=0.15):
        self._from, self._began, self._seconds = self.curls, None, seconds
        self._to = HANDS[shape] if isinstance(shape, str) else shape

    def bend(self, now):
        began = self._began = now if self._began is None else self._began
        share = min(1, (now - began) / self._seconds)
        self.curls = [a + share * (b - a) for a, b in zip(self._from, self._to, strict=True)]
        return [curl + self.random.gauss(0, self.noise) for curl in self.curls]


class FifthGlove(Hand):
    """Each sensor has a narrow range of its own, and one of them runs backwards."""

    vendor = 0x5D70
    period = 1 / 75

    def __init__(self, product=0x0010):
        super().__init__()
        self.product = product
        self.ranges = [(1200, 1650), (2050, 2900), (3300, 2800), (700, 1500), (3000, 3380)]

    def sample(self, now):
        words = [0] * 32
        for finger, (curl, (flat, fist)) in enumerate(
            zip(self.bend(now), self.ranges, strict=True)
        ):
            words[3 * finger] = round(flat + curl * (fist - flat))
            if not self.product & 0x10:
                words[3 * finger + 1] = round(flat + 90 + 0.7 * curl * (fist - flat))
                words[3 * finger + 2] = self.random.randrange(4096) if finger < 4 else 0
        return struct.pack(">32H", *words)


class LucidGlove(Hand):
    def __init__(self, full=4095, legacy=False):
        super().__init__()
        self.full, self.legacy = full, legacy
        self.stick, self.flags = (0.0, 0.0), ""

    def sample(self, now):
        shares = [*self.bend(now), *((1 + axis) / 2 for axis in self.stick)]
        values = [round(min(1, max(0, share)) * self.full) for share in shares]
        if self.legacy:
            values += [int(flag in self.flags) for flag in "HIJKLM"]
            return "&".join(map(str, values)).encode() + b"\r\n"
        text = "".join(f"{key}{value}" for key, value in zip("ABCDEFG", values, strict=True))
        return f"{text}P0{self.flags}\n".encode()


class SpaceMouse(Simulator):
    """Reports while the cap is pushed, once more when it is let go, and on each button change."""

    vendor = 0x256F
    usage = (1, 8)
    period = 0.016

    def __init__(self, product=0xC635):
        super().__init__()
        self.product = product
        self.cap, self.buttons, self.noise = {}, set(), 0
        self._bits, self._moving = 0, False

    def sample(self, now):
        bits = ("left" in self.buttons) | ("right" in self.buttons) << 1
        if bits != self._bits:
            self._bits = bits
            return bytes([3, bits, 0])
        was, self._moving = self._moving, bool(self.cap or self.noise)
        if not (was or self._moving):
            return b""
        values = [
            self.cap.get(axis, 0) + self.random.randint(-self.noise, self.noise)
            for axis in ("x", "y", "z", "rx", "ry", "rz")
        ]
        if self.product != 0xC635:
            return struct.pack("<B6h", 1, *values)
        self.pending.append(struct.pack("<B3h", 2, *values[3:]))
        return struct.pack("<B3h", 1, *values[:3])


class FakeHid:
    """The hidapi module, with simulators plugged into it."""

    def __init__(self, *simulators):
        self.simulators = list(simulators)
        self.open = 0

    def enumerate(self, vendor=0, product=0):
        return [
            {
                "path": f"fake/{index}".encode(),
                "vendor_id": simulator.vendor,
                "product_id": simulator.product,
                "serial_number": "",
                "usage_page": simulator.usage[0],
                "usage": simulator.usage[1],
            }
            for index, simulator in enumerate(self.simulators)
            if simulator.plugged and vendor in (0, simulator.vendor)
        ]

    def device(self):
        return _Handle(self)


class _Handle:
    def __init__(self, hid):
        self.hid, self.simulator = hid, None

    def open_path(self, path):
        simulator = self.hid.simulators[int(path.split(b"/")[1])]
        if not (simulator.plugged and simulator.permitted):
            raise OSError("open failed")
        self.simulator = simulator
        self.hid.open += 1

    def read(self, length, timeout_ms=0):
        assert timeout_ms > 0, "hidapi would block"
        deadline = time.monotonic() + timeout_ms / 1000
        while self.simulator.plugged or self.simulator.pending:
            now = time.monotonic()
            if (report := self.simulator.next_report(now)) or now >= deadline:
                return list(report[:length])
            time.sleep(0.002)
        raise OSError("read error")

    def write(self, report):
        return self.simulator.write(bytes(report)) if self.simulator.plugged else -1

    def close(self):
        self.simulator = None
        self.hid.open -= 1


class SerialCable:
    """A pseudo-terminal at `path`, on which `glove` boots and then prints its lines in pieces."""

    def __init__(self, glove, path):
        import tty

        self.glove, self.path, self.received = glove, path, b""
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        path.symlink_to(os.ttyname(self._theirs))
        self._pulled = threading.Event()
        self._thread = threading.Thread(target=self._print, daemon=True)
        self._thread.start()

    def _print(self):
        waiting = b"95F2047G2047\nrst:0x1 (POWERON_RESET),boot:0x13\r\n\xff\x00\n"
        while not self._pulled.wait(0.005):
            waiting += self.glove.next_report(time.monotonic())
            cut = self.glove.random.randint(len(waiting) // 2, len(waiting))
            piece, waiting = waiting[:cut], waiting[cut:]
            try:
                os.write(self._ours, piece)
                self.received += os.read(self._ours, 1024)
            except BlockingIOError:
                continue

    def unplug(self):
        if not self._pulled.is_set():
            self._pulled.set()
            self._thread.join()
            self.path.unlink()
            os.close(self._ours)
            os.close(self._theirs)


class VirtualGamepad:
    """SDL's own virtual device. SDL's joystick part must have been started."""

    BUTTONS = "a b x y back guide start ls rs lb rb up down left right".split()  # noqa: SIM905
    AXES = ("lx", "ly", "rx", "ry", "lt", "rt")

    def __init__(self, kind=1):
        import pygame

        self._sdl = sdl = ctypes.CDLL(pygame.joystick.__file__)
        sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(
            sdl.SDL_JoystickOpen(sdl.SDL_JoystickAttachVirtual(kind, 6, 15, 1))
        )
        self._instance = sdl.SDL_JoystickInstanceID(self._handle)
        for trigger in ("lt", "rt"):
            self.axis(trigger, -1)

    def button(self, name, down):
        self._sdl.SDL_JoystickSetVirtualButton(self._handle, self.BUTTONS.index(name), down)

    def axis(self, name, share):
        value = ctypes.c_int16(round(share * 32767))
        self._sdl.SDL_JoystickSetVirtualAxis(self._handle, self.AXES.index(name), value)

    def unplug(self):
        for index in range(self._sdl.SDL_NumJoysticks()):
            if self._sdl.SDL_JoystickGetDeviceInstanceID(index) == self._instance:
                self._sdl.SDL_JoystickDetachVirtual(index)
                self._sdl.SDL_JoystickClose(self._handle)
                return
