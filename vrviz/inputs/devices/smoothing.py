"""Steadying noisy sensors without making them lag."""

import math
from collections import deque
from collections.abc import Sequence

from vrviz.inputs.devices.driver import Place, clamp

_SPEED_CUTOFF = 1.0  # hertz

#: A pointer that stays within its jitter for this long has been put down.
_REST_SECONDS = 1.0
_SETTLING_SECONDS = 0.5
_LARGEST_ZIGZAG = 0.1
_ANCHOR_CUTOFF = 0.15  # hertz
#: How far a pointer must move to take over again from the directional pad.
_TAKE_OVER = 0.12
#: Aiming this little beside the screen still counts as its edge.
_MARGIN = 0.15
#: Infrared dots blink out for a report or two.
_BLINK_SECONDS = 0.15


def _weight(cutoff: float, elapsed: float) -> float:
    return 1 - 1 / (1 + math.tau * cutoff * elapsed)


class OneEuro:
    """The 1€ filter of Casiez, Roussel and Vogel: a low-pass whose cut-off rises with speed.

    >>> smooth = OneEuro(min_cutoff=1, beta=10)
    >>> smooth([0.0], 0.0), round(smooth([0.002], 0.01)[0], 4), round(smooth([1.0], 0.02)[0], 1)
    ((0.0,), 0.0001, 0.8)
    """

    def __init__(self, min_cutoff: float, beta: float) -> None:
        self._min_cutoff, self._beta = min_cutoff, beta
        self._value: tuple[float, ...] = ()
        self._velocity: list[float] = []
        self._time = 0.0

    def reset(self) -> None:
        self._value = ()

    def __call__(self, sample: Sequence[float], now: float) -> tuple[float, ...]:
        # Reports that waited in a buffer arrive together, but were not measured together.
        elapsed, self._time = max(now - self._time, 0.002), now
        if not self._value:
            self._value, self._velocity = tuple(sample), [0.0] * len(sample)
            return self._value
        steps = [new - old for new, old in zip(sample, self._value, strict=True)]
        weight = _weight(_SPEED_CUTOFF, elapsed)
        self._velocity = [
            old + weight * (step / elapsed - old)
            for step, old in zip(steps, self._velocity, strict=True)
        ]
        weight = _weight(self._min_cutoff + self._beta * math.hypot(*self._velocity), elapsed)
        self._value = tuple(
            old + weight * step for step, old in zip(steps, self._value, strict=True)
        )
        return self._value


class Cursor:
    """A smoothed pointer that stays put, or stays away, until the device is really moved."""

    def __init__(self, smooth: OneEuro) -> None:
        #: Where it is shown.
        self.place: Place | None = None
        self._smooth = smooth
        #: Trails it slowly, so that at rest it is the middle of the jitter.
        self._anchor: complex | None = None
        self._jitter = self._noise = 0.0
        self._samples: deque[complex] = deque(maxlen=3)
        self._zigzags = 0
        self._first_seen = self._last_seen = self._moved = -math.inf
        self._parked = False

    def park(self) -> None:
        """Give way to the focus until a clear movement."""
        self.place, self._parked, self._moved = None, True, -math.inf

    def update(self, raw: Place | None, jitter: float, now: float) -> None:
        if raw is None or not all(-_MARGIN <= value <= 1 + _MARGIN for value in raw):
            if now - self._last_seen > _BLINK_SECONDS:
                self.place, self._moved = None, -math.inf
                self._smooth.reset()
            return
        if jitter != self._jitter:  # another sensor has taken over; the device has not moved
            self._jitter, self._anchor = jitter, None
            self._samples.clear()
            self._zigzags = 0
            self._smooth.reset()
        if self._anchor is None or now - self._last_seen > _BLINK_SECONDS:
            self._first_seen = now
        elapsed, self._last_seen = min(now - self._last_seen, _BLINK_SECONDS), now
        x, y = self._smooth(raw, now)
        here = complex(x, y)
        jitter = max(jitter, self._measure_noise(complex(*raw)))
        # Until the filter has settled, noise is larger than `jitter`.
        settling = now - self._first_seen < _SETTLING_SECONDS
        reach = _TAKE_OVER if self._parked else jitter * (3 if settling else 1)
        away = 0 if self._anchor is None else here - self._anchor
        if abs(away) > reach:
            self._moved, self._parked = now, False
            away *= jitter / abs(away)
        if not self._parked:
            away *= 1 - _weight(5 if settling else _ANCHOR_CUTOFF, elapsed)
        self._anchor = here - away
        if now - self._moved <= _REST_SECONDS:
            self.place = round(clamp(x, 0.0), 4), round(clamp(y, 0.0), 4)

    def _measure_noise(self, sample: complex) -> float:
        """Noise grows with distance and towards the camera's edge. Unlike a hand, it zigzags."""
        self._samples.append(sample)
        if len(self._samples) == 3:
            a, b, c = self._samples
            self._zigzags += 1
            zigzag = min(abs(a - 2 * b + c), _LARGEST_ZIGZAG)
            self._noise += (zigzag - self._noise) / min(self._zigzags, 100)
        return self._noise
