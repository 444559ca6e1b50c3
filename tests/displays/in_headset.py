"""What a wearer does. `test_headset.py` runs these, in order, in a process that has Monado."""

import math
import os
import signal

import numpy as np
import pytest
from displays.monado import turned
from displays.wearing import wearing
from viewer.conftest import Widgets

from vrviz import palette
from vrviz.actions import Action, Axis
from vrviz.app.launch import Request, Script
from vrviz.control import clusters
from vrviz.displays.headset.body import curls
from vrviz.displays.headset.runtime import library
from vrviz.inputs.events import Motion, Point, Press
from vrviz.model.targets import Bar, Cell


@pytest.fixture(scope="module")
def session():
    with pytest.MonkeyPatch.context() as patch:
        ui = Widgets(patch)
        with wearing("zoo") as app:
            app.ui = ui
            yield app


@pytest.fixture
def app(session):
    session.wearer.rest()
    session.frames()
    session.headset.recentre()
    session.frames(1)
    return session


def click(app, panel, name):
    app.aim(app.on_panel(panel, *app.ui.on_desk(name)))
    app.tap(trigger=1)


def choose(app, caption):
    captions = [entry.caption for entry in app.viewer.controller.menu.entries]
    turn = math.tau * captions.index(caption) / len(captions)
    x, y = app.viewer.desk.surface(app.viewer.desk.shown[-1]).rect.centre
    app.aim(app.on_panel("menu", x + 130 * math.sin(turn), y - 130 * math.cos(turn)))
    app.tap(trigger=1)


def test_the_gold_cone_lands_where_it_should_in_each_eye(app):
    (base, height), *_ = (
        (np.array(row[:3]), row[5])
        for part in app.viewer.scene._parts
        for row in part.sketch.cones.values()
        if row[8:] == palette.GOLD
    )
    # From the settings alone: 0.8 m to the scene's metre, and standing 2.85 before the cones.
    foot, tip = ((base + np.array([0, 2.85, up])) * 0.8 for up in (0, height))
    for place, rotation in (((0, 0, 1.6), turned()), ((0.4, 0.9, 1.3), turned(24, -18, 6))):
        app.wearer.look(place, rotation)
        app.frames(6)
        spots = (app.wearer.pixels(point) for point in (foot, tip))
        for picture, low, high in zip(app.wearer.sees(), *spots, strict=True):
            red, green, blue = picture.transpose(2, 0, 1)
            gold = (red > 1.8 * blue) & (red > green) & (green > 45)
            # Its middle, row by row, lies on its axis, and it ends at its tip.
            for share in (0.4, 0.6, 0.8):
                x, y = low + (high - low) * share
                across = np.flatnonzero(gold[int(y), int(x) - 30 : int(x) + 30]) + int(x) - 30
                assert abs(across.mean() + 0.5 - x) < 2
            x, y = high.astype(int)
            assert gold[y + 7, x - 2 : x + 3].any() and not gold[y - 2, x - 5 : x + 6].any()
            sky = np.array(palette.SKY[:3]) * 255
            assert (abs(picture - sky).max(axis=2) <= 1).mean() > 0.2


def test_a_cone_is_aimed_at_accepted_rejected_and_taken_back(app):
    app.aim((0.7, 0, 0.2))
    app.tap(trigger=1)
    rival = app.study.cone
    assert app.viewer.scene.locate(rival)[0] == pytest.approx(0.7, abs=0.2)
    app.tap(a=1)
    assert [each.candidate.box for each in app.study.snapshot.members()] == [rival.box]
    best = app.study.cone
    app.tap(b=1)
    assert app.study.cone.box != best.box and len(app.cover()) == 1
    app.tap("left", a=1)
    app.tap("left", a=1)
    assert app.cover() == []


def test_panels_the_menu_and_the_examples_work_by_ray(app):
    click(app, "settings", "Open")
    click(app, "dialog", next(name for name in app.ui.places if name.startswith("paper:")))
    assert "paper" in app.study.board.dataset.name
    click(app, "process", "Accept")
    assert len(app.cover()) == 1
    app.tap("left", b=1)
    choose(app, "Headset")
    choose(app, "Table-top")
    corners = [app.in_room((x, -2, 0)) for x in (-3.75, 3.75)]
    assert math.dist(*corners) == pytest.approx(1.2) and corners[0][2] == pytest.approx(1.1)


def test_only_the_wearer_moves_the_view_and_a_tremor_leaves_text_alone(app):
    before, head = app.eyes_in_scene(), app.viewer.head
    app.feed.events += [Motion("keyboard", {Axis.TURN: 1}), Point("mouse", (0.5, 0.5))]
    app.wearer.look((0.02, 0.01, 1.61), turned(70, -30))
    app.frames()
    assert app.eyes_in_scene() == pytest.approx(before + np.array([0.02, 0.01, 0.01]) / 0.8)
    assert app.viewer.head is head and "mouse" not in app.viewer.pointers.all
    assert app.headset.controllers.poll() == []


def test_teleport_and_snap_turn(app):
    app.wearer.reach("right", (0.2, 0.35, 1.2), turned(-40, -20))
    app.wearer.set("right", stick=(0, 1))
    app.frames()
    landing = app.rig.in_scene(app.headset.controllers.travel.arc[-1])
    assert landing[2] == pytest.approx(0, abs=1e-6) and landing[0] > 1
    app.wearer.set("right", stick=(0, 0))
    app.frames()
    assert app.eyes_in_scene() == pytest.approx([*landing[:2], 2], abs=1e-4)
    app.tap(stick=(1, 0))
    assert app.eyes_in_scene() == pytest.approx([*landing[:2], 2], abs=1e-4)
    x, y, _ = app.in_room(landing + np.array([0, 1, 0]))
    assert math.degrees(math.atan2(x, y)) == pytest.approx(-30, abs=0.01)


