"""A cover to step through from Python: the viewer's session, by name instead of by position."""

import warnings
from collections.abc import Iterator, Sequence
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from vrviz.api.data import Data, Names, Source, exploration_of, positions
from vrviz.api.interrupts import stoppable
from vrviz.api.opening import changed, finish, steer
from vrviz.api.wording import cautions, summary
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import Exploration, Note, Subject
from vrviz_engine.exports.decisions import decision_listing
from vrviz_engine.exports.listing import Listing
from vrviz_engine.exports.records import Decision, RatedConcept, Rule
from vrviz_engine.exports.results import Results, rule_listing
from vrviz_engine.rules import CUT, RuleFilter, Rules
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Box
from vrviz_engine.settings import Settings

#: A concept itself, or attributes that it is the closure of.
Which = RatedConcept | Names


class Choices(TypedDict, total=False):
    """The command line's cover settings."""

    strategy: str
    measure: str
    threshold: float | None
    order: str
    min_objects: int
    min_attributes: int
    coverage: float
    max_concepts: int | None
    prune: bool
    seed: int
    time_limit: float | None
    min_conditions: int
    min_density: float
    merge: float


class Filters(TypedDict, total=False):
    """The command line's rule filters."""

    max_premise: int
    min_support: float
    min_confidence: float
    premise: Names
    conclusion: Names
    all: bool


def rule_filter(attributes: Sequence[str], **given: Unpack[Filters]) -> RuleFilter:
    if unknown := given.keys() - Filters.__annotations__.keys():
        known = ", ".join(Filters.__annotations__)
        raise InputError(f"there is no rule filter {min(unknown)}; there are {known}")
    chosen: dict[str, Any] = dict(given)
    for side in "premise", "conclusion":
        chosen[side] = positions(attributes, chosen.get(side, ()))
    return RuleFilter(**chosen)


