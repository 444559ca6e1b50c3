"""Five curls become postures, and postures become events, whatever measured the hand."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from vrviz.inputs.devices.driver import Reading, clamp
from vrviz.inputs.devices.mapper import Mapper
from vrviz.inputs.devices.settings import GloveSettings, Ranges
from vrviz.inputs.devices.smoothing import OneEuro
from vrviz.inputs.events import Event, Hand, Motion, Press

Curls = tuple[float, ...]

#: A posture is meant if fingers travelled this far, this recently, to make it. A hand that
#: sags or drifts into one is not giving an order.
_TRAVEL, _TRAVEL_SECONDS = 0.2, 0.8
#: A held posture must be made with most of the hand. Otherwise a thumb dropping after "thumb
#: up", or an index curling after "point", would be a fist.
_FINGERS_TO_HOLD = 3
#: Nor does the movement that lets go of one order make a held posture, as a fist opening would.
_LETTING_GO_SECONDS = 0.35
#: A posture kept for longer belongs to a glove that has been put down.
_LONGEST_SECONDS = 12.0
#: A longer gap between samples ends whatever was under way.
_GAP_SECONDS = 0.3
#: The least change in a finger that is worth drawing.
_VISIBLE = 0.04
_NO_CONTROLS = Reading()


def _within(curls: Curls, ranges: Ranges, slack: float) -> bool:
    return all(
        low - slack <= curl <= high + slack for curl, (low, high) in zip(curls, ranges, strict=True)
    )


class HandView:
    """Says how a hand looks, when that has visibly changed."""

    def __init__(self, source: str) -> None:
        self._shown = Hand(source, (math.inf,) * 5, None)

    def update(self, curls: Curls, posture: str | None, prompt: str = "") -> list[Event]:
        shown = self._shown
        moved = max(abs(new - old) for new, old in zip(curls, shown.curls, strict=True))
        if moved < _VISIBLE and (posture, prompt) == (shown.posture, shown.prompt):
            return []
        self._shown = Hand(shown.source, tuple(round(curl, 2) for curl in curls), posture, prompt)
        return [self._shown]


class HandReader:
    """Feed it curls from 0 (straight) to 1, thumb first, from a glove or a tracked hand."""

    def __init__(self, source: str, settings: GloveSettings) -> None:
        self.posture: str | None = None
        self._settings = settings
        self._ranges = settings.ranges()
        self._held = {control for chord in settings.holds() for control in chord}
        self._mapper = Mapper(source, settings, confirm=True)
        self._view = HandView(source)
        self._smooth = OneEuro(min_cutoff=2, beta=0.5)
        self._recent: deque[tuple[float, Curls]] = deque(maxlen=1000)
        self._candidate: str | None = None
        self._since = self._sampled = self._last_order = -math.inf
        self._meant = self._acted = False
        # The mapper bends every axis by its dead zone and curve; this undoes that.
        dead = settings.dead_zone
        self._steering = dead + (1 - dead) * settings.speed ** (1 / settings.curve)

    def update(
        self, curls: Sequence[float], now: float, controls: Reading = _NO_CONTROLS
    ) -> list[Event]:
        """Take one sample at `now` seconds. `controls` holds a glove's buttons and stick."""
        events = self.release() if now - self._sampled > _GAP_SECONDS else []
        self._sampled = now
        smooth = self._smooth([clamp(curl, 0.0) for curl in curls], now)
        self._recognise(smooth, now)
        axes = dict.fromkeys(self._ranges, 0.0) | dict(controls.axes)
        down = controls.down
        if self.posture and self._meant and now - self._since < _LONGEST_SECONDS:
            axes[self.posture] = self._steering
            down |= {self.posture}
        orders = self._mapper.update(replace(controls, down=down, axes=axes), now)
        if self.posture and self._meant:
            self._acted |= any(isinstance(order, Press | Motion) for order in orders)
            if self._acted:
                self._last_order = now
        return events + self._view.update(smooth, self.posture) + orders

    def release(self) -> list[Event]:
        """The hand is out of sight: end its hold and its motion."""
        self.posture = self._candidate = None
        self._recent.clear()
        self._smooth.reset()
        return self._mapper.release()

    def _recognise(self, curls: Curls, now: float) -> None:
        self._recent.append((now, curls))
        while now - self._recent[0][0] > _TRAVEL_SECONDS:
            self._recent.popleft()
        settings = self._settings
        if self.posture and _within(curls, self._ranges[self.posture], settings.hysteresis):
            return
        self.posture = None
        found = next(
            (name for name, bounds in self._ranges.items() if _within(curls, bounds, 0)), None
        )
        if found != self._candidate:
            self._candidate, self._since = found, now
        if found and now - self._since >= settings.settle_seconds:
            self.posture, self._acted = found, False
            held = found in self._held
            start = self._last_order + held * _LETTING_GO_SECONDS
            path = [past for moment, past in self._recent if moment > start]
            travelled = sum(
                any(abs(curl - past[finger]) >= _TRAVEL for past in path)
                for finger, curl in enumerate(curls)
            )
            self._meant = travelled >= (_FINGERS_TO_HOLD if held else 1)
