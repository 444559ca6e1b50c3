"""The shape of `configs/devices.yaml`, and the checks that name a wrong key."""

import itertools
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from vrviz import config
from vrviz.actions import Action, Axis, Group
from vrviz.complaints import nearest
from vrviz.inputs.devices import controls

Share = Annotated[float, Meta(ge=0, le=0.95)]
Seconds = Annotated[float, Meta(ge=0.02, le=10)]
Factor = Annotated[float, Meta(gt=0, le=100)]

#: Controls used together. In `move`, all but the last are buttons held meanwhile.
Chord = tuple[str, ...]
#: The least and greatest curl of each finger.
Ranges = tuple[tuple[float, float], ...]


def decides(action: Action) -> bool:
    """Whether `action` changes the exploration or ends it, and so must never happen by chance."""
    return action.group in (Group.DECIDE, Group.STEPS) or action is Action.QUIT


def _check(key: str, what: str, name: object, known: Collection[str]) -> None:
    if not (isinstance(name, str) and name in known):
        labels = known if isinstance(known, dict) else dict.fromkeys(known, "")
        raise ValueError(f"{key}: unknown {what} `{name}`; {nearest(name, labels)}")


def _bound(table: dict[str, Any]) -> Iterator[tuple[str, Chord, Any]]:
    for key, value in table.items():
        if value is not None:
            yield key, tuple(part.strip() for part in key.split("+")), value


class Bindings(config.Section, frozen=True):
    """What the controls of one kind of device do."""

    BUTTONS: ClassVar[dict[str, str]]
    AXES: ClassVar[dict[str, str]]

    # Checked below and not by type, so that an error can name the nearest control or action.
    press: dict[str, Any]
    hold: dict[str, Any]
    move: dict[str, Any]
    dead_zone: Share
    curve: Factor
    hold_seconds: Seconds
    repeat_after: Seconds
    repeat_every: Seconds

    def __post_init__(self) -> None:
        buttons = self.buttons()
        actions = [action.value for action in Action]
        axes = [sign + axis.value for axis in Axis for sign in ("", "-")]
        for title, table in (("press", self.press), ("hold", self.hold), ("move", self.move)):
            moves = title == "move"
            for key, chord, value in _bound(table):
                place = f"{title}.{key}"
                for control in chord[:-1]:
                    _check(place, "button", control, buttons)
                _check(place, "control", chord[-1], buttons | self.AXES if moves else buttons)
                _check(place, "axis" if moves else "action", value, axes if moves else actions)

    def buttons(self) -> dict[str, str]:
        """The label of each control that is either down or up."""
        return self.BUTTONS

    def presses(self) -> dict[Chord, Action]:
        return {chord: Action(value) for _, chord, value in _bound(self.press)}

    def holds(self) -> dict[Chord, Action]:
        return {chord: Action(value) for _, chord, value in _bound(self.hold)}

    def moves(self) -> dict[Chord, tuple[Axis, int]]:
        """The axis that each chord drives, and in which direction."""
        return {
            chord: (Axis(value.lstrip("-")), -1 if value.startswith("-") else 1)
            for _, chord, value in _bound(self.move)
        }


class WiimoteSettings(Bindings, frozen=True):
    BUTTONS = controls.WIIMOTE_BUTTONS
    AXES = controls.WIIMOTE_AXES

    rumble: bool
    pointer: Literal["auto", "infrared", "tilt", "none"]
    sensitivity: Annotated[int, Meta(ge=1, le=5)]
    gain: Factor
    offset: Annotated[float, Meta(ge=-1, le=1)]
    min_cutoff: Factor
    beta: Annotated[float, Meta(ge=0, le=1000)]


class GloveSettings(Bindings, frozen=True):
    BUTTONS = controls.GLOVE_BUTTONS
    AXES = controls.GLOVE_AXES

    postures: dict[str, Any]
    straight: Share
    bent: Share
    curled: Share
    hysteresis: Annotated[float, Meta(ge=0, le=0.3)]
    settle_seconds: Seconds
    speed: Annotated[float, Meta(gt=0, le=1)]

    def __post_init__(self) -> None:
        if not self.straight < self.bent <= self.curled:
            raise ValueError("straight, bent and curled must rise in that order")
        for name, _, fingers in _bound(self.postures):
            if not isinstance(fingers, list) or len(fingers) != 5:
                raise ValueError(f"postures.{name}: list five fingers, from thumb to little")
            if name in self.BUTTONS | self.AXES:
                raise ValueError(f"postures.{name}: a button or stick has this name; pick another")
            for finger in fingers:
                _check(f"postures.{name}", "bend", finger, list(self._bends()))
        ranges = self.ranges()
        for one, other in itertools.combinations(ranges, 2):
            pairs = zip(ranges[one], ranges[other], strict=True)
            if all(max(a[0], b[0]) <= min(a[1], b[1]) for a, b in pairs):
                raise ValueError(
                    f"postures.{other}: a hand could be both `{one}` and `{other}`; "
                    "make a finger straight in one and bent in the other"
                )
        super().__post_init__()
        for chord, action in self.presses().items():
            if decides(action) and all(control in ranges for control in chord):
                raise ValueError(
                    f"press.{'+'.join(chord)}: a passing posture must not `{action}`; "
                    "bind it under `hold`"
                )

    def _bends(self) -> dict[str, tuple[float, float]]:
        return {
            "straight": (0, self.straight),
            "bent": (self.bent, 1),
            "curled": (self.curled, 1),
            "any": (0, 1),
        }

    def ranges(self) -> dict[str, Ranges]:
        """Each posture as bounds on the five curls."""
        bends = self._bends()
        return {
            name: tuple(bends[finger] for finger in fingers)
            for name, _, fingers in _bound(self.postures)
        }

    def buttons(self) -> dict[str, str]:
        return {
            name: controls.POSTURES.get(name, name.replace("-", " ").capitalize())
            for name, _, _ in _bound(self.postures)
        } | self.BUTTONS


class LucidSettings(config.Section, frozen=True):
    ports: list[str]
    baud: Annotated[int, Meta(ge=300, le=4_000_000)]
    full_scale: Annotated[int, Meta(ge=1, le=65535)] | None


class GamepadSettings(Bindings, frozen=True):
    BUTTONS = controls.GAMEPAD_BUTTONS
    AXES = controls.GAMEPAD_AXES

    rumble: bool


class SpaceMouseSettings(Bindings, frozen=True):
    BUTTONS = controls.SPACEMOUSE_BUTTONS
    AXES = controls.SPACEMOUSE_AXES


class DeviceSettings(config.Section, frozen=True):
    wiimote: WiimoteSettings
    glove: GloveSettings
    lucidgloves: LucidSettings
    gamepad: GamepadSettings
    spacemouse: SpaceMouseSettings


def load_settings(*overrides: Path) -> DeviceSettings:
    """The shipped settings under the user's own, then `overrides`. Raises `InputError`."""
    return config.load("devices", DeviceSettings, *overrides)
