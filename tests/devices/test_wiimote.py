import math
import statistics

import pytest
from devices.rig import Rig, actions, activity, only, place, speeds
from devices.simulators import Wiimote

from vrviz.actions import Axis
from vrviz.inputs.events import Button, Cue, Motion, Point, Presence


def started(remote=None):
    rig = Rig(remote or Wiimote())
    rig.run(1.5)
    return rig, rig.device


def aim(rig, right, up):
    rig.device.aim = right, up
    return rig.run(0.8)


@pytest.mark.parametrize("product", [0x0306, 0x0330])
def test_starts_both_models_correctly(product):
    rig, remote = started(Wiimote(product))
    assert rig.events == [Presence("Wiimote 1", True, "Wiimote 1 connected")]
    assert remote.sees() and remote.mode == 0x37 and not remote.faults
    assert rig.adapter.state().battery == 0.8


def test_buttons_act_once_and_directions_repeat():
    rig, _ = started()
    for button, action in [("plus", "accept"), ("minus", "reject"), ("one", "back")]:
        assert actions(rig.press(button, seconds=2)) == [action]
    assert actions(rig.press("left", seconds=0.3)) == ["left"]
    assert actions(rig.press("right", seconds=1)) == ["right"] * 6


def test_buttons_held_while_pairing_do_nothing():
    remote = Wiimote()
    remote.buttons = {"one", "two"}
    rig, _ = started(remote)
    assert not activity(rig.events)
    rig.press()
    assert actions(rig.press("one")) == ["back"]


def test_survives_lost_requests_a_damaged_calibration_and_no_camera():
    remote = Wiimote()
    remote.drop, remote.has_camera, remote.eeprom[0x17] = 1, False, 0
    rig, _ = started(remote)
    rig.run(1)
    remote.roll = 10
    # With the default calibration instead of the second copy, level would read as 9° of roll.
    assert place(rig.run(1)) == pytest.approx((0.5 + 10 * 1.6 / 110, 0.5), abs=0.015)
    assert rig.adapter.state().state == "tilt pointer"


@pytest.mark.parametrize("roll", [0, 30, -60, 90, 120, -170])
def test_infrared_pointer_ignores_roll(roll):
    remote = Wiimote()
    remote.roll = roll
    rig, _ = started(remote)
    assert place(aim(rig, 0.25, 0.25)) == pytest.approx((0.7, 0.3), abs=0.005)
    assert place(aim(rig, -0.3, -0.1)) == pytest.approx((0.26, 0.58), abs=0.005)


def test_pointer_stays_put_through_a_whole_turn_of_the_wrist():
    rig, remote = started()
    aim(rig, 0.25, 0.25)
    events = []
    for remote.roll in range(0, 360, 2):
        events += rig.run(0.01)
    assert all(math.dist(event.place, (0.7, 0.3)) < 0.01 for event in events)
    assert place(aim(rig, -0.25, 0)) == pytest.approx((0.3, 0.5), abs=0.005)


def test_pointer_follows_one_dot_and_is_not_misled_by_lamps():
    rig, remote = started()
    remote.hidden = {100}
    assert place(aim(rig, 0.1, 0)) == pytest.approx((0.58, 0.5), abs=0.005)
    remote.hidden, remote.lamps = set(), [(30, 700), (950, 740)]
    assert place(aim(rig, -0.2, 0.2)) == pytest.approx((0.34, 0.34), abs=0.005)


def test_pointing_away_hides_the_pointer_and_without_a_bar_tilt_takes_over():
    rig, remote = started()
    aim(rig, 0.2, 0)
    remote.aim = None
    assert activity(rig.run(30)) == [Point("Wiimote 1", None, snap=True)]
    remote.roll, remote.pitch = -11, 11
    assert place(rig.run(1)) == pytest.approx((0.34, 0.34), abs=0.015)


def test_pointer_is_steady_and_does_not_lag():
    rig, remote = started()
    remote.noise = 2  # camera pixels
    aim(rig, 0.3, 0)
    held = [event.place[0] for event in only(Point, rig.run(0.3))]
    unfiltered = 2 / math.sqrt(2) / 512 * 0.8
    assert statistics.stdev(held) < unfiltered / 2
    for step in range(60):  # across the screen in about a second
        remote.aim = 0.3 - step * 0.012, 0
        events = rig.run(0.01)
    behind = place(events)[0] - (0.5 + remote.aim[0] * 0.8)
    assert 0 < behind / (1.2 * 0.8) < 1 / 60


def test_a_clicks_under_the_pointer_and_selects_the_focus_after_the_pad():
    rig, _ = started()
    aim(rig, 0.2, 0.1)
    assert [event.down for event in only(Button, rig.press("a"))] == [True, False]
    assert place(rig.press("right")) is None
    assert not aim(rig, 0.25, 0.1)
    assert actions(rig.press("a")) == ["select"]
    assert place(aim(rig, -0.3, 0.1)) is not None


