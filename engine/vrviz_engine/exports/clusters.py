"""The clusters that some settings keep, and what they recommend, by name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.context import MEMBERS, Context, Indices, TriadicContext
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import TRICLUSTERS, Exploration, Note
from vrviz_engine.exports.decisions import VERDICTS
from vrviz_engine.exports.listing import Listing
from vrviz_engine.exports.records import Advice, JudgedCluster, NamedCluster, Suggestion
from vrviz_engine.exports.results import Results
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
from vrviz_engine.triadic.recommender import TOP, Recommendation, recommend_all
from vrviz_engine.triadic.triconcepts import triconcepts
from vrviz_engine.triadic.verdicts import FEWEST, rank_by_verdicts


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

    def records(
        self, places: Iterable[int], chances: NDArray[np.float64] | None = None
    ) -> Iterator[NamedCluster]:
        """The boxes at some places of `kept`. Those with the same set share its list of names."""
        clusters, lists = self.clusters, [dict[int, list[str]]() for _ in self._names]
        for place in places:
            index, sets = self.kept.item(place), [[], [], list[str]()]
            for axis, known in enumerate(lists):
                if (number := clusters.numbers[axis].item(index)) not in known:
                    known[number] = self._names[axis][clusters.pools[axis][number]].tolist()
                sets[axis] = known[number]
            figures = clusters.density.item(index), clusters.count.item(index)
            chance = None if chances is None else chances.item(place)
            yield NamedCluster(
                place + 1, *figures, clusters.volume.item(index), sets[0], sets[1], sets[2], chance
            )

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
            lambda places: self.records(order[places].tolist(), chances),
        )

    def recommend(
        self, users: Sequence[int] | None, top: int, literal: bool, progress: Progress
    ) -> list[Recommendation]:
        context, clusters = self.context, self.clusters
        return list(
            recommend_all(context, clusters, self.kept, top, literal, progress, users=users)
        )

    def suggestions(self, recommendations: Sequence[Recommendation]) -> Listing[Suggestion]:
        axes, numbers = self.context.axes, np.zeros(len(self.clusters), np.int32)
        numbers[self.kept] = np.arange(1, self.kept.size + 1)
        rows = [
            (each.user, axis, rank, suggestion)
            for each in recommendations
            for axis, suggestions in ((1, each.attributes), (2, each.conditions))
            for rank, suggestion in enumerate(suggestions, 1)
        ]

        def make(places: range) -> Iterator[Suggestion]:
            for user, axis, rank, s in map(rows.__getitem__, places):
                what = axes[0][user], MEMBERS[axis], rank, axes[axis][s.position]
                yield Suggestion(*what, s.score, numbers.item(s.reason))

        return Listing("recommendations", Suggestion, len(rows), make)

    def advice(self, recommendations: Sequence[Recommendation]) -> Listing[Advice]:
        """`suggestions`, each with the cluster that is its reason."""
        bare = self.suggestions(recommendations)

        def make(places: range) -> Iterator[Advice]:
            chosen = [bare[place] for place in places]
            for s, why in zip(chosen, self.records(s.reason - 1 for s in chosen), strict=True):
                what = s.user, s.kind, s.rank, s.suggestion, s.score, s.reason
                yield Advice(*what, why.density, why.extent, why.intent, why.modus)

        return Listing("suggestions", Advice, len(bare), make)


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
        for place, each in zip(places, found.records(places), strict=True):
            opinion = False, VERDICTS[None], "", ""
            if accepted or verdicts or notes:
                box = found.clusters[found.kept[place]]
                note = notes.get((TRICLUSTERS, box), Note())
                opinion = box in accepted, VERDICTS[verdicts.get(box)], note.name, note.text
            figures = each.number, each.density, each.count, each.volume
            yield JudgedCluster(*figures, *opinion, each.extent, each.intent, each.modus)

    omit = () if of_triples else ("accepted", "verdict", "name", "note", "modus")
    return Listing(f"{found.noun}s", JudgedCluster, found.kept.size, make, omit)


def recommendations(results: Results, users: Sequence[str] = ()) -> Listing[Suggestion]:
    """For some users, or for all."""
    found = to_export(results)
    chosen = [find_name(found.context.objects, user, "user") for user in users] or None
    return found.suggestions(found.recommend(chosen, TOP, False, results.progress))
