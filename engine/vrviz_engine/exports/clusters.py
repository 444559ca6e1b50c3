"""The clusters that an exploration keeps, and what they recommend."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import TRICLUSTERS, Note
from vrviz_engine.exports import records
from vrviz_engine.exports.decisions import VERDICTS
from vrviz_engine.exports.listing import Listing
from vrviz_engine.exports.results import Results, named
from vrviz_engine.triadic.filters import keep
from vrviz_engine.triadic.ground import TriclusterGround
from vrviz_engine.triadic.names import find_name
from vrviz_engine.triadic.primes import biclusters
from vrviz_engine.triadic.recommender import recommend_all
from vrviz_engine.triadic.triconcepts import triconcepts


class Clustering:
    """Biclusters, triclusters or triconcepts; by default those that the floor's map shows."""

    def __init__(self, results: Results, kind: str | None = None) -> None:
        exploration, self._progress = results.exploration, results.progress
        context = exploration.dataset.context
        self.kind = kind or ("biclusters" if isinstance(context, Context) else "triclusters")
        self._subject = results.subject if self.kind == "biclusters" else TRICLUSTERS
        self.context: Context | TriadicContext
        if self.kind == "biclusters":
            self.context, self.plane = results.context, (0, 1)
            self.clusters = biclusters(results.context, self._progress)
        else:
            ground = exploration.ground(TRICLUSTERS)
            assert isinstance(ground, TriclusterGround)
            self.context, self.plane = ground.context, results.subject.plane
            if self.kind == "triclusters":
                self.clusters = ground.mine(self._progress)
            else:
                self.clusters = triconcepts(ground.context, self._progress)
        self._progress.check()
        if self.clusters.partial:
            raise InputError(
                f"there are more than {len(self.clusters):,} {self.kind}, so a file would hold "
                "only some. Export the triclusters, or list a part with vrviz triconcepts."
            )
        self._session, self._notes = exploration.sessions.get(self._subject), exploration.notes
        self.settings = self._session.step.settings if self._session else exploration.settings
        self.kept = keep(self.clusters, self.settings, self._progress)

    def listing(self) -> Listing[records.JudgedCluster]:
        session, axes = self._session, self.context.axes
        verdicts = session.step.verdicts() if session else {}
        members = session.snapshot(self._progress).members() if session else []
        accepted = {member.candidate.box for member in members}

        def make(places: range) -> Iterator[records.JudgedCluster]:
            for place in places:
                box = self.clusters[self.kept[place]]
                note, sets = self._notes.get((self._subject, box), Note()), box.sets
                yield records.JudgedCluster(
                    place + 1,
                    box.density,
                    box.count,
                    box.volume,
                    box in accepted,
                    VERDICTS[verdicts.get(box)],
                    note.name,
                    note.text,
                    named(axes[0], sets[0]),
                    named(axes[1], sets[1]),
                    named(axes[2], sets[2]) if len(sets) == 3 else None,
                )

        omit = ("accepted", "verdict", "name", "note", "modus") if len(axes) == 2 else ()
        return Listing(self.kind, records.JudgedCluster, len(self.kept), make, omit)

    def recommendations(self, users: Sequence[str] = ()) -> Listing[records.Suggestion]:
        """For some users, or for all."""
        context, suggestions = self.context, []
        chosen = [find_name(context.objects, user, "user") for user in users] or None
        for advice in recommend_all(
            context, self.clusters, self.kept, progress=self._progress, users=chosen
        ):
            lists = {"attribute": advice.attributes, "condition": advice.conditions}
            for names, (kind, found) in zip(context.axes[1:], lists.items(), strict=False):
                suggestions += [
                    records.Suggestion(
                        context.objects[advice.user],
                        kind,
                        rank,
                        names[suggestion.position],
                        suggestion.score,
                        int(np.searchsorted(self.kept, np.int32(suggestion.reason))) + 1,
                    )
                    for rank, suggestion in enumerate(found, 1)
                ]
        return Listing.of("recommendations", records.Suggestion, suggestions)
