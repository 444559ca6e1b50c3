"""`Devices` with its real threads, over simulated hardware."""

import sys
import threading
import time

import pytest
from conftest import require
from devices.rig import Live, actions, only
from devices.simulators import (
    FifthGlove,
    LucidGlove,
    SerialCable,
    SpaceMouse,
    VirtualGamepad,
    Wiimote,
)

from vrviz.actions import Action, Axis
from vrviz.inputs.devices import Devices, DeviceState, load_settings
from vrviz.inputs.devices.buses.gamepads import GamepadBus
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.devices.buses.serial_ports import SerialBus
from vrviz.inputs.devices.recording import replay
from vrviz.inputs.events import Button, Cue, Hand, Motion, Point, Presence, Press
from vrviz_engine.errors import InputError


def has(event):
    return lambda events: event in events


def gone(source):
    return Presence(source, False, f"{source} disconnected")


@pytest.fixture
def linux():
    require(sys.platform == "linux", "virtual gamepads and terminals are set up for Linux")


def test_several_devices_at_once_keep_their_own_names_and_cues():
    first, second, empty, cap = Wiimote(), Wiimote(0x0330), Wiimote(), SpaceMouse()
    empty.switch(False)
    threads = set(threading.enumerate())
    with Live(first, empty, cap) as live:
        devices = live.devices
        live.connected("SpaceMouse 1", "Wiimote 1")
        devices.show(1)
        live.hid.simulators.append(second)
        live.connected("SpaceMouse 1", "Wiimote 1", "Wiimote 2")
        second.buttons, cap.cap = {"plus"}, {"x": 350}
        both = [Press("Wiimote 2", Action.ACCEPT), Motion("SpaceMouse 1", {Axis.STRAFE: 1})]
        live.until(lambda events: all(event in events for event in both))
        devices.cue(Cue.SELECT, "mouse")
        devices.cue(Cue.COMPLETE, "Wiimote 2")
        live.until(lambda _: second.rumbling and first.leds == second.leds == 0xF0)
        assert first.pulses == 0
        assert devices.listing()[1] == DeviceState("Wiimote 1", "wiimote", "infrared pointer", 0.8)
        assert (devices.kind("SpaceMouse 1"), devices.kind("mouse")) == ("spacemouse", None)
    assert not second.rumbling and not second.camera
    assert live.hid.open == 0 and set(threading.enumerate()) <= threads


def test_hints_follow_what_is_plugged_in():
    remote = Wiimote()
    with Live(remote, FifthGlove()) as live:
        devices = live.devices
        live.connected("Glove 1", "Wiimote 1")
        assert devices.hint("Glove 1", Action.ACCEPT) == "Thumb up (hold)"
        assert devices.hint("Glove 1", Action.MENU) == "Open hand (hold)"
        assert ("Thumb and little", "Turn left") in devices.legend("Glove 1")
        assert devices.hint("mouse", Action.ACCEPT) is None and devices.legend("mouse") == []
        assert devices.hint("Wiimote 1", Action.RULES) is None
        remote.plug()
        live.until(lambda _: devices.hint("Wiimote 1", Action.RULES) == "C")
        assert ("Stick ↔", "Turn") in devices.legend("Wiimote 1")


def test_unplugging_in_mid_report_releases_all_and_it_reconnects():
    remote = Wiimote()
    remote.extension = "0000a4200000"
    with Live(remote) as live:
        live.until(lambda _: live.devices.hint("Wiimote 1", Action.RULES))
        live.connected("Wiimote 1")
        remote.aim = 0.3, 0
        live.until(lambda events: only(Point, events))
        remote.buttons, remote.stick = {"a"}, (1, 0)
        live.until(lambda events: only(Motion, events) and only(Button, events))
        remote.unplug(last=bytes.fromhex("37 10 08 80"))
        events = live.until(has(gone("Wiimote 1")))
        assert Button("Wiimote 1", False) in events and Motion("Wiimote 1", {}) in events
        assert live.devices.listing() == [] and not actions(live.events)
        live.hid.simulators.append(again := Wiimote())
        live.connected("Wiimote 1")
        again.buttons = {"minus"}
        live.until(has(Press("Wiimote 1", Action.REJECT)))


