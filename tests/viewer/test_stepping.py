import time

import numpy as np
import pytest
from viewer.harness import running

from vrviz import palette
from vrviz.actions import Action, Axis
from vrviz.inputs.events import Button, Cue, Motion, Point, Presence, Press, Wheel
from vrviz.model.targets import Bar, Cell, Cone
from vrviz_engine.concepts.ground import ConceptGround

PAPER = {"measure": "lift", "order": "rows"}
PUBLISHED = ["ce", "cef", "ceg", "c", "f", "cdf", "bfg", "abfg"]


def words(app):
    return ["".join(intent) for intent in app.cover()]


def cone(app, rank, depth=0):
    lane = app.study.lanes[depth]
    return Cone(lane.iteration, lane.candidates[rank].box)


def cell(app, row, column):
    board = app.study.board
    return Cell(list(board.rows.names).index(row), list(board.columns.names).index(column))


def colour_at(app, target):
    picture, (x, y) = app.picture(), app.place_of(target)
    return picture[int(y * picture.shape[0]), int(x * picture.shape[1])] / 255


def looks_like(colour, wanted):
    options = palette.EMPTY, palette.UNCOVERED, palette.COVERED, palette.GOLD
    return min(options, key=lambda option: np.abs(colour - option[:3]).sum()) == wanted


def test_accepting_gives_the_papers_cover_and_back_takes_it_apart():
    with running(settings=PAPER) as app:
        app.press(*["accept"] * 8)
        assert words(app) == PUBLISHED
        assert app.feed.cues == [Cue.ACCEPT] * 7 + [Cue.COMPLETE]
        assert app.feed.share == 1
        app.press("accept")
        assert "finished" in app.notices
        app.press("back", "back", "redo")
        assert words(app) == PUBLISHED[:7]
        app.press("restart", "run")
        assert words(app) == PUBLISHED


def test_presses_within_one_frame_each_meet_their_own_iteration():
    with running(settings=PAPER) as app:
        app.send(*[Press("keyboard", Action.ACCEPT)] * 5)
        assert words(app) == PUBLISHED[:5]


def test_a_clicked_rival_is_the_one_accepted_or_rejected():
    with running("zoo") as app:
        rival = cone(app, 4)
        app.click(app.place_of(rival))
        app.press("reject")
        lane = app.study.snapshot.lane
        assert [each.box for each in lane.rejected] == [rival.box]
        assert rival.box not in [each.box for each in lane.candidates]
        rival = cone(app, 7)
        app.click(app.place_of(rival))
        app.press("accept")
        assert [member.candidate.box for member in app.study.snapshot.members()] == [rival.box]


def test_a_past_cone_is_only_inspected_until_one_returns_to_it():
    with running("zoo") as app:
        app.press("accept", "accept", "accept")
        before = app.cover()
        app.click(app.place_of(cone(app, 3, depth=2)))
        app.press("accept")
        assert app.cover() == before
        assert "iteration 2" in app.notices
        app.press("return", "right", "accept")
        assert app.cover()[0] == before[0] and app.cover()[1:] != before[1:2]
        assert [branch.accepted for branch in app.study.snapshot.branches] == [3]


def test_the_floor_shows_what_is_chosen_covered_and_absent():
    with running(settings=PAPER) as app:
        # The first concept is (123, ce); 7 has f and lacks c.
        held, other, absent = cell(app, "3", "e"), cell(app, "7", "f"), cell(app, "7", "c")
        assert looks_like(colour_at(app, held), palette.GOLD)
        app.press("accept")
        assert looks_like(colour_at(app, held), palette.COVERED)
        assert looks_like(colour_at(app, other), palette.UNCOVERED)
        assert looks_like(colour_at(app, absent), palette.EMPTY)
        app.press("back")
        assert looks_like(colour_at(app, held), palette.GOLD)


def test_pointing_at_a_cell_lights_the_concepts_that_hold_it():
    with running("zoo") as app:
        spot, context = cell(app, "bass", "toothed"), app.study.board.table.context
        app.press(*["magnify"] * 4)
        app.study.floor.reveal(spot)
        app.settle()
        app.send(Point("mouse", app.place_of(spot)))
        assert app.study.hovered == spot
        boxes, own = [each.box for each in app.study.lanes[0].candidates], {*context.row(spot.row)}
        wanted = {box for box in boxes if spot.column in box.intent and {*box.intent} <= own}
        assert app.study.holders.value == wanted
        assert 0 < len(wanted) < len(boxes)


