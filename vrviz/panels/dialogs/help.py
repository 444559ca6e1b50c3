"""What the scene shows, and every action with its binding on the device in hand."""

from collections.abc import Callable, Hashable, Sequence

from imgui_bundle import imgui

from vrviz import palette
from vrviz.actions import Action, Group
from vrviz.panels import theme, widgets
from vrviz.panels.dialogs.dialog import Dialog, DialogPanel

_ABOUT = (
    "The floor is your table. Each cone is a concept: some rows and all that they share. It is as "
    "tall as it is pertinent and as wide as it has rows, and the gold one is recommended. Accept "
    "cones until the floor is covered; past iterations recede behind."
)
_COLUMNS = (
    (Group.DECIDE, Group.STEPS),
    (Group.INSPECT, Group.FLOOR),
    (Group.FOCUS, Group.FILE),
    (Group.VIEW,),
)

Legend = Callable[[str], Sequence[tuple[str, str]]]


class Help(Dialog):
    title = "Help"
    size = (1120.0, 520.0)

    def __init__(self, holder: DialogPanel, legend: Legend) -> None:
        super().__init__(holder)
        self._legend = legend

    def stamp(self) -> Hashable:
        return self.model.source

    def draw(self) -> None:
        controller = self.controller
        widgets.wrapped(_ABOUT, palette.MUTED, 14.5)
        width = imgui.get_content_region_avail().x / len(_COLUMNS) - 6
        for i, groups in enumerate(_COLUMNS):
            with widgets.scrolling(f"column {i}", -32, width), widgets.font(theme.SMALL + 0.5):
                for group in groups:
                    own = (a for a in Action if a.group is group and a in controller.handlers)
                    _section(group, [(controller.hint(a) or "menu", a.caption) for a in own])
                if groups == _COLUMNS[-1]:
                    _section(self.model.source.capitalize(), self._legend(self.model.source))
            imgui.same_line()
        imgui.new_line()
        if widgets.button("Close"):
            self.holder.close()


def _section(title: str, rows: Sequence[tuple[str, str]]) -> None:
    imgui.spacing()
    widgets.heading(title, size=15)
    for control, meaning in rows:
        widgets.line(control, palette.GOLD, 106)
        imgui.same_line(108)
        widgets.line(meaning)
