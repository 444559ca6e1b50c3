"""What a session is told about the thing it covers.

A *box* is a product of k sets, one per axis: a concept for a table, a tricluster for triples. An
*element* is one tuple of the data. A *ground* is the data to cover; a *strategy* says which
element is next and ranks the boxes that hold it.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from vrviz_engine.bits import Words
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.settings import Settings

Element = tuple[int, ...]
#: The ledger words that a box touches, each once, and its bits in each.
Footprint = tuple[Indices, Words]


class Box:
    """Ascending positions on each axis. Boxes with the same sets are equal."""

    __slots__ = ("key", "sizes")

    key: Hashable
    sizes: tuple[int, ...]

    @property
    def sets(self) -> tuple[Indices, ...]:
        raise NotImplementedError

    @property
    def volume(self) -> int:
        return math.prod(self.sizes)

    def members(self, axis: int) -> Indices:
        """One of `sets`; a subclass may have it without deriving the others."""
        return self.sets[axis]

    def holds(self, element: Element) -> bool:
        # Last axis first: a concept's intent is at hand, its extent must be derived.
        return all(element[axis] in self.members(axis) for axis in range(len(element))[::-1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Box) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(str(s.tolist()) for s in self.sets)})"


@dataclass(frozen=True, slots=True)
class Candidate:
    box: Box
    #: What it is ranked by and how tall it stands; for lift, the logarithm.
    pertinence: float
    #: False for a one-attribute concept, whose pertinence is just the threshold.
    scored: bool
    #: Elements that it would newly cover.
    new: int


@dataclass(frozen=True, slots=True)
class Offer:
    """One iteration's element and its best candidates, best first."""

    element: Element
    #: Where the strategy stands. It is handed back for later steps of this line; 0 is the start.
    cursor: int
    candidates: tuple[Candidate, ...]
    #: False when the search ran out of budget, so that a better candidate may exist.
    proved: bool
    #: False when the boxes were not sought for `element`: it is only what `Skip` leaves out.
    anchored: bool = True


class Strategy(Protocol):
    #: The threshold in use, automatic or set; None for a measure without one.
    threshold: float | None

    def offer(
        self,
        cursor: int,
        count: int,
        rejected: frozenset[Box],
        skipped: frozenset[Element],
        progress: Progress,
    ) -> Offer | None:
        """Up to `count` candidates for the first element from `cursor` on that has any."""

    def rate(self, box: Box) -> Candidate:
        """`box` as a candidate, in the present state of the ledger."""

    def rank(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """`candidates`, best first."""


class Ground(Protocol):
    @property
    def axes(self) -> tuple[Sequence[str], ...]:
        """The names on each axis."""

    @property
    def addresses(self) -> Offsets:
        """The ledger bit of each element."""

    def footprint(self, box: Box) -> Footprint: ...

    def close(self, attributes: Sequence[int]) -> Box:
        """The box that a person means by some attributes; `CommandError` if there is none."""

    def box(self, sets: Sequence[Sequence[int]]) -> Box:
        """The box with exactly these sets; `InputError` if they are none of this ground's."""

    def strategy(self, settings: Settings, uncovered: Words, progress: Progress) -> Strategy:
        """A strategy that reads, and never writes, the ledger's live `uncovered` bits."""


@dataclass(frozen=True, slots=True)
class Bound:
    """How short a cover can be that keeps what was accepted and honours what was refused."""

    #: The boxes of the shortest such cover found, and a number that none can be below.
    size: int
    lower_bound: int
    #: How many of those were accepted before the search.
    kept: int
    #: Elements that those leave uncovered, no two of which fit in one box. Anyone can check
    #: that a cover needs `kept + len(witness)` boxes, which may be fewer than `lower_bound`.
    witness: tuple[Element, ...]

    @property
    def optimal(self) -> bool:
        return self.size == self.lower_bound


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    """Boxes that finish a cover. It holds for as long as only they are accepted."""

    boxes: frozenset[Box]
    #: Offers those that are not yet accepted.
    strategy: Strategy
    bound: Bound
    #: Whether the search was cancelled, so that another may do better.
    interrupted: bool


@runtime_checkable
class Planner(Protocol):
    """A ground that can search for its shortest cover."""

    def plan(
        self,
        settings: Settings,
        uncovered: Words,
        kept: int,
        rejected: frozenset[Box],
        skipped: frozenset[Element],
        progress: Progress,
    ) -> Plan:
        """Finish a cover of `kept` boxes. Once it has any plan, cancelling returns the best."""
