"""The clusters that some settings keep, and what they recommend, by name."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import Floats
from vrviz_engine.context import MEMBERS, Context, Indices, Offsets, TriadicContext
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import TRICLUSTERS, Exploration, Note
from vrviz_engine.exports.decisions import VERDICTS
from vrviz_engine.exports.listing import Listing
from vrviz_engine.exports.records import Advice, JudgedCluster, NamedCluster, Suggestion
from vrviz_engine.exports.results import Results
from vrviz_engine.exports.sheets import SHARED
from vrviz_engine.progress import Progress
from vrviz_engine.readers.names import plural
from vrviz_engine.session.boxes import Box
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.filters import keep, why_empty
from vrviz_engine.triadic.ground import TriclusterGround
from vrviz_engine.triadic.maps import having
from vrviz_engine.triadic.names import find_name
from vrviz_engine.triadic.primes import biclusters
from vrviz_engine.triadic.recommender import TOP, Suggestions, recommend_all
from vrviz_engine.triadic.triconcepts import triconcepts
from vrviz_engine.triadic.verdicts import FEWEST, rank_by_verdicts

#: Records whose figures are taken out of the arrays at once.
_BATCH = 1024


@dataclass(frozen=True, eq=False)
class Found:
    """The kept boxes of some data. The command line, Python and the exports all present these."""

    context: Context | TriadicContext
    clusters: Clusters
    kept: Indices
    noun: str
    #: Why nothing is kept, if nothing is.
    emptied: str | None
    #: A saved exploration's verdicts.
    verdicts: Mapping[Box, bool]

    @cached_property
    def _names(self) -> list[NDArray[np.object_]]:
        return [np.array(list(names), object) for names in self.context.axes]

    @property
    def summary(self) -> str:
        count, whole = self.kept.size, len(self.clusters)
        text = f"{count:,} of " * (count < whole) + plural(whole, self.noun)
        return (
            text + "; the search stopped early, so this is a partial list" * self.clusters.partial
        )

    def rows(self, places: Sequence[int] | Offsets) -> Iterator[tuple[Any, ...]]:
        """The number, density, count, volume and three sets of the boxes at places of `kept`.

        Those with the same set share its list of names.
        """
        clusters, names = self.clusters, self._names

        def namer(axis: int) -> Callable[[int], list[str]]:
            return lru_cache(SHARED)(
                lambda number: names[axis][clusters.pools[axis][number]].tolist()
            )

        namers = list(map(namer, range(len(names))))
        for some in _batches(places):
            boxes = self.kept[some]
            figures = (
                some + 1,
                clusters.density[boxes],
                clusters.count[boxes],
                clusters.volume[boxes],
            )
            sets: list[Iterable[list[str]]] = [repeat([])] * 3
            sets[: len(names)] = map(
                map, namers, (n[boxes].tolist() for n in clusters.numbers), strict=False
            )
            yield from zip(*(column.tolist() for column in figures), *sets, strict=False)

    def records(
        self, places: Sequence[int] | Offsets, chances: Floats | None = None
    ) -> Iterator[NamedCluster]:
        """The boxes at some places of `kept`."""
        for row in self.rows(places):
            yield NamedCluster(*row, None if chances is None else chances.item(row[0] - 1))  # type: ignore[call-arg]

    def holding(self, held: Mapping[int, int]) -> Found:
        """Those that have the given position on each of some axes."""
        kept = self.kept
        for axis, position in held.items():
            kept = having(self.clusters, kept, axis, position)
        emptied = self.emptied
        if not (emptied or kept.size):
            wanted = " and ".join(
                f"{MEMBERS[a]} {self.context.axes[a][x]}" for a, x in held.items()
            )
            emptied = f"None of the {plural(self.kept.size, self.noun)} kept holds {wanted}."
        return replace(self, kept=kept, emptied=emptied)

    def ranked(self, verdicts: Mapping[Box, bool], progress: Progress) -> Listing[NamedCluster]:
        ranking = rank_by_verdicts(self.clusters, self.kept, verdicts, progress)
        if ranking is None:
            raise InputError(
                f"a ranking needs {FEWEST} verdicts, and there are {len(verdicts)}; "
                f"judge more {self.noun}s first"
            )
        order, chances = np.searchsorted(self.kept, ranking.order), ranking.probability
        return Listing(
            f"unjudged {self.noun}s",
            NamedCluster,
            order.size,
            lambda places: self.records(order[places], chances),
        )

    def recommend(
        self, users: Sequence[int] | None, top: int, literal: bool, progress: Progress
    ) -> Suggestions:
        return recommend_all(
            self.context, self.clusters, self.kept, top, literal, progress, users=users
        )

    def _suggested(self, found: Suggestions, places: range) -> Iterator[list[list[Any]]]:
        """The columns of `Suggestion`, a batch at a time."""
        kinds = np.array(MEMBERS, object)
        for rows in _batches(places):
            users, axes = np.searchsorted(found.starts, rows, "right") - 1, found.axes[rows]
            ranks = rows + 1 - found.starts[users] - found.attributes[users] * (axes - 1)
            names = np.empty(rows.size, object)
            for axis in range(1, len(self._names)):
                names[axes == axis] = self._names[axis][found.positions[rows[axes == axis]]]
            reasons = np.searchsorted(self.kept, found.reasons[rows]) + 1
            who = self._names[0][found.users[users]]
            yield [
                x.tolist() for x in (who, kinds[axes], ranks, names, found.scores[rows], reasons)
            ]

    def suggestions(self, found: Suggestions) -> Listing[Suggestion]:
        def make(places: range) -> Iterator[Suggestion]:
            for columns in self._suggested(found, places):
                yield from map(Suggestion, *columns, strict=True)

        return Listing("recommendations", Suggestion, found.scores.size, make)

    def advice(self, found: Suggestions) -> Listing[Advice]:
        """`suggestions`, each with the cluster that is its reason."""

        def make(places: range) -> Iterator[Advice]:
            whys = self.rows(np.searchsorted(self.kept, found.reasons[_spelt(places)]))
            for columns in self._suggested(found, places):
                for *what, why in zip(*columns, whys, strict=False):
                    yield Advice(*(*what, why[1], *why[4:]))

        return Listing("suggestions", Advice, found.scores.size, make)


def _spelt(places: Sequence[int] | Offsets) -> Offsets:
    if isinstance(places, range):
        return np.arange(places.start, places.stop, places.step)
    return np.asarray(places, np.int64)


def _batches(places: Sequence[int] | Offsets) -> Iterator[Offsets]:
    return (_spelt(places[start : start + _BATCH]) for start in range(0, len(places), _BATCH))


def settings_in_hand(exploration: Exploration) -> Settings:
    """The filters that the viewer would show."""
    session = exploration.sessions.get(exploration.subject)
    return session.step.settings if session else exploration.settings


def kept_primes(
    exploration: Exploration,
    context: Context | TriadicContext,
    settings: Settings,
    progress: Progress,
) -> Found:
    """The biclusters of a table, or the triclusters of the exploration's own triples."""
    if isinstance(context, Context):
        clusters = biclusters(context, progress)
    else:
        ground = exploration.ground(TRICLUSTERS)
        assert isinstance(ground, TriclusterGround)
        clusters = ground.mine(progress)
    judged = exploration.sessions.get(TRICLUSTERS) or exploration.sessions.get(exploration.subject)
    verdicts = judged.step.verdicts() if judged else {}
    kept = keep(clusters, settings, progress)
    emptied = None if kept.size else why_empty(clusters, settings)
    return Found(context, clusters, kept, clusters.noun, emptied, verdicts)


