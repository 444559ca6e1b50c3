import csv
import gc
import json
import weakref

import pytest
from PIL import Image
from viewer.harness import running

from vrviz.actions import Action
from vrviz.examples import resolve
from vrviz.inputs.events import Typed, Wheel
from vrviz_engine.saving import load, save
from vrviz_engine.session.commands import RunToEnd


def enter(app, text):
    app.send(Typed("keyboard", text))
    app.send(Typed("keyboard", key="enter"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_preview_sets_a_cut_and_drops_a_column(ui, tmp_path):
    rows = [f"fish {i},{i * 3},{'ab'[i % 2]}" for i in range(20)]
    (tmp_path / "fish.csv").write_text("\n".join(["name,depth,tank", *rows]))
    with running(durable=True) as app:
        app.press("open")
        ui.click(app, "fish.csv")
        surface, x, y = ui.places["use"]

        def use(column, how):
            app.click(app.place_at(surface.rect.x + x + 137 * column, surface.rect.y + y))
            ui.click(app, how)

        use(2, "dropped")
        use(1, "cut")
        ui.click(app, "cut 2")
        enter(app, "30")
        assert app.study.board.dataset.name == "paper"
        ui.click(app, "Open")
        assert app.study.board.table.table.supports.tolist() == [10, 10]
        assert all("depth" in name and "30" in name for name in app.study.board.columns.names)
        assert app.viewer.files.recent == (tmp_path / "fish.csv",)


def test_a_bad_file_leaves_the_work_in_hand(ui, tmp_path):
    (tmp_path / "torn.vrviz").write_bytes(b"\x1f\x8b torn")
    (tmp_path / "short.cxt").write_text("B\n\n3\n3\n\na\n")
    with running("zoo") as app:
        app.press("accept", "open")
        enter(app, "torn.vrviz")
        assert "torn.vrviz" in app.notices and "damaged" in app.notices
        app.press("open")
        enter(app, "short.cxt")
        ui.click(app, "Open", "Cancel")
        app.press("accept")
        assert app.study.board.dataset.name == "zoo" and len(app.cover()) == 2


def test_saved_work_opens_with_its_camera_and_can_be_undone(tmp_path):
    with running("zoo") as app:
        app.press("accept", "reject", "accept")
        app.send(Wheel("mouse", 3))
        app.press("save")
        enter(app, "mine")
        assert not app.study.shown.unsaved
        cover, view = app.cover(), app.viewer.camera.view
    with running(tmp_path / "mine.vrviz") as app:
        assert app.cover() == cover and app.viewer.camera.view == pytest.approx(view)
        app.press("back")
        assert len(app.study.snapshot.lane.rejected) == 1


def test_a_file_is_replaced_only_after_a_prompt(ui, tmp_path):
    path = tmp_path / "mine.vrviz"
    path.write_text("precious")
    with running("zoo") as app:
        app.press("accept", "save")
        enter(app, "mine")
        app.press("accept")
        assert path.read_text() == "precious" and app.viewer.dialogs.dialog is None
        app.press("save")
        enter(app, "mine")
        ui.click(app, "Replace")
        assert load(path).session().step.accepted == 1

        # Another viewer saves over it.
        other = load(path)
        other.session().execute(RunToEnd())
        save(other, path)
        app.press("accept", "save")
        ui.click(app, "Cancel")
        assert load(path).session().step.accepted == 29 and app.study.shown.unsaved


def test_work_left_for_another_file_is_offered_back(ui):
    with running("zoo", durable=True) as app:
        app.press("accept", "accept", "open")
        enter(app, "paper")
        assert app.study.board.dataset.name == "paper"
        app.press("open")
        ui.click(app, next(name for name in ui.places if name.startswith("zoo, 2 decisions")))
        assert app.study.board.dataset.name == "zoo" and len(app.cover()) == 2


def test_results_and_a_picture_are_exported(ui, tmp_path):
    with running("zoo") as app:
        app.press("accept", "accept", "export")
        ui.click(app, "Format", ".csv", "Export")
        with (tmp_path / "zoo-concepts.csv").open(encoding="utf-8-sig") as stream:
            assert [row["objects"] for row in csv.DictReader(stream)] == ["74", "69"]
        app.press("export")
        enter(app, "zoo.json")
        assert len(json.loads((tmp_path / "zoo.json").read_text())["concepts"]) == 2
        app.press("picture")
        enter(app, "scene")
        picture = Image.open(tmp_path / "scene.png")
        assert picture.width == 3000
        red, _, blue = picture.getpixel((1500, int(picture.height * 0.47)))
        assert red > 150 > blue, "the gold cone stands in the middle"


def test_an_export_never_replaces_the_data_and_outlives_other_keys(ui, tmp_path):
    data = "name,wings,fins\nbat,1,0\ncod,0,1\nskua,1,0\n"
    (tmp_path / "pets.csv").write_text(data)
    with running(tmp_path / "pets.csv") as app:
        app.press("accept", "export")
        enter(app, "pets.csv")
        ui.click(app, "Replace")
        assert (tmp_path / "pets.csv").read_text() == data and "the data itself" in app.notices
        app.press("export")
        app.viewer.dialogs.dialog.write(tmp_path / "report.html", False)
        app.viewer.dialogs.close()
        app.viewer.router.press(Action.BACK)
    assert "wings" in (tmp_path / "report.html").read_text("utf-8")


def test_saved_triclusters_open_on_their_plane(tmp_path):
    with running("nations") as app:
        app.press("plane", "cones", "accept", "save")
        enter(app, "mine")
    with running(tmp_path / "mine.vrviz") as app:
        assert app.study.board.plane == (0, 2) and not app.study.board.of_concepts


def test_closed_work_is_freed_without_a_collection():
    """The viewer seldom collects, because that would hold its frames."""
    with running("zoo") as app:
        app.press("accept", "accept", "back", "rules", "map", "run")
        held = weakref.ref(app.study.snapshot.acceptances[0].footprint[1])
        gc.disable()
        try:
            app.viewer.files.open_path(resolve("paper"))
            app.settle()
            app.press("accept")
            assert held() is None
        finally:
            gc.enable()
