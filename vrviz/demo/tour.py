"""The attract loop: one entry after another, for ever. It needs the model, and no graphics."""

import logging
from collections.abc import Callable

from vrviz.demo import moves
from vrviz.demo.library import Library, Piece
from vrviz.demo.playlist import Item
from vrviz.demo.shots import Shots, Waits
from vrviz.demo.wording import PAIRS, SILENCE, Wording
from vrviz.inputs.events import Cue
from vrviz.model.model import Model
from vrviz_engine.errors import VrvizError

#: Seconds of waiting for the engine after which the caption says so.
STALL = 1.5

_log = logging.getLogger(__name__)


class Tour:
    def __init__(self, model: Model, library: Library, cue: Callable[[Cue], None]) -> None:
        self._model, self._library, self._cue = model, library, cue
        self._seconds = library.playlist.options.shot_seconds
        self._wording = Wording(library.playlist.options.captions)
        self.caption = self._wording.caption("waiting")
        self.move = moves.SETTLING
        #: The entry in hand, and the one that the caption is about.
        self.item: Item | None = None
        self.piece: Piece | None = None
        #: Entries that have been played to their end or skipped, and those begun.
        self.ended = self._begun = 0
        self._opened: Piece | None = None
        self._waits = self._play()
        self._left = self._moved = self._stalled = 0.0
        self._length = 1.0

    @property
    def share(self) -> float:
        """How much of the move has been made."""
        return min(self._moved / self._length, 1.0)

    @property
    def rounds(self) -> int:
        return self.ended // max(len(self._library.tour), 1)

    def restart(self) -> None:
        """Go on from the start of the next entry."""
        self._waits, self._left, self._stalled = self._play(), 0.0, 0.0
        self.caption, self.piece = SILENCE, None

    def update(self, seconds: float) -> None:
        """Call between two updates of the model."""
        self._moved += seconds
        self._left -= seconds
        if self._left > 0:
            return
        if self._model.idle:
            self._stalled, self._left = 0.0, next(self._waits) * self._seconds
            return
        self._stalled += seconds
        if self._stalled > STALL and (self.caption is SILENCE or self._opened is None):
            self.caption = self._wording.caption("waiting")

    def _play(self) -> Waits:
        items, failed = self._library.tour, 0
        while True:
            if self._begun and items and not self._begun % len(items):
                self._library.prepare_games()  # One that was broken may have been mended.
            if items:
                item = items[self._begun % len(items)]
                self._begun += 1
                yield from self._entry(item)
                self.ended += 1
                failed = failed + 1 if item in self._library.faults else 0
            if failed >= len(items):
                self.caption, self.piece, failed = self._wording.caption("closed"), None, 0
                yield 2
            yield 0

    def _entry(self, item: Item) -> Waits:
        def opened(piece: Piece | None) -> None:
            self._opened = piece
            if piece is not None and self._model.study is not None:
                self._model.study.bare = True
                self.caption, self.piece = SILENCE, piece

        self.item, self._opened = item, None
        self._library.open(item, opened)
        yield 0
        if self._opened is None:
            return
        shots = Shots(self._model, self._opened, self._cue)
        try:
            for wait in shots.all():
                self._follow(shots)
                yield wait
        except VrvizError as fault:
            self._library.blame(item, str(fault))
        except Exception as error:
            if item not in self._library.faults:
                _log.exception("%s failed", item)
            self._library.blame(item, repr(error))
        else:
            if shots.move is None:
                self._library.blame(item, "none of its shots found anything to show.")
            else:
                self._library.faults.pop(item, None)

    def _follow(self, shots: Shots) -> None:
        if shots.move and shots.caption is not SILENCE and self.caption.name not in PAIRS:
            self._moved, self.move, self._length = 0.0, shots.move[0], shots.move[1] * self._seconds
        self.caption = shots.caption
