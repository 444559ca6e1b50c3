"""The exhibit in Monado's simulated headset."""

import math
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from demo.staging import SMALL, written
from displays.monado import Wearer, monado
from displays.wearing import Worn
from viewer.harness import PATIENCE, Feed

from vrviz.app.viewer import Viewer
from vrviz.demo import playlist
from vrviz.demo.exhibit import Exhibit
from vrviz.demo.game import Stage
from vrviz.displays.graphics import Graphics
from vrviz.displays.opening import open_display
from vrviz.model.targets import Cone


class Visitor(Worn):
    def frame(self, seconds):
        self.exhibit.step(seconds)
        return super().frame(seconds)


def visit(path):
    """In a process of its own, as a headset needs."""
    chosen, wearer = playlist.load(Path(path), windowed=True), Wearer()
    display = open_display(Graphics(), chosen.preferences, True)
    with closing(Viewer(display, chosen.preferences, durable=False)) as viewer, closing(wearer):
        app = Visitor(viewer, Feed(), wearer)
        app.exhibit = exhibit = Exhibit(viewer, chosen)
        app.until(lambda: exhibit.game.stage is Stage.PLAYING)
        app.settle()
        app.frames(12)
        assert exhibit.prompt.kind == "controller"
        score, prompt = (panel.rect(display.size) for panel in (exhibit.score, exhibit.prompt))
        edges = ("process", score.x + score.width, score.y), ("table", prompt.x, prompt.y)
        ends, begins = (math.atan2(*app.in_room(app.on_panel(*edge))[:2]) for edge in edges)
        assert ends < begins, "the prompt hides the machine's score"
        lane = app.study.snapshot.lane
        rival = Cone(lane.iteration, lane.candidates[1].box)
        app.aim(viewer.scene.locate(rival))
        app.tap(trigger=1)
        app.until(lambda: exhibit.game.cones)
        assert app.study.snapshot.members()[0].candidate.box == rival.box
        assert exhibit.prompt.kind in ("controller", "hand")
        app.tap("left", a=1)
        app.until(lambda: not exhibit.game.cones)

        eyes = app.eyes_in_scene()
        exhibit.step(chosen.options.idle_seconds)
        app.until(lambda: not exhibit.visited and exhibit.tour.caption.name == "table")
        app.frames(5)
        assert display.worn and (app.eyes_in_scene() == eyes).all()

        for present in (False, True, False):
            app.signal("UserPresenceChangedEXT", is_user_present=present)
            assert exhibit.visited == present


def test_a_wearer_plays_and_is_never_flown(tmp_path):
    path = written(tmp_path, tour=["paper"], viewer=SMALL | {"display": "openxr", "animation": 0})
    script = f"from demo.test_headset import visit; visit({str(path)!r})"
    with monado(scale=25) as (_, environment):
        environment["PYTHONPATH"] = str(Path(__file__).parents[1])
        command = [sys.executable, "-c", script]
        subprocess.run(command, env=environment, check=True, timeout=PATIENCE)
