"""Where a Wiimote points: by the sensor bar's two dots, or else by how it is tilted."""

import itertools
import math
from collections.abc import Sequence

from vrviz.inputs.devices.driver import Place, clamp
from vrviz.inputs.devices.settings import WiimoteSettings
from vrviz.inputs.devices.smoothing import OneEuro
from vrviz.inputs.devices.wiimote.reports import Dot

#: A bar's dots are this far apart at about 9 m and 0.3 m.
_SEPARATION = 30, 900
#: How far the line through the dots may differ from the accelerometer's roll, in radians.
_SKEW = math.radians(35)
#: With no bar in sight for this long, there is none.
_BAR_SECONDS = 20.0
#: The tilt that spans the screen at a gain of 1, in radians.
_TILT_SPAN = math.radians(110)
#: Steeper than this it is hanging from a wrist, or standing on end.
_STEEP = math.radians(65)
_INFRARED_JITTER, _TILT_JITTER = 0.008, 0.025


def bearing(p: complex, q: complex) -> tuple[float, float]:
    """How far right of and above the bar the remote aims, from -1 to 1, whatever its roll.

    `p` and `q` are the bar's left and right dots, as x + iy.

    >>> bearing(284 + 288j, 484 + 288j)
    (0.25, 0.25)
    """
    level = ((p + q) / 2 - (512 + 384j)) * abs(q - p) / (q - p)
    return -level.real / 512, -level.imag / 384


class Aim:
    def __init__(self, settings: WiimoteSettings) -> None:
        #: Clockwise from behind, and nose up, in radians.
        self.roll = self.pitch = 0.0
        self.infrared = settings.pointer == "infrared"
        self._settings = settings
        self._gravity = OneEuro(min_cutoff=3, beta=0.5)
        self._pair: tuple[complex, complex] | None = None
        self._pair_seen = -math.inf

    @property
    def jitter(self) -> float:
        return (_INFRARED_JITTER if self.infrared else _TILT_JITTER) * self._settings.gain / 1.6

    def update(self, gravity: Sequence[float], dots: Sequence[Dot], now: float) -> Place | None:
        x, y, z = self._gravity(gravity, now)
        self.roll, self.pitch = math.atan2(x, z), math.atan2(-y, math.hypot(x, z))
        mode, gain = self._settings.pointer, self._settings.gain
        if mode == "none":
            return None
        self._pair = self._find_bar([complex(*dot) for dot in dots], now)
        if mode == "auto":
            self.infrared = now - self._pair_seen < _BAR_SECONDS
        if not self.infrared:
            if abs(self.pitch) > _STEEP or abs(self.roll) > math.pi / 2:
                return None
            scale = gain / _TILT_SPAN
            sideways = math.atan2(x, math.hypot(y, z))  # the roll, less noisy when steep
            return clamp(0.5 + sideways * scale, 0.0), clamp(0.5 - self.pitch * scale, 0.0)
        if self._pair is None:
            return None
        right, up = bearing(*self._pair)
        return 0.5 + right * gain / 2, 0.5 - up * gain / 2 + self._settings.offset

    def _find_bar(self, dots: list[complex], now: float) -> tuple[complex, complex] | None:
        """Tell the bar from lamps and reflections, and follow it when one end is out of view."""
        last = self._pair
        # Which way is the bar's right? On its side the remote sees one dot above the other.
        level = math.cos(self.roll)
        if abs(level) > 0.5:
            rightwards = complex(level)
        else:
            rightwards = last[1] - last[0] if last else 1j * self.roll
        dots.sort(key=lambda dot: (dot / rightwards).real)
        best, least = None, math.inf
        for p, q in itertools.combinations(dots, 2):
            line = q - p
            skew = abs(abs(math.atan2(line.imag, line.real)) - abs(self.roll))
            # A swing disturbs the accelerometer, so a bar that is being followed is kept.
            change = abs(line / (last[1] - last[0]) - 1) if last else math.inf
            misfit = change - 1 if change < 0.25 else skew
            if _SEPARATION[0] <= abs(line) <= _SEPARATION[1] and misfit < min(least, _SKEW):
                best, least = (p, q), misfit
        if best:
            self._pair_seen = now
            return best
        if last and dots:
            shift = min((dot - end for dot in dots for end in last), key=abs)
            if abs(shift) < abs(last[1] - last[0]):
                self._pair_seen = now
                return last[0] + shift, last[1] + shift
        return None
