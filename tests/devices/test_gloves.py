import math
import random

import pytest
from devices.rig import Rig, actions, activity, only, port_of, speeds
from devices.simulators import HANDS, RELAXED, FifthGlove, LucidGlove

from vrviz.actions import Action, Axis
from vrviz.inputs.devices import load_settings
from vrviz.inputs.devices.gloves.calibration import Calibrations
from vrviz.inputs.devices.gloves.postures import HandReader
from vrviz.inputs.events import Hand, Hold, Motion, Presence

GLOVES = {
    "5dt 5": FifthGlove,
    "5dt 14": lambda: FifthGlove(0x0001),
    "lucid esp32": LucidGlove,
    "lucid legacy arduino": lambda: LucidGlove(1023, legacy=True),
}


def worn(glove=None, calibrations=None):
    rig = Rig(glove or LucidGlove(), calibrations)
    rig.run(1)
    rig.follow_prompts()
    return rig


def gesture(rig, shape, seconds):
    return rig.pose(shape, seconds) + rig.pose("relaxed", 0.6)


@pytest.mark.parametrize("model", GLOVES)
def test_every_posture_does_its_job(model):
    rig = worn(GLOVES[model]())
    assert not activity(rig.events)
    for shape, action in {"point": "right", "two": "left", "pinch": "select"}.items():
        assert actions(gesture(rig, shape, 0.6)) == [action]
    held = {"thumb-up": "accept", "fist": "reject", "little": "back", "open": "menu"}
    for shape, action in held.items():
        assert actions(gesture(rig, shape, 3)) == [action]
    for shape, motion in {
        "horns": {Axis.TURN: 0.5},
        "phone": {Axis.TURN: -0.5},
        "three": {Axis.ADVANCE: 0.5},
        "four": {Axis.ADVANCE: -0.5},
    }.items():
        assert [event.speeds for event in only(Motion, gesture(rig, shape, 1))] == [motion, {}]


def test_a_ring_fills_and_letting_go_early_decides_nothing():
    rig = worn()
    events = gesture(rig, "thumb-up", 0.8)
    *filling, last = only(Hold, events)
    fractions = [hold.fraction for hold in filling]
    assert fractions == sorted(fractions) and 0.4 < fractions[-1] < 1
    assert last == Hold("Glove 1", Action.ACCEPT, 0) and not actions(events)


def test_trembling_on_a_threshold_steps_once():
    rig = worn()
    rig.device.noise = 0.04
    events = []
    for index in [0.15] + [0.22, 0.29] * 4:
        events += rig.pose((0.7, index, 0.9, 0.9, 0.9), 0.45 if index == 0.15 else 0.05, 0.04)
    assert actions(events) == ["right"]
    assert {hand.posture for hand in only(Hand, events)[-2:]} == {"point"}


@pytest.mark.parametrize(
    ("first", "seconds", "expected"), [("thumb-up", 1.3, "accept"), ("point", 0.45, "right")]
)
def test_a_finger_dropping_back_is_not_a_fist(first, seconds, expected):
    rig = worn()
    assert actions(rig.pose(first, seconds) + rig.pose("fist", 3)) == [expected]


def test_a_thumb_that_hesitates_on_its_way_down_is_not_a_fist():
    rig = worn()
    events = rig.pose("thumb-up", 1.3) + rig.pose((0.42, 0.95, 0.95, 0.95, 0.95), 1)
    assert actions(events + rig.pose("fist", 2)) == ["accept"]


def test_opening_a_fist_is_not_an_open_hand():
    rig = worn()
    assert actions(rig.pose("fist", 1.5) + rig.pose("open", 3)) == ["reject"]
    assert actions(rig.pose("thumb-up", 1.5)) == ["accept"]


@pytest.mark.parametrize("shape", HANDS)
def test_sagging_into_a_posture_does_nothing(shape):
    assert not activity(worn().pose(shape, 10, speed=6))


def test_a_glove_put_down_in_a_posture_stops_repeating():
    rig = worn()
    assert len(actions(rig.pose("point", 15))) > 10
    assert not rig.run(5)


def test_losing_the_glove_ends_a_hold_and_motion():
    rig = worn()
    rig.device.stick = 1, 0
    rig.pose("fist", 0.7)
    events = [event for _ in range(200) for event in rig.feed(b"", 0.02)]
    assert events == [
        Hold("Glove 1", Action.REJECT, 0),
        Motion("Glove 1", {}),
        Presence("Glove 1", False, "Glove 1 disconnected"),
    ]


