"""Rules, their figures, and which of them a person wants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import Floats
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

    def passes(self, count: int, premise_count: int, objects: int) -> bool:
        # Division rounds as reading the threshold did, so 7/25 meets 0.28; a product would not.
        return count / objects >= self.min_support and count / premise_count >= self.min_confidence


EVERY_RULE = RuleFilter()


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rules as columns: by concept, and within one the most confident first."""

    objects: int
    #: The intent of each concept that was given, without the attributes that every object has.
    intents: Sequence[Indices]
    #: The first concept that holds each rule.
    concept: Indices
    #: A row for each rule, ascending, padded with -1.
    premises: Indices
    #: One attribute, or `REST`.
    conclusions: Indices
    #: A row for each rule, in the order of `COUNTS`.
    counts: Indices
    #: Whether some intent had too many premises to try them all.
    cut: bool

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
            figures = (part._figures[name].tolist() for name in FIGURES)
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

    def take(self, which: slice | NDArray[np.integer | np.bool_]) -> Rules:
        """Some of the rules, or all in another order."""
        return replace(
            self,
            concept=self.concept[which],
            premises=self.premises[which],
            conclusions=self.conclusions[which],
            counts=self.counts[which],
        )

    def ranked(self, name: str) -> Rules:
        """Highest first by a figure, then by count."""
        return self.take(np.lexsort((-self.counts[:, 0], -self.figure(name))))

    def figure(self, name: str) -> Floats:
        """One of `FIGURES`, for every rule."""
        if name not in FIGURES:
            raise InputError(f"a rule's figure is one of {', '.join(FIGURES)}, not {name!r}")
        return self._figures[name].astype(np.float64)

    @cached_property
    def _figures(self) -> dict[str, NDArray[np.int64 | np.float64]]:
        n = self.objects
        both, premise, conclusion = self.counts.T.astype(np.int64)
        with np.errstate(divide="ignore"):
            conviction = premise * (n - conclusion) / (n * (premise - both))
        shares = (
            both / n,
            both / premise,
            both * n / (premise * conclusion),
            (both * n - premise * conclusion) / n**2,
            conviction,
        )
        return dict(zip(FIGURES, (both, premise, conclusion, *shares), strict=True))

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
