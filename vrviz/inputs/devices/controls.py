"""The controls of each kind of device: their names in bindings, and their labels on screen."""

_CROSS = {name: f"D-pad {name}" for name in ("left", "right", "up", "down")}

WIIMOTE_BUTTONS = _CROSS | {
    "a": "A",
    "b": "B",
    "plus": "+",
    "minus": "−",
    "home": "Home",
    "one": "1",
    "two": "2",
    "c": "C",
    "z": "Z",
}
WIIMOTE_AXES = {"roll": "roll", "pitch": "tip", "stick-x": "Stick ↔", "stick-y": "Stick ↕"}

GLOVE_BUTTONS = {"a": "Button A", "b": "Button B", "menu": "Menu button", "stick": "Stick click"}
GLOVE_AXES = {"stick-x": "Stick ↔", "stick-y": "Stick ↕"}
POSTURES = {
    "two": "Two fingers",
    "three": "Three fingers",
    "four": "Four fingers",
    "open": "Open hand",
    "little": "Little finger",
    "horns": "Index and little",
    "phone": "Thumb and little",
}

#: The first fifteen are in SDL's order.
GAMEPAD_BUTTONS = {
    "a": "A",
    "b": "B",
    "x": "X",
    "y": "Y",
    "back": "Back",
    "guide": "Guide",
    "start": "Start",
    "left-stick": "Left stick click",
    "right-stick": "Right stick click",
    "left-shoulder": "LB",
    "right-shoulder": "RB",
    **{name: _CROSS[name] for name in ("up", "down", "left", "right")},
    "left-trigger": "LT",
    "right-trigger": "RT",
}
#: In SDL's order.
GAMEPAD_AXES = {
    "left-x": "Left stick ↔",
    "left-y": "Left stick ↕",
    "right-x": "Right stick ↔",
    "right-y": "Right stick ↕",
    "left-trigger": "LT",
    "right-trigger": "RT",
}

SPACEMOUSE_BUTTONS = {
    "left": "Left button",
    "right": "Right button",
    "lean-left": "Lean left",
    "lean-right": "Lean right",
    **{f"button-{number}": f"Button {number}" for number in range(3, 33)},
}
SPACEMOUSE_AXES = {
    "x": "Slide sideways",
    "y": "Push or pull",
    "z": "Lift or press",
    "pitch": "Tip",
    "roll": "Lean",
    "twist": "Twist",
}
