"""Each device covers the paper's example in the real viewer, from its raw bytes alone."""

import sys
import time
from contextlib import contextmanager

import pytest
from conftest import require
from devices.rig import obey, only
from devices.simulators import (
    FakeHid,
    FifthGlove,
    LucidGlove,
    SerialCable,
    SpaceMouse,
    VirtualGamepad,
    Wiimote,
)
from viewer.harness import running

from vrviz.inputs.devices import Devices, load_settings
from vrviz.inputs.devices.buses.gamepads import GamepadBus
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.devices.buses.serial_ports import SerialBus
from vrviz.inputs.events import Button, Hand, Motion, Point, Press
from vrviz.model.targets import Cell, Cone
from vrviz_engine.measures import Measure
from vrviz_engine.settings import Order

PUBLISHED = ["ce", "cef", "ceg", "c", "f", "cdf", "bfg", "abfg"]
#: Shorter holds, and no repeat when a busy machine is late in letting go.
SETTINGS = "{hold-seconds: 0.5, repeat-after: 10}"


class Player:
    """Works one device in real time, and watches what reaches the viewer."""

    def __init__(self, app, devices):
        self.app, self.devices, self.events = app, devices, []
        app.viewer.screen = lambda events: self.events.extend(events) or events

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.events[-5:]
            self.app.viewer.update(0.02)
            time.sleep(0.02)

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def use(self, controls):
        """`controls` maps each deed to a function that begins it, and "rest" ends any of them."""
        self.controls = controls
        self.until(self.devices.listing)
        self.wait(0.2)

    def do(self, *deeds):
        for deed in deeds:
            self.events.clear()
            self.controls[deed]()
            self.until(lambda: only(Press | Motion, self.events))
            self.controls["rest"]()
            time.sleep(0.06)
            self.app.settle()

    def cover_the_example(self):
        app, study, camera = self.app, self.app.study, self.app.viewer.camera
        yaw = camera.view.yaw
        self.do("turn")
        assert camera.view.yaw > yaw and not any(app.viewer.router.speeds.values())

        recommended = study.cone
        self.do("right")
        assert study.cone != recommended
        self.do("left", "select")
        assert study.cone == recommended and study.charts.concepts == (recommended.box,)

        self.do("reject")
        assert [each.box for each in study.snapshot.lane.rejected] == [recommended.box]
        self.do("back")
        assert not study.snapshot.lane.rejected

        self.do("menu", "select", "select")  # Decide, Accept
        assert app.cover() == [list(PUBLISHED[0])]
        self.do(*["accept"] * 7)
        assert app.cover() == [list(intent) for intent in PUBLISHED]
        assert study.snapshot.share == 1


@contextmanager
def playing(bus):
    devices = Devices(buses=[bus], scan_seconds=0.03)
    with running(inputs=[devices], settings={"measure": Measure.LIFT, "order": Order.ROWS}) as app:
        yield Player(app, devices)


@pytest.fixture(autouse=True)
def brisk(own_folder, tmp_path):
    lines = [f"{kind}: {SETTINGS}" for kind in ("wiimote", "glove", "gamepad", "spacemouse")]
    lines.append(f"lucidgloves: {{ports: ['{tmp_path / 'ttyGlove'}']}}")
    (own_folder / "devices.yaml").write_text("\n".join(lines))


def setting(device, **state):
    return lambda: vars(device).update(state)


def tapping(device, button):
    def tap():
        device.buttons = {button}
        time.sleep(0.08)
        device.buttons = set()

    return tap


def postures(glove):
    def relax():
        glove.make("relaxed")
        time.sleep(0.45)

    shapes = {
        "turn": "horns",
        "right": "point",
        "left": "two",
        "select": "pinch",
        "accept": "thumb-up",
        "reject": "fist",
        "back": "little",
        "menu": "open",
    }
    return {deed: lambda s=shape: glove.make(s) for deed, shape in shapes.items()} | {"rest": relax}


