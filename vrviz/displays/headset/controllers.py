"""Controllers and tracked hands as one input. The hand that last selected has the ray."""

import math
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from vrviz.actions import Action
from vrviz.displays.headset.body import SIDES, Limb, curls
from vrviz.displays.headset.rig import Rig
from vrviz.displays.headset.settings import HeadsetSettings
from vrviz.displays.headset.travel import Travel
from vrviz.inputs.devices import legend
from vrviz.inputs.devices.driver import RUMBLES, Reading
from vrviz.inputs.devices.gloves.postures import HandReader
from vrviz.inputs.devices.mapper import Mapper
from vrviz.inputs.devices.settings import GloveSettings
from vrviz.inputs.events import Aim, Button, Cue, Event, Hand, Presence, Wheel
from vrviz.scene.head import Array, Pose

SOURCE = "Controllers"
#: A trigger or grip is down beyond the first, and up again short of the second.
_DOWN, _UP = 0.7, 0.4
#: A ray that has turned or moved less than this, in radians and metres, is at rest.
_TURN, _SHIFT = math.radians(0.12), 0.002
#: With no stick, holding select on the floor for so many seconds aims a teleport.
_DWELL = 0.7
#: A controller that is out of sight for longer than this is said to be lost.
_BLINK = 1.0
#: Notches a second with the stick at its end.
_SCROLL = 9.0
_STICKS = (
    ("Stick ↑", "Teleport, or scroll"),
    ("Stick ↓", "Step back"),
    ("Stick ↔", "Turn"),
    ("Grip", "Drag the world"),
    ("Both grips", "Scale and turn it"),
)
_NO_STICKS = (("Select (hold)", "Teleport"), ("Select in both", "Scale the world"))


