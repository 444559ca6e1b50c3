"""The keyboard and mouse of a window."""

import math
from collections import deque
from typing import Annotated, cast

import panda3d.core as p3d
from msgspec import Meta

from vrviz import config
from vrviz.actions import Action, Axis
from vrviz.inputs.events import Button, Cue, Event, Motion, Pan, Point, Press, Typed, Wheel
from vrviz_engine.errors import InputError

KEYBOARD, MOUSE = "keyboard", "mouse"
_MODIFIERS = {"control": "ctrl", "meta": "ctrl", "alt": "alt", "shift": "shift"}
_ORDER = ("ctrl", "alt", "shift")
_NAMED = {
    *("enter", "escape", "space", "tab", "backspace", "delete", "insert", "menu"),
    *("left", "right", "up", "down", "home", "end", "page_up", "page_down"),
    *(f"f{n}" for n in range(1, 17)),
}
_SHORT = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc"}
_REPEATING = {
    *(Action.LEFT, Action.RIGHT, Action.UP, Action.DOWN, Action.ACCEPT, Action.BACK, Action.REDO),
    *(Action.MAGNIFY, Action.REDUCE, Action.DENSER, Action.SPARSER),
}
_DOWN = {p3d.ButtonEvent.T_down: True, p3d.ButtonEvent.T_repeat: True, p3d.ButtonEvent.T_up: False}
_BACKLOG = 4096
#: A right button that moves less than this share of the screen was a click.
_CLICK = 0.006


class Keys(config.Section, frozen=True):
    actions: dict[Action, list[str | Annotated[int, Meta(ge=0, le=9)]]]
    axes: dict[Axis, tuple[str, str]]


def _chord(written: object, where: str) -> str:
    """
    >>> _chord("Shift+Ctrl+Z", ""), _chord("ctrl++", "")
    ('ctrl+shift+z', 'ctrl++')
    """
    words = str(written).lower()
    *held, key = [*words[:-1].split("+")[:-1], "+"] if words.endswith("+") else words.split("+")
    if not {*held} <= {*_ORDER} or (len(key) != 1 and key not in _NAMED):
        path = config.user_folder() / "keys.yaml"
        raise InputError(
            f"{path}: {where}: there is no key {written!r}. Write one as in ctrl+shift+z."
        )
    return "+".join([*(name for name in _ORDER if name in held), key])


def load_keys() -> tuple[dict[str, Action], dict[str, tuple[Axis, float]]]:
    """The action of each chord; and the axis, with its direction, of each key that moves."""
    keys = config.load("keys", Keys)
    shipped = config.read([config.shipped("keys")], Keys)
    # A person's own binding takes its key from whatever had it.
    bound = sorted(keys.actions.items(), key=lambda item: item[1] != shipped.actions.get(item[0]))
    actions = {_chord(key, f"actions.{action}"): action for action, own in bound for key in own}
    axes = {
        _chord(key, f"axes.{axis}"): (axis, sign)
        for axis, pair in keys.axes.items()
        for key, sign in zip(pair, (-1.0, 1.0), strict=True)
    }
    return actions, axes


