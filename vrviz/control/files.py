"""Open and save work, and remember what was opened."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from vrviz import config, text
from vrviz.examples import EXAMPLES
from vrviz.model.keeper import LANES, Opener
from vrviz.model.model import Model
from vrviz_engine.atomic import write_atomically
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import Exploration
from vrviz_engine.progress import Progress
from vrviz_engine.readers import Dataset
from vrviz_engine.saving import (
    ConflictError,
    Journal,
    Recovery,
    is_saved,
    open_exploration,
    recoverable,
)

RECENT = 8

Then = Callable[[str | None], None]


def journals() -> Path:
    return config.state_folder() / "journals"


def journalled(exploration: Exploration, path: Path | None = None) -> Journal:
    """`path` is the file that it came from."""
    return Journal(journals(), exploration, path if path and is_saved(path) else None)


class Files:
    def __init__(self, model: Model, remember: bool) -> None:
        #: Work that an earlier viewer left unsaved, newest first.
        self.unsaved: tuple[Recovery, ...] = ()
        self.recent: tuple[Path, ...] = ()
        #: The file that the work in hand was opened from.
        self.source: Path | None = None
        self._model, self._remember = model, remember
        self.refresh()

    def open(
        self,
        opener: Opener,
        path: Path | None = None,
        then: Then | None = None,
        previewed: bool = False,
    ) -> None:
        model, before = self._model, self._model.work.shown

        def done(failure: str | None) -> None:
            if not failure and model.study is not None:
                dataset, self.source = model.study.board.dataset, path
                if self._remember and path and all(path != own.path for own in EXAMPLES.values()):
                    summary = dataset.reading.summary
                    summary = summary.partition(";")[0] if previewed else summary
                    model.notices.say(f"{text.clip(dataset.name, 40)}: {summary}")
                    self.refresh(path)
                else:
                    self.refresh()
                if before is not None and before.unsaved and self._remember:
                    model.notices.say("The work you left is kept; Open offers it back.")
            if then is not None:
                then(failure)

        model.work.open(opener, done)

    def open_path(self, path: Path, then: Then | None = None) -> None:
        def opener(progress: Progress) -> Journal:
            return journalled(open_exploration(path, progress=progress, lanes=LANES), path)

        self.open(opener, path, then)

    def open_dataset(self, dataset: Dataset, path: Path) -> None:
        self.open(lambda _: journalled(Exploration(dataset, lanes=LANES)), path, previewed=True)

    def resume(self, recovery: Recovery) -> None:
        def done(failure: str | None) -> None:
            if failure:  # Another viewer may have taken it.
                self.refresh()

        self.open(lambda progress: recovery.resume(progress, LANES)[1], then=done)

    def discard(self, recovery: Recovery) -> None:
        self.unsaved = tuple(other for other in self.unsaved if other != recovery)
        self._model.jobs.run(lambda _: recovery.discard(), lambda _: None)

    def save(self, path: Path, overwrite: bool, conflict: Callable[[], None]) -> None:
        """`conflict` is called if another viewer has saved to `path` meanwhile."""
        work = self._model.work
        clashed = []

        def write(progress: Progress) -> None:
            try:
                work.keeper.save(path, overwrite, progress)
            except ConflictError:
                clashed.append(path)

        def done(failure: str | None) -> None:
            if clashed:
                conflict()
            elif not failure:
                self._model.notices.say(f"Saved {path}")
                self.refresh(path)

        work.submit(write, done)

    def refresh(self, opened: Path | None = None) -> None:
        def take(found: tuple[tuple[Recovery, ...], tuple[Path, ...]]) -> None:
            self.unsaved, self.recent = found

        if self._remember:
            self._model.jobs.run(partial(_look, opened), take)


def _look(opened: Path | None, _: Progress) -> tuple[tuple[Recovery, ...], tuple[Path, ...]]:
    """The list is a convenience: one that cannot be read or written is just shorter."""
    store, known = config.state_folder() / "recent.json", []
    with suppress(OSError, ValueError, msgspec.DecodeError):
        known = [Path(name) for name in msgspec.json.decode(store.read_bytes(), type=list[str])]
    if opened is not None:
        known = list(dict.fromkeys([opened.absolute(), *known]))[:RECENT]
        with suppress(OSError, InputError, UnicodeError):
            store.parent.mkdir(0o700, parents=True, exist_ok=True)
            with write_atomically(store) as stream:
                stream.write(msgspec.json.encode([str(path) for path in known]))
    return tuple(recoverable(journals())), tuple(filter(os.path.isfile, known))
