import numpy as np
import panda3d.core as p3d
import pytest
from viewer.harness import running

from vrviz.displays.screen import Screen
from vrviz.inputs.events import Aim, Button, Point, Typed
from vrviz.model.targets import Area


def typed(app, text="", key=""):
    app.send(Typed("keyboard", text, key))


def listed(app):
    rows = app.model.table.rows.value
    return [rows.listing.row(i).name for i in rows.order.tolist()]


class Tilted(Screen):
    """Hangs the panels in the world, askew, as a headset would."""

    def __init__(self, graphics, preferences):
        super().__init__(graphics, preferences, window=False)
        self.board = self.world.attach_new_node("board")
        self.board.set_pos_hpr_scale((-2, -5, 2.5), (25, -60, 10), (0.002, 0.002, 0.002))

    def mount(self, panel, rect):
        return self.board


def test_a_ray_presses_a_button_on_a_tilted_quad(ui):
    with running("zoo", display=Tilted) as app:
        display, hand = app.viewer.display, np.array([0.7, -7.0, 1.2])

        def press(x, y):
            spot = np.array(display.world.get_relative_point(display.board, p3d.LPoint3f(x, y, 0)))
            app.send(Aim("wand", tuple(hand), tuple(spot - hand)))
            app.send(Button("wand", True), Button("wand", False))
            return np.linalg.norm(spot - hand)

        x, y = ui.on_desk("Accept")
        assert press(x, y) == pytest.approx(app.viewer.pointers.all["wand"].distance, abs=1e-3)
        assert app.cover() == [["backbone", "tail"]]
        press(x, y - 22)
        assert len(app.cover()) == 1
        press(*ui.on_desk("Back"))
        assert app.cover() == []


def test_the_measure_and_threshold_are_set_from_the_panel_and_undone(ui):
    with running("zoo") as app:
        ui.click(app, "Accept", "Measure", "confidence")
        assert app.study.snapshot.settings.measure == "confidence"
        x, y = ui.on_desk("Threshold")
        app.send(Point("mouse", app.place_at(x, y)), Button("mouse", True))
        app.send(Point("mouse", app.place_at(x + 400, y)))
        assert app.study.snapshot.settings.threshold is None
        app.send(Button("mouse", False))
        assert app.study.snapshot.lane.threshold == 1
        ui.click(app, "Back", "Back")
        assert app.study.snapshot.settings.measure == "bond" and len(app.cover()) == 1


def test_the_keyboard_alone_works_a_panel():
    with running("zoo") as app:
        app.press("area", "area")
        assert app.model.area is Area.PANEL
        app.press("down", "select", "down", "select")
        assert app.study.snapshot.settings.measure == "all-confidence"
        app.press("cancel", "accept")
        assert len(app.cover()) == 1


def test_the_table_searches_sorts_and_shares_its_selection(ui):
    with running("zoo") as app:
        ui.click(app, "Rows")
        sizes = [each.box.sizes[0] for each in app.study.snapshot.lane.candidates]
        assert [sizes[i] for i in app.model.table.rows.value.order] == sorted(sizes, reverse=True)
        ui.click(app, "backbone")
        assert app.study.cone.box.sizes == (83, 1)

        app.press("search")
        typed(app, "FROG")
        assert listed(app) == ["frog", "frog (2)"]
        ui.click(app, "frog (2)")
        assert app.study.board.rows.names[app.study.selected.row] == "frog (2)"
        assert app.study.floor.magnified
        assert 0 < app.study.floor.place_of(app.study.selected)[0] < 1


def test_a_concept_is_named_and_keeps_its_name(ui):
    with running("zoo", look={"size": "1280x1000"}) as app:
        box = app.study.cone.box
        ui.click(app, "name")
        typed(app, "vertebrates ##1 %s")
        typed(app, key="enter")
        app.press("accept")
        assert app.study.note(box).name == "vertebrates ##1 %s"
        texts = [line.text for label, _ in app.viewer.scene.labels.shown for line in label.lines]
        assert "vertebrates ##1 %s" in texts


def test_names_in_any_script_are_drawn_with_their_own_glyphs(tmp_path):
    def picture(name):
        path = tmp_path / "names.cxt"
        path.write_text(f"B\n\n2\n2\n\ng\nh\n{name}\nother\nXX\nX.\n", "utf-8")
        with running(path) as app:
            return app.picture()

    # Were the glyphs missing, each pair would be the same row of boxes.
    for one, other in (("猫犬", "魚鳥"), ("λύκος", "γάτες"), ("שלום", "ברכה"), ("a##b", "a##c")):
        differs = (picture(one) != picture(other)).any(axis=2)
        assert differs[:, :960].sum() > 30 and differs[:, 990:].sum() > 10


def test_lift_that_picks_single_rows_offers_a_least_size(ui):
    with running("zoo", settings={"measure": "lift"}) as app:
        assert app.study.cone.box.sizes[0] == 1
        ui.click(app, "Ask for 2 rows")
        assert app.study.cone.box.sizes[0] >= 2


def test_other_covers_are_compared_with_the_persons_own(ui):
    with running("zoo") as app:
        app.press("compare")
        assert {"yours", "bond", "grecond", "minimum"} <= set(ui.places)
        app.press("cancel", "fewest")
        assert len(app.cover()) == 24 and app.study.snapshot.bound.optimal


def test_a_dense_screen_shows_the_same_scene_in_more_pixels():
    with running("zoo") as app:
        plain = app.picture().astype(float)
    with running("zoo", look={"size": "2560x1440", "scale": 2}) as app:
        dense = app.picture().reshape(720, 2, 1280, 2, 3).mean(axis=(1, 3))
    assert np.abs(dense - plain).mean() < 4 < np.abs(dense - plain[::-1]).mean()
