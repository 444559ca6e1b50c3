"""What devices cost the viewer, and how soon a report is seen. All devices are simulated."""

import math
import os
import statistics
import struct
import sys
import tempfile
import time
from pathlib import Path

from common import Report, timed

# In place of this folder, where this file would hide the tests' `devices`.
sys.path.pop(0)
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from devices.rig import Live, Rig
from devices.simulators import FifthGlove, LucidGlove, SpaceMouse, Wiimote

from vrviz.inputs.devices import Devices


def at_rest(report: Report) -> None:
    report.section("With nothing plugged in")
    start = time.perf_counter()
    devices = Devices()
    report.seconds("constructing", time.perf_counter() - start, 0.02)
    devices.scanned.wait()
    start = time.process_time()
    time.sleep(5)
    report.at_most("looking for devices", (time.process_time() - start) / 5 * 100, 0.5, "% CPU")
    devices.close()


def per_report(report: Report) -> None:
    report.section("One report, from bytes to events, on the device's thread")
    remote, cap = Wiimote(), SpaceMouse()
    remote.extension, remote.noise, cap.noise = "0000a4200000", 2, 200
    for name, device in {
        "Wiimote with infrared and Nunchuk": remote,
        "5DT 14 Ultra": FifthGlove(0),
        "LucidGloves": LucidGlove(),
        "SpaceMouse": cap,
    }.items():
        rig = Rig(device)
        rig.run(2)
        if isinstance(device, FifthGlove):
            rig.follow_prompts()
        samples = [device.sample(rig.now) for _ in range(1000)]
        seconds, _ = timed(lambda rig=rig, samples=samples: [rig.feed(each) for each in samples])
        report.seconds(name, seconds / len(samples), 0.0002)


def per_frame(report: Report) -> None:
    report.section("The render thread, with four Wiimotes, a glove and a cap")
    remotes, glove, cap = [Wiimote() for _ in range(4)], FifthGlove(), SpaceMouse()
    costs = []
    with Live(*remotes, glove, cap) as live:
        live.until(lambda _: len(live.devices.listing()) == 6)
        for frame in range(300):
            sway = math.sin(frame / 10)
            for remote in remotes:
                remote.aim = 0.4 * sway, 0
            cap.cap = {"x": round(350 * sway)}
            glove.make([0.5 + sway / 2] * 5, 0.001)
            time.sleep(1 / 60)
            start = time.perf_counter()
            live.devices.poll()
            live.devices.show(frame / 300)
            costs.append(time.perf_counter() - start)
    report.seconds("a frame, median", statistics.median(costs), 0.0002)
    report.seconds("a frame, 99th percentile", statistics.quantiles(costs, n=100)[-1], 0.0002)


def to_the_scene(report: Report) -> None:
    from viewer.harness import running

    cap, frames = SpaceMouse(0xC62E), []
    live = Live(cap)
    with running("zoo", [live.devices]) as app:
        live.connected("SpaceMouse 1")
        camera = app.viewer.camera
        for trial in range(60):
            # Half a frame at 60 Hz: on average a report arrives this long before the next frame.
            cap.pending.append(struct.pack("<B6h", 1, 0, 0, 0, 0, 0, 350 * (-1) ** trial))
            time.sleep(1 / 120)
            yaw, count = camera.view.yaw, 0
            while (camera.view.yaw - yaw) * (-1) ** trial <= 0:
                yaw, count = camera.view.yaw, count + 1
                app.frame()
            frames.append(count)
    report.section("From a report's arrival to the scene, in the viewer")
    report.at_most("frames until the view turns, median", statistics.median(frames), 1)
    report.at_most("frames until the view turns, worst", max(frames), 1)


def main() -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VRVIZ_CONFIG"] = os.environ["VRVIZ_STATE"] = folder
        at_rest(report)
        per_report(report)
        per_frame(report)
        to_the_scene(report)
    report.close()


if __name__ == "__main__":
    main()
