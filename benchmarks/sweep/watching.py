"""Step the real viewer in a window, and time its frames."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from viewer.harness import App, running
from viewer.windows import x_server

from vrviz.actions import Action
from vrviz.app import loop
from vrviz.displays.graphics import Graphics
from vrviz.displays.screen import Screen
from vrviz.inputs.events import Press


@contextmanager
def desktop() -> Iterator[None]:
    """Settings of its own; and with no display, an X server, under which the script runs again."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VRVIZ_STATE"] = os.environ["VRVIZ_CONFIG"] = folder
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            # A window's connection outlasts `main`, so the measuring is done in a child.
            with x_server() as display:
                environment = {**os.environ, "DISPLAY": display}
                sys.exit(subprocess.call([sys.executable, *sys.argv], env=environment))
        yield


class Frames:
    """Steps a viewer as its own loop does, and keeps what each frame cost."""

    def __init__(self, app: App) -> None:
        self.app, self._last = app, time.perf_counter()
        #: Our code's own processor time, the same on the wall clock, and the whole frame's.
        self.python: list[float] = []
        self.held: list[float] = []
        self.whole: list[float] = []

    def step(self) -> bool:
        start, own = time.perf_counter(), time.thread_time()
        changed = self.app.viewer.update(min(start - self._last, loop.LONGEST))
        self.python.append(time.thread_time() - own)
        self.held.append(time.perf_counter() - start)
        self.app.viewer.display.render(changed)
        self.whole.append(time.perf_counter() - start)
        self._last = start
        time.sleep(max(loop.PAUSE - self.whole[-1], 0))
        return changed


@contextmanager
def opened(file: str | Path, **request: object) -> Iterator[App]:
    def window(_: Graphics, chosen: object) -> Screen:
        return Screen(Graphics(), chosen, window=True)

    with running(file, display=window, durable=True, look={"quality": None}, **request) as app:
        loop.favour_frames()
        yield app


def press(app: App, name: str) -> Callable[[], None]:
    return lambda: app.feed.events.append(Press("keyboard", Action(name)))


class Acted(NamedTuple):
    #: Seconds to the first changed picture, and to the one that shows the result.
    response: float
    result: float
    frames: Frames
    #: Whether its progress was on show, and the seconds that it took to stop if it was cancelled.
    announced: bool
    stopping: float | None


def act(app: App, deed: Callable[[], object], limit: float = math.inf) -> Acted:
    """Work that outlasts `limit` seconds is cancelled, as a person would cancel it."""
    frames, start = Frames(app), time.perf_counter()
    deed()
    first = done = stopped = asked = 0.0
    calm, announced = 0, False
    while calm < 3:
        busy = not app.model.idle
        changed, now = frames.step(), time.perf_counter() - start
        first = first or now * changed
        done = now if busy or not done else done
        announced |= app.model.activity is not None
        calm = 0 if changed or busy or not app.model.idle else calm + 1
        if now > max(limit, asked + 0.25) and not app.model.idle:
            stopped, asked = stopped or now, now
            app.model.stop()
    return Acted(first, done, frames, announced, done - stopped if stopped else None)
