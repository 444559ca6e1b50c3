"""The exhibit: how soon it is back after a crash or a hang, and whether a long day wears it out.

    python benchmarks/exhibit.py [CYCLES]

A cycle is a visitor, who plays on one of several simulated devices and walks away, and then the
tour, on a fast clock, until the next visitor comes. Devices are unplugged and plugged in
throughout. The default of 60 cycles is a quick look; the soak proper is 1000. Linux only.
"""

import gc
import logging
import os
import random
import signal
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

from common import Report

# In place of this folder, whose devices.py would hide the tests' helpers.
sys.path.pop(0)
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from demo.running import supervised
from demo.staging import Show, showing, written
from devices.simulators import FakeHid, FifthGlove, SpaceMouse, VirtualGamepad, Wiimote
from viewer.windows import x_server

from vrviz.actions import Action
from vrviz.demo.game import Stage
from vrviz.inputs.devices import Devices
from vrviz.inputs.devices.buses.gamepads import GamepadBus
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.events import Hold, Point, Press, Typed

#: The share of the cycles in which caches fill.
WARM_UP = 0.2
MOVES = (*[Action.ACCEPT] * 4, Action.LEFT, Action.RIGHT, Action.BACK)


def recovery(report: Report, folder: Path) -> None:
    report.section("From the fault until the new viewer draws")
    with x_server() as display, supervised(written(folder), display) as exhibit:
        for what, fault in (("killed", signal.SIGKILL), ("frozen", signal.SIGSTOP)):
            # The second fault follows the first so soon that it pays 1 s of back-off too.
            viewer = exhibit.up()
            time.sleep(2)
            start = time.monotonic()
            os.kill(viewer, fault)
            exhibit.up(after=viewer)
            report.seconds(what, time.monotonic() - start, 10)
        time.sleep(2)
        start = time.monotonic()
        exhibit.process.terminate()
        exhibit.process.wait()
        report.seconds("ended by SIGTERM", time.monotonic() - start, 5)


class Churn:
    """Each turn unplugs one device and plugs the last one back in."""

    def __init__(self) -> None:
        self.simulators = [Wiimote(), SpaceMouse(), FifthGlove()]
        buses = [HidBus(FakeHid(*self.simulators)), GamepadBus()]
        self.devices = Devices(buses=buses, remember=False, scan_seconds=0.03)
        self.devices.scanned.wait()
        self.pad: VirtualGamepad | None = VirtualGamepad()

    def turn(self, gone: int | None) -> None:
        for i, simulator in enumerate(self.simulators):
            simulator.plugged = i != gone
        if self.pad is None:
            self.pad = VirtualGamepad()
        elif gone == len(self.simulators):
            self.pad.unplug()
            self.pad = None

    def close(self) -> None:
        if self.pad is not None:
            self.pad.unplug()


def cycle(show: Show, churn: Churn, chance: random.Random) -> None:
    exhibit, feed = show.exhibit, show.feed
    sources = ["keyboard", "mouse", *(state.source for state in churn.devices.listing())]
    source = chance.choice(sources)
    feed.events.append(Press(source, Action.SELECT))
    show.until(lambda: exhibit.visited and show.game.stage is Stage.PLAYING)
    for _ in range(chance.choice((2, 2, 4, 24))):
        place = chance.random(), chance.random()
        feed.events += [Point("mouse", place), Press(source, chance.choice(MOVES))]
        show.step(2)
    if chance.random() < 0.1:
        feed.events.append(Typed("keyboard", key="ctrl+alt+o"))
    show.viewer.display.render(True)
    show.until(lambda: not exhibit.visited, 20)
    # Mostly the next visitor interrupts; one time in five an entry plays to its end.
    ended, steps = show.tour.ended, 1000 if chance.random() < 0.2 else chance.randint(3, 12)
    while show.tour.ended == ended and (steps := steps - 1):
        show.step(10)
    show.viewer.display.render(True)
    feed.cues.clear()


def census(show: Show, churn: Churn) -> dict[str, float]:
    """Always taken in the same state: every device in, and a new game on the floor."""
    churn.turn(None)
    show.until(lambda: len(churn.devices.listing()) == 4)
    show.visit()
    show.run(2)
    viewer = show.viewer
    viewer.display.render(True)
    gc.collect()
    graphics, model = viewer.display.output.get_gsg(), viewer.model
    threads = [thread.name for thread in threading.enumerate()]
    counts = {
        "scene nodes": viewer.display.world.find_all_matches("**;+s").get_num_paths(),
        "textures": graphics.prepared_objects.get_num_prepared_textures(),
        "buffers and windows": viewer.display.graphics.engine.get_num_windows(),
        "tasks": len(model.work.tasks) + len(model.jobs.running) + len(viewer.controller.waiting),
        # The pool starts its threads as they are needed, up to its limit.
        "threads beside the pool": sum(not name.startswith("vrviz-view") for name in threads),
        "open files": len(list(Path("/proc/self/fd").iterdir())),
        "objects": len(gc.get_objects()),
        "megabytes": int(Path("/proc/self/statm").read_text().split()[1]) / 256,
    }
    show.until(lambda: not show.exhibit.visited, 20)
    return counts


def soak(report: Report, folder: Path, cycles: int) -> None:
    chance, warm = random.Random(1), max(round(cycles * WARM_UP), 1)
    with (
        closing(Churn()) as churn,
        showing(folder, [churn.devices], {"size": [480, 270]}) as show,
    ):
        # Every shot and panel once, so that even a short run starts with all of them loaded.
        show.until(lambda: show.tour.rounds, 10)
        show.visit()
        show.send(Hold("keyboard", Action.ACCEPT, 0.5))
        show.send(Hold("keyboard", Action.ACCEPT, 0), Typed("keyboard", key="ctrl+alt+o"))
        show.press("cancel")
        start = time.monotonic()
        counts = []
        for done in range(1, cycles + 1):
            churn.turn(done % 4)
            cycle(show, churn, chance)
            if done % warm == 0 or done == cycles:
                counts.append(census(show, churn))
                figures = (f"{count:,.0f} {name}" for name, count in counts[-1].items())
                print(f"cycle {done}:", ", ".join(figures), file=sys.stderr)
        before, after = dict(counts[0]), dict(counts[-1])
        faults = len(show.exhibit.library.faults)
    report.section(f"{cycles:,} cycles in {time.monotonic() - start:.0f} s, against cycle {warm}")
    for name in ("megabytes", "objects"):
        what = f"growth in {name} ({before[name]:,.0f} to {after[name]:,.0f})"
        report.at_most(what, 100 * (after.pop(name) / before.pop(name) - 1), 5, "%")
    for name, count in after.items():
        report.at_most(name, count, before[name])
    report.at_most("entries skipped", faults, 0)


def main() -> None:
    report = Report()
    logging.disable(logging.WARNING)  # Every unplugged device would be one.
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"VRVIZ_CONFIG": folder, "VRVIZ_STATE": folder}
        soak(report, Path(folder), int(sys.argv[1]) if sys.argv[1:] else 60)
        recovery(report, Path(folder))
    report.close()


if __name__ == "__main__":
    main()
