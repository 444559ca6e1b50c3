"""Offer back the work that an earlier process left unsaved."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import msgspec

from vrviz_engine.atomic import unwritten
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import Exploration
from vrviz_engine.progress import Progress
from vrviz_engine.saving import records
from vrviz_engine.saving.container import whole_part
from vrviz_engine.saving.files import content, unpack
from vrviz_engine.saving.journal import Journal
from vrviz_engine.saving.slot import Slot


@dataclass(frozen=True)
class Recovery:
    #: The data set's name.
    name: str
    #: The last change, in local time.
    when: datetime
    #: On every branch of every session.
    decisions: int
    #: The file that holds an earlier state of this work.
    saved_as: Path | None
    stem: Path = field(repr=False)

    def resume(
        self, progress: Progress | None = None, lanes: int = 0
    ) -> tuple[Exploration, Journal]:
        """The work up to its last whole decision, and the journal that goes on with it."""
        with self._taken() as slot:
            log = content(slot.log)
            length, last = whole_part(log)
            exploration = unpack(content(slot.data) + log[:length], slot.log, progress, lanes)
            mark = msgspec.json.decode(last, type=records.Mark)
            return exploration, Journal.continuing(slot, length, mark, exploration)

    def discard(self) -> None:
        with self._taken() as slot:
            slot.log.unlink()
            slot.release()

    @contextmanager
    def _taken(self) -> Iterator[Slot]:
        slot = Slot(self.stem)
        try:
            slot.take()
            if not slot.log.exists():
                raise TimeoutError
            yield slot
        except BaseException as error:
            slot.release()
            if isinstance(error, TimeoutError):
                raise InputError(
                    f"Another viewer has taken over the work on {self.name}."
                ) from None
            if isinstance(error, OSError):
                raise unwritten(slot.log, error) from None
            raise


def recoverable(folder: str | Path) -> list[Recovery]:
    """The unsaved work in `folder` that no live viewer holds, newest first."""
    found = []
    files = Path(folder).glob("[0-9a-f]" * 16 + ".*")
    for stem in {path.with_suffix("") for path in files}:
        slot = Slot(stem)
        # What cannot be read now is left as it is.
        with suppress(OSError, msgspec.DecodeError):
            slot.take()
            try:
                mark = msgspec.json.decode(whole_part(slot.log.read_bytes())[1], type=records.Mark)
                when = datetime.fromtimestamp(slot.log.stat().st_mtime).astimezone()
                saved_as = Path(mark.saved_as) if mark.saved_as else None
                found.append(Recovery(mark.name, when, mark.decisions, saved_as, stem))
            finally:
                slot.release()
    return sorted(found, key=lambda recovery: recovery.when, reverse=True)
