"""Taking over, playing, and walking away."""

import itertools
import logging
import random
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import require
from demo.staging import showing
from devices.rig import Rig
from devices.simulators import FakeHid, FifthGlove, LucidGlove, SpaceMouse, VirtualGamepad, Wiimote

from vrviz.actions import Action, Axis
from vrviz.demo.activity import Activity
from vrviz.demo.game import Stage
from vrviz.demo.wording import plain
from vrviz.displays import pictures
from vrviz.inputs.devices import Devices
from vrviz.inputs.devices.buses.gamepads import GamepadBus
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.events import Aim, Button, Motion, Point, Presence, Press, Typed
from vrviz.model.targets import Cone

OPERATOR = Typed("keyboard", key="ctrl+alt+o")


@pytest.fixture
def show(tmp_path):
    with showing(tmp_path) as show:
        yield show


def cells(box):
    return frozenset(itertools.product(*(own.tolist() for own in box.sets)))


def fewest_by_brute_force(context):
    rows = [frozenset(context.row(g).tolist()) for g in range(len(context.objects))]
    groups = (own for n in range(1, len(rows) + 1) for own in itertools.combinations(rows, n))
    intents = {frozenset.intersection(*own) for own in groups} - {frozenset()}
    boxes = [
        frozenset((g, m) for g, row in enumerate(rows) if intent <= row for m in intent)
        for intent in intents
    ]

    def finish(left, most):
        if not left:
            return []
        for box in boxes if most else ():
            if min(left) in box and (rest := finish(left - box, most - 1)) is not None:
                return [box, *rest]
        return None

    return next(filter(None, (finish(frozenset().union(*boxes), n) for n in itertools.count(1))))


def test_the_gold_cones_lose_and_the_machine_shows_its_way(show):
    show.visit()
    assert show.game.cones == 0 and show.says[0].startswith("Cover the floor")
    best = len(fewest_by_brute_force(show.model.study.board.dataset.context))
    while show.game.stage is Stage.PLAYING:
        show.press("accept")
    taken = len(show.model.study.snapshot.members())
    assert show.says[0] == f"You used {taken} cones. The machine needs only {best}."
    assert (taken, best) == (11, 6), "the manual gives these"
    show.press("accept")
    assert show.game.stage is Stage.FINISHED, "one press too many must not wipe the result"
    show.run(2)
    show.press("accept")
    assert len(show.model.study.snapshot.members()) == best and show.game.cones == taken
    show.run(2)
    show.press("accept")
    assert (show.game.stage, show.game.cones) == (Stage.PLAYING, 0)


def test_the_machine_can_be_matched_with_the_cones_on_offer(show):
    show.visit()
    best = fewest_by_brute_force(show.model.study.board.dataset.context)
    show.press("accept", "reject")
    assert show.game.cones == 0
    for _ in best:
        for _ in show.model.study.snapshot.lane.candidates:
            if cells(show.model.study.cone.box) not in best:
                show.press("right")
        show.press("select")
    assert show.says[0] == f"Perfect! {len(best)} cones, just as few as the machine."


@pytest.mark.parametrize("snap", [False, True])
def test_one_click_takes_one_cone(show, snap):
    show.visit()
    show.run(2)
    lane = show.model.study.snapshot.lane
    rival = Cone(lane.iteration, lane.candidates[2].box)
    show.send(Point("mouse", (0.01, 0.01), snap), Point("mouse", show.place_of(rival), snap))
    names = show.model.study.board.rows.names
    assert show.game.step == 1 and show.says[1].startswith(names[rival.box.members(0)[0]])
    for _ in range(2):
        show.send(Button("mouse", True), Button("mouse", False))
    assert [member.candidate.box for member in show.model.study.snapshot.members()] == [rival.box]
    show.send(Press("mouse", Action.MENU))
    assert show.game.cones == 0


