"""What a frame costs in a headset, with two eyes and two controllers, against Monado.

Needs scripts/build-monado. Python's time is the render thread's own processor time, less that
spent in Panda3D's drawing and the calls that reach the runtime's service. Here both render in
software.
"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from common import DATA, Report, duration

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from displays.monado import monado, turned
from displays.wearing import Worn, wearing

from vrviz.actions import Action
from vrviz.app import loop
from vrviz.displays.headset.runtime import library
from vrviz.inputs.events import Press
from vrviz_engine.readers import ReadOptions

PYTHON, CALLS, FRAME, FRAMES = 0.003, 100, 1 / 90, 60
TRIPLES = ReadOptions(layout="triples", columns=("1", "2", "3"))
_SCHEDULE = os.open("/proc/thread-self/schedstat", os.O_RDONLY)


def unqueued() -> float:
    """The clock, less the time that this thread has waited for a core."""
    return time.perf_counter() - int(os.pread(_SCHEDULE, 99, 0).split()[1]) * 1e-9


class Native:
    """Adds up the processor's and the clock's time in calls that are not Python's."""

    def __init__(self) -> None:
        self.own = self.wall = 0.0

    def leave_out(self, owner: Any, *names: str) -> None:
        for name in names:
            setattr(owner, name, self._timed(getattr(owner, name)))

    def _timed(self, call: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            own, wall = time.thread_time(), unqueued()
            result = call(*arguments)
            self.wall += unqueued() - wall
            self.own += time.thread_time() - own
            return result

        return timed


def draw_calls(app: Worn) -> int:
    """The meshes in view of each buffer that is being drawn."""
    engine, calls = app.headset.graphics.engine, 0
    for output in (each for each in engine.windows if each.is_active()):
        for region in output.active_display_regions:
            if not region.camera.is_empty():
                meshes = region.camera.get_top().find_all_matches("**/+GeomNode")
                calls += sum(mesh.node().get_num_geoms() for mesh in meshes if not mesh.is_hidden())
    return calls


def measure(report: Report, title: str, file: Path, native: Native, **request: Any) -> None:
    with wearing(file, {"animation": 0.35, "size": "200x200"}, **request) as app:
        native.leave_out(app.headset.graphics, "render")
        native.leave_out(app.headset._session, "_copy")
        native.leave_out(app.headset._session.tracking, "_sync", "_locate")
        loop.favour_frames()
        app.press("accept", "accept")

        def move(i: int, up: float, stride: float = 0) -> None:
            sway = math.sin(i / 14)
            app.wearer.look((0.01 * sway + stride * i, 0, 1.6), turned(20 * sway, -15))
            app.wearer.reach("right", (0.2, 0.35, 1.2), turned(25 * sway, up))
            app.wearer.reach("left", (-0.2, 0.35, 1.2 + 0.05 * sway))

        def press(i: int, every: int, *actions: Action) -> None:
            move(i, -25)
            if i % every == 0:
                app.feed.events.append(Press("keyboard", actions[i // every % len(actions)]))

        cases: dict[str, Callable[[int], None]] = {
            "pointing at cones": lambda i: move(i, -25),
            "pointing at the floor": lambda i: move(i, -50),
            "pointing at a panel": lambda i: move(i, 30),
            "walking": lambda i: move(i, -25, 0.01),
            "stepping": lambda i: press(i, FRAMES, Action.ACCEPT),
            "running to the end": lambda i: press(i, FRAMES, Action.RUN),
        }
        report.section(f"{title}: Python a frame, mean")
        calls, waits = 0, [0.0]
        for name, each in cases.items():
            costs = []
            for i in range(FRAMES):
                each(i)
                wall, own = unqueued() - native.wall, time.thread_time() - native.own
                app.frame(FRAME)
                costs.append(time.thread_time() - native.own - own)
                if not app.model.idle:
                    waits.append(unqueued() - native.wall - wall - costs[-1])
                calls = max(calls, draw_calls(app))
            report.seconds(
                f"{name} (worst: {duration(max(costs))})", statistics.mean(costs), PYTHON
            )
        report.at_most("draw calls, most in a frame", calls, CALLS)
        report.seconds(f"longest wait in {len(waits) - 1} frames of mining", max(waits), FRAME)


def main() -> None:
    if "WEARER_PORT" not in os.environ:
        with monado(scale=10) as (_, environment), tempfile.TemporaryDirectory() as folder:
            environment |= {"VRVIZ_CONFIG": folder, "VRVIZ_STATE": folder}
            sys.exit(subprocess.run([sys.executable, *sys.argv], env=environment).returncode)
    report, native = Report(), Native()
    native.leave_out(library().raw_functions, "xrPollEvent", "xrLocateViews")
    native.leave_out(library(), "wait_frame", "begin_frame", "end_frame")
    native.leave_out(
        library(), *(f"{verb}_swapchain_image" for verb in ("acquire", "wait", "release"))
    )
    measure(report, "mushroom", DATA / "baskets/mushroom.dat", native)
    measure(report, "last.fm", DATA / "triples/lastfm.tsv", native, reading=TRIPLES)
    report.close()


if __name__ == "__main__":
    main()
