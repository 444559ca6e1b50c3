"""The real viewer in Monado's headset, stepped by hand. It needs a process of its own."""

import ctypes
import time
from contextlib import contextmanager
from unittest import mock

import numpy as np
import panda3d.core as p3d
from displays.monado import Wearer, towards
from viewer.harness import PATIENCE, App, Feed

from vrviz import preferences
from vrviz.app.launch import Request, Script
from vrviz.app.viewer import Viewer
from vrviz.displays.graphics import Graphics
from vrviz.displays.headset.runtime import library
from vrviz.displays.opening import open_display


class Worn(App):
    def __init__(self, viewer, feed, wearer):
        super().__init__(viewer, feed)
        self.wearer, self.headset, self.rig = wearer, viewer.display, viewer.display.rig

    def frames(self, count=3):
        for _ in range(count):
            self.frame(0.05)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.frame(0.05)

    def settle(self):
        self.frames()
        self.until(lambda: self.viewer.settled)

    def signal(self, kind, **fields):
        """Put in the runtime's queue an event that Monado's remote driver never sends."""
        xr = library()
        waiting, poll = [getattr(xr, f"EventData{kind}")(**fields)], xr.raw_functions.xrPollEvent

        def polled(instance, buffer):
            if not waiting:
                return poll(instance, buffer)
            event = waiting.pop()
            ctypes.memmove(ctypes.byref(buffer), ctypes.byref(event), ctypes.sizeof(event))
            return xr.Result.SUCCESS

        self.headset._session._senses = True
        with mock.patch.object(xr.raw_functions, "xrPollEvent", polled):
            self.frames(2)

    def in_room(self, point):
        """By the scene graph, which is what is drawn."""
        room = self.headset.world.find("room")
        return np.array(room.get_relative_point(self.headset.world, p3d.LPoint3f(*point)))

    def eyes_in_scene(self):
        room = self.headset.world.find("room")
        return np.array(room.get_mat().xform_point(p3d.LPoint3f(*self.wearer.head[0])))

    def on_panel(self, name, x, y):
        """The point of the scene at a panel's desk pixel."""
        mount = self.headset.world.find(f"**/{name}")
        return np.array(self.headset.world.get_relative_point(mount, p3d.LPoint3f(x, y, 0)))

    def aim(self, point, side="right"):
        hand = self.wearer.hands[side]
        self.wearer.reach(side, hand, towards(self.in_room(point) - hand))
        self.frames()

    def tap(self, side="right", **controls):
        self.wearer.set(side, **controls)
        self.frames()
        self.wearer.set(side, **{name: np.multiply(to, 0) for name, to in controls.items()})
        self.settle()


@contextmanager
def wearing(file="zoo", look=None, **request):
    plain = {"display": "openxr", "size": "640x360", "quality": "fast", "animation": 0}
    chosen = preferences.load(plain | (look or {}))
    wearer, feed = Wearer(), Feed()
    viewer = Viewer(open_display(Graphics(), chosen, window=True), chosen, [feed], durable=False)
    try:
        app, script = (
            Worn(viewer, feed, wearer),
            Script(viewer, Request(str(file), **request), print),
        )
        app.until(lambda: app.headset.worn and not script.step(0))
        app.settle()
        yield app
    finally:
        viewer.close()
        wearer.close()
