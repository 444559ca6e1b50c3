"""Bindings in words, for hints and the help overlay."""

from collections.abc import Collection, Iterator

from vrviz.actions import Action, Axis
from vrviz.inputs.devices.settings import Bindings, Chord

#: Each axis in general, forwards and backwards.
_MOTIONS = {
    Axis.TURN: ("Turn", "Turn right", "Turn left"),
    Axis.TILT: ("Tilt", "Tilt up", "Tilt down"),
    Axis.STRAFE: ("Move sideways", "Move right", "Move left"),
    Axis.RISE: ("Rise or sink", "Rise", "Sink"),
    Axis.ADVANCE: ("Move in or out", "Move in", "Move out"),
}


def _label(bindings: Bindings, chord: Chord) -> str:
    labels = bindings.AXES | bindings.buttons()
    return " + ".join(labels[control] for control in chord)


def _actions(bindings: Bindings, absent: Collection[str]) -> Iterator[tuple[str, Action]]:
    for table, form in ((bindings.presses(), "{}"), (bindings.holds(), "{} (hold)")):
        for chord, action in table.items():
            if not any(control in absent for control in chord):
                yield form.format(_label(bindings, chord)), action


def hint(bindings: Bindings, action: Action, absent: Collection[str] = ()) -> str | None:
    """What to press for `action`, on a device that lacks the controls in `absent`."""
    return next((label for label, bound in _actions(bindings, absent) if bound is action), None)


def legend(bindings: Bindings, absent: Collection[str] = ()) -> list[tuple[str, str]]:
    """Each control and what it does, on a device that lacks the controls in `absent`."""
    rows = [(label, action.caption) for label, action in _actions(bindings, absent)]
    for chord, (axis, sign) in bindings.moves().items():
        if not any(control in absent for control in chord):
            one_way = chord[-1] in bindings.buttons()
            rows.append((_label(bindings, chord), _MOTIONS[axis][sign if one_way else 0]))
    return rows