def test_a_double_click_raises_rules_and_a_bar_names_who_breaks_it():
    with running("zoo") as app:
        app.click(app.place_of(cone(app, 0)), times=2)
        (chart,) = app.study.charts.shown
        names = app.study.board.columns.names
        rules = {names[bar.rule.premise[0]]: bar for bar, _, _ in chart.bars}
        assert set(rules) == {"backbone", "tail"}
        app.click(app.place_of(rules["tail"]))
        assert isinstance(app.study.selected, Bar)
        (broken,) = app.study.facts.value.lists
        assert [broken.names[g] for g in broken.members] == ["scorpion"]
        app.press("clear")
        assert not app.study.charts.shown


def test_a_concept_is_proposed_from_the_floor():
    with running() as app:
        app.press("propose")
        app.click(app.place_of(cell(app, "7", "a")))
        app.click(app.place_of(cell(app, "1", "e")))
        app.press("accept")
        assert "No object has all" in app.notices
        app.click(app.place_of(cell(app, "2", "e")))
        app.press("accept", "accept")
        assert words(app) == ["abfg"]


def test_a_slow_ranking_shows_its_progress_and_can_be_given_up(monkeypatch):
    def endless(*arguments):
        while True:
            arguments[-1].report("Seeking")
            time.sleep(0.001)

    with running() as app:
        app.press("accept", "accept", "back")
        before = app.study.snapshot
        monkeypatch.setattr(ConceptGround, "plan", endless)
        app.viewer.controller.configure(strategy="minimum")
        while not (app.model.activity and app.model.activity.stage == "Seeking"):
            app.viewer.update(0.1)
        app.model.work.play()
        app.feed.events.append(Press("keyboard", Action.CANCEL))
        app.viewer.update(0)
        assert not (app.viewer.router.busy or app.model.work.playing)
        app.settle()
        after = app.study.snapshot
        assert (after.step, after.lane) == (before.step, before.lane) and "Stopped" in app.notices
        app.press("redo")
        assert len(app.cover()) == 2


def test_play_keeps_its_pace_and_pause_stops_it():
    with running("zoo", look={"pace": 1.0}) as app:

        def pass_time(seconds):
            for _ in range(round(seconds * 10)):
                app.viewer.update(0.1)
                while app.model.work.tasks:
                    app.viewer.update(0)

        app.feed.events.append(Press("keyboard", Action.PLAY))
        pass_time(2.5)
        assert len(app.cover()) == 3
        app.feed.events.append(Press("keyboard", Action.PLAY))
        pass_time(5)
        assert len(app.cover()) == 3
        assert not app.study.snapshot.verdicts()


def test_more_rivals_stand_on_request():
    with running("zoo") as app:
        first = app.study.lanes[0].candidates
        app.press("more")
        assert len(app.study.lanes[0].candidates) == 25
        assert app.study.lanes[0].candidates[:13] == first


def test_the_view_orbits_zooms_focuses_and_resets():
    with running("zoo") as app:
        camera = app.viewer.camera
        home = camera.view
        app.send(Point("mouse", (0.6, 0.1)), Button("mouse", True))
        app.send(Point("mouse", (0.5, 0.1)), Button("mouse", False), Wheel("mouse", 2))
        assert camera.view.yaw > 0.1 and camera.view.distance < home.distance
        assert app.study.selected is None
        app.press("right", "frame")
        x, y = app.place_of(app.study.cone)
        assert (x, y) == pytest.approx(app.place_at(*app.viewer.desk.free.centre), abs=0.01)
        app.press("reset")
        assert camera.view == pytest.approx(home)


def test_a_lost_device_stops_its_motion_and_clicks_nothing():
    with running("zoo") as app:
        place = app.place_of(cone(app, 3))
        app.feed.events += [
            Motion("pad", {Axis.TURN: 0.01}),
            Point("pad", place),
            Button("pad", True),
        ]
        app.frame()
        app.send(Presence("pad", False, "The pad is gone."))
        assert not app.viewer.router.speeds and app.study.selected is None
        assert "The pad is gone." in app.notices


def test_the_radial_menu_reaches_an_action_with_two_buttons():
    with running(settings=PAPER) as app:
        app.press("menu", "right", "select", "right", "right", "right", "select")
        assert words(app) == PUBLISHED
        assert app.viewer.controller.menu is None
        assert set(app.viewer.controller.handlers) == set(Action)


def test_a_lost_devices_waiting_presses_are_dropped():
    with running("zoo") as app:
        app.send(*[Press("pad", Action.ACCEPT)] * 4, Presence("pad", False))
        assert len(app.cover()) == 1
