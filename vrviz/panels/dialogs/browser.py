"""Walk the folders. They are listed aside, since a disk or a share may be slow."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from vrviz import palette
from vrviz.model.jobs import Derived, Jobs
from vrviz.panels import widgets


class Contents(NamedTuple):
    folders: tuple[str, ...]
    files: tuple[str, ...]
    failure: str = ""


class Browser:
    def __init__(self, jobs: Jobs, folder: Path) -> None:
        self.folder = folder.absolute()
        self.suffixes: tuple[str, ...] = ()
        self._contents = Derived[Contents](jobs)

    def contents(self) -> Contents | None:
        self._contents.want(
            (self.folder, self.suffixes), partial(_list, self.folder, self.suffixes)
        )
        return self._contents.fresh

    def resolve(self, typed: str) -> Path:
        """What was typed, as a path from the folder in view."""
        return self.folder / os.path.expanduser(typed.strip().strip("\"'"))  # noqa: PTH111

    def draw(self, height: float) -> Path | None:
        """The file that was chosen, if any."""
        folder, chosen = self.folder, None
        widgets.line(str(folder), palette.MUTED)
        with widgets.scrolling("browser", height):
            contents = self.contents() or Contents((), ())
            if contents.failure:
                widgets.wrapped(contents.failure, palette.GOLD)
            folders = ("..", *contents.folders) if folder.parent != folder else contents.folders
            for i in widgets.visible(len(folders) + len(contents.files)):
                if i >= len(folders):
                    if widgets.row(i, name := contents.files[i - len(folders)]):
                        chosen = folder / name
                elif widgets.row(i, f"{folders[i]} /", palette.RIVAL):
                    self.folder = folder.parent if folders[i] == ".." else folder / folders[i]
        return chosen


def _list(folder: Path, suffixes: Sequence[str], _: object) -> Contents:
    try:
        with os.scandir(folder) as entries:
            found = [(entry.name, entry.is_dir()) for entry in entries if entry.name[0] != "."]
    except (OSError, ValueError) as error:
        return Contents(
            (), (), f"This folder cannot be listed: {getattr(error, 'strerror', error)}"
        )
    found.sort(key=lambda entry: entry[0].casefold())
    return Contents(
        tuple(name for name, is_folder in found if is_folder),
        tuple(
            name
            for name, is_folder in found
            if not is_folder and name.lower().endswith(tuple(suffixes))
        ),
    )
