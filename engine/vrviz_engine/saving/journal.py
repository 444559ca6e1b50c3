"""Write each decision down as it is made, so that a crash loses none."""

import os
from contextlib import suppress
from itertools import chain
from pathlib import Path

from vrviz_engine.atomic import unwritten, write_atomically
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import Exploration, Note, Subject
from vrviz_engine.progress import Progress
from vrviz_engine.saving import records
from vrviz_engine.saving.container import checksum, write_member
from vrviz_engine.saving.describing import Outline, data_records, work_records
from vrviz_engine.saving.files import save
from vrviz_engine.saving.slot import Slot
from vrviz_engine.session.boxes import Box

#: For each session with a decision, its number of steps and its present one; and the notes.
Work = tuple[dict[Subject, tuple[int, int]], dict[tuple[Subject, Box], Note]]


class ConflictError(InputError):
    """Saving would overwrite what something else has saved meanwhile."""


class Journal:
    """The unsaved work of one exploration, in `folder`. Use it from the exploration's thread.

    `saved_as` is the .vrviz file that holds the exploration as it now stands, if one does.
    """

    def __init__(
        self, folder: str | Path, exploration: Exploration, saved_as: Path | None = None
    ) -> None:
        self.exploration = exploration
        self.saved_as: Path | None = None
        #: Why the journal is behind, while it is.
        self.failure: str | None = None
        self._slot = Slot(Path(folder) / os.urandom(8).hex())
        self._safe: Work | None = ({}, {})
        self._checksum: str | None = None
        self._written, self._length = Outline(), 0
        self._closed = False
        if saved_as is not None:
            self.saved(saved_as)

    @classmethod
    def continuing(
        cls, slot: Slot, length: int, mark: records.Mark, exploration: Exploration
    ) -> Journal:
        """Go on with a taken slot, whose data and first `length` bytes gave `exploration`."""
        journal = cls(slot.log.parent, exploration)
        journal.saved_as = Path(mark.saved_as) if mark.saved_as else None
        journal._slot, journal._safe, journal._checksum = slot, None, mark.checksum
        journal._written, journal._length = Outline.of(exploration), length
        return journal

    @property
    def dirty(self) -> bool:
        """Whether there is work that no saved file holds. The camera alone is none."""
        return self._work() != self._safe

    def sync(self) -> None:
        """Add what has changed; it is on the disk on return.

        The first of a run of failures raises `InputError`. A later sync catches up.
        """
        if self._closed:
            return
        try:
            if self.dirty:
                self._write()
            else:
                self._forget()
        except (OSError, InputError) as error:
            known = self.failure is not None
            cause = unwritten(self._slot.log, error) if isinstance(error, OSError) else error
            self.failure = f"Your work is here, but would not survive a crash: save it. {cause}"
            if not known:
                raise InputError(self.failure) from None
        else:
            self.failure = None

    def changed_elsewhere(self, path: str | Path) -> bool:
        """Whether `path` is this work's own file, and something else has since written to it."""
        own = Path(os.path.realpath(path)) == self.saved_as
        return own and checksum(Path(path)) not in (None, self._checksum)

    def save(
        self, path: str | Path, progress: Progress | None = None, *, overwrite: bool = False
    ) -> None:
        """Save the exploration. `ConflictError` if that would overwrite another's save."""
        if not overwrite and self.changed_elsewhere(path):
            raise ConflictError(
                f"{path}: it has changed since it was opened here, perhaps in another viewer. "
                "Save under another name to keep both, or replace it."
            )
        save(self.exploration, path, progress)
        self.saved(path)

    def saved(self, path: str | Path) -> None:
        """The work is safe in `path`: do not offer it until it changes again."""
        self.saved_as = Path(os.path.realpath(path))
        self._safe, self._checksum = self._work(), checksum(self.saved_as)
        self.failure = None
        with suppress(OSError):  # The next sync tries again.
            self._forget()

    def close(self) -> None:
        """Leave unsaved work to be offered at the next start."""
        try:
            self.sync()
        finally:
            self._closed = True
            self._slot.release()

    def discard(self) -> None:
        """Close, and give up the unsaved work."""
        self._safe = self._work()
        self.close()

    def _work(self) -> Work:
        steps = {
            subject: (len(session.history.steps), session.step.number)
            for subject, session in dict(self.exploration.sessions).items()
            if len(session.history.steps) > 1
        }
        notes = dict(self.exploration.notes)
        return steps, {key: note for key, note in notes.items() if note != Note()}

    def _write(self) -> None:
        slot, dataset, now = self._slot, self.exploration.dataset, Outline.of(self.exploration)
        if not (slot.log.is_file() and slot.log.stat().st_size >= self._length):
            # Something has tidied the folder: start again.
            self._written, self._length = Outline(), 0
        slot.data.parent.mkdir(0o700, parents=True, exist_ok=True)
        slot.take()
        if not slot.data.exists():
            with write_atomically(slot.data) as stream:
                write_member(data_records(dataset, Progress()), stream)
        if now != self._written:
            decisions = sum(now.steps.values()) - len(now.steps)
            saved_as = None if self.saved_as is None else str(self.saved_as)
            mark = records.Mark(dataset.name, decisions, saved_as, self._checksum)
            changes = work_records(self.exploration, self._written, now, Progress())
            self._length = slot.append(chain(changes, [mark]), self._length)
            self._written = now

    def _forget(self) -> None:
        self._written, self._length = Outline(), 0
        if not self._closed and self._slot.log.exists():
            self._slot.log.unlink()
