"""The real viewer with no display, stepped by hand."""

from contextlib import contextmanager

from conftest import require

from vrviz import preferences
from vrviz.actions import Action
from vrviz.app import loop
from vrviz.app.launch import Request, Script
from vrviz.app.viewer import Viewer
from vrviz.displays import pictures
from vrviz.displays.graphics import Graphics
from vrviz.displays.screen import Screen
from vrviz.inputs.events import Button, Point, Press
from vrviz_engine.errors import InputError

#: Against hangs only; the first run compiles.
PATIENCE = 120


class Feed:
    """An input that sends what it is given, and notes what it is told."""

    def __init__(self):
        self.events, self.cues = [], []

    def poll(self):
        events, self.events = self.events, []
        return events

    def cue(self, cue, source):
        self.cues.append(cue)

    def show(self, share):
        self.share = share

    def hint(self, source, action):
        return None

    def close(self):
        pass


class App:
    def __init__(self, viewer, feed):
        self.viewer, self.feed, self.model = viewer, feed, viewer.model

    @property
    def study(self):
        return self.model.study

    @property
    def notices(self):
        return " ".join(notice.text for notice in self.model.notices.shown)

    def cover(self):
        """The accepted intents, as sorted names."""
        names = self.study.board.columns.names
        members = self.study.snapshot.members()
        return [sorted(names[m] for m in each.candidate.box.members(1)) for each in members]

    def frame(self, seconds=1 / 60):
        return self.viewer.frame(seconds)

    def settle(self):
        loop.settle(self.viewer, PATIENCE)

    def send(self, *events):
        self.feed.events += events
        self.settle()

    def press(self, *actions):
        for action in actions:
            self.send(Press("keyboard", Action(action)))

    def place_of(self, target):
        """Where a cone, bar or cell is on the screen, as `Point` takes it."""
        (pixel,), _ = self.viewer.head.project(self.viewer.scene.locate(target)[None])
        return self.place_at(*pixel)

    def place_at(self, x, y):
        width, height = self.viewer.head.size
        return x / width, y / height

    def click(self, place, times=1):
        self.send(Point("mouse", place))
        self.send(*[Button("mouse", True), Button("mouse", False)] * times)

    def picture(self):
        return pictures.grab(self.viewer.display)


def graphics():
    try:
        return Graphics(want_screen=False)
    except InputError as error:
        require(False, str(error))


@contextmanager
def running(file="paper", inputs=(), durable=False, display=None, look=None, **request):
    """`request` holds fields of `Request`, `look` keys of viewer.yaml; `display` makes one."""
    chosen = preferences.load({"size": "1280x720", "quality": "fast", **(look or {})})
    shown = display(graphics(), chosen) if display else Screen(graphics(), chosen, window=False)
    feed = Feed()
    viewer = Viewer(shown, chosen, [feed, *inputs], durable)
    try:
        app, script = App(viewer, feed), Script(viewer, Request(str(file), **request), print)
        while script.step(0):
            app.settle()
        yield app
    finally:
        viewer.close()
