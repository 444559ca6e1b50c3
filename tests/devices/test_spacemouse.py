import pytest
from devices.rig import Rig, actions, activity, only, speeds
from devices.simulators import FakeHid, SpaceMouse

from vrviz.actions import Axis
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.events import Hold, Motion, Presence


def started(product=0xC635):
    rig = Rig(SpaceMouse(product))
    rig.run(0.1)
    return rig


def push(rig, seconds=0.1, **cap):
    rig.device.cap = cap
    return rig.run(seconds)


@pytest.mark.parametrize("product", [0xC635, 0xC62E], ids=["two reports", "one report"])
def test_flies_on_every_axis(product):
    rig = started(product)
    assert speeds(push(rig, x=350, y=-500, z=350)) == {
        Axis.STRAFE: 1,
        Axis.ADVANCE: 1,
        Axis.RISE: -1,
    }
    turning = speeds(push(rig, rx=350, rz=-175, x=20))
    assert turning == {Axis.TILT: 1, Axis.TURN: pytest.approx(-0.3, abs=0.01)}
    assert speeds(push(rig)) == {}


def test_two_buttons_do_five_things():
    rig = started()
    assert actions(rig.press("left")) == ["menu"]
    tap = rig.press("right")
    assert actions(tap) == ["select"] and not only(Hold, tap)
    assert actions(rig.press("right", seconds=2)) == ["accept"]
    assert actions(rig.press("left", seconds=2)) == ["reject"]
    abandoned = rig.press("right", seconds=0.6)
    assert only(Hold, abandoned) and not actions(abandoned)
    events = []
    for buttons, seconds in ({"left"}, 0.1), ({"left", "right"}, 1), ({"right"}, 1), (set(), 0.1):
        rig.device.buttons = buttons
        events += rig.run(seconds)
    assert actions(events) == ["back"]


def test_leaning_steps_the_focus_unless_flying():
    rig = started(0xC62E)
    events = push(rig, 0.3, ry=-300, x=120)
    assert actions(events) == ["right"] and not only(Motion, events)
    push(rig)
    assert actions(push(rig, 0.3, ry=300)) == ["left"]
    push(rig)
    assert not actions(push(rig, 0.3, x=350, ry=-250))


def test_motion_stops_when_the_radio_falls_silent():
    rig = started(0xC62E)
    push(rig, x=350)
    assert [event for _ in range(40) for event in rig.feed(b"", 0.02)] == [
        Motion("SpaceMouse 1", {})
    ]


def test_a_hand_resting_on_the_cap_does_nothing():
    rig = started()
    rig.device.noise = 20
    assert not activity(push(rig, 60, z=12))


def test_a_receiver_is_no_device_until_one_speaks():
    rig = started(0xC652)
    assert rig.events == []
    notices = [event.notice for event in only(Presence, rig.feed(bytes([0x17, 5, 0])))]
    assert notices == ["SpaceMouse 1 connected", "SpaceMouse 1: battery low"]


def test_ordinary_mice_and_other_interfaces_are_left_alone():
    mouse, interface = SpaceMouse(0xC650), SpaceMouse(0xC652)
    interface.usage = 0xFF00, 1
    assert HidBus(FakeHid(mouse, interface)).scan() == []
