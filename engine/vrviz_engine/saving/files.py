"""Save and load a .vrviz file."""

from itertools import chain
from pathlib import Path

import msgspec

from vrviz_engine.atomic import write_atomically
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import Exploration
from vrviz_engine.progress import Progress
from vrviz_engine.saving import records
from vrviz_engine.saving.container import DamageError, decode, read_lines, write_member
from vrviz_engine.saving.describing import Outline, data_records, work_records
from vrviz_engine.saving.restoring import restore


def save(exploration: Exploration, path: str | Path, progress: Progress | None = None) -> None:
    """Write everything to one file. On an error or a cancel, the old file stays as it was."""
    progress = progress or Progress()
    data = data_records(exploration.dataset, progress)
    work = work_records(exploration, Outline(), Outline.of(exploration), progress)
    with write_atomically(path) as stream:
        write_member(chain(data, work), stream)


def load(path: str | Path, progress: Progress | None = None, lanes: int = 0) -> Exploration:
    """Raises `InputError` for a file that is damaged or too new, and never writes to it."""
    return unpack(content(Path(path)), path, progress, lanes)


def content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path}: it cannot be opened ({error.strerror}). Check its path and permissions."
        ) from None


def unpack(data: bytes, source: str | Path, progress: Progress | None, lanes: int) -> Exploration:
    lines = read_lines(data, progress or Progress())
    try:
        header = msgspec.json.decode(next(lines, b""), type=records.Header)
        if header.format != "vrviz" or header.version < 1:
            raise DamageError("it has another format's header")
        if header.version <= records.VERSION:
            return restore(map(decode, lines), lanes)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(
            f"{source}: it is damaged, or no saved exploration ({error}). "
            "The file is untouched; open a backup, or the data file that it came from."
        ) from None
    raise InputError(
        f"{source}: a newer vrviz saved it (format {header.version}; this one reads up to "
        f"{records.VERSION}). The file is untouched; update vrviz to open it."
    )