def test_both_grips_scale_the_world(app):
    for side in ("left", "right"):
        app.wearer.set(side, grip=1)
    app.frames()
    for side, x in (("left", -0.1), ("right", 0.1)):
        app.wearer.reach(side, (x, 0.35, 1.2))
    app.frames()
    assert math.dist(app.in_room((0, 0, 0)), app.in_room((1, 0, 0))) == pytest.approx(0.4, 1e-4)


def test_tracked_fingers_are_read_as_a_glove_would(app):
    count = len(app.cover())
    app.wearer.set("right", active=0, curls=[0.0] * 5)
    app.frames()
    assert max(curls(app.headset.controllers.limbs[1].joints)) < 0.25
    # The driver lists the little finger first.
    app.wearer.set("right", curls=[1, 1, 1, 1, 0])
    app.frames()
    thumb, *fingers = curls(app.headset.controllers.limbs[1].joints)
    assert thumb < 0.25 and min(fingers) > 0.7 and len(app.cover()) == count


def test_a_lost_controller_clicks_nothing_and_the_other_takes_over(app):
    count = len(app.cover())
    app.aim(app.on_panel("process", *app.ui.on_desk("Accept")))
    app.wearer.set("right", trigger=1)
    app.frames()
    app.wearer.set("right", active=0, tracked=0)
    app.until(lambda: "right controller is out of sight" in app.notices)
    app.settle()
    assert len(app.cover()) == count
    app.aim(app.on_panel("process", *app.ui.on_desk("Accept")), "left")
    app.tap("left", trigger=1)
    assert len(app.cover()) == count + 1


def test_the_runtimes_menu_takes_the_controllers_and_sets_nothing_off(app):
    count, states = len(app.cover()), library().SessionState
    app.aim(app.on_panel("process", *app.ui.on_desk("Accept")))
    app.wearer.set("right", trigger=1)
    app.frames()
    app.signal("SessionStateChanged", state=states.VISIBLE)
    assert app.headset.worn and not app.viewer.pointers.all
    app.wearer.set("right", a=1)
    app.frames()
    app.signal("SessionStateChanged", state=states.FOCUSED)
    app.tap(a=1, trigger=1)
    assert len(app.cover()) == count
    app.tap("left", a=1)
    assert len(app.cover()) == count - 1


def test_taken_off_it_leaves_the_desktop_and_put_on_it_is_where_it_was(app):
    app.tap(stick=(0, -1))
    count, eyes = len(app.cover()), app.eyes_in_scene()
    app.signal("UserPresenceChangedEXT", is_user_present=False)
    assert not app.headset.worn
    app.tap(a=1)
    assert len(app.cover()) == count
    app.ui.click(app, "Accept")
    assert len(app.cover()) == count + 1
    app.signal("UserPresenceChangedEXT", is_user_present=True)
    assert app.headset.worn and app.eyes_in_scene() == pytest.approx(eyes)
    app.tap("left", a=1)
    assert len(app.cover()) == count


def test_histograms_rise_ahead_on_the_floor_and_move_nobody(app):
    start = app.eyes_in_scene()
    app.tap(click=1)
    (chart,) = app.study.charts.shown
    places = [app.viewer.scene.locate(bar) for bar, _, _ in chart.bars]
    assert places and all(start[1] + 0.5 < y < -0.5 for _, y, _ in places)
    assert app.eyes_in_scene() == pytest.approx(start)
    app.aim(places[0])
    assert isinstance(app.study.hovered, Bar)
    app.tap(click=1)
    assert not app.study.charts.shown


def test_every_way_to_recentre_leads_to_the_start(app):
    start = app.eyes_in_scene()
    for recentre in (
        lambda: app.signal("ReferenceSpaceChangePending", change_time=0),
        lambda: app.tap("left", click=1),
        lambda: (app.tap("left", b=1), choose(app, "Headset"), choose(app, "Room")),
    ):
        app.tap(stick=(0, -1))
        assert app.eyes_in_scene()[1] < start[1] - 0.5
        recentre()
        assert app.eyes_in_scene() == pytest.approx(start)


def test_a_cluster_that_rises_out_of_sight_is_mentioned(app):
    script = Script(app.viewer, Request("nations"), print)
    app.until(lambda: not script.step(0))
    app.tap(a=1)
    assert "cluster rises" not in app.notices
    clusters.biggest(app.viewer.controller, Cell(0, 0))
    app.settle()
    assert "cluster rises to the right" in app.notices
    app.feed.events.append(Press("keyboard", Action.CANCEL))
    app.settle()


def test_the_desktop_goes_on_when_the_runtime_dies(session):
    app, cover = session, session.cover()
    os.kill(int(os.environ["MONADO_PID"]), signal.SIGKILL)
    app.until(lambda: not app.headset.connected)
    app.settle()
    assert "headset has gone" in app.notices and not (app.headset.worn or app.headset.closed)
    assert app.cover() == cover and cover
    app.ui.click(app, "Accept")
    assert len(app.cover()) == len(cover) + 1
    x, y = np.multiply(app.place_of(app.study.cone), (640, 360)).astype(int)
    red, _, blue = app.picture()[y, x].astype(int)
    assert red > 1.8 * blue
