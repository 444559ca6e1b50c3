"""The playlist's data: read once, and put on the floor afresh each time."""

import logging
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vrviz.api.opening import open_source
from vrviz.control.files import journalled
from vrviz.demo.playlist import Item, Playlist
from vrviz.demo.wording import Wording
from vrviz.examples import EXAMPLES
from vrviz.model.model import Model
from vrviz_engine.context import AXES, Context, TriadicContext
from vrviz_engine.errors import CancelledError, CommandError, InputError, VrvizError
from vrviz_engine.exploration import Exploration
from vrviz_engine.progress import Progress
from vrviz_engine.readers import Dataset
from vrviz_engine.saving import Journal
from vrviz_engine.session import commands

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Piece:
    """An entry with its data."""

    item: Item
    dataset: Dataset
    title: str
    credit: str
    wording: Wording
    #: For a game, the fewest cones that the machine found.
    best: int | None


class Library:
    def __init__(
        self, playlist: Playlist, model: Model, shunned: Collection[str] = (), quiet: bool = False
    ) -> None:
        """`shunned` holds the keys of entries to leave out. With `quiet`, faults are not logged."""
        self.playlist = playlist
        self.tour, self.games = (
            [item for item in items if item.key not in shunned]
            for items in (playlist.tour, playlist.games)
        )
        #: Why each entry failed when it was last tried. It is tried again at its next turn.
        self.faults: dict[Item, str] = {}
        #: The key of the entry whose data are being read.
        self.reading: str | None = None
        self._model, self._quiet = model, quiet
        self._pieces: dict[Item, Piece] = {}
        self._lock = threading.Lock()

    @property
    def playable(self) -> bool:
        return any(item not in self.faults for item in self.games)

    def open(self, item: Item, then: Callable[[Piece | None], None]) -> None:
        """`then` gets None if the entry is broken, and is not called if another is opened first."""
        opened: list[Piece] = []

        def opener(progress: Progress) -> Journal:
            opened.append(self.piece(item, progress))
            return journalled(Exploration(opened[0].dataset, item.settings))

        def done(failure: str | None) -> None:
            if failure:
                self.blame(item, failure)
            then(None if failure else opened[0])

        self._model.work.open(opener, done)

    def prepare_games(self) -> None:
        """So that the first visitor does not wait."""

        def prepare(progress: Progress) -> None:
            for item in self.games:
                try:
                    self.piece(item, progress)
                except InputError as fault:
                    self.blame(item, str(fault))

        self._model.jobs.run(prepare, lambda _: None)

    def blame(self, item: Item, fault: str) -> None:
        if self.faults.get(item) != fault and not self._quiet:
            _log.warning("%s is skipped: %s", item, fault)
        self.faults[item] = fault

    def piece(self, item: Item, progress: Progress) -> Piece:
        """Not for the render thread. Whatever goes wrong is an `InputError`."""
        with self._lock:
            if item not in self._pieces:
                self.reading = item.key
                try:
                    self._pieces[item] = self._read(item, progress)
                except CancelledError, InputError:
                    raise
                except Exception as error:
                    cause = str(error) if isinstance(error, VrvizError) else repr(error)
                    raise InputError(cause) from error
                finally:
                    self.reading = None
                self.faults.pop(item, None)
            return self._pieces[item]

    def _read(self, item: Item, progress: Progress) -> Piece:
        entry = item.entry
        # Beside the playlist, so that it means the same whatever folder the exhibit starts in.
        path = self.playlist.path.parent / entry.file
        example = None if path.is_file() else EXAMPLES.get(entry.file.lower())
        source = example.path if example else entry.file if entry.file[:1] == "~" else path
        dataset = open_source(source, item.reading, progress).dataset
        context = _cut(dataset.context, *entry.only) if entry.only else dataset.context
        if not context.incidences:
            raise InputError("it has no crosses, so there is nothing to show.")
        dataset = replace(dataset, context=_renamed(context, entry.names))
        title = entry.title or (example.title if example else dataset.name)
        objects, attributes, *_ = (*entry.nouns, *AXES[len(entry.nouns) :])
        general: dict[str, str | int] = {
            "title": title,
            "objects": objects,
            "attributes": attributes,
            "total": len(context.objects),
            "width": len(context.attributes),
            "facts": context.incidences,
        }
        wording = Wording(self.playlist.options.captions | entry.captions, entry.words, general)
        credit = entry.credit or (example.credit if example else "")
        best = _best(Exploration(dataset, item.settings), progress) if item in self.games else None
        return Piece(item, dataset, title, credit, wording, best)


def _best(exploration: Exploration, progress: Progress) -> int:
    try:
        found = exploration.session().apply(commands.FinishFewest(), progress)
    except CommandError:
        raise InputError("its settings leave no cone to play with.") from None
    progress.check()  # A search that was cut short is not the machine's best.
    return len(found.acceptances)


def _cut(context: Context | TriadicContext, *wanted: Sequence[str]) -> Context:
    if not isinstance(context, Context):
        raise InputError("`only` cuts a table, and these data are triples.")
    kept, places = [], []
    for axis, names, chosen in zip(AXES, context.axes, wanted, strict=False):
        if missing := set(chosen) - set(names):
            raise InputError(f"only: there is no {min(missing)!r} among its {axis}.")
        flags = np.isin(list(names), list(chosen or names))
        kept.append([name for name, flag in zip(names, flags, strict=True) if flag])
        places.append(np.where(flags, flags.cumsum() - 1, -1))
    rows, columns = places[0].repeat(np.diff(context.starts)), places[1][context.items]
    inside = (rows >= 0) & (columns >= 0)
    return Context.from_couples(kept[0], kept[1], rows[inside], columns[inside])


def _renamed(context: Context | TriadicContext, names: dict[str, str]) -> Context | TriadicContext:
    if not names:
        return context
    axes: dict[str, list[str]] = {}
    for axis, old in zip(AXES, context.axes, strict=False):
        axes[axis] = [names.get(name, name) for name in old]
        if len(set(axes[axis])) < len(old):
            raise InputError(f"names: two of its {axis} would have the same name.")
    return replace(context, **axes)  # type: ignore[arg-type]
