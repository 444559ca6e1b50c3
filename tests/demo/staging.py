"""An exhibit in the real viewer with no display, on a clock that is turned by hand."""

import time
from contextlib import closing, contextmanager

import yaml
from viewer.harness import PATIENCE, Feed, graphics

from vrviz.actions import Action
from vrviz.app.viewer import Viewer
from vrviz.demo import playlist
from vrviz.demo.exhibit import Exhibit
from vrviz.demo.game import Stage
from vrviz.demo.recording import catch_up
from vrviz.demo.wording import plain
from vrviz.displays.opening import open_display
from vrviz.inputs.events import Press

SMALL = {"size": [640, 360], "quality": "fast"}


def written(folder, **keys):
    """A playlist file. Underscores in `keys` stand for hyphens."""
    path = folder / "playlist.yaml"
    content = {key.replace("_", "-"): value for key, value in keys.items()}
    path.write_text(yaml.safe_dump(content, allow_unicode=True), "utf-8")
    return path


class Show:
    def __init__(self, exhibit, feed):
        self.exhibit, self.feed, self.viewer = exhibit, feed, exhibit.viewer
        self.game, self.tour, self.model = exhibit.game, exhibit.tour, exhibit.viewer.model

    def step(self, seconds=0.05, wait=True):
        self.exhibit.step(seconds)
        if self.viewer.update(seconds) and self.viewer.desk.repainted:
            self.viewer.display.render(False)
        if wait:
            catch_up(self.viewer)

    def run(self, seconds, steps=4):
        for _ in range(steps):
            self.step(seconds / steps)

    def nap(self):
        """Real time, for devices that run on threads."""
        time.sleep(0.01)

    def until(self, condition, seconds=0.05):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.step(seconds)

    def send(self, *events):
        self.feed.events += events
        self.run(0.2)

    def press(self, *actions):
        for action in actions:
            self.send(Press("keyboard", Action(action)))

    def visit(self):
        self.press("cancel")
        assert self.game.stage is Stage.PLAYING

    def place_of(self, target):
        (pixel,), _ = self.viewer.head.project(self.viewer.scene.locate(target)[None])
        return tuple(pixel / self.viewer.head.size)

    @property
    def says(self):
        _, headline, detail = self.exhibit.score.caption
        return plain(headline), plain(detail)


@contextmanager
def showing(folder, inputs=(), viewer=(), **keys):
    chosen = playlist.load(written(folder, viewer=SMALL | dict(viewer), **keys))
    display, feed = open_display(graphics(), chosen.preferences, False), Feed()
    with closing(Viewer(display, chosen.preferences, [feed, *inputs], durable=False)) as own:
        show = Show(Exhibit(own, chosen), feed)
        show.until(lambda: show.tour.caption.name not in ("waiting", ""))
        yield show