def to_export(results: Results, kind: str | None = None) -> Found:
    """Biclusters, triclusters or triconcepts; by default those that the floor's map shows."""
    exploration, progress = results.exploration, results.progress
    settings, context = settings_in_hand(exploration), exploration.dataset.context
    if kind is None or kind == "biclusters":
        return kept_primes(exploration, results.context if kind else context, settings, progress)
    exploration.ground(TRICLUSTERS)  # Refuses a table.
    assert isinstance(context, TriadicContext)
    if kind == "triclusters":
        return kept_primes(exploration, context, settings, progress)
    clusters = triconcepts(context, progress)
    progress.check()
    if clusters.partial:
        raise InputError(
            f"there are more than {len(clusters):,} triconcepts, so a file would hold "
            "only some. Export the triclusters, or list a part with vrviz triconcepts."
        )
    return Found(context, clusters, keep(clusters, settings, progress), "triconcept", None, {})


def judged_listing(results: Results, found: Found) -> Listing[JudgedCluster]:
    """With the columns of a cover by triclusters, if they are of triples."""
    of_triples, notes = len(found.context.axes) == 3, results.exploration.notes
    session = results.exploration.sessions.get(TRICLUSTERS) if of_triples else None
    verdicts = session.step.verdicts() if session else {}
    members = session.snapshot(results.progress).members() if session else []
    accepted = {member.candidate.box for member in members}

    def make(places: range) -> Iterator[JudgedCluster]:
        for row in found.rows(places):
            opinion = False, VERDICTS[None], "", ""
            if accepted or verdicts or notes:
                box = found.clusters[found.kept[row[0] - 1]]
                note = notes.get((TRICLUSTERS, box), Note())
                opinion = box in accepted, VERDICTS[verdicts.get(box)], note.name, note.text
            yield JudgedCluster(*row[:4] + opinion + row[4:])

    omit = () if of_triples else ("accepted", "verdict", "name", "note", "modus")
    return Listing(f"{found.noun}s", JudgedCluster, found.kept.size, make, omit)


def recommendations(results: Results, users: Sequence[str] = ()) -> Listing[Suggestion]:
    """For some users, or for all."""
    found = to_export(results)
    chosen = [find_name(found.context.objects, user, "user") for user in users] or None
    return found.suggestions(found.recommend(chosen, TOP, False, results.progress))