class Cover:
    """A cover in the making. Commands return the cover itself, so that they chain.

    >>> steps = explore("paper", measure="lift", order="rows")
    >>> steps.recommended.intent
    ['c', 'e']
    >>> len(steps.accept().accept().back()), len(steps.run())
    (1, 8)
    """

    def __init__(self, exploration: Exploration) -> None:
        exploration.subject = Subject(plane=exploration.subject.plane)
        self.exploration = exploration
        self.data = Data(exploration.dataset)
        self._session = exploration.session()
        self._results: Results | None = None

    @property
    def _now(self) -> Results:
        if self._results is None:
            with stoppable() as progress:
                results = Results(self.exploration, progress)
                _ = results.snapshot
            self._results = results
        return self._results

    @property
    def concepts(self) -> Listing[RatedConcept]:
        """What is accepted, in order."""
        return self._now.concepts()

    @property
    def candidates(self) -> Listing[RatedConcept]:
        """This iteration's concepts, best first; none once the cover is finished."""
        return self._now.candidates()

    @property
    def recommended(self) -> RatedConcept | None:
        return next(iter(self.candidates), None)

    @property
    def decisions(self) -> Listing[Decision]:
        return decision_listing(self._session)

    @property
    def settings(self) -> Settings:
        return self._session.step.settings

    @property
    def threshold(self) -> float | None:
        """The threshold in use, automatic or set."""
        return self._now.snapshot.lane.threshold

    @property
    def covered(self) -> int:
        return self._session.step.covered

    @property
    def incidences(self) -> int:
        return self._session.ground.addresses.size

    @property
    def status(self) -> str:
        """open, complete, stopped (at a limit) or exhausted (the rest was left out)."""
        return self._now.snapshot.status.value

    @property
    def lower_bound(self) -> int | None:
        """After `minimum`, a proven least size of any cover that keeps the earlier decisions."""
        return self._now.facts().get("lower_bound")

    @property
    def witness(self) -> list[list[str]] | None:
        """After `minimum`, crosses no two of which fit in one concept."""
        return self._now.facts().get("witness")

    def accept(self, concept: Which | None = None) -> Self:
        """Add a candidate to the cover; by default the recommended one."""
        return self._do(commands.Accept(None if concept is None else self._box(concept)))

    def reject(self, concept: Which | None = None) -> Self:
        """Never offer a candidate again; by default the recommended one."""
        return self._do(commands.Reject(None if concept is None else self._box(concept)))

    def skip(self) -> Self:
        """Leave this iteration's cross out, as an exception."""
        return self._do(commands.Skip())

    def propose(self, attributes: Names) -> Self:
        """Make the closure of some attributes a candidate."""
        return self._do(commands.Propose(positions(self._session.ground.axes[1], attributes)))

    def configure(self, **settings: Unpack[Choices]) -> Self:
        """Keep what is accepted, and go on with other settings."""
        return self._do(commands.Configure(changed(self.settings, settings)))

    def back(self) -> Self:
        """Undo the last command; a run counts as one."""
        return self._do(commands.Back())

    def redo(self) -> Self:
        return self._do(commands.Redo())

    def show(self, candidates: int) -> Self:
        """Offer up to this many candidates an iteration, instead of 13."""
        return self._do(commands.Show(candidates))

    def run(self) -> Self:
        """Accept recommendations to the end. Ctrl-C keeps those accepted so far."""
        self._results = None
        with stoppable() as progress:
            finish(self._session, progress)
        return self

    def finish_fewest(self) -> Self:
        """Keep what is decided, and cover the rest with as few concepts as can be found."""
        return self._do(commands.FinishFewest())

    def name(self, concept: Which, name: str, note: str = "") -> Self:
        """Give a concept a name and a note, which are saved and exported with it."""
        self.exploration.notes[self.exploration.subject, self._box(concept)] = Note(name, note)
        return self

    def rules(self, sort: str | None = None, **filters: Unpack[Filters]) -> Listing[Rule]:
        """The rules of the accepted concepts: in their order, or by the figure `sort`."""
        with stoppable() as progress:
            results = Results(self.exploration, progress)
            rules = results.rules(rule_filter(results.context.attributes, **filters))
        return self._listed(rules, sort)

    def basis(self, sort: str | None = None, **filters: Unpack[Filters]) -> Listing[Rule]:
        """From each minimal generator of an intent, the rules to it and to the next larger."""
        with stoppable() as progress:
            results = Results(self.exploration, progress)
            rules = results.basis(rule_filter(results.context.attributes, **filters))
        return self._listed(rules, sort)

    def breakers(self, rule: Rule) -> list[str]:
        """The objects that have a rule's premise but not its conclusion."""
        objects = self._session.ground.axes[0]
        held, kept = (
            self._box(x).members(0) for x in (rule.premise, rule.premise + rule.conclusion)
        )
        return [objects[g] for g in sorted(set(held.tolist()) - set(kept.tolist()))]

    def save(self, path: str | PathLike[str], force: bool = False) -> None:
        """Write a .vrviz file, which the viewer, the command line and `explore` open."""
        self.export(path, "exploration", force)

    def export(
        self,
        path: str | PathLike[str],
        what: str | None = None,
        force: bool = False,
        **filters: Unpack[Filters],
    ) -> list[Path]:
        """Write results in the format of the suffix. Only `force` replaces an existing file."""
        from vrviz.text import font_files
        from vrviz_engine.exports import export

        wanted, fonts = (
            rule_filter(self._session.ground.axes[1], **filters),
            font_files(None, False),
        )
        with stoppable() as progress:
            return export(
                self.exploration, Path(path), what, force, progress, rules=wanted, fonts=fonts
            )

    def _do(self, command: commands.Command) -> Self:
        self._results = None
        with stoppable() as progress:
            self._session.execute(command, progress)
        return self

    def _box(self, concept: Which) -> Box:
        ground = self._session.ground
        names = concept.intent if isinstance(concept, RatedConcept) else concept
        return ground.close(positions(ground.axes[1], names))

    def _listed(self, rules: Rules, sort: str | None) -> Listing[Rule]:
        if rules.cut:
            warnings.warn(CUT, stacklevel=3)
        return rule_listing(self._session.ground.axes[1], rules.ranked(sort) if sort else rules)

    def __len__(self) -> int:
        return len(self._now.members)

    def __iter__(self) -> Iterator[RatedConcept]:
        return iter(self.concepts)

    def __getitem__(self, index: int) -> RatedConcept:
        return self.concepts[index]

    def __repr__(self) -> str:
        return "\n".join([f"<Cover: {summary(self._now)}>", *cautions(self._now)])

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(escape, [summary(self._now), *cautions(self._now)]))
        tables = (x._repr_html_() for x in (self.concepts, self.candidates) if len(x))
        return f"<p>{lines}</p>{''.join(tables)}"


def explore(
    source: Source, *, plane: str | Sequence[str] | None = None, **settings: Unpack[Choices]
) -> Cover:
    """Begin a cover, to step through; or go on with a saved .vrviz exploration.

    Of triples it covers a `plane`: two of objects, attributes and conditions.
    """
    exploration = exploration_of(source)
    steer(exploration, settings, plane)
    return Cover(exploration)


def cover(
    source: Source, *, plane: str | Sequence[str] | None = None, **settings: Unpack[Choices]
) -> Cover:
    """`explore`, and accept every recommendation.

    >>> cover("zoo").status
    'complete'
    """
    return explore(source, plane=plane, **settings).run()
