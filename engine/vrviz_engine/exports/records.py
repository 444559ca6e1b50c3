"""Results by name. Each field is a JSON key, a column of an export and an attribute in Python."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Concept:
    #: How many objects it has.
    objects: int
    support: float
    intent: list[str]
    extent: list[str]


@dataclass(frozen=True)
class RatedConcept:
    """A member of a cover, or a candidate for one."""

    #: Its place in the list, from 1.
    number: int
    intent: list[str]
    objects: int
    measure: str
    #: None for a single attribute, which has no correlation, and where lift overflows.
    score: float | None
    #: The natural logarithm of a lift.
    log_score: float | None
    #: Crosses that no earlier member covers.
    new: int
    #: The object and attribute that OPTCOVER sought it for.
    couple: list[str] | None
    #: False when the search for it ran out of budget, so that a better one may exist.
    proved: bool
    #: Whether the other members cover all of it.
    redundant: bool
    #: What a person calls it, and has to say about it.
    name: str
    note: str
    extent: list[str]


@dataclass(frozen=True)
class Rule:
    premise: list[str]
    conclusion: list[str]
    count: int
    premise_count: int
    conclusion_count: int
    support: float
    confidence: float
    lift: float
    leverage: float
    #: Infinite for a rule that nothing breaks.
    conviction: float
    #: The number of the first member of the cover that shows it.
    concept: int


@dataclass(frozen=True)
class Decision:
    step: int
    iteration: int
    #: accept, reject, skip, propose, judge or configure.
    action: str
    #: Whether a run made it, and not a person.
    automatic: bool
    #: The verdict, or the settings that changed.
    detail: str
    couple: list[str] | None
    #: Crosses, or triples, covered after it.
    covered: int
    intent: list[str] | None
    modus: list[str] | None
    extent: list[str] | None


@dataclass(frozen=True)
class JudgedCluster:
    number: int
    density: float
    #: Its cells that are in the data, and all its cells.
    count: int
    volume: int
    #: Whether it is in the cover by triclusters.
    accepted: bool
    #: meaningful, not meaningful, or empty.
    verdict: str
    name: str
    note: str
    extent: list[str]
    intent: list[str]
    modus: list[str]


@dataclass(frozen=True)
class Suggestion:
    user: str
    #: attribute or condition.
    kind: str
    rank: int
    suggestion: str
    score: float
    #: The number of the cluster that speaks most for it.
    reason: int


@dataclass(frozen=True)
class NamedCluster:
    #: Its place in the densest-first list, from 1.
    number: int
    density: float
    #: Its cells that are in the data, and all its cells.
    count: int
    volume: int
    extent: list[str]
    intent: list[str]
    #: Empty for a bicluster.
    modus: list[str]
    #: In a ranking by verdicts, the chance that it is meaningful.
    probability: float | None = None


@dataclass(frozen=True)
class Advice(Suggestion):
    """A suggestion, with the cluster that is its reason."""

    density: float
    extent: list[str]
    intent: list[str]
    modus: list[str]