def test_the_tour_resumes_fresh_after_a_countdown(show):
    first = show.tour.piece
    show.visit()
    show.press("accept")
    show.send(Motion("Gamepad 1", {Axis.TURN: 1}))  # And it jams.
    show.run(36)
    assert show.says[0] == "Still there? The tour resumes in 9"
    show.press("left")
    show.run(30)
    assert show.exhibit.visited and show.says[0].startswith("Cover the floor")
    show.run(16)
    assert not show.exhibit.visited and not show.viewer.router.speeds
    show.until(lambda: show.tour.caption.name)
    assert show.tour.piece not in (first, None) and not show.model.study.snapshot.covered
    show.visit()
    assert (show.game.cones, show.game.step) == (0, 0)
    show.run(2)
    assert show.viewer.camera.pose.axes[0] == pytest.approx((1, 0, 0))


def test_every_device_takes_over_and_gets_its_own_prompt(tmp_path):
    require(sys.platform == "linux", "SDL's virtual gamepad is set up for Linux")
    remote, cap, glove = Wiimote(), SpaceMouse(), FifthGlove()
    buses = [HidBus(FakeHid(remote, cap, glove)), GamepadBus()]
    devices = Devices(buses=buses, scan_seconds=0.03, remember=False)
    with showing(tmp_path, [devices]) as show:
        devices.scanned.wait()
        pad = VirtualGamepad()
        try:
            show.until(lambda: len(devices.listing()) == 4, 0)
            assert not show.exhibit.visited
            drawn, turns = set(), itertools.count()

            def pulse():
                """Whatever is held in a device's first reports is ignored, so keep trying."""
                return next(turns) // 12 % 2

            def send(*events):
                show.feed.events += events

            for kind, use, words in [
                (
                    "wiimote",
                    lambda: setattr(remote, "buttons", {"a"} if pulse() else ()),
                    "Press A",
                ),
                ("spacemouse", lambda: setattr(cap, "cap", {"rz": 350 * pulse()}), "Right button"),
                ("gamepad", lambda: pad.button("b", pulse()), "LB undoes"),
                ("glove", lambda: glove.make("fist" if pulse() else "open", 0.01), "Thumb up"),
                ("keyboard", lambda: send(Typed("keyboard", key="f5")), "Take it with Enter"),
                ("mouse", lambda: send(Point("mouse", (0.1 + 0.1 * pulse(), 0.1))), "Click"),
                ("controller", lambda: send(Aim("Left", (0, -5, 1), (pulse(), 1, 0))), "trigger"),
            ]:
                show.until(lambda use=use: show.exhibit.visited or use() or show.nap(), 0.001)
                remote.buttons, cap.cap = (), {}
                pad.button("b", False)
                show.run(0.2)
                prompt = show.exhibit.prompt
                assert prompt.kind == kind and words in " ".join(map(plain, prompt.steps))
                assert (show.game.stage, show.game.cones) == (Stage.PLAYING, 0)
                drawn.add(pictures.grab(show.viewer.display)[:270, -130:-80].tobytes())
                for _ in range(60):
                    show.nap()
                    show.step(0)
                show.until(lambda: not show.exhibit.visited, 25)
            assert len(drawn) == 7
        finally:
            pad.unplug()


def noisy(device, noise):
    device.noise = noise
    return device


@pytest.mark.parametrize(
    "device",
    [
        noisy(Wiimote(), 2),
        noisy(Wiimote(bar=False), 1.5),
        noisy(SpaceMouse(), 20),
        noisy(FifthGlove(), 0.02),
        noisy(LucidGlove(), 0.02),
    ],
    ids=lambda device: type(device).__name__,
)
def test_a_resting_device_is_no_visitor(device):
    rig, activity = Rig(device), Activity()
    for _ in range(120):
        assert not any(activity.counts(event, rig.now) for event in rig.run(0.5))


def test_a_trembling_pointer_neither_starts_nor_prolongs_a_visit(show):
    chance = random.Random(1)

    def tremble(seconds):
        for _ in range(seconds):
            x, y = chance.gauss(0.5, 0.002), chance.gauss(0.5, 0.002)
            show.feed.events += [
                Point("mouse", (x, y)),
                Aim("Left", (x, -5, y), (x - 0.5, 1, y - 0.5)),
                Motion("Gamepad 1", {Axis.TURN: 0.01}),
                Presence("Wiimote 1", chance.random() < 0.5),
            ]
            show.step(1)
            assert show.model.source == "keyboard" and not show.viewer.router.speeds

    tremble(10)
    assert not show.exhibit.operator.visitors
    show.visit()
    tremble(46)
    assert not show.exhibit.visited and show.exhibit.operator.visitors == 1


