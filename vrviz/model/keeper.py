"""The engine thread's side of the viewer: it alone touches the exploration."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from vrviz.model.board import Board, lay_board
from vrviz_engine.errors import CancelledError, InputError
from vrviz_engine.exploration import PLANES, TRICLUSTERS, Exploration, Kind, Note, Plane, Subject
from vrviz_engine.progress import Progress
from vrviz_engine.saving import Journal
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Box
from vrviz_engine.session.history import Step
from vrviz_engine.session.session import Session
from vrviz_engine.session.snapshot import Snapshot

#: Past iterations on show.
LANES = 6
_PLANE = "plane"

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
        #: Set by the render thread for one more glance at a run.
        self.watched = False
        self._durable = durable
        self._plane = PLANES[0]
        self._journal: Journal | None = None
        #: Where the cover stood at each verdict given beside it, and at each that was undone.
        self._verdicts: list[Step] = []
        self._undone: list[Step] = []

    @property
    def exploration(self) -> Exploration:
        return self._held()[0].exploration

    def open(self, opener: Opener, progress: Progress) -> None:
        """If this fails or is cancelled, the work in hand stays."""
        journal = opener(progress)
        try:
            exploration = journal.exploration
            exploration.lanes = LANES
            saved = tuple(exploration.view.get(_PLANE, ()))
            own = exploration.subject != TRICLUSTERS or saved not in PLANES
            plane = exploration.subject.plane if own else PLANES[PLANES.index(saved)]
            board, snapshot = _begin(exploration, plane, progress)
        except BaseException:
            self._put_away(journal)
            raise
        self.close()
        self._journal, self.view = journal, dict(exploration.view)
        self._publish(board, snapshot)

    def execute(self, command: commands.Command, progress: Progress) -> None:
        """If the lane that a command leads to is given up, the command is undone."""
        journal, board = self._held()
        own, session = journal.exploration.session(), self._session_for(command)
        undo, snapshot = own.bookmark(), None
        self.watched = False

        def watch() -> None:
            if self.watched and self.shown is not None:
                self.watched = False
                self._publish(board, session.glance(self.shown.snapshot), passing=True)

        try:
            session.execute(command, progress, watch)
            # Ranking the next lane can take long, and the decision must not wait for it.
            self._sync()
            if not isinstance(command, commands.RUNS):
                snapshot = own.snapshot(progress)
        except CancelledError:
            undo()
            raise
        finally:
            self._publish(board, snapshot or own.snapshot())

    def _session_for(self, command: commands.Command) -> Session:
        """Verdicts go to the tricluster session, and so must the `Back` that undoes one."""
        own = self.exploration.session()
        here, made, undone = own.step, self._verdicts, self._undone
        if self.exploration.subject == TRICLUSTERS:
            return own
        match command:
            case commands.Judge():
                made.append(here)
                undone.clear()
            case commands.Back() if made and made[-1] is here:
                undone.append(made.pop())
            case commands.Redo() if undone and undone[-1] is here:
                made.append(undone.pop())
            case _:
                return own
        return self.exploration.session(TRICLUSTERS)

    def switch(self, kind: Kind, plane: Plane, progress: Progress) -> None:
        exploration = self.exploration
        before, exploration.settings = exploration.subject, exploration.session().step.settings
        exploration.subject = TRICLUSTERS if kind is Kind.TRICLUSTERS else Subject(kind, plane)
        try:
            # The map is the same whatever the cones cover, so its filters come along.
            session, filters = exploration.session(), exploration.settings
            own = session.step.settings
            if (same := replace(own, min_density=filters.min_density, merge=filters.merge)) != own:
                session.execute(commands.Configure(same), progress)
            self._publish(*_begin(exploration, plane, progress))
        except BaseException:
            exploration.subject = before
            raise

    def note(self, subject: Subject, box: Box, note: Note) -> None:
        self.exploration.notes[subject, box] = note
        self._refresh()

    def save(self, path: Path, overwrite: bool, progress: Progress) -> None:
        self._keep_view()
        self._held()[0].save(path, progress, overwrite=overwrite)
        self._refresh()

    def close(self) -> None:
        if self._journal is not None:
            self._keep_view()
            self._put_away(self._journal)
        self._journal = None

    def _keep_view(self) -> None:
        if self._journal is not None:
            self._journal.exploration.view = {**self.view, _PLANE: [*map(float, self._plane)]}

    def _put_away(self, journal: Journal) -> None:
        with suppress(InputError):  # The person was told when the journal first fell behind.
            journal.close() if self._durable else journal.discard()

    def _held(self) -> tuple[Journal, Board]:
        if self._journal is None or self.shown is None:
            raise InputError("Open a file or an example first.")
        return self._journal, self.shown.board

    def _sync(self) -> None:
        if self._journal is not None and self._durable:
            self._keep_view()
            with suppress(InputError):  # `Shown.failure` tells of it.
                self._journal.sync()

    def _refresh(self) -> None:
        assert self.shown is not None
        self._publish(self.shown.board, self.shown.snapshot)

    def _publish(self, board: Board, snapshot: Snapshot, passing: bool = False) -> None:
        assert self._journal is not None
        self._plane = board.plane
        self._sync()
        journal, exploration = self._journal, self._journal.exploration
        judging = exploration.sessions.get(TRICLUSTERS)
        if self.shown is not None and self.shown.board is not board:
            self._verdicts, self._undone = [], []
        if self._verdicts[-1:] == [snapshot.here] and not snapshot.can_back:
            snapshot = replace(snapshot, can_back=True)
        if self._undone[-1:] == [snapshot.here] and not snapshot.can_redo:
            snapshot = replace(snapshot, can_redo=True)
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
    # Load these kernels now: the render thread needs the one, and the first Accept the other.
    for candidate in snapshot.lane.candidates[:1]:
        candidate.box.members(0)
        board.ground.footprint(candidate.box)
    return board, snapshot
