"""The engine thread's side of the viewer: it alone touches the exploration."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from vrviz.model.board import Board, lay_board
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import TRICLUSTERS, Exploration, Kind, Note, Plane, Subject
from vrviz_engine.progress import Progress
from vrviz_engine.saving import Journal
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Box
from vrviz_engine.session.history import Step
from vrviz_engine.session.snapshot import Snapshot

#: Past iterations on show.
LANES = 6
#: Seconds between two looks at a run.
GLANCE = 0.1

#: Gives the work to open, with its journal.
Opener = Callable[[Progress], Journal]


@dataclass(frozen=True, eq=False)
class Shown:
    """All that the render thread may know of the work."""

    board: Board
    snapshot: Snapshot
    notes: Mapping[tuple[Subject, Box], Note]
    #: Where the tricluster session stands; it holds the verdicts, whatever the cones cover.
    judged: Step | None
    view: Mapping[str, list[float]]
    unsaved: bool
    saved_as: Path | None
    #: Why the journal is behind, while it is.
    failure: str | None
    #: Whether it is only a glance at a run that is still going on.
    passing: bool


class Keeper:
    """Each method ends by publishing `shown`, once the journal holds it."""

    def __init__(self, durable: bool) -> None:
        self.shown: Shown | None = None
        #: The camera, which the render thread replaces whole.
        self.view: dict[str, list[float]] = {}
        self._durable = durable
        self._journal: Journal | None = None

    @property
    def exploration(self) -> Exploration:
        return self._held()[0].exploration

    def open(self, opener: Opener, progress: Progress) -> None:
        """If this fails or is cancelled, the work in hand stays."""
        journal = opener(progress)
        try:
            exploration = journal.exploration
            exploration.lanes = LANES
            board, snapshot = _begin(exploration, exploration.subject.plane, progress)
        except BaseException:
            self._put_away(journal)
            raise
        self.close()
        self._journal, self.view = journal, dict(exploration.view)
        self._publish(board, snapshot)

    def execute(self, command: commands.Command, progress: Progress) -> None:
        journal, board = self._held()
        exploration = journal.exploration
        session = exploration.session(TRICLUSTERS if isinstance(command, commands.Judge) else None)
        due = time.monotonic() + GLANCE

        def watch() -> None:
            nonlocal due
            if (now := time.monotonic()) > due:
                self._publish(board, session.snapshot(progress), passing=True)
                # Looking must not take most of the run.
                due = time.monotonic() + max(GLANCE, 3 * (time.monotonic() - now))

        try:
            session.execute(command, progress, watch)
        finally:
            # Ranking the next lane can take long, and the decision must not wait for it.
            self._sync()
            self._publish(board, exploration.session().snapshot())

    def switch(self, kind: Kind, plane: Plane, progress: Progress) -> None:
        exploration = self.exploration
        before, exploration.settings = exploration.subject, exploration.session().step.settings
        exploration.subject = TRICLUSTERS if kind is Kind.TRICLUSTERS else Subject(kind, plane)
        try:
            self._publish(*_begin(exploration, plane, progress))
        except BaseException:
            exploration.subject = before
            raise

    def note(self, subject: Subject, box: Box, note: Note) -> None:
        self.exploration.notes[subject, box] = note
        self._refresh()

    def changed_elsewhere(self, path: Path) -> bool:
        return self._held()[0].changed_elsewhere(path)

    def save(self, path: Path, overwrite: bool, progress: Progress) -> None:
        self.exploration.view = self.view
        self._held()[0].save(path, progress, overwrite=overwrite)
        self._refresh()

    def close(self) -> None:
        if self._journal is not None:
            self._journal.exploration.view = self.view
            self._put_away(self._journal)
        self._journal = None

    def _put_away(self, journal: Journal) -> None:
        with suppress(InputError):  # The person was told when the journal first fell behind.
            journal.close() if self._durable else journal.discard()

    def _held(self) -> tuple[Journal, Board]:
        if self._journal is None or self.shown is None:
            raise InputError("Open a file or an example first.")
        return self._journal, self.shown.board

    def _sync(self) -> None:
        if self._journal is not None and self._durable:
            self._journal.exploration.view = self.view
            with suppress(InputError):  # `Shown.failure` tells of it.
                self._journal.sync()

    def _refresh(self) -> None:
        assert self.shown is not None
        self._publish(self.shown.board, self.shown.snapshot)

    def _publish(self, board: Board, snapshot: Snapshot, passing: bool = False) -> None:
        assert self._journal is not None
        self._sync()
        journal, exploration = self._journal, self._journal.exploration
        judging = exploration.sessions.get(TRICLUSTERS)
        shown = Shown(
            board,
            snapshot,
            dict(exploration.notes),
            judging.step if judging else None,
            self.view,
            journal.dirty,
            journal.saved_as,
            journal.failure,
            passing,
        )
        if self.shown is not None and self.shown.notes == shown.notes:
            shown = replace(shown, notes=self.shown.notes)
        self.shown = shown


def _begin(exploration: Exploration, plane: Plane, progress: Progress) -> tuple[Board, Snapshot]:
    board = lay_board(exploration, plane, progress)
    snapshot = exploration.session().snapshot(progress)
    # The render thread derives extents too, so that kernel must be loaded before it does.
    for candidate in snapshot.lane.candidates[:1]:
        board.ground.footprint(candidate.box)
    return board, snapshot
