"""Ways to run a simulated device: on a fake clock, and through the real threads."""

import time
from collections import deque

from devices.simulators import FakeHid, LucidGlove

from vrviz.inputs.devices import Devices, load_settings
from vrviz.inputs.devices.adapter import Adapter, Names
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.devices.gloves.calibration import Calibrations
from vrviz.inputs.devices.ports import Family, Port
from vrviz.inputs.events import Hand, Motion, Point, Presence, Press


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def actions(events):
    return [event.action.value for event in only(Press, events)]


def activity(events):
    return [event for event in events if not isinstance(event, Presence | Hand)]


def speeds(events):
    return only(Motion, events)[-1].speeds


def place(events):
    return only(Point, events)[-1].place


def port_of(device):
    if isinstance(device, LucidGlove):
        return Port(Family.LUCID, "cable", "LucidGloves")
    return HidBus(FakeHid(device)).scan()[0]


def obey(glove, prompt):
    """Do what a calibration prompt asks. Call it a few times a second."""
    if "close" in prompt or "Bend" in prompt:
        glove.make("open" if glove.curls[1] > 0.5 else "fist")
    elif prompt:
        glove.make("fist" if "fist" in prompt else "open")


class Rig:
    """One simulator wired to an adapter, on a fake clock."""

    def __init__(self, device, calibrations=None, port=None):
        self.device, self.now, self.events = device, 100.0, []
        calibrations = calibrations or Calibrations(None)
        port, self._new = port or port_of(device), deque()
        self.adapter = Adapter(port, load_settings(), Names(), calibrations, self._new)

    def feed(self, report, seconds=0.01):
        self.now += seconds
        self.adapter.step(report, self.now)
        outbox = self.adapter.driver.outbox
        while outbox:
            self.device.write(outbox.pop(0))
        events = list(self._new)
        self._new.clear()
        self.events += events
        return events

    def run(self, seconds):
        events = []
        for _ in range(round(seconds / self.device.period)):
            events += self.feed(self.device.next_report(self.now), self.device.period)
        return events

    def press(self, *buttons, seconds=0.1):
        self.device.buttons = set(buttons)
        events = self.run(seconds)
        self.device.buttons = set()
        return events + self.run(0.1)

    def pose(self, shape, seconds, speed=0.15):
        self.device.make(shape, speed)
        return self.run(seconds)

    def follow_prompts(self):
        for _ in range(60):
            obey(self.device, only(Hand, self.events + self.run(0.4))[-1].prompt)
            if "calibrating" not in self.adapter.state().state:
                return self.pose("relaxed", 1)
        raise AssertionError("calibration did not end")


class Live:
    """`Devices` with its threads, over a fake hidapi or other buses."""

    def __init__(self, *simulators, buses=(), **options):
        self.hid = FakeHid(*simulators)
        self.devices = Devices(buses=[HidBus(self.hid), *buses], scan_seconds=0.03, **options)
        self.events = []

    def until(self, condition, seconds=20):
        """Poll until `condition` holds of the events since this call, and return them."""
        events, deadline = [], time.monotonic() + seconds
        while True:
            new = self.devices.poll()
            events += new
            self.events += new
            if condition(events):
                return events
            assert time.monotonic() < deadline, f"timed out after {events[-5:]}"
            time.sleep(0.003)

    def connected(self, *sources):
        self.until(lambda _: [state.source for state in self.devices.listing()] == list(sources))
        # Whatever is held in a device's first reports is ignored.
        settled = time.monotonic() + 0.1
        self.until(lambda _: time.monotonic() > settled)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.devices.close()
