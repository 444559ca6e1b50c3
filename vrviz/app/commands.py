"""The actions that need the viewer itself: its camera, window and dialogs."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from vrviz.actions import Action
from vrviz.displays import pictures
from vrviz.displays.screen import Screen
from vrviz.model.table import Tab
from vrviz.model.targets import Area
from vrviz.panels.dialogs.comparing import Compare
from vrviz.panels.dialogs.exporting import Export, Picture
from vrviz.panels.dialogs.help import Help
from vrviz.panels.dialogs.opening import Open
from vrviz.panels.dialogs.saving import SaveAs, save

if TYPE_CHECKING:
    from vrviz.app.viewer import Viewer


def install(viewer: Viewer) -> None:
    model, dialogs, files, desk = viewer.model, viewer.dialogs, viewer.files, viewer.desk

    def legend(source: str) -> Sequence[tuple[str, str]]:
        others = (each for each in viewer.inputs if each is not viewer.desktop)
        legends = (each.legend(source) for each in others if hasattr(each, "legend"))
        return next(filter(None, legends), None) or viewer.desktop.legend()

    def fly() -> None:
        viewer.camera.flying ^= True
        model.notices.say(
            "Free flight: drag to look about." if viewer.camera.flying else "Orbiting."
        )

    def search() -> None:
        if model.table is not None and model.table.tab is Tab.LANE:
            model.table.show(Tab.NAMES)
        desk.hidden, desk.focused, model.area = False, viewer.table, Area.PANEL
        viewer.table.search()

    def picture(width: int) -> pictures.Pixels:
        return pictures.scene_alone(viewer.display, viewer.head, desk.free, width)

    def save_again() -> None:
        if (path := viewer.controller.study.shown.saved_as) is None:
            dialogs.show(SaveAs(dialogs, files))
        else:
            save(dialogs, files, path)

    handlers: dict[Action, Callable[[], object]] = {
        Action.SEARCH: search,
        Action.FRAME: viewer.framing.focus,
        Action.RESET: viewer.framing.reset,
        Action.FLY: fly,
        Action.PANELS: lambda: setattr(desk, "hidden", not desk.hidden),
        Action.HELP: lambda: dialogs.show(Help(dialogs, legend)),
        Action.OPEN: lambda: dialogs.show(Open(dialogs, files)),
        Action.SAVE: save_again,
        Action.SAVE_AS: lambda: dialogs.show(SaveAs(dialogs, files)),
        Action.EXPORT: lambda: dialogs.show(Export(dialogs, files, viewer.preferences.font)),
        Action.PICTURE: lambda: dialogs.show(Picture(dialogs, picture)),
        Action.COMPARE: lambda: dialogs.show(Compare(dialogs)),
        Action.QUIT: lambda: setattr(viewer, "quitting", True),
    }
    if isinstance(viewer.display, Screen):
        handlers[Action.FULLSCREEN] = viewer.display.toggle_fullscreen
    viewer.controller.handlers |= handlers
