"""What Monado's driver cannot play: bare hands, simple controllers, and what is felt."""

import math

import numpy as np
import pytest

from vrviz.actions import Action
from vrviz.displays.headset.body import FINGERS, Limb, bare_hand
from vrviz.displays.headset.controllers import SOURCE, Controllers
from vrviz.displays.headset.rig import Rig
from vrviz.displays.headset.settings import load_headset
from vrviz.inputs.devices import load_settings
from vrviz.inputs.events import Aim, Button, Cue, Motion, Press
from vrviz.scene.camera import View


def pose(x, y, z, left=0.0, down=0.0):
    return View(x, y, z, math.radians(left), math.radians(down), 0).pose()


HEAD = pose(0, 0, 1.6)


def hand(*bends):
    """Joints of a right hand whose fingers point forwards, each bent by so many degrees in all."""
    joints = np.zeros((26, 3))
    for i, (finger, degrees) in enumerate(zip(FINGERS, bends, strict=True)):
        point, angle = np.array([0.03 * i - 0.08 * (i == 0), 0.0, 0]), 0.0
        for joint in finger:
            joints[joint] = point
            point = point + 0.03 * np.array([0, math.cos(angle), -math.sin(angle)])
            angle += math.radians(degrees) / (len(finger) - 2)
    joints[0] = 0.06, 0, 0
    return joints + np.array([0.1, 0.4, 1.3])


class Player:
    def __init__(self):
        self.rig, self.now, self.felt = Rig(1, False), 0.0, []
        self.rig.recentre(HEAD)
        self.input = Controllers(
            load_headset(), load_settings().glove, self.rig, lambda *felt: self.felt.append(felt)
        )

    def hold(self, right, seconds=0.1, left=None):
        for _ in range(round(seconds * 90)):
            self.now += 1 / 90
            self.input.update(HEAD, [left, right], self.now)
        return self.input.poll()


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def test_a_bare_hand_has_the_gloves_postures_but_never_flies():
    player = Player()
    relaxed, thumb_up, three = hand(*[40, *[90] * 4]), hand(0, *[220] * 4), hand(80, 0, 0, 0, 220)
    assert not of(Press, player.hold(bare_hand(relaxed, HEAD, 1), 1))
    events = player.hold(bare_hand(thumb_up, HEAD, 1), 1.5)
    assert of(Press, events) == [Press(SOURCE, Action.ACCEPT)]
    assert player.input.hint(SOURCE, Action.ACCEPT) == "Thumb up (hold)"
    assert not of(Motion, player.hold(bare_hand(three, HEAD, 1), 1.5))


def test_a_pinch_clicks_once_and_leaves_the_ray_where_it_was():
    player, joints = Player(), hand(40, 60, 0, 0, 0)
    assert len(of(Aim, player.hold(bare_hand(joints, HEAD, 1), 1))) == 1
    pinched = joints.copy()
    pinched[FINGERS[0][-1]] = pinched[FINGERS[1][-1]] + (0.012, 0, 0)
    events = player.hold(bare_hand(pinched, HEAD, 1), 0.3) + player.hold(bare_hand(joints, HEAD, 1))
    assert events == [Button(SOURCE, True), Button(SOURCE, False)]


def test_a_controller_without_a_stick_teleports_by_holding_select():
    player, simple = Player(), Limb(pose(0, 0, 1, down=45))
    before = player.rig.in_scene(HEAD.position)
    for seconds, moved in ((0.2, 0), (1, 1)):
        player.hold(simple)
        player.hold(simple._replace(select=1), seconds)
        player.hold(simple)
        assert player.rig.in_scene(HEAD.position) - before == pytest.approx([0, moved, 0])


def test_what_is_held_when_the_controllers_come_back_does_nothing():
    player = Player()
    held = Limb(pose(0, 0, 1), 1, 0, (1, 0), frozenset({"right-a"}))
    player.hold(Limb(pose(0, 0, 1), grip=0))
    player.input.release()
    assert not of(Press | Button, player.hold(held)) and player.rig.yaw == 0


def test_a_cue_is_felt_in_the_hand_that_caused_it():
    player, idle = Player(), Limb(pose(0, 0, 1), grip=0)
    player.hold(idle, left=idle)
    player.hold(idle, left=idle._replace(down=frozenset({"left-a"})))
    for source in ("keyboard", SOURCE):
        player.input.cue(Cue.REJECT, source)
        player.hold(idle, 0.5, idle)
    assert [felt[:2] for felt in player.felt] == [(0, 0.06), (0, 0.06)]


def test_the_held_points_stay_in_the_hands_and_the_floor_under_the_chin():
    rig, random = Rig(0.8, False), np.random.default_rng(0)
    rig.recentre(HEAD, tabletop=True)
    hands = np.array([(-0.2, 0.4, 1.2), (0.2, 0.4, 1.2)])
    held = [rig.in_scene(each) for each in hands]
    for _ in range(20):
        moved = hands + random.uniform(-0.1, 0.1, (2, 3)) * (1, 1, 0)
        rig.hold(HEAD, moved, held)
        assert np.allclose([rig.in_scene(each) for each in moved], held)
    for lift, floor in ((5, 1.45), (-5, 0)):
        rig.hold(HEAD, hands + np.array([0, 0, lift]), held)
        assert rig.floor == pytest.approx(floor)


def test_someone_seated_and_turned_away_starts_as_if_standing_before_the_cones():
    rig, head = Rig(1, seated=True), pose(2, 1, 1.1, left=120, down=30)
    rig.recentre(head)
    assert rig.in_scene(head.position) == pytest.approx([0, -2.85, 1.6])
    assert head.axes[0] @ rig.axes == pytest.approx([1, 0, 0])
