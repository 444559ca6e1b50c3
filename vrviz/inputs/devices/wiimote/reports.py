"""The Wiimote's reports, decoded and encoded. The layouts are those documented by WiiBrew."""

from typing import NamedTuple

Triple = tuple[int, int, int]
Dot = tuple[int, int]

STATUS, MEMORY, ACKNOWLEDGEMENT = 0x20, 0x21, 0x22
#: Buttons, accelerometer, basic infrared and extension.
EVERYTHING = 0x37
BUTTONS_ONLY = 0x30
RUMBLE, LEDS, MODE, CAMERA_CLOCK, ASK_STATUS, WRITE, READ, CAMERA = (
    0x10,
    0x11,
    0x12,
    0x13,
    0x15,
    0x16,
    0x17,
    0x1A,
)

_BUTTONS = {
    "left": 0x0100,
    "right": 0x0200,
    "down": 0x0400,
    "up": 0x0800,
    "plus": 0x1000,
    "two": 0x01,
    "one": 0x02,
    "b": 0x04,
    "a": 0x08,
    "minus": 0x10,
    "home": 0x80,
}


class _Layout(NamedTuple):
    length: int
    accelerometer: bool = False
    infrared: slice | None = None
    extension: int | None = None


_LAYOUTS = {
    STATUS: _Layout(7),
    MEMORY: _Layout(22),
    ACKNOWLEDGEMENT: _Layout(5),
    BUTTONS_ONLY: _Layout(3),
    0x31: _Layout(6, True),
    0x32: _Layout(11, extension=3),
    0x33: _Layout(18, True, slice(6, 18)),
    0x34: _Layout(22, extension=3),
    0x35: _Layout(22, True, extension=6),
    0x36: _Layout(22, False, slice(3, 13), 13),
    EVERYTHING: _Layout(22, True, slice(6, 16), 16),
}


class Status(NamedTuple):
    battery_low: bool
    extension: bool
    camera: bool
    #: From 0 to 1.
    battery: float


class Memory(NamedTuple):
    #: The low sixteen bits only.
    address: int
    error: int
    data: bytes


class Acknowledgement(NamedTuple):
    report: int
    error: int


class Nunchuk(NamedTuple):
    stick: tuple[int, int]
    c: bool
    z: bool


class Report(NamedTuple):
    buttons: frozenset[str]
    #: False if it was cut short; then only the buttons are known.
    whole: bool = True
    reply: Status | Memory | Acknowledgement | None = None
    acceleration: Triple | None = None
    dots: tuple[Dot, ...] = ()
    nunchuk: Nunchuk | None = None


class Gravity(NamedTuple):
    """What the accelerometer reads at 0 g and at 1 g."""

    zero: Triple = (512, 512, 512)
    one: Triple = (616, 616, 616)

    def scale(self, raw: Triple) -> list[float]:
        return [(r - z) / (o - z) for r, z, o in zip(raw, self.zero, self.one, strict=True)]


class Travel(NamedTuple):
    """The ends and the centre of one axis of the Nunchuk's stick."""

    most: int = 224
    least: int = 32
    centre: int = 128

    def scale(self, raw: int) -> float:
        end = self.most if raw > self.centre else self.least
        return (raw - self.centre) / abs(end - self.centre)


def decode(b: bytes) -> Report | None:
    """Read an input report; None if it is none. Windows adds a stale tail, which is ignored.

    >>> sorted(decode(bytes.fromhex("30 08 08")).buttons)
    ['a', 'up']
    """
    if len(b) < 3 or (layout := _LAYOUTS.get(b[0])) is None:
        return None
    word = b[1] << 8 | b[2]
    buttons = frozenset(name for name, mask in _BUTTONS.items() if word & mask)
    if len(b) < layout.length:
        return Report(buttons, whole=False)
    if b[0] == STATUS:
        low, extension, camera = (bool(b[3] & mask) for mask in (1, 2, 8))
        return Report(buttons, reply=Status(low, extension, camera, min(1, b[6] / 200)))
    if b[0] == MEMORY:
        return Report(buttons, reply=Memory(b[4] << 8 | b[5], b[3] & 15, b[6 : 7 + (b[3] >> 4)]))
    if b[0] == ACKNOWLEDGEMENT:
        return Report(buttons, reply=Acknowledgement(b[3], b[4]))
    acceleration = None
    if layout.accelerometer:
        acceleration = (
            b[3] << 2 | b[1] >> 5 & 3,
            b[4] << 2 | b[2] >> 4 & 2,
            b[5] << 2 | b[2] >> 5 & 2,
        )
    start = layout.extension
    return Report(
        buttons,
        acceleration=acceleration,
        dots=decode_dots(b[layout.infrared]) if layout.infrared else (),
        nunchuk=decode_nunchuk(b[start : start + 6]) if start else None,
    )


def decode_dots(block: bytes) -> tuple[Dot, ...]:
    """The dots in view, from ten bytes in the basic format or twelve in the extended."""
    if len(block) == 12:
        slots = [(block[i], block[i + 1], block[i + 2] >> 4) for i in (0, 3, 6, 9)]
    else:
        slots = [
            (block[i + j], block[i + j + 1], block[i + 2] >> shift)
            for i in (0, 5)
            for j, shift in ((0, 4), (3, 0))
        ]
    dots = ((x | (high & 3) << 8, y | (high & 12) << 6) for x, y, high in slots)
    return tuple(dot for dot in dots if dot[1] < 768)


def decode_nunchuk(e: bytes) -> Nunchuk | None:
    """None for the blank bytes of a socket that is empty or not yet set up."""
    if e in (b"\xff" * 6, bytes(6)):
        return None
    return Nunchuk((e[0], e[1]), c=not e[5] & 2, z=not e[5] & 1)


def _checksum(data: bytes) -> int:
    return (sum(data) + 0x55) % 256


def decode_gravity(data: bytes) -> Gravity | None:
    """The accelerometer's calibration; None if it is damaged."""
    if len(data) != 10 or _checksum(data[:9]) != data[9]:
        return None
    zero, one = (
        (x << 2 | low >> 4 & 3, y << 2 | low >> 2 & 3, z << 2 | low & 3)
        for x, y, z, low in (data[:4], data[4:8])
    )
    return Gravity(zero, one) if all(z < o for z, o in zip(zero, one, strict=True)) else None


def decode_travel(data: bytes) -> tuple[Travel, Travel] | None:
    """The Nunchuk's calibration; None if it is blank or damaged."""
    if len(data) != 16 or _checksum(data[:14]) != data[14]:
        return None
    x, y = Travel(*data[8:11]), Travel(*data[11:14])
    return (x, y) if all(axis.least < axis.centre < axis.most for axis in (x, y)) else None


def read(address: int, size: int) -> bytes:
    """Ask for EEPROM bytes or, above the EEPROM's sixteen bits, for registers."""
    return bytes([READ, 4 if address >> 16 else 0]) + address.to_bytes(3) + size.to_bytes(2)


def write(register: int, data: bytes) -> bytes:
    """Set registers. Nothing here can write the EEPROM."""
    return bytes([WRITE, 4]) + register.to_bytes(3) + bytes([len(data)]) + data.ljust(16, b"\0")
