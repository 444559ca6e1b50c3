"""Follow the devices until told to stop."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.live import Live
from rich.text import Text

from vrviz.doctor import live
from vrviz.inputs.devices import Devices
from vrviz.inputs.events import Event, Hand, Presence, Press

_REFRESH_SECONDS = 0.05
_RECENT = 8


def follow(hub: Devices, duration: float, calibrate: bool) -> Iterator[tuple[float, list[Event]]]:
    """Yield the time and the new events, twenty times a second."""
    began = time.monotonic()
    asked: set[str] = set()
    while (seconds := time.monotonic() - began) < duration:
        events = hub.poll()
        if calibrate:
            present = {state.source for state in hub.listing()}
            for source in present - asked:
                hub.calibrate(source)
            asked = present
        yield seconds, events
        time.sleep(_REFRESH_SECONDS)


@contextlib.contextmanager
def dashboard(hub: Devices, plain: Callable[[str], str]) -> Iterator[Callable[[list[Event]], None]]:
    """Redraw a terminal in place: each device's values, each hand, and the latest actions."""
    recent: deque[str] = deque(maxlen=_RECENT)
    hands: dict[str, str] = {}

    def draw(events: list[Event]) -> None:
        for event in events:
            if isinstance(event, Hand):
                hands[event.source] = live.in_words(event)
            elif isinstance(event, Press | Presence):
                recent.append(live.in_words(event))
        shown = [line for source, line in hands.items() if hub.kind(source)]
        lines = [*live.values(hub), *shown, "", *recent]
        screen.update(Text("\n".join(map(plain, lines))), refresh=True)

    with Live(console=Console(), auto_refresh=False) as screen:
        yield draw
