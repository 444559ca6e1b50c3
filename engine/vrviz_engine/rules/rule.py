"""Rules, their figures, and which of them a person wants."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import Floats, descending
from vrviz_engine.concepts.concept import measure_set
from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.concepts.table import extent_of
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.errors import InputError
from vrviz_engine.measures import Measure
from vrviz_engine.session.boxes import Box

COUNTS = ("count", "premise_count", "conclusion_count")
FIGURES = (*COUNTS, "support", "confidence", "lift", "leverage", "conviction")
#: In `Rules.conclusions`: all of the intent that is not in the premise.
REST = -1
#: The column of `Rules.cells` at which the premise begins.
PREMISE = 5
LONGEST_PREMISE = 12
#: What to tell a person about `Rules.cut`.
CUT = (
    "Some intents have too many premises to try them all, so the list of rules is partial. "
    "Narrow it with --min-support, --min-objects or --premise."
)
_BATCH = 4096


@dataclass(frozen=True, slots=True)
class Rule:
    premise: tuple[int, ...]
    conclusion: tuple[int, ...]
    #: Objects with both sides.
    count: int
    premise_count: int
    conclusion_count: int
    support: float
    confidence: float
    lift: float
    leverage: float
    #: Infinite for a rule that nothing breaks.
    conviction: float


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleFilter:
    max_premise: int = 2
    min_support: float = 0.0
    min_confidence: float = 0.0
    #: Attributes that must all be in the premise, and in the conclusion.
    premise: tuple[int, ...] = ()
    conclusion: tuple[int, ...] = ()
    #: Keep a rule even if a smaller premise gives its conclusion with no less confidence.
    all: bool = False

    def __post_init__(self) -> None:
        if self.max_premise not in range(1, LONGEST_PREMISE + 1):
            raise InputError(
                f"max-premise must be from 1 to {LONGEST_PREMISE}, not {self.max_premise}"
            )
        for name in ("min_support", "min_confidence"):
            if not 0 <= (share := getattr(self, name)) <= 1:
                raise InputError(
                    f"{name.replace('_', '-')} must be from 0 to 1 (0.05 for 5%), not {share}"
                )

    def passes(self, count: Offsets, premise_count: Offsets, objects: int) -> NDArray[np.bool_]:
        # Division rounds as reading the threshold did, so 7/25 meets 0.28; a product would not.
        frequent = count / objects >= self.min_support
        return frequent & (count / premise_count >= self.min_confidence)


EVERY_RULE = RuleFilter()


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rules as one array: by concept, and within one the most confident first."""

    objects: int
    #: The intent of each concept that was given, without the attributes that every object has.
    intents: Sequence[Indices]
    #: A row for each rule: its concept, its conclusion, its counts and its premise.
    cells: Indices
    #: Whether some intent had too many premises to try them all.
    cut: bool

    @property
    def concept(self) -> Indices:
        """The first concept that holds each rule."""
        return self.cells[:, 0]

    @property
    def conclusions(self) -> Indices:
        """One attribute, or `REST`."""
        return self.cells[:, 1]

    @property
    def counts(self) -> Indices:
        """In the order of `COUNTS`."""
        return self.cells[:, 2:PREMISE]

    @property
    def premises(self) -> Indices:
        """Ascending, padded with -1."""
        return self.cells[:, PREMISE:]

    def __len__(self) -> int:
        return len(self.concept)

    def __getitem__(self, i: int) -> Rule:
        return next(iter(self.take(np.array([range(len(self))[i]]))))

    def __iter__(self) -> Iterator[Rule]:
        for premise, conclusion, *figures, _ in self.rows(range(len(self))):
            yield Rule(tuple(premise), tuple(conclusion), *figures)

    def rows(self, places: range) -> Iterator[tuple[Any, ...]]:
        """For some rules: the two sides as lists, each of `FIGURES`, and the concept."""
        for start in range(0, len(places), _BATCH):
            part = self.take(np.array(places[start : start + _BATCH]))
            figures = (part._figure(name).tolist() for name in FIGURES)
            columns = part.premises.tolist(), part.conclusions.tolist()
            for padded, y, *values in zip(*columns, *figures, part.concept.tolist(), strict=True):
                premise, conclusion = padded[: len(padded) - padded.count(-1)], [y]
                if y == REST:
                    conclusion = self.intents[values[-1]].tolist()
                    for m in premise:
                        conclusion.remove(m)
                yield premise, conclusion, *values

    def __repr__(self) -> str:
        return f"<{len(self):,} rules>"

    def take(self, which: slice | NDArray[np.integer]) -> Rules:
        """Some of the rules, or all in another order."""
        taken = self.cells[which] if isinstance(which, slice) else self.cells.take(which, axis=0)
        return replace(self, cells=taken)

    def ranked(self, name: str) -> Rules:
        """Highest first by a figure, then by count."""
        values = self.figure(name)
        ranks = np.unique(values).searchsorted(values).astype(np.int32)
        by_count = descending(self.counts[:, 0])
        return self.take(by_count[descending(ranks[by_count])])

    def best(self, name: str, most: int) -> Rules:
        """The start of `ranked`, without sorting the rest."""
        near = self
        if 0 < most < len(self):
            values = self.figure(name)
            near = self.take(np.flatnonzero(~(values < np.partition(values, -most)[-most])))
        return near.ranked(name).take(slice(most))

    def figure(self, name: str) -> Floats:
        """One of `FIGURES`, for every rule."""
        if name not in FIGURES:
            raise InputError(f"a rule's figure is one of {', '.join(FIGURES)}, not {name!r}")
        return self._figure(name).astype(np.float64, copy=False)

    def _figure(self, name: str) -> NDArray[np.int64 | np.float64]:
        both, premise, conclusion = (column.astype(np.int64) for column in self.counts.T)
        n = self.objects
        figures: dict[str, Callable[[], NDArray[np.int64 | np.float64]]] = {
            "count": lambda: both,
            "premise_count": lambda: premise,
            "conclusion_count": lambda: conclusion,
            "support": lambda: both / n,
            "confidence": lambda: both / premise,
            "lift": lambda: both * n / (premise * conclusion),
            "leverage": lambda: (both * n - premise * conclusion) / n**2,
            "conviction": lambda: premise * (n - conclusion) / (n * (premise - both)),
        }
        with np.errstate(divide="ignore"):
            return figures[name]()

    def measure(self, ground: ConceptGround, measure: Measure) -> Floats:
        """The concept measure of X ∪ Y, as a pertinence: for lift, the logarithm.

        Coverage counts every cross of the block, covered or not.
        """
        known: dict[frozenset[int], float | None] = {}
        values = []
        for rule in self:
            both = frozenset(rule.premise + rule.conclusion)
            if both not in known:
                attributes, crosses = np.array(sorted(both), np.int32), rule.count * len(both)
                known[both] = measure_set(ground.table, measure, attributes, rule.count, crosses)
            values.append(known[both])
        return np.array(values, np.float64)


def telling(ground: ConceptGround, concept: Box) -> Indices:
    """An intent without the attributes that every object has."""
    intent = concept.members(1)
    return intent[~ground.universal[intent]]


def end_to_end(intents: Sequence[Indices]) -> tuple[Offsets, Indices]:
    """Where each intent begins and the last ends, and their attributes."""
    starts = np.cumsum([0, *map(len, intents)])
    return starts, np.concatenate([np.empty(0, np.int32), *intents])


def breakers(ground: ConceptGround, rule: Rule) -> Indices:
    """The objects that have the premise but not the conclusion."""
    held, kept = (
        extent_of(ground.table, np.array(side, np.int32))
        for side in (rule.premise, rule.premise + rule.conclusion)
    )
    return np.setdiff1d(held, kept, assume_unique=True)
