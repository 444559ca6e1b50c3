"""Frames, start-up, and the time from each action to its picture, in a 1280 × 720 window.

With no display it starts an X server of its own. `--only WORD` runs the sections with that word.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from common import DATA, Report, duration

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from viewer.harness import App, running
from viewer.windows import viewing, x_server

from vrviz.actions import Action, Axis
from vrviz.app import loop
from vrviz.control import clusters
from vrviz.displays.graphics import Graphics
from vrviz.displays.screen import Screen
from vrviz.inputs.events import Motion, Point, Press
from vrviz.model.clusters import Ask
from vrviz.model.table import Tab
from vrviz_engine.readers import ReadOptions
from vrviz_engine.session.commands import GoTo

RESPONSE, HELD, PYTHON = 0.1, 0.05, 0.002
TRIPLES = ReadOptions(layout="triples", columns=("1", "2", "3"))
RETAIL, LASTFM = DATA / "baskets/retail.dat", DATA / "triples/lastfm.tsv"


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


def during(app: App, each: Callable[[int], object], count: int = 240) -> Frames:
    frames = Frames(app)
    for i in range(count):
        each(i)
        frames.step()
    return frames


def orbiting(app: App) -> Frames:
    def swing(i: int) -> None:
        app.feed.events.append(Motion("keyboard", {Axis.TURN: 0.3 if (i + 15) // 30 % 2 else -0.3}))

    frames = during(app, swing)
    app.send(Motion("keyboard", {}))
    app.press("reset")
    return frames


def frame_costs(report: Report) -> None:
    with opened("zoo") as app:
        print(
            f"\n{app.viewer.display.graphics.renderer}, quality {app.viewer.display.quality.tier}"
        )
        report.section("zoo: Python a frame, mean")
        app.press(*["accept"] * 8)

        def point(i: int) -> None:
            app.feed.events.append(Point("mouse", (0.1 + 0.005 * (i % 120), 0.42 + i // 120 * 0.2)))

        def step(i: int) -> None:
            if i % 24 == 0:
                app.feed.events.append(Press("keyboard", Action.ACCEPT if i < 120 else Action.BACK))

        orbit = orbiting(app)
        cases = {"at rest": during(app, int), "orbiting": orbit, "stepping": during(app, step)}
        cases["pointing across cones and floor"] = during(app, point)
        for name, frames in cases.items():
            report.seconds(name, statistics.mean(frames.python), PYTHON)
        report.section("zoo: frames a second, every frame drawn")
        for name, frames in (
            ("orbiting", orbit),
            ("with rules", app.press("rules") or orbiting(app)),
        ):
            rate = 1 / statistics.mean(frames.whole)
            report.row(name, f"{rate:.0f}", "30", rate >= 30)


def history(report: Report) -> None:
    report.section("retail: 10,000 iterations against ten")
    with opened(RETAIL) as app:
        app.press("run")
        costs = []
        for iterations in (10, 10_000):
            app.viewer.controller.send(GoTo(iterations))
            app.settle()
            steps = [act(app, press(app, name))[2].python for name in ("accept", "back") * 4]
            costs.append(
                (statistics.mean(orbiting(app).whole), statistics.mean(map(statistics.mean, steps)))
            )
        for name, few, many in zip(("a frame", "Python a frame, stepping"), *costs, strict=True):
            report.at_most(f"{name}: {duration(many)} over {duration(few)}", many / few, 1.5, "×")


def start_up(report: Report) -> None:
    report.section("vrviz zoo, from the command")
    times = []
    for _ in range(3):
        start = time.perf_counter()
        with viewing(os.environ["DISPLAY"], "zoo", stderr=subprocess.DEVNULL) as window:
            up = time.perf_counter() - start
            window.shows("0 concepts")
            times.append((time.perf_counter() - start, up))
    report.seconds("the window is open", min(times)[1], 2)
    report.seconds("the cones are drawn", min(times)[0], 2)


def press(app: App, name: str) -> Callable[[], None]:
    return lambda: app.feed.events.append(Press("keyboard", Action(name)))


def act(app: App, deed: Callable[[], object]) -> tuple[float, float, Frames]:
    """Seconds to the first changed picture, and to the one that shows the result."""
    frames, start = Frames(app), time.perf_counter()
    deed()
    first = done = 0.0
    calm = 0
    while calm < 3:
        busy = not app.model.idle
        changed, now = frames.step(), time.perf_counter() - start
        first = first or now * changed
        done = now if busy or not done else done
        calm = 0 if changed or busy or not app.model.idle else calm + 1
    return first, done, frames


def actions(report: Report, title: str, file: str | Path, **request: object) -> None:
    print(f"\n{title:<40}{'response':>12}{'result':>12}{'longest hold':>14}")
    with opened(file, **request) as app, tempfile.TemporaryDirectory() as folder:
        controller = app.viewer.controller

        def table(tab: Tab, **given: object) -> Callable[[], object]:
            return lambda: (controller.show(tab), vars(app.model.table).update(given))

        def cell() -> object:
            return app.study.element or app.study.floor.cell_at(0.5, 0.5)

        names = "accept accept reject back redo right rules clear measure back magnify reduce"
        deeds = [(name, press(app, name)) for name in names.split()]
        deeds += [
            ("point at a cell", lambda: app.feed.events.append(Point("mouse", (0.3, 0.6)))),
            ("list the names", table(Tab.NAMES)),
            ("search them", table(Tab.NAMES, query="12")),
            ("sort them", table(Tab.NAMES, query="", sort=(1, True))),
        ]
        if app.study.board.triples is None:
            deeds += [(name, press(app, name)) for name in ("map", "denser", "map")]
        else:
            deeds += [
                ("drag the density slider", lambda: setattr(app.study.map, "trial", 0.4)),
                (
                    "list a cell's triclusters",
                    lambda: clusters.ask(controller, Ask.HOLDING, cell()),
                ),
                ("recommend", lambda: clusters.recommend(controller, cell().row)),
                *(
                    (name, press(app, name))
                    for name in ("unsure", "meaningful", "cones", "accept", "cones", "plane")
                ),
            ]
        deeds += [
            ("run", press(app, "run")),
            ("sort the cover", table(Tab.COVER, sort=(3, True))),
            ("search the cover", table(Tab.COVER, query="12")),
            ("save", lambda: app.viewer.files.save(Path(folder, "a.vrviz"), True, print)),
            *((name, press(app, name)) for name in ("back", "redo")),
            ("open", lambda: app.viewer.files.open_path(Path(folder, "a.vrviz"))),
        ]
        for name, deed in deeds:
            first, done, frames = act(app, deed)
            met = first <= RESPONSE and max(frames.held) <= HELD
            report.missed += not met
            cells = (f"{duration(value):>12}" for value in (first, done, max(frames.held)))
            print(f"  {name:<38}{''.join(cells)}  {'ok' if met else 'MISSED'}", flush=True)


def main() -> None:
    report = Report()
    sections = {
        "start": start_up,
        "frames": frame_costs,
        "history": history,
        "mushroom": lambda _: actions(report, "mushroom", DATA / "baskets/mushroom.dat"),
        "retail": lambda _: actions(report, "retail", RETAIL),
        "lastfm": lambda _: actions(report, "last.fm", LASTFM, reading=TRIPLES),
    }
    with ExitStack() as stack:
        os.environ["VRVIZ_STATE"] = os.environ["VRVIZ_CONFIG"] = stack.enter_context(
            tempfile.TemporaryDirectory()
        )
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            # The window's connection outlasts `main`, so the measuring is done in a child.
            environment = {**os.environ, "DISPLAY": stack.enter_context(x_server())}
            sys.exit(subprocess.run([sys.executable, *sys.argv], env=environment).returncode)
        for name, section in sections.items():
            if "--only" not in sys.argv or name in sys.argv:
                section(report)
    report.close()


if __name__ == "__main__":
    main()
