"""`vrviz view`: the scene."""

from pathlib import Path
from typing import Annotated

import typer

from vrviz.actions import Action
from vrviz.cli.options import FILE_HELP, AllSettings, PlaneName, Reading
from vrviz.cli.output import note
from vrviz.cli.registry import Group, command, option
from vrviz_engine.errors import InputError

_LOOK = {
    "display": option(
        str, "KIND", "window, side-by-side, anaglyph, walls or openxr.", section="the display"
    ),
    "walls": option(
        str, "FILE", "Their measures: powerwall, room or a YAML file.", section="the display"
    ),
    "monitor": option(int, "N", "The monitor to open on, from the left.", section="the display"),
    "size": option(str, "WxH", "The window or picture, such as 1280x720.", section="the display"),
    "scale": option(
        float, "X", "The size of text and panels; 2 doubles it.", section="the display"
    ),
    "quality": option(str, "fast|good|best", "Default: by the renderer.", section="the display"),
    "fullscreen": option(bool, None, "Fill the screen.", "--fullscreen", section="the display"),
}
#: Keys of viewer.yaml that were given on the command line.
Look = Annotated[dict[str, object], Group(dict, _LOOK)]


@command
def view(
    reading: Reading,
    settings: AllSettings,
    look: Look,
    file: Annotated[str, typer.Argument(metavar="FILE", help=FILE_HELP)] = "zoo",
    plane: PlaneName = None,
    actions: Annotated[
        str, typer.Option(metavar="A,B", help="Play these first, such as accept,reject,back,rules.")
    ] = "",
    screenshot: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Draw the scene into a file, and exit.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Let --screenshot replace a file.")
    ] = False,
) -> None:
    """Walk through the data, and cover it step by step."""
    from vrviz import preferences
    from vrviz_engine.settings import Settings, choose

    played = [choose(Action, name.strip(), "an action") for name in actions.split(",") if name]
    if "threshold" not in settings or "measure" in settings:
        Settings(**settings)  # Before a window opens. A lone threshold may suit a saved measure.
    if screenshot is not None and screenshot.exists() and not force:
        raise InputError(f"{screenshot}: it is already there. Give --force to replace it.")
    if "walls" in look and look.setdefault("display", "walls") != "walls":
        raise InputError("--walls is for --display walls. Leave one of the two out.")
    chosen = preferences.load(look)
    if chosen.display == "walls":
        from vrviz.displays.room import load_room

        note("\n".join(load_room(chosen.walls).measures()))

    from vrviz.app.launch import Request, launch

    launch(Request(file, reading, settings, plane, played, screenshot), chosen, note)
