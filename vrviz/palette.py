"""The colours of scene and panels. They differ in lightness too, for colour-blind viewers."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[float, float, float, float]


def _hex(code: int) -> Colour:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, 1.0


SKY = _hex(0x0B0E17)
PANEL = _hex(0x161B2B)
CONTROL = _hex(0x27304A)
LINE = _hex(0x46527A)
TEXT = _hex(0xE8ECF7)
WHITE = _hex(0xFFFFFF)
MUTED = _hex(0x9AA5C4)
FAINT = _hex(0x6B7698)

GOLD = _hex(0xFFC53D)
TEAL = _hex(0x2FD0B5)
RIVAL = _hex(0x7189D6)
SPENT = _hex(0x3F4A72)
REJECTED = _hex(0xF0685A)
#: What comes from a person or a recommender, and not from the data.
SUGGESTED = _hex(0xF08CE0)

EMPTY = _hex(0x131828)
UNCOVERED = _hex(0x6678BC)
COVERED = _hex(0x1CA08E)
NO_CLUSTER = _hex(0xA9ABB2)

#: From weak to strong, for bars.
HEAT = tuple(map(_hex, (0x4A55C8, 0x9A5FD0, 0xE86E8C, 0xFFA552, 0xFFEB8A)))
#: From few clusters to many.
DEPTH = tuple(map(_hex, (0x7FA6E0, 0x5585DA, 0x3560C4, 0x263C9A, 0x181C62)))


def faded(colour: Colour, alpha: float) -> Colour:
    return colour[0], colour[1], colour[2], alpha


def blend(start: Colour, end: Colour, share: float) -> Colour:
    r, g, b, a = (x + (y - x) * share for x, y in zip(start, end, strict=True))
    return r, g, b, a


def ramp(stops: tuple[Colour, ...], shares: ArrayLike) -> NDArray[np.float64]:
    """The colour at each of `shares`, from 0 to 1, along a new last axis."""
    marks = np.linspace(0, 1, len(stops))
    places = np.asarray(shares, np.float64)
    return np.stack([np.interp(places, marks, channel) for channel in np.array(stops).T], axis=-1)
