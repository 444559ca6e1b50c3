"""Readings become events: presses, holds, repeats, motion and the pointer."""

import math
from dataclasses import dataclass

from vrviz.actions import Action, Axis
from vrviz.inputs.devices.driver import Place, Reading, clamp
from vrviz.inputs.devices.settings import Bindings, Chord, decides
from vrviz.inputs.devices.smoothing import Cursor
from vrviz.inputs.events import Button, Event, Hold, Motion, Point, Press

_DIRECTIONS = (Action.LEFT, Action.RIGHT, Action.UP, Action.DOWN)

#: A control with two uses is tapped if it comes up within this time.
_TAP_SECONDS = 0.35
#: How long nothing may begin after a damaged report.
_DOUBT_SECONDS = 0.25
#: More buttons than this do not go down within one report, unless it is noise.
_MOST_AT_ONCE = 2
_RING_STEPS = 40


@dataclass(slots=True)
class _Held:
    """A chord that is down."""

    since: float
    #: When its press is next due.
    due: float
    #: It does nothing more until it is let go.
    spent: bool


class Mapper:
    """Applies one device's bindings. Whatever is held in the first reading is ignored."""

    def __init__(
        self, source: str, bindings: Bindings, cursor: Cursor | None = None, confirm: bool = False
    ) -> None:
        """With `confirm`, a decision must be in two readings running."""
        self._source, self._bindings = source, bindings
        self._cursor, self._confirm = cursor, confirm
        self._presses, self._holds = bindings.presses(), bindings.holds()
        self._moves = bindings.moves()
        self._chords = {chord: frozenset(chord) for chord in (*self._presses, *self._holds)}
        every = [set(chord) for chord in (*self._chords, *self._moves)]
        self._two_uses = {
            chord
            for chord, parts in self._chords.items()
            if chord in self._holds or any(parts < other for other in every)
        }
        self._down: frozenset[str] | None = None
        self._held: dict[Chord, _Held] = {}
        self._centred: set[str] = set()
        self._doubt_until = -math.inf
        self._speeds: dict[Axis, float] = {}
        self._place: Place | None = None
        self._ring: Hold | None = None
        self._clicking: Chord | None = None

    def update(self, reading: Reading, now: float) -> list[Event]:
        events: list[Event] = []
        before, self._down = self._down, reading.down
        if reading.suspect or len(reading.down - (before or set())) > _MOST_AT_ONCE:
            self._doubt_until = now + _DOUBT_SECONDS
        doubted = before is None or now < self._doubt_until
        if self._cursor and not doubted:
            self._cursor.update(reading.place, reading.jitter, now)
            self._point(events)
        steering = self._move(reading, doubted, events)
        if reading.down or self._held:
            self._press(reading.down, steering, doubted, now, events)
        return events

    def release(self) -> list[Event]:
        """Let go of everything without setting anything off."""
        events: list[Event] = []
        self._down = None
        self._held.clear()
        self._centred.clear()
        if self._cursor:
            # The pointer leaves first, so that the button's release clicks nothing.
            self._cursor.place = None
            self._point(events)
        self._unclick(events)
        self._show_ring(None, events)
        self._set_speeds({}, events)
        return events

    def _point(self, events: list[Event]) -> None:
        if self._cursor and self._cursor.place != self._place:
            self._place = self._cursor.place
            events.append(Point(self._source, self._place, snap=True))

    def _move(self, reading: Reading, doubted: bool, events: list[Event]) -> set[str]:
        """Set the speeds, and return the buttons that are being held to steer."""
        dead = self._bindings.dead_zone
        # A stick that has never been at rest is stuck, or is not wired.
        self._centred = {
            name
            for name, value in reading.axes.items()
            if name in self._centred or abs(value) <= dead
        }
        live = [chord for chord in self._moves if reading.down.issuperset(chord[:-1])]
        shifted = {chord[-1] for chord in live if len(chord) > 1}
        speeds: dict[Axis, float] = {}
        steering: set[str] = set()
        for chord in () if doubted else live:
            control = chord[-1]
            if len(chord) == 1 and control in shifted:
                continue
            if control in reading.axes:
                value = reading.axes[control] if control in self._centred else 0.0
            else:
                value = float(control in reading.down)
            if abs(value) > dead:
                axis, sign = self._moves[chord]
                speed = ((abs(value) - dead) / (1 - dead)) ** self._bindings.curve
                speeds[axis] = speeds.get(axis, 0.0) + sign * math.copysign(speed, value)
                steering.update(chord[:-1])
        rounded = {axis: round(clamp(speed), 2) for axis, speed in speeds.items()}
        self._set_speeds({axis: speed for axis, speed in rounded.items() if speed}, events)
        return steering

    def _set_speeds(self, speeds: dict[Axis, float], events: list[Event]) -> None:
        if speeds != self._speeds:
            self._speeds = speeds
            events.append(Motion(self._source, speeds))

    def _press(
        self,
        down: frozenset[str],
        steering: set[str],
        doubted: bool,
        now: float,
        events: list[Event],
    ) -> None:
        active = {chord: parts for chord, parts in self._chords.items() if parts <= down}
        for chord in [chord for chord in self._held if chord not in active]:
            held = self._held.pop(chord)
            tapped = not (held.spent or doubted) and now - held.since <= _TAP_SECONDS
            if tapped and chord in self._two_uses and chord in self._presses:
                self._fire(chord, events)
            if self._clicking == chord:
                self._unclick(events)
        ring = None
        for chord, parts in active.items():
            fresh = chord not in self._held
            held = self._held.setdefault(chord, _Held(now, now, spent=False))
            if doubted or parts <= steering or any(parts < other for other in active.values()):
                held.spent = True
            if held.spent:
                continue
            if chord in self._holds:
                ring = self._hold(chord, held, now, events) or ring
            elif chord not in self._two_uses and now >= held.due:
                action = self._presses[chord]
                if fresh and self._confirm and decides(action):
                    continue
                self._fire(chord, events)
                held.spent = action not in _DIRECTIONS
                timing = self._bindings
                held.due = now + (timing.repeat_after if fresh else timing.repeat_every)
        self._show_ring(ring, events)

    def _hold(self, chord: Chord, held: _Held, now: float, events: list[Event]) -> Hold | None:
        action, elapsed = self._holds[chord], now - held.since
        fraction = elapsed / self._bindings.hold_seconds
        if fraction >= 1:
            held.spent = True
            self._show_ring(None, events)
            events.append(Press(self._source, action))
            return None
        if chord in self._presses and elapsed <= _TAP_SECONDS:
            return None
        return Hold(self._source, action, (int(fraction * _RING_STEPS) + 1) / _RING_STEPS)

    def _show_ring(self, ring: Hold | None, events: list[Event]) -> None:
        if ring and ring != self._ring:
            events.append(ring)
        elif self._ring and not ring:
            events.append(Hold(self._source, self._ring.action, 0.0))
        self._ring = ring

    def _fire(self, chord: Chord, events: list[Event]) -> None:
        action = self._presses[chord]
        if action is Action.SELECT and self._place is not None:
            self._unclick(events)
            self._clicking = chord
            events.append(Button(self._source, True))
            return
        if self._cursor and (action in _DIRECTIONS or action is Action.AREA):
            self._cursor.park()
            self._point(events)
        events.append(Press(self._source, action))

    def _unclick(self, events: list[Event]) -> None:
        if self._clicking:
            self._clicking = None
            events.append(Button(self._source, False))
