"""Frames and start-up, in a 1280 × 720 window.

With no display it starts an X server of its own. `--only WORD` runs the sections with that word.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

from common import DATA, Report, duration
from sweep.watching import App, Frames, act, desktop, opened, press
from viewer.windows import viewing

from vrviz.actions import Action, Axis
from vrviz.inputs.events import Motion, Point, Press
from vrviz_engine.session.commands import GoTo

PYTHON = 0.002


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
    with opened(DATA / "baskets/retail.dat") as app:
        app.press("run")
        costs = []
        for iterations in (10, 10_000):
            app.viewer.controller.send(GoTo(iterations))
            app.settle()
            steps = [act(app, press(app, name)).frames.python for name in ("accept", "back") * 4]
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


def main() -> None:
    report = Report()
    with desktop():
        for name, section in {"start": start_up, "frames": frame_costs, "history": history}.items():
            if "--only" not in sys.argv or name in sys.argv:
                section(report)
    report.close()


if __name__ == "__main__":
    main()