def test_a_worn_headset_is_never_flown_and_taking_it_off_resets(show):
    camera, recentred = show.viewer.camera, []
    headset = show.exhibit.headset = SimpleNamespace(
        worn=False, recentre=lambda: recentred.append(True)
    )

    def flies():
        views = [show.step(0.5) or camera.view for _ in range(30)]
        return len({*views[5:]}) > 1

    assert flies()
    headset.worn = True
    show.run(0.2)
    assert show.game.stage is Stage.PLAYING
    show.press("accept")
    headset.worn = False
    show.run(0.2)
    assert not show.exhibit.visited and flies()
    headset.worn = True
    show.run(0.2)
    assert show.exhibit.visited and show.game.cones == 0 and len(recentred) == 2
    show.run(50)
    assert not show.exhibit.visited and not flies()


def test_the_camera_never_jumps_even_between_data_sets(tmp_path):
    tour = [{"file": "paper", "shots": ["table", "rule"]}, {"file": "sample"}]
    with showing(tmp_path, tour=tour, shot_seconds=1) as show:
        places = []
        while not show.tour.rounds:
            show.step(1 / 30)
            places.append(show.viewer.camera.pose.position)
    speeds = np.diff(places, axis=0) * 30
    assert np.linalg.norm(speeds, axis=1).max() > 1
    # In metres a second, from one frame to the next. A cut of 10 cm would be 3.
    assert np.linalg.norm(np.diff(speeds, axis=0), axis=1).max() < 2


def test_broken_entries_are_logged_once_skipped_and_tried_again(tmp_path, caplog):
    caplog.set_level(logging.WARNING)
    entry = {"file": "late.cxt", "shots": ["table"]}
    with showing(tmp_path, tour=[entry], games=["late.cxt", "paper"]) as show:
        assert show.tour.caption.name == "closed"
        show.until(lambda: show.tour.rounds > 3, 10)
        assert caplog.text.count("tour 1 (late.cxt) is skipped") == 1
        assert caplog.text.count("no such file") == 2, "for the tour, and for the game"
        show.visit()
        assert show.game.piece.item.key == "game 2"
        (tmp_path / "late.cxt").write_text("B\n\n1\n2\n\ncat\npurrs\nnaps\nXX\n")
        show.until(lambda: show.tour.caption.name == "table" and not show.exhibit.visited, 5)


def test_without_a_game_the_tour_goes_on(tmp_path):
    with showing(tmp_path, tour=["paper"], games=["gone.csv"]) as show:
        caption = show.tour.caption
        show.press("accept")
        assert not show.exhibit.visited and show.tour.caption is caption


def test_the_operator(tmp_path):
    devices = Devices(buses=[HidBus(FakeHid(Wiimote()))], scan_seconds=0.03)
    with showing(tmp_path, [devices], tour=["gone.csv", "paper"]) as show:
        operator = show.exhibit.operator
        show.until(devices.listing, 0)
        show.press("quit")
        assert not show.viewer.quitting and not operator.rows
        show.send(OPERATOR)
        rows = dict(operator.rows)
        assert "battery" in rows["Wiimote 1"] and "gone.csv" in rows["Skipped"]
        assert {"Uptime", "Frame rate"} <= rows.keys()
        show.send(Press("Wiimote 1", Action.QUIT), Press("Wiimote 1", Action.ACCEPT))
        assert dict(operator.rows)["Last input"] == "Wiimote 1"
        assert not show.viewer.quitting and not show.game.cones
        show.run(50)
        assert not operator.open, "left open, it would let anyone end the exhibit"
        show.send(OPERATOR)
        for _ in range(7):
            assert operator.open
            show.feed.events.append(Press("Wiimote 1", Action.ACCEPT))
            show.step(19)
        assert not operator.open
        show.send(OPERATOR)
        show.press("quit")
        assert show.viewer.quitting
