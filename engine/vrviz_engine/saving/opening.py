"""The one door to an exploration, for the command line, the Python API and the viewer."""

import gzip
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from vrviz_engine import readers
from vrviz_engine.errors import InputError
from vrviz_engine.readers.options import DEFAULTS, ReadOptions

if TYPE_CHECKING:
    from vrviz_engine.exploration import Exploration
    from vrviz_engine.progress import Progress
    from vrviz_engine.settings import Settings

SUFFIX = ".vrviz"
_START = b'{"format":"vrviz"'


def is_saved(path: str | Path) -> bool:
    """Whether `path` is a saved exploration, by its ending or else by its first bytes."""
    path = Path(path)
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        if not path.is_file():  # A look into a pipe would use up its data.
            return False
        with gzip.open(path) as stream:
            return stream.read(len(_START)) == _START
    except OSError, EOFError, zlib.error:
        return False


def open_exploration(
    path: str | Path,
    options: ReadOptions = DEFAULTS,
    settings: Settings | None = None,
    progress: Progress | None = None,
    lanes: int = 0,
) -> Exploration:
    """Open a saved exploration, or begin one on any data file.

    A saved one keeps its own settings unless `settings` is given; then what is accepted stays,
    and the change is a step that `Back` undoes.
    """
    from vrviz_engine.exploration import Exploration

    if not is_saved(path):
        return Exploration(readers.read(path, options, progress), settings, lanes)
    if given := options.given():
        raise InputError(
            f"{path}: --{given[0]} does not apply to a saved exploration, whose data are already "
            "read. Leave it out, or open the source file."
        )
    from vrviz_engine.saving.files import load
    from vrviz_engine.session.commands import Configure

    exploration = load(path, progress, lanes)
    if settings is not None:
        exploration.settings = settings
        session = exploration.sessions.get(exploration.subject)
        if session is not None and session.step.settings != settings:
            session.execute(Configure(settings), progress)
    return exploration