def test_wiimote():
    remote = Wiimote()
    remote.extension = "0000a4200000"
    buttons = {"select": "a", "accept": "plus", "reject": "minus", "back": "one", "menu": "home"}
    buttons |= {"left": "left", "right": "right"}
    with playing(HidBus(FakeHid(remote))) as player:
        player.use(
            {deed: setting(remote, buttons={button}) for deed, button in buttons.items()}
            | {"turn": setting(remote, stick=(1, 0))}
            | {"rest": setting(remote, stick=(0, 0), buttons=set())}
        )
        player.cover_the_example()
        player.until(lambda: remote.leds == 0xF0)
        assert remote.pulses and not remote.faults


def test_wiimote_points_at_a_cone_and_at_the_floor():
    remote = Wiimote()
    with playing(HidBus(FakeHid(remote))) as player:
        app = player.app

        def click(target, times=1):
            x, y = app.place_of(target)
            remote.aim = (x - 0.5) / 0.8, (0.5 - y) / 0.8
            player.wait(0.6)
            assert only(Point, player.events)[-1].place == pytest.approx((x, y), abs=0.01)
            for down in (True, False) * times:
                player.events.clear()
                remote.buttons = {"a"} if down else set()
                player.until(lambda: only(Button, player.events))
            app.settle()

        player.use({})
        remote.roll = 25
        lane = app.study.snapshot.lane
        rival = Cone(lane.iteration, lane.candidates[1].box, lane.step)
        click(rival)
        assert app.study.selected == rival
        click(Cell(6, 0), times=2)
        assert app.study.selected == Cell(6, 0) and app.viewer.controller.menu.title == "This cell"


def test_fifth_glove_from_its_first_calibration():
    glove, hid = FifthGlove(0x0000), FakeHid()
    with playing(HidBus(hid)) as player:
        hid.simulators.append(glove)
        player.use(postures(glove))
        for _ in range(150):
            if not (prompt := only(Hand, player.events)[-1].prompt):
                break
            obey(glove, prompt)
            player.wait(0.4)
        player.controls["rest"]()
        player.cover_the_example()


def test_lucid_glove(tmp_path):
    require(sys.platform == "linux", "pseudo-terminals are set up for Linux")
    cable = SerialCable(LucidGlove(), tmp_path / "ttyGlove")
    try:
        with playing(SerialBus(load_settings().lucidgloves)) as player:
            player.use(postures(cable.glove))
            player.cover_the_example()
    finally:
        cable.unplug()


def test_spacemouse():
    cap = SpaceMouse()
    with playing(HidBus(FakeHid(cap))) as player:
        player.use(
            {
                "turn": setting(cap, cap={"rz": 350}),
                "right": setting(cap, cap={"ry": -300}),
                "left": setting(cap, cap={"ry": 300}),
                "select": tapping(cap, "right"),
                "menu": tapping(cap, "left"),
                "accept": setting(cap, buttons={"right"}),
                "reject": setting(cap, buttons={"left"}),
                "back": setting(cap, buttons={"left", "right"}),
                "rest": setting(cap, cap={}, buttons=set()),
            }
        )
        player.cover_the_example()


def test_gamepad():
    require(sys.platform == "linux", "SDL's virtual gamepad is set up for Linux")
    buttons = {"select": "a", "accept": "y", "reject": "x", "back": "lb", "menu": "start"}
    buttons |= {"left": "left", "right": "right"}
    with playing(GamepadBus()) as player:
        player.until(player.devices.scanned.is_set)
        pad = VirtualGamepad()

        def rest():
            pad.axis("rx", 0)
            for button in buttons.values():
                pad.button(button, False)

        try:
            player.use(
                {deed: lambda b=button: pad.button(b, True) for deed, button in buttons.items()}
                | {"turn": lambda: pad.axis("rx", 1), "rest": rest}
            )
            player.cover_the_example()
        finally:
            pad.unplug()