class Desktop:
    """With no window it sends nothing, but still words the hints."""

    def __init__(self, output: p3d.GraphicsOutput) -> None:
        self._actions, self._axes = load_keys()
        self._window = output if isinstance(output, p3d.GraphicsWindow) else None
        #: Set by the viewer while a text field is being edited.
        self.typing = False
        #: Set by the viewer while the last press is taking effect. Keys wait; the mouse does not.
        self.paused = False
        #: Keys by name and whether they went down, and among them characters, with None.
        self._keys: deque[tuple[str, bool | None]] = deque()
        self._down: set[str] = set()
        self._moving: dict[str, tuple[Axis, float]] = {}
        self._place: tuple[float, float] | None = None
        self._dragged = 0.0

    def poll(self) -> list[Event]:
        window = self._window
        if window is None or window.is_closed():
            return []
        device = cast(p3d.GraphicsWindowInputDevice, window.get_input_device(0))
        # The window's own `get_pointer` would wait for the X server's answer.
        events = self._follow(window, device.get_pointer())
        if device.has_button_event():
            for event in device.get_button_events().events:
                if event.type == p3d.ButtonEvent.T_keystroke:
                    self._keys.append((chr(event.keycode), None))
                elif event.type in _DOWN:
                    name, down = _name(event.button), _DOWN[event.type]
                    if name.startswith(("mouse", "wheel")):
                        events += self._press(name) if down else self._release(name)
                    elif len(self._keys) < _BACKLOG or not down:
                        self._keys.append((name, down))
        return events if self.paused else events + self._read_keys()

    def _read_keys(self) -> list[Event]:
        """Up to the first action: it may open a text field, and then what follows is text."""
        events: list[Event] = []
        while self._keys and not (events and isinstance(events[-1], Press)):
            name, down = self._keys.popleft()
            if down is not None:
                events += self._press(name) if down else self._release(name)
            elif self.typing and name.isprintable():
                events.append(Typed(KEYBOARD, text=name))
        # What is left starts after an action's key, whose character is no text,
        # and whose repeats must not go on after it is let go.
        while self._keys and (self._keys[0][1] is None or self._keys[0] == (name, True)):
            self._keys.popleft()
        return events

    def _follow(self, window: p3d.GraphicsWindow, pointer: p3d.PointerData) -> list[Event]:
        width, height = window.get_x_size(), window.get_y_size()
        before = self._place
        self._place = place = (pointer.x / width, pointer.y / height) if pointer.in_window else None
        if place == before:
            return []
        if place and before and self._down & {"mouse2", "mouse3"}:
            by = (place[0] - before[0]) * width / height, place[1] - before[1]
            self._dragged += math.hypot(*by)
            return [Pan(MOUSE, by)]
        return [Point(MOUSE, place)]

    def _press(self, name: str) -> list[Event]:
        again = name in self._down
        self._down.add(name)
        if name.startswith("wheel_"):
            return [Wheel(MOUSE, {"wheel_up": 1, "wheel_down": -1}.get(name, 0))]
        if name.startswith("mouse"):
            self._dragged = 0.0
            return [Button(MOUSE, True)] if name == "mouse1" else []
        held = {_MODIFIERS[key] for key in self._down & _MODIFIERS.keys()}
        chord = "+".join([*(key for key in _ORDER if key in held), name])
        if self.typing and self._actions.get(chord) not in (Action.SAVE, Action.QUIT):
            return [Typed(KEYBOARD, key=chord)]
        if (action := self._actions.get(chord)) is not None:
            return [Press(KEYBOARD, action)] if not again or action in _REPEATING else []
        if chord in self._axes and not again:
            self._moving[name] = self._axes[chord]
            return [self._motion()]
        # The viewer ignores an unbound key, but to an exhibit it is a visitor or the operator.
        return [] if again else [Typed(KEYBOARD, key=chord)]

    def _release(self, name: str) -> list[Event]:
        was_down = name in self._down
        self._down.discard(name)
        if name == "mouse1" and was_down:
            return [Button(MOUSE, False)]
        if name == "mouse3" and was_down and self._dragged < _CLICK:
            return [Press(MOUSE, Action.MENU)]
        return [self._motion()] if self._moving.pop(name, None) else []

    def _motion(self) -> Motion:
        speeds: dict[Axis, float] = {}
        for axis, sign in self._moving.values():
            speeds[axis] = speeds.get(axis, 0) + sign
        return Motion(KEYBOARD, speeds)

    def hint(self, source: str, action: Action) -> str | None:
        if source not in (KEYBOARD, MOUSE):
            return None
        return next((_worded(chord) for chord, own in self._actions.items() if own is action), None)

    def legend(self) -> list[tuple[str, str]]:
        """How to move about, for the help."""
        keys = {
            axis: [_worded(k) for k, own in self._axes.items() if own[0] is axis] for axis in Axis
        }
        return [
            ("Drag", "Orbit"),
            ("Right drag", "Pan"),
            ("Wheel", "Zoom, or magnify the floor"),
            ("Double click", "A cone's rules"),
            *((" ".join(keys[axis]), axis.capitalize()) for axis in Axis),
        ]

    def cue(self, cue: Cue, source: str) -> None:
        """A keyboard cannot answer."""

    def show(self, share: float) -> None:
        """Nor show anything."""

    def close(self) -> None:
        self._window = None


def _name(button: p3d.ButtonHandle) -> str:
    return button.name.removeprefix("arrow_")


def _worded(chord: str) -> str:
    return _SHORT.get(chord) or chord.title()
