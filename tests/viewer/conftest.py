import pytest
from imgui_bundle import imgui

from vrviz.panels import widgets
from vrviz.panels.surface import Surface


class Widgets:
    """Notes where buttons, fields and rows were last drawn, so that a test can point at them."""

    def __init__(self, monkeypatch):
        self.places, self._surface = {}, None
        frame = Surface.frame

        def framed(surface, *arguments):
            self._surface = surface
            self.places = {k: v for k, v in self.places.items() if v[0] is not surface}
            return frame(surface, *arguments)

        monkeypatch.setattr(Surface, "frame", framed)
        for name in (
            "button",
            "small_button",
            "selectable",
            "slider_float",
            "input_text_with_hint",
        ):
            monkeypatch.setattr(imgui, name, self._noting(getattr(imgui, name), 0))
        monkeypatch.setattr(widgets, "row", self._noting(widgets.row, 1))
        combo = imgui.begin_combo

        def begin_combo(label, *rest):
            corner = imgui.get_cursor_screen_pos()
            self.places.setdefault(label.strip("#"), (self._surface, corner.x + 20, corner.y + 10))
            return combo(label, *rest)

        monkeypatch.setattr(imgui, "begin_combo", begin_combo)

    def _noting(self, widget, label_at):
        def noted(*arguments, **named):
            result = widget(*arguments, **named)
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            label = arguments[label_at]
            name = label if label_at else label.lstrip("#").partition("##")[0]
            self.places[name] = self._surface, (low.x + high.x) / 2, (low.y + high.y) / 2
            return result

        return noted

    def on_desk(self, name):
        surface, x, y = self.places[name]
        assert surface.bounds, f"{name} is not on show"
        return surface.rect.x + x, surface.rect.y + y

    def click(self, app, *names):
        for name in names:
            app.click(app.place_at(*self.on_desk(name)))


@pytest.fixture
def ui(monkeypatch):
    return Widgets(monkeypatch)
