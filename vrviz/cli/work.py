"""Open FILE, and show how long work is going."""

import gc
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from vrviz.cli.output import ERASE_LINE, note, plain

if TYPE_CHECKING:
    from vrviz_engine.exploration import Exploration
    from vrviz_engine.progress import Progress
    from vrviz_engine.readers import Dataset, ReadOptions

_PATIENCE = 0.7
_BAR = 24


@contextmanager
def working(partial: bool = False) -> Iterator[Progress]:
    """A `Progress` that a terminal shows and Ctrl-C cancels. Print results after the block.

    Cancelling ends the command, unless `partial`: then work that returns what it has found so
    far lets the command go on to print it.
    """
    # Imports and results make millions of objects, and little garbage.
    gc.set_threshold(50_000)
    from vrviz.api.interrupts import interruptible

    start, shown = time.monotonic(), sys.stderr.isatty()

    def draw(progress: Progress) -> None:
        if (seconds := time.monotonic() - start) > _PATIENCE:
            sys.stderr.write(ERASE_LINE + _line(progress, seconds))
            sys.stderr.flush()

    try:
        with interruptible(draw if shown else None) as progress:
            yield progress
            if not partial:
                progress.check()
    finally:
        sys.stderr.write(ERASE_LINE * shown)


def _line(progress: Progress, seconds: float) -> str:
    if progress.flag[0]:
        return "Stopping; press Ctrl-C again to stop at once"
    bar = ""
    if (fraction := progress.fraction) is not None:
        done = round(fraction * _BAR)
        bar = f" {'━' * done}{'·' * (_BAR - done)} {fraction:4.0%}"
    return f"{plain(progress.stage or 'Starting')[:40]}{bar}  {seconds:.0f} s"


def open_file(
    file: str,
    reading: ReadOptions,
    settings: Mapping[str, Any] | None = None,
    plane: str | None = None,
    progress: Progress | None = None,
) -> Exploration:
    """Open an example, a data file or a saved exploration, and say how it was read.

    The `settings` that were given replace a saved exploration's own, from where it stands.
    """
    from vrviz.api.opening import open_source, steer

    exploration = open_source(file, reading, progress)
    _say_how_read(file, exploration.dataset)
    steer(exploration, settings or {}, plane)
    return exploration


def open_data(file: str, reading: ReadOptions, progress: Progress) -> Dataset:
    """Only the data of `open_file`, which for a data file spares importing numba."""
    from vrviz.examples import resolve
    from vrviz_engine.readers import read
    from vrviz_engine.saving import is_saved

    if is_saved(path := resolve(file)):
        return open_file(file, reading, progress=progress).dataset
    dataset = read(path, reading, progress)
    _say_how_read(file, dataset)
    return dataset


def _say_how_read(file: str, dataset: Dataset) -> None:
    note(f"{file}: {dataset.reading.summary}")


def complete(
    exploration: Exploration, settings: Mapping[str, Any], asked: bool, progress: Progress
) -> None:
    """Run the cover to its end. One that a person began and saved is theirs, and stays as it
    stands, unless they ask for the rest or give settings for it.
    """
    from vrviz.api.opening import finish
    from vrviz_engine.exploration import Subject

    session = exploration.session(Subject(plane=exploration.subject.plane))
    if asked or settings.keys() - {"prune"} or not session.step.accepted:
        before = session.step
        finish(session, progress)
        if "strategy" in settings and before.accepted and session.step is before:
            note(
                "The saved cover leaves --strategy nothing to do. Give the data file to start anew."
            )
    elif session.snapshot(progress).lane.candidates:
        note("The saved cover is unfinished, and is taken as it stands; --finish completes it.")


class Stopwatch:
    """The seconds that a `with` block takes, less those spent loading or compiling kernels."""

    def __enter__(self) -> Stopwatch:
        from numba.core import entrypoints, event

        entrypoints.init_all()  # Else the first call of a kernel does, outside the lock.
        # Numba holds this lock for just that long.
        self._loading = event.TimingListener()
        event.register("numba:compiler_lock", self._loading)
        self._start = time.perf_counter()
        return self

    def __exit__(self, *_: object) -> None:
        from numba.core import event

        loading = self._loading.duration if self._loading.done else 0.0
        self.seconds: float = max(time.perf_counter() - self._start - loading, 0.0)
        event.unregister("numba:compiler_lock", self._loading)
