"""All the concepts of a table, and its covers by every method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from vrviz.api.covers import Choices
from vrviz.api.data import Source, exploration_of
from vrviz.api.interrupts import stoppable
from vrviz.api.opening import changed, steer
from vrviz_engine.concepts import compare as comparing
from vrviz_engine.concepts import lattice
from vrviz_engine.errors import InputError
from vrviz_engine.exports.listing import Listing
from vrviz_engine.exports.records import Concept
from vrviz_engine.exports.results import Results, lattice_listing
from vrviz_engine.progress import Progress

Plane = str | Sequence[str] | None


@dataclass(frozen=True)
class Method:
    """The cover that one measure or strategy gives."""

    method: str
    strategy: str
    measure: str
    threshold: float | None
    concepts: int
    #: The concepts of two or more attributes, and their mean bond.
    correlated: int
    mean_bond: float | None
    covered: int
    lower_bound: int | None
    seconds: float


def least_objects(objects: int, min_support: float, min_objects: int) -> int:
    """The fewest objects that meet both limits.

    >>> least_objects(25, 0.28, 1), least_objects(25, 0.281, 1), least_objects(25, 0, 3)
    (7, 8, 3)
    """
    if not 0 <= min_support <= 1:
        raise InputError(
            f"min-support must be from 0 to 1 (0.05 for 5%), not {min_support}; "
            "for a number of objects, use min-objects"
        )
    if min_objects < 1:
        raise InputError(f"min-objects must be 1 or more, not {min_objects}")
    least = math.floor(min_support * objects)
    return min(max(least + (least / objects < min_support), min_objects), objects + 1)


def _too_many(limit: int, remedy: str = "") -> InputError:
    return InputError(f"there are more than {limit:,} concepts. Raise --min-support{remedy}.")


def list_all(
    results: Results, least: int, progress: Progress, extents: bool = True
) -> Listing[Concept]:
    found = lattice.list_concepts(results.ground.table, least, lattice.LIST_LIMIT, progress)
    if found is None:
        raise _too_many(lattice.LIST_LIMIT, ", or only --count them")
    return lattice_listing(results.context.axes, found, extents)


def count_all(results: Results, least: int, progress: Progress) -> int:
    count = lattice.count_concepts(results.context, least, lattice.COUNT_LIMIT, progress)
    if count is None:
        raise _too_many(lattice.COUNT_LIMIT)
    return count


def method_listing(rows: Sequence[comparing.Row]) -> Listing[Method]:
    methods = [
        Method(
            row.name,
            row.settings.strategy.value,
            row.settings.ranked_by.value,
            row.threshold,
            row.size,
            row.correlated,
            row.mean_bond,
            int(row.curve.max(initial=0)),
            row.bound.lower_bound if row.bound else None,
            row.seconds,
        )
        for row in rows
    ]
    return Listing.of("methods", Method, methods)


def _table(source: Source, plane: Plane) -> Results:
    exploration = exploration_of(source)
    steer(exploration, {}, plane)
    return Results(exploration)


def concepts(
    source: Source, min_support: float = 0.0, *, min_objects: int = 1, plane: Plane = None
) -> Listing[Concept]:
    """Every concept with an object and an attribute, largest extent first.

    >>> concepts("zoo", 0.8)[0].intent
    ['backbone']
    """
    results = _table(source, plane)
    least = least_objects(len(results.context.objects), min_support, min_objects)
    return list_all(results, least, Progress())


def count_concepts(
    source: Source, min_support: float = 0.0, *, min_objects: int = 1, plane: Plane = None
) -> int:
    """How many `concepts` there are, without keeping them."""
    results = _table(source, plane)
    least = least_objects(len(results.context.objects), min_support, min_objects)
    # The walk answers Ctrl-C by itself, and a listener would take longer than a small count.
    return count_all(results, least, Progress())


def compare(source: Source, *, plane: Plane = None, **settings: Unpack[Choices]) -> Listing[Method]:
    """A cover by each measure and strategy. The other `settings` apply to them all."""
    results = _table(source, plane)
    shared = changed(results.exploration.settings, settings)
    with stoppable() as progress:
        return method_listing(list(comparing.covers(results.context, shared, progress)))
