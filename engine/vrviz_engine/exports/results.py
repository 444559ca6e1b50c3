"""An exploration's results as it stands, each worked out when it is first asked for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.context import Indices
from vrviz_engine.exploration import Exploration, Note, Subject
from vrviz_engine.exports import records
from vrviz_engine.exports.listing import Listing
from vrviz_engine.measures import Measure
from vrviz_engine.progress import Progress
from vrviz_engine.rules import RuleFilter, Rules, basis, rule_sources, rules_of
from vrviz_engine.rules.rule import EVERY_RULE
from vrviz_engine.session.boxes import Box, Candidate, Element
from vrviz_engine.session.snapshot import Member, Snapshot

if TYPE_CHECKING:
    from vrviz_engine.concepts.lattice import Lattice

Axes = Sequence[Sequence[str]]


def named(names: Sequence[str], positions: Indices) -> list[str]:
    return [names[position] for position in positions.tolist()]


def named_element(axes: Axes, element: Element | None) -> list[str] | None:
    return None if element is None else [axes[i][at] for i, at in enumerate(element)]


class Results:
    """The cover by concepts of the plane in hand. Make a new one after any command."""

    def __init__(self, exploration: Exploration, progress: Progress | None = None) -> None:
        self.exploration, self.progress = exploration, progress or Progress()
        self.subject = Subject(plane=exploration.subject.plane)
        ground = exploration.ground(self.subject)
        assert isinstance(ground, ConceptGround)
        self.ground, self.context = ground, ground.context

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.exploration.session(self.subject).snapshot(self.progress)

    @cached_property
    def members(self) -> list[Member]:
        return self.snapshot.members()

    @cached_property
    def boxes(self) -> list[Box]:
        return [member.candidate.box for member in self.members]

    def note(self, box: Box) -> Note:
        return self.exploration.notes.get((self.subject, box), Note())

    def facts(self) -> dict[str, Any]:
        """The cover's totals and settings; after `minimum`, also how short any cover can be."""
        snapshot = self.snapshot
        facts = {
            "incidences": snapshot.total,
            "covered": snapshot.covered,
            "count": len(self.members),
            "status": snapshot.status,
            "strategy": snapshot.settings.strategy,
            "measure": snapshot.lane.measure,
            "threshold": snapshot.lane.threshold,
        }
        if bound := snapshot.bound:
            facts |= {
                "lower_bound": bound.lower_bound,
                "optimal": bound.optimal,
                "kept": bound.kept,
                "witness": [named_element(self.context.axes, couple) for couple in bound.witness],
            }
        return facts

    def concepts(self) -> Listing[records.RatedConcept]:
        members = self.members

        def make(places: range) -> Iterator[records.RatedConcept]:
            for place in places:
                m = members[place]
                yield self._rated(
                    place, m.candidate, m.measure, m.new, m.element, m.proved, m.redundant
                )

        return Listing("concepts", records.RatedConcept, len(members), make)

    def candidates(self) -> Listing[records.RatedConcept]:
        """Those of the present iteration, best first."""
        lane = self.snapshot.lane
        rated = [
            self._rated(place, candidate, lane.measure, candidate.new, lane.element, lane.proved)
            for place, candidate in enumerate(lane.candidates)
        ]
        return Listing.of("candidates", records.RatedConcept, rated)

    def _rated(
        self,
        place: int,
        candidate: Candidate,
        measure: Measure,
        new: int,
        element: Element | None,
        proved: bool,
        redundant: bool = False,
    ) -> records.RatedConcept:
        box, note = candidate.box, self.note(candidate.box)
        return records.RatedConcept(
            place + 1,
            named(self.context.attributes, box.members(1)),
            int(box.sizes[0]),
            measure.value,
            measure.to_score(float(candidate.pertinence)) if candidate.scored else None,
            candidate.pertinence if candidate.scored and measure is Measure.LIFT else None,
            int(new),
            named_element(self.context.axes, element),
            bool(proved),
            redundant,
            note.name,
            note.text,
            named(self.context.objects, box.members(0)),
        )

    def rules(self, filter: RuleFilter = EVERY_RULE) -> Rules:
        sources = rule_sources(self.ground, self.snapshot, self.progress)
        return rules_of(self.ground, sources, filter, self.progress)

    def basis(self, filter: RuleFilter = EVERY_RULE) -> Rules:
        return basis(self.ground, self.boxes, self.progress, filter)


def rule_listing(attributes: Sequence[str], rules: Rules) -> Listing[records.Rule]:
    def make(places: range) -> Iterator[records.Rule]:
        name = attributes.__getitem__
        for premise, conclusion, *figures, concept in rules.rows(places):
            sides = list(map(name, premise)), list(map(name, conclusion))
            yield records.Rule(*sides, *figures, concept + 1)  # type: ignore[call-arg]

    return Listing("rules", records.Rule, len(rules), make)


def lattice_listing(axes: Axes, lattice: Lattice, extents: bool) -> Listing[records.Concept]:
    """Extents take most of the time, so a table that does not show them leaves them out."""
    objects = np.array(list(axes[0]), object)

    def make(places: range) -> Iterator[records.Concept]:
        for concept in map(lattice.__getitem__, places):
            size, extent = concept.sizes[0], objects[concept.extent].tolist() if extents else []
            yield records.Concept(size, size / objects.size, named(axes[1], concept.intent), extent)

    return Listing("concepts", records.Concept, len(lattice), make, ["extent"] * (not extents))
