"""Correcting how a file is read, in its preview."""

import pytest
from viewer.harness import running

from vrviz.panels import widgets


@pytest.fixture
def preview(ui, tmp_path, monkeypatch):
    """Show the preview of some text, and give a way to set a column's use."""
    monkeypatch.chdir(tmp_path)

    def show(app, text):
        (tmp_path / "data.csv").write_text(text, "utf-8")
        app.press("open")
        ui.click(app, "data.csv")

        def use(column, how):
            surface, x, y = ui.places["use"]
            app.click(app.place_at(surface.rect.x + x + 137 * column, surface.rect.y + y))
            ui.click(app, how)

        return use

    return show


def test_enter_opens_a_file_that_was_clicked(preview):
    with running() as app:
        preview(app, "name,a,b\ng,1,0\nh,0,1\n")
        app.press("accept")
        assert app.study.board.dataset.name == "data"


def test_the_chosen_column_is_dropped_when_the_table_starts_further_right(ui, preview):
    with running() as app:
        preview(app, ",name,a,b\n,g,1,0\n,h,0,1\n")(2, "dropped")
        ui.click(app, "Open")
        assert app.study.board.dataset.context.attributes == ["a"]


def test_a_system_is_made_part_of_the_permission(ui, preview):
    with running() as app:
        use = preview(app, "user,right,system\nann,read,CRM\nann,read,SAP\nbob,read,SAP\n")
        ui.click(app, "Layout", "pairs")
        use(2, "part of attributes")
        ui.click(app, "Open")
        assert app.study.board.dataset.context.attributes == ["CRM: read", "SAP: read"]


def test_letters_that_no_font_has_are_pointed_out(preview, monkeypatch):
    said = []
    monkeypatch.setattr(widgets, "wrapped", lambda words, *_: said.append(words))
    with running() as app:
        preview(app, "name,ข้าว,b\ng,1,0\nh,0,1\n")
    assert any("Thai letters" in words for words in said)