def test_a_slow_frame_gets_the_latest_place_and_clicks_where_they_were():
    remote = Wiimote()
    with Live(remote) as live:
        live.connected("Wiimote 1")
        for aim, buttons in ((0.25, 0), set()), ((0.25, 0), {"a"}), ((-0.25, 0), {"a"}):
            remote.aim, remote.buttons = aim, buttons
            time.sleep(0.6)
        before, click, after = live.devices.poll()
    assert click == Button("Wiimote 1", True)
    assert (before.place[0], after.place[0]) == pytest.approx((0.7, 0.3), abs=0.02)


def test_a_device_that_cannot_be_opened_is_mentioned_once_and_tried_again():
    cap = SpaceMouse()
    cap.permitted = False
    with Live(cap) as live:
        live.connected("SpaceMouse Compact")
        assert "vrviz doctor" in live.devices.listing()[0].state
        assert [(event.source, event.connected) for event in live.events] == [
            ("SpaceMouse Compact", False)
        ]
        cap.permitted = True
        live.connected("SpaceMouse 1")


def test_a_missing_library_is_no_error(monkeypatch):
    for name in ("hid", "hidraw"):
        monkeypatch.setitem(sys.modules, name, None)
    with Live(SpaceMouse(), buses=[HidBus()]) as live:
        live.connected("SpaceMouse 1")
        assert len(live.devices.unavailable) == 1


@pytest.mark.usefixtures("linux")
def test_lucid_glove_on_a_terminal_is_only_listened_to(tmp_path, own_folder):
    path = tmp_path / "ttyGlove"
    assert SerialBus(load_settings().lucidgloves).scan() == []
    (own_folder / "devices.yaml").write_text(f"lucidgloves: {{ports: [{path}]}}")
    with Live(buses=[SerialBus(load_settings().lucidgloves)]) as live:
        for _ in range(2):
            cable = SerialCable(LucidGlove(), path)
            try:
                live.connected("Glove 1")
                cable.glove.make("pinch")
                live.until(has(Press("Glove 1", Action.SELECT)))
                live.devices.calibrate("Glove 1")
                live.until(lambda events: any(hand.prompt for hand in only(Hand, events)))
            finally:
                cable.unplug()
            live.until(has(gone("Glove 1")))
            assert cable.received == b""


@pytest.mark.usefixtures("linux")
@pytest.mark.parametrize("threaded", [True, False], ids=["own thread", "main thread"])
def test_gamepad_through_sdl(threaded):
    with Live(buses=[GamepadBus(threaded)]) as live:
        live.until(lambda _: live.devices.scanned.is_set())
        for _ in range(2):
            pad = VirtualGamepad()
            try:
                live.connected("Gamepad 1")
                pad.axis("lx", 0.15)
                pad.button("y", True)
                assert live.until(bool) == [Press("Gamepad 1", Action.ACCEPT)]
                live.devices.cue(Cue.ACCEPT, "Gamepad 1")
                pad.button("left", True)
                live.until(lambda events: actions(events) == ["left"] * 3)
                pad.button("left", False)
                for axis, share in ("ly", -1), ("rx", 1), ("lt", 1):
                    pad.axis(axis, share)
                full = {Axis.ADVANCE: 1, Axis.TURN: 1, Axis.RISE: -1}
                live.until(has(Motion("Gamepad 1", full)))
            finally:
                pad.unplug()
            assert Motion("Gamepad 1", {}) in live.until(has(gone("Gamepad 1")))


def test_a_recording_replays_to_the_same_events(tmp_path):
    remote, cap, file = Wiimote(), SpaceMouse(), tmp_path / "fault.jsonl"
    with Live(remote, cap, record=file) as live:
        live.connected("SpaceMouse 1", "Wiimote 1")
        remote.buttons = {"minus"}
        live.until(actions)
        cap.buttons, remote.aim = {"right"}, (0.25, 0.25)  # a hold, through which no report comes
        live.until(actions)
        cap.unplug()
        live.connected("Wiimote 1")
    seen = live.events + live.devices.poll()
    replayed = [event for _, event in replay(file, load_settings())]
    assert actions(replayed) == actions(seen) == ["reject", "accept"]
    assert set(only(Presence, replayed)) == set(only(Presence, seen))
    assert set(only(Point, seen)) <= set(only(Point, replayed))
    assert b"fake/" not in file.read_bytes()
    with pytest.raises(InputError, match="name a new file"):
        Devices(buses=[], record=file)