class Controllers:
    def __init__(
        self,
        settings: HeadsetSettings,
        glove: GloveSettings,
        rig: Rig,
        shake: Callable[[int, float, float], None],
    ) -> None:
        """`shake` takes a side, seconds and a strength."""
        self._settings, self._rig, self._shake = settings, rig, shake
        self.travel = Travel(rig, math.radians(settings.snap_degrees))
        #: Left and right.
        self.limbs: Sequence[Limb | None] = (None, None)
        #: The side that has the ray, and what the viewer says that it meets.
        self.side = 1
        self.on_panel = self.on_solid = False
        self._mapper = Mapper(SOURCE, settings.controllers)
        # A posture must not fly the wearer, and a pinch is measured between the finger tips.
        presses = {key: name for key, name in glove.press.items() if name != Action.SELECT}
        self._glove = replace(glove, move={}, press=presses)
        self._readers = [HandReader(SOURCE, self._glove) for _ in SIDES]
        self._events: list[Event] = []
        self._now = 0.0
        self._selects, self._grips = [True, True], [False, False]
        self._down: frozenset[str] = frozenset()
        self._clicked: float | None = None
        self._sent: tuple[Pose, int] | None = None
        self._aimed = 0
        self._seen: list[float | None] = [None, None]
        self._acting = 1
        self._pulses: list[tuple[float, float]] = []

    def update(self, head: Pose, limbs: Sequence[Limb | None], now: float) -> None:
        seconds, self._now = min(now - self._now, 0.1), now
        self._greet(limbs)
        self.limbs = limbs
        pressed = self._squeeze(limbs)
        pointing = limbs[self.side]
        self.travel.hold(head, self._gripping(limbs))
        if self._clicked is not None and not self._selects[self.side]:
            self._clicked = None
            self._events.append(Button(SOURCE, False))
        stickless = pointing is not None and pointing.grip is None
        dwells = stickless and self._clicked is not None and now - self._clicked > _DWELL
        self.travel.steer(
            head,
            limbs,
            scrolling=self.side if self.on_panel else None,
            dwelling=self.side if dwells and not (self.on_panel or self.on_solid) else None,
        )
        if not self.travel.busy:
            self._point(pressed, seconds)
        self._press(limbs)
        while self._pulses and self._pulses[0][0] <= now:
            self._shake(self._acting, self._pulses.pop(0)[1], 0.6)

    def release(self, notice: str = "") -> None:
        """Let go of everything without setting anything off."""
        self._drop(notice)
        self.limbs, self._seen, self._selects, self._pulses = (
            (None, None),
            [None, None],
            [True] * 2,
            [],
        )
        self.travel.release()
        for reader in self._readers:
            reader.release()

    def tick(self) -> None:
        """The ray has come onto something."""
        if self._settings.haptics:
            self._shake(self.side, 0.01, 0.2)

    def _drop(self, notice: str = "") -> None:
        self._mapper.release()
        self._events.append(Presence(SOURCE, False, notice))
        self._sent = self._clicked = None

    def _greet(self, limbs: Sequence[Limb | None]) -> None:
        for side, (limb, before) in enumerate(zip(limbs, self.limbs, strict=True)):
            # Come, gone, or a controller put down for a bare hand: nothing carries over.
            if (limb and limb.buttons) != (before and before.buttons):
                self._selects[side] = True
                self._events += self._mapper.release()
                if before is not None and side == self.side:
                    self._drop()
            if limb is not None:
                # Bare hands come and go all the time.
                self._seen[side] = self._now if limb.buttons else None
            elif (seen := self._seen[side]) is not None and self._now - seen > _BLINK:
                self._seen[side] = None
                notice = f"The {SIDES[side]} controller is out of sight, or switched off."
                self._events.append(Presence(f"{SIDES[side]} controller", False, notice))
        if any(limbs) and not any(self.limbs):
            self._events.append(Presence(SOURCE, True))
        if limbs[self.side] is None and limbs[1 - self.side] is not None:
            self.side = 1 - self.side

    def _squeeze(self, limbs: Sequence[Limb | None]) -> int | None:
        """The side whose trigger has just gone down. One that comes pulled must first come up."""
        pressed = None
        for side, limb in enumerate(limbs):
            was = self._selects[side]
            self._selects[side] = limb is None or limb.select > (_UP if was else _DOWN)
            grip = limb.grip if limb else None
            self._grips[side] = (grip or 0) > (_UP if self._grips[side] else _DOWN)
            if self._selects[side] and not was and limb is not None:
                pressed = side
        return pressed

    def _gripping(self, limbs: Sequence[Limb | None]) -> dict[int, Array]:
        pinched = all(self._selects) and all(limb and limb.grip is None for limb in limbs)
        return {
            side: limb.aim.position
            for side, limb in enumerate(limbs)
            if limb is not None and (pinched or self._grips[side])
        }

    def _point(self, pressed: int | None, seconds: float) -> None:
        if pressed is not None and self._clicked is None:
            self.side = self._acting = pressed
        if (limb := self.limbs[self.side]) is None:
            return
        aim, rig, sent = limb.aim, self._rig, self._sent
        # The ray is drawn every frame; what it lights up need only follow every third.
        self._aimed = max(self._aimed - 1, 0)
        due = pressed is not None or not self._aimed
        if due and (
            sent is None
            or sent[1] != rig.moves
            or math.dist(aim.axes[2].tolist(), sent[0].axes[2].tolist()) > _TURN
            or math.dist(aim.position.tolist(), sent[0].position.tolist()) > _SHIFT
        ):
            self._aimed = 3
            self._sent = aim, rig.moves
            origin, direction = rig.in_scene(aim.position), aim.axes[2] @ rig.axes
            self._events.append(Aim(SOURCE, tuple(origin.tolist()), tuple(direction.tolist())))
        if pressed is not None and self._clicked is None:
            self._clicked = self._now
            self._events.append(Button(SOURCE, True))
        if self.on_panel and abs(limb.stick[1]) > self._settings.controllers.dead_zone:
            self._events.append(Wheel(SOURCE, limb.stick[1] * _SCROLL * seconds))

    def _press(self, limbs: Sequence[Limb | None]) -> None:
        down: frozenset[str] = frozenset()
        for side, limb in enumerate(limbs):
            if limb is not None:
                down |= limb.down
                self._acting = side if limb.down - self._down else self._acting
            if limb is None or limb.joints is None or limb.select > _UP:
                if self._readers[side].posture:
                    self._events += self._readers[side].release()
                continue
            read = self._readers[side].update(curls(limb.joints), self._now)
            # Wearers see their own hands, and need no picture of them.
            self._events += [event for event in read if not isinstance(event, Hand)]
        self._down = down
        self._events += self._mapper.update(Reading(down), self._now)

    def poll(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def cue(self, cue: Cue, source: str) -> None:
        if source == SOURCE and self._settings.haptics:
            pattern = RUMBLES[cue]
            starts = range(0, len(pattern), 2)
            self._pulses = [(self._now + sum(pattern[:i]), pattern[i]) for i in starts]

    def show(self, share: float) -> None:
        """A controller has no lamps."""

    def hint(self, source: str, action: Action) -> str | None:
        if source != SOURCE:
            return None
        if action is Action.SELECT:
            return "Pinch" if self._bare else "Trigger"
        if self._bare:
            return legend.hint(self._glove, action, self._glove.BUTTONS)
        return legend.hint(self._settings.controllers, action, self._absent)

    def legend(self, source: str) -> list[tuple[str, str]]:
        """Each control of `source` and what it does."""
        if source != SOURCE:
            return []
        sticks = any(limb and limb.grip is not None for limb in self.limbs)
        return [
            ("Pinch" if self._bare else "Trigger", "Select"),
            *(_STICKS if sticks else _NO_STICKS),
        ]

    @property
    def _bare(self) -> bool:
        return any(self.limbs) and not any(limb and limb.buttons for limb in self.limbs)

    @property
    def _absent(self) -> set[str]:
        own = [limb.buttons for limb in self.limbs if limb is not None]
        return set(self._settings.controllers.BUTTONS).difference(*own)

    def close(self) -> None:
        """The display owns the session."""
