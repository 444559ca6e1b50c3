"""Learning what a glove reads for a flat hand and for a fist, and remembering it."""

import math
import re
import statistics
from collections import deque
from pathlib import Path
from typing import Annotated

import msgspec

from vrviz.inputs.devices.driver import clamp
from vrviz.inputs.devices.ports import Port
from vrviz.inputs.devices.smoothing import OneEuro

Bends = Annotated[tuple[float, ...], msgspec.Meta(min_length=5, max_length=5)]

_FINGERS = "thumb", "index finger", "middle finger", "ring finger", "little finger"
#: The least travel that is a finger moving and not noise, as a share of the full scale.
_LEAST_SPAN = 0.012
_PROMPTS = (
    "Open and close your hand a few times",
    "Hold your hand open and flat",
    "Make a fist, with your thumb tucked in",
    "Open your hand again",
)
_FLEX, _FLAT, _FIST, _CHECK = range(4)
_FLEX_SECONDS = 3.0
#: Time to read a prompt, to keep still for it, and after which it is given up.
_READ_SECONDS, _STILL_SECONDS, _PATIENCE_SECONDS = 1.5, 0.6, 15.0


class Calibration(msgspec.Struct, frozen=True):
    """Each sensor's reading at both ends. It may rise or fall as the finger bends."""

    flat: Bends
    fist: Bends

    def __post_init__(self) -> None:
        if any(flat == fist for flat, fist in zip(self.flat, self.fist, strict=True)):
            raise ValueError("a finger has no travel")

    def curls(self, bends: Bends) -> tuple[float, ...]:
        ends = zip(bends, self.flat, self.fist, strict=True)
        return tuple(clamp((bend - flat) / (fist - flat), 0.0) for bend, flat, fist in ends)


#: For a glove whose firmware calibrates itself.
FULL_RANGE = Calibration((0.0,) * 5, (1.0,) * 5)


class Calibrations:
    """One file for each glove in `folder`. What cannot be saved lasts until the program ends."""

    def __init__(self, folder: Path | None, save: bool = True) -> None:
        self._folder, self._save = folder, save
        self._known: dict[str, Calibration] = {}

    def get(self, port: Port) -> Calibration | None:
        name = self._name(port)
        if name in self._known or self._folder is None:
            return self._known.get(name)
        try:
            return msgspec.json.decode((self._folder / name).read_bytes(), type=Calibration)
        except OSError, msgspec.DecodeError:
            return None  # the wearer is guided through it again

    def put(self, port: Port, calibration: Calibration) -> None:
        """Raises `OSError` if it could not be saved."""
        name = self._name(port)
        self._known[name] = calibration
        if self._folder and self._save:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = self._folder / f"{name}.new"
            draft.write_bytes(msgspec.json.encode(calibration))
            draft.replace(self._folder / name)

    @staticmethod
    def _name(port: Port) -> str:
        return (
            re.sub(r"\W+", "-", f"{port.family} {port.product:04x} {port.serial}")[-120:] + ".json"
        )


class Guide:
    """Leads the wearer through a calibration. Nothing is pressed: keeping still is the signal."""

    def __init__(self, now: float) -> None:
        self.prompt = _PROMPTS[_FLEX]
        #: A rough view of the hand meanwhile.
        self.curls: tuple[float, ...] = (0.0,) * 5
        self.result: Calibration | None = None
        #: The wearer stopped following it.
        self.abandoned = False
        self._step, self._began = _FLEX, now
        self._worn = False
        self._smooth = OneEuro(min_cutoff=2, beta=0)
        self._low, self._high = [math.inf] * 5, [-math.inf] * 5
        self._last: Bends | None = None
        #: Negative for a sensor that falls while most of them rise.
        self._trends = [0.0] * 5
        self._recent: deque[tuple[float, Bends]] = deque(maxlen=1000)
        self._poses: list[Bends] = []

    def update(self, sample: Bends, now: float) -> None:
        bends = self._smooth(sample, now)
        self._low = list(map(min, self._low, bends, strict=True))
        self._high = list(map(max, self._high, bends, strict=True))
        spans = [high - low for low, high in zip(self._low, self._high, strict=True)]
        self.curls = tuple(
            abs(bend - flat) / span if span >= _LEAST_SPAN else 0.0
            for bend, flat, span in zip(bends, self._flat_ends(bends), spans, strict=True)
        )
        self.abandoned = now - self._began > _PATIENCE_SECONDS
        if self._step == _FLEX:
            self._watch_flexing(spans, now)
            return
        self._recent.append((now, bends))
        while now - self._recent[0][0] > _STILL_SECONDS:
            self._recent.popleft()
        if now - self._began >= _READ_SECONDS and (pose := self._still(spans)):
            self._take(pose, spans, now)

    def _flat_ends(self, bends: Bends) -> list[float]:
        """Which end of each sensor's travel is a flat finger, going by the fingers' majority."""
        steps = [bend - last for bend, last in zip(bends, self._last or bends, strict=True)]
        common, self._last = statistics.median(steps), bends
        self._trends = [own + step * common for own, step in zip(self._trends, steps, strict=True)]
        ends = zip(self._trends, self._low, self._high, strict=True)
        return [high if trend < 0 else low for trend, low, high in ends]

    def _watch_flexing(self, spans: list[float], now: float) -> None:
        idle = [name for name, span in zip(_FINGERS, spans, strict=True) if span < _LEAST_SPAN]
        if len(idle) <= 2 and not self._worn:
            self._worn, self._began = True, now
        if self._worn and now - self._began >= _FLEX_SECONDS:
            if idle:
                self.prompt = f"Bend your {idle[0]} too"
            else:
                self._next(now)

    def _still(self, spans: list[float]) -> Bends | None:
        """The average of the last moments, if the hand kept still through them."""
        fingers = list(zip(*(bends for _, bends in self._recent), strict=True))
        if any(max(f) - min(f) > 0.2 * span for f, span in zip(fingers, spans, strict=True)):
            return None
        return tuple(sum(finger) / len(finger) for finger in fingers)

    def _take(self, pose: Bends, spans: list[float], now: float) -> None:
        if self._step == _FLAT:
            # A relaxed hand is still too, but it is at neither end of its travel.
            fits = sum(abs(curl - 0.5) > 0.3 for curl in self.curls) >= 4
        elif self._step == _FIST:
            ends = zip(pose, self._poses[0], spans, strict=True)
            fits = all(abs(fist - flat) > span / 2 for fist, flat, span in ends)
        else:
            # Someone who lagged a prompt behind has given the two poses the wrong way round.
            calibration = Calibration(*self._poses)
            if max(calibration.curls(pose)) < 0.3:
                self.result = calibration
            return
        if fits:
            self._poses.append(pose)
            self._next(now)

    def _next(self, now: float) -> None:
        self._step, self._began = self._step + 1, now
        self.prompt = _PROMPTS[self._step]