@pytest.mark.parametrize("model", ["5dt 14", "lucid esp32"])
@pytest.mark.parametrize(
    "rest", [RELAXED, (0.25, 0.24, 0.26, 0.25, 0.27), (0.5, 0.7, 0.7, 0.7, 0.7)]
)
def test_a_minute_of_a_noisy_resting_hand_gives_no_command(model, rest):
    """Two of the hands rest right on the thresholds of "open" and "fist"."""
    rig = worn(GLOVES[model]())
    rig.pose(rest, 5, speed=4)
    rig.device.noise = 0.04
    for step in range(120):
        rig.pose([c + 0.07 * math.sin(step / 3 + i / 2) for i, c in enumerate(rest)], 0.5, 0.5)
    assert not activity(rig.events)


def test_a_still_hand_is_not_redrawn():
    assert len(worn().run(10)) <= 1


def test_calibration_is_guided_once_and_remembered(own_folder):
    rig = worn(FifthGlove(), Calibrations(own_folder))
    assert len({hand.prompt for hand in only(Hand, rig.events)} - {""}) == 4
    assert Presence("Glove 1", True, "Glove 1 is calibrated") in rig.events
    later = Rig(FifthGlove(), Calibrations(own_folder))
    hand = only(Hand, later.run(1))[-1]
    assert hand.prompt == "" and hand.curls == pytest.approx(RELAXED, abs=0.06)
    left = Rig(FifthGlove(0x0011), Calibrations(own_folder))
    assert only(Hand, left.run(1))[-1].prompt


@pytest.mark.parametrize("damage", [b"", b"{}", b'{"flat":[0,0,0,0,0],"fist":[0,1,1,1,1]}'])
def test_a_damaged_calibration_is_made_again(own_folder, damage):
    worn(FifthGlove(), Calibrations(own_folder))
    (file,) = own_folder.iterdir()
    file.write_bytes(damage)
    assert only(Hand, Rig(FifthGlove(), Calibrations(own_folder)).run(1))[-1].prompt


def test_calibration_that_is_not_saved_still_works(own_folder):
    (own_folder / "file").touch()
    for store in Calibrations(own_folder / "file" / "gloves"), Calibrations(own_folder, save=False):
        assert actions(gesture(worn(FifthGlove(), store), "thumb-up", 2)) == ["accept"]
    assert [file.name for file in own_folder.iterdir()] == ["file"]


def test_a_glove_on_the_table_is_not_calibrated_and_a_stiff_finger_is_named():
    store = Calibrations(None)
    rig = Rig(FifthGlove(), store)
    assert len(rig.run(40)) < 5 and store.get(port_of(rig.device)) is None
    for curl in (0, 1) * 5:
        rig.pose((curl, curl, curl, 0.45, curl), 0.5)
    assert only(Hand, rig.events)[-1].prompt == "Bend your ring finger too"


def test_poses_given_the_wrong_way_round_are_not_kept():
    store = Calibrations(None)
    rig = Rig(FifthGlove(), store)
    for shape in ("open", "fist") * 4:
        rig.pose(shape, 0.45)
    rig.pose("fist", 2.5)  # still closed when asked to open
    assert "fist" in only(Hand, rig.events)[-1].prompt
    rig.pose("open", 20)
    assert store.get(port_of(rig.device)) is None
    rig.follow_prompts()
    assert actions(gesture(rig, "thumb-up", 2)) == ["accept"]


def test_an_abandoned_recalibration_keeps_the_earlier_one():
    rig = worn(FifthGlove())
    rig.adapter.calibrate(rig.now)
    assert "earlier" in only(Presence, rig.run(17))[0].notice
    assert actions(gesture(rig, "thumb-up", 2)) == ["accept"]


def test_lucid_buttons_and_stick():
    rig = worn()
    rig.device.flags, rig.device.stick = "NILM", (0, 1)
    events = rig.run(0.2)
    assert actions(events) == ["menu"] and speeds(events) == {Axis.ADVANCE: 1}


def test_floating_pins_are_not_a_stick():
    rig, wander = Rig(LucidGlove()), random.Random(3)
    for _ in range(500):
        rig.device.stick = wander.uniform(-1, 0.3), wander.uniform(-1, 0.3)
        rig.run(0.01)
    assert not activity(rig.events)


def test_a_tracked_hand_needs_only_curls():
    reader, events = HandReader("Right hand", load_settings().glove), []
    for frame in range(200):
        events += reader.update(HANDS["relaxed" if frame < 30 else "thumb-up"], frame / 90)
    assert actions(events) == ["accept"] and reader.posture == "thumb-up"
    # Coming back into view in a posture is not making it.
    for frame in range(300, 500):
        events += reader.update(HANDS["fist"], frame / 90)
    assert actions(events) == ["accept"] and reader.posture == "fist"


def test_a_sensor_that_runs_backwards_is_drawn_right_while_calibrating():
    rig = Rig(FifthGlove())
    rig.run(0.5)
    for shape, curl in [("fist", 1), ("open", 0), ("fist", 1)]:
        hand = only(Hand, rig.pose(shape, 0.7))[-1]
        assert hand.prompt and hand.curls == pytest.approx([curl] * 5, abs=0.2)
