"""What the decisions so far add up to. A session has one of these, and moves it step by step."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import overload

from vrviz_engine.context import Offsets
from vrviz_engine.session.boxes import Box, Element
from vrviz_engine.session.history import Decision, Proposed, Rejected, Skipped, Step
from vrviz_engine.session.ledger import Ledger


class State:
    def __init__(self, addresses: Offsets) -> None:
        self.ledger = Ledger(addresses)
        self.rejected, self.skipped = Marks[Box](), Marks[Element]()
        # Snapshots share this list, so it only ever grows; another branch takes a copy.
        self._acceptances: list[Step] = []
        self._accepted = 0

    def acceptances(self) -> Sequence[Step]:
        return Prefix(self._acceptances, self._accepted)

    def refused(self) -> tuple[frozenset[Box], frozenset[Element]]:
        return self.rejected.frozen(), self.skipped.frozen()

    def toggled(self, decision: Decision) -> Box | Element | None:
        """What `decision` would add to, or take from, the rejected and the skipped."""
        match decision:
            case Rejected(candidate) if candidate.box not in self.rejected:
                return candidate.box
            case Proposed(box) if box in self.rejected:
                return box
            case Skipped(element) if element not in self.skipped:
                return element
        return None

    def enter(self, step: Step) -> None:
        if step.footprint is None:
            self._toggle(step)
            return
        self.ledger.cover(step.footprint)
        if len(self._acceptances) == self._accepted:
            self._acceptances.append(step)
        elif self._acceptances[self._accepted] is not step:
            self._acceptances = [*self._acceptances[: self._accepted], step]
        self._accepted += 1

    def leave(self, step: Step) -> None:
        if step.footprint is None:
            self._toggle(step)
            return
        self.ledger.uncover()
        self._accepted -= 1

    def _toggle(self, step: Step) -> None:
        if isinstance(step.toggled, Box):
            self.rejected.toggle(step.toggled)
        elif step.toggled is not None:
            self.skipped.toggle(step.toggled)


class Marks[T]:
    """A set that is copied only when it is read after a change."""

    def __init__(self) -> None:
        self._live: set[T] = set()
        self._frozen: frozenset[T] | None = None

    def __contains__(self, item: T) -> bool:
        return item in self._live

    def toggle(self, item: T) -> None:
        self._live ^= {item}
        self._frozen = None

    def frozen(self) -> frozenset[T]:
        if self._frozen is None:
            self._frozen = frozenset(self._live)
        return self._frozen


class Prefix[T](Sequence[T]):
    """The first items of a list that may grow behind them."""

    def __init__(self, items: list[T], length: int) -> None:
        self._items, self._length = items, length

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[T]:
        return islice(self._items, self._length)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        places = range(self._length)[index]
        return self._items[places] if isinstance(places, int) else [self._items[i] for i in places]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)