def test_b_steers_by_the_wrist_and_cancels_only_when_tapped():
    rig, remote = started()
    assert actions(rig.press("b")) == ["cancel"]
    remote.roll = 15
    rig.run(1)
    remote.buttons = {"b"}
    assert not only(Motion, rig.run(0.1))
    remote.roll, remote.pitch = 55, -20
    steering = speeds(rig.run(0.2))
    assert steering[Axis.TURN] > 0.9 and 0.2 < steering[Axis.ADVANCE] < 0.5
    events = rig.press()
    assert speeds(events) == {} and not actions(events)


def test_nunchuk_comes_and_goes():
    rig, remote = started()
    remote.blank_reads = 2
    for _ in range(2):
        remote.plug()
        assert not activity(rig.run(0.5))
        assert "Nunchuk" in rig.adapter.state().state
        assert actions(rig.press("c")) == ["rules"]
        remote.stick = 1, 0
        assert speeds(rig.run(0.1)) == {Axis.TURN: 1}
        remote.buttons, remote.stick = {"z"}, (0, -1)
        assert speeds(rig.run(0.1)) == {Axis.TILT: -1}
        remote.plug(None)
        assert speeds(rig.run(0.1)) == {}
        remote.stick = 0, 0
        assert actions(rig.press("plus")) == ["accept"]
    assert not remote.faults


def test_blank_nunchuk_calibration_falls_back_and_other_extensions_are_ignored():
    rig, remote = started()
    remote.stick_calibration = None
    remote.plug()
    rig.run(0.5)
    remote.stick = 0, -1
    assert speeds(rig.run(0.1))[Axis.ADVANCE] < -0.9
    remote.plug("0000a4200101")
    rig.run(0.5)
    assert not rig.press("c")


def test_recovers_when_another_program_changes_its_mode_and_camera():
    rig, remote = started()
    remote.mode, remote.camera = 0x30, []
    assert actions(rig.press("plus")) == ["accept"]
    rig.run(1)
    assert place(aim(rig, 0.25, 0)) == pytest.approx((0.7, 0.5), abs=0.005)


def test_dolphinbar_slot_is_empty_then_used_then_empty_again():
    remote = Wiimote()
    remote.switch(False)
    rig, _ = started(remote)
    assert rig.events == [] and rig.adapter.state() is None
    for _ in range(2):
        remote.switch(True)
        assert rig.run(2) == [Presence("Wiimote 1", True, "Wiimote 1 connected")]
        aim(rig, 0.3 - remote.aim[0], 0)
        remote.buttons = {"a"}
        rig.run(0.1)
        remote.switch(False)
        assert rig.run(0.4) == [Point("Wiimote 1", None, True), Button("Wiimote 1", False)]
        assert rig.run(3) == [Presence("Wiimote 1", False, "Wiimote 1 disconnected")]
        remote.buttons = set()


def test_a_remote_that_goes_while_starting_is_never_announced():
    rig = Rig(remote := Wiimote())
    rig.run(0.04)
    remote.switch(False)
    assert rig.run(20) == []
    remote.switch(True)
    assert len(rig.run(2)) == 1 and remote.sees()


def test_rumble_leds_and_one_battery_warning():
    rig, remote = started()
    rig.adapter.cue(Cue.ACCEPT, rig.now)
    rig.run(0.03)
    rig.adapter.driver.show(0.5)
    rig.run(0.03)
    assert remote.rumbling and remote.leds == 0x30
    rig.run(0.5)
    rig.adapter.cue(Cue.REJECT, rig.now)
    rig.adapter.driver.show(0.99)
    rig.run(0.5)
    assert (remote.pulses, remote.rumbling, remote.leds) == (3, False, 0x70)
    remote.battery = 12
    assert rig.run(65) == [Presence("Wiimote 1", True, "Wiimote 1: battery low")]


@pytest.mark.parametrize(
    ("bar", "roll", "pitch"), [(True, 10, 20), (True, 90, 0), (False, 5, 3), (False, 88, 0)]
)
def test_a_minute_on_the_table_is_silent(bar, roll, pitch):
    remote = Wiimote(bar=bar)
    remote.noise, remote.roll, remote.pitch, remote.extension = 2, roll, pitch, "0000a4200000"
    remote.aim = (0.4, 0.5) if bar else None
    rig, _ = started(remote)
    for second in range(60):
        remote.hidden = {100, -100} if second % 7 == 3 else set()  # people walk past the bar
        rig.run(1)
    assert not activity(rig.events)
