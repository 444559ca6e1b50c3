"""Devices' present values and their events, in words and as JSON."""

from typing import Any

import msgspec

from vrviz.doctor.checks import describe
from vrviz.inputs.devices import Devices
from vrviz.inputs.events import Button, Event, Hand, Hold, Motion, Point, Presence, Press


def values(hub: Devices) -> list[str]:
    """Two lines for each device: its state, and what its sensors read before any binding."""
    lines = []
    for adapter in hub.adapters():
        if state := adapter.state():
            reading = adapter.reading
            parts = [f"{name} {value:+z.2f}" for name, value in reading.axes.items()]
            if reading.place:
                parts.append("aim {:.2f} {:.2f}".format(*reading.place))
            if reading.bends:
                parts.append("sensors " + " ".join(f"{bend:.3f}" for bend in reading.bends))
            parts.append("down: " + (" ".join(sorted(reading.down)) or "none"))
            lines += [describe(state), "  " + "  ".join(parts)]
    return lines or ["No device is connected yet."]


def in_words(event: Event) -> str:
    """
    >>> in_words(Hand("Glove 1", (1, 0, 1, 1, 1), "point"))
    'Glove 1: curls 1.00 0.00 1.00 1.00 1.00, point'
    """
    match event:
        case Presence():
            return event.notice
        case Press():
            text = event.action.value
        case Button():
            text = "button down" if event.down else "button up"
        case Motion():
            text = ", ".join(f"{axis} {speed:+.2f}" for axis, speed in event.speeds.items())
        case Point():
            text = "points at {:.3f} {:.3f}".format(*event.place) if event.place else "points away"
        case Hold():
            text = f"{event.action} held {event.fraction:.0%}" if event.fraction else "hold ends"
        case Hand():
            curls = " ".join(f"{curl:.2f}" for curl in event.curls)
            text = f"curls {curls}, {event.prompt or event.posture or 'no posture'}"
        case _:
            text = str(event)
    return f"{event.source}: {text or 'stops'}"


def as_json(seconds: float, event: Event) -> dict[str, Any]:
    kind = type(event).__name__.lower()
    return {"seconds": round(seconds, 3), "event": kind, **msgspec.to_builtins(event)}
