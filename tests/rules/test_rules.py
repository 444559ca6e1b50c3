"""Rules against their definition, in fractions and Python sets."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.context import Context
from vrviz_engine.errors import CancelledError, InputError
from vrviz_engine.measures import Measure
from vrviz_engine.progress import Progress
from vrviz_engine.rules import (
    FIGURES,
    RuleFilter,
    basis,
    breakers,
    mining,
    premises,
    rule_source,
    rule_sources,
    rules_of,
)
from vrviz_engine.session.commands import Accept, Reject, RunToEnd
from vrviz_engine.session.session import Session
from vrviz_engine.settings import Settings


class Data:
    def __init__(self, matrix):
        self.rows = [set(np.flatnonzero(row).tolist()) for row in matrix]
        self.universal = set.intersection(*self.rows)
        names = [[str(i) for i in range(size)] for size in matrix.shape]
        self.ground = ConceptGround(Context.from_couples(*names, *np.nonzero(matrix)))

    def count(self, *sets):
        wanted = set().union(*sets)
        return sum(wanted <= row for row in self.rows)

    def confidence(self, x, y):
        return Fraction(self.count(x, y), self.count(x))

    def intent(self, concept):
        return sorted(set(concept.intent.tolist()) - self.universal)


def sample(seed):
    """Dense columns, columns too rare to be kept as bits, a universal one, and some concepts."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([6, 20, 70, 150]))
    matrix = rng.random((n, 9)) < rng.choice([0.01, 0.02, 0.4, 0.7, 0.9], 9)
    matrix[:3] = rng.random((3, 9)) < 0.75
    matrix[:, 4] |= seed % 2 == 0
    data = Data(matrix)
    rows = [sorted(row) for row in data.rows[:5] if row]
    picks = [rng.choice(row, rng.integers(1, len(row) + 1), False) for row in rows * 2]
    return data, [data.ground.close(pick.tolist()) for pick in picks], rng


def subsets(items, most):
    return [s for size in range(1, most + 1) for s in combinations(items, size)]


def passes(data, x, y, wanted):
    return (
        Fraction(data.count(x, y), len(data.rows)) >= Fraction(str(wanted.min_support))
        and data.confidence(x, y) >= Fraction(str(wanted.min_confidence))
        and set(wanted.premise) <= set(x)
        and set(wanted.conclusion) <= set(y)
    )


def expected_rules(data, concepts, wanted):
    found = {}
    for number, concept in enumerate(concepts):
        intent = data.intent(concept)
        for x in subsets(intent, min(wanted.max_premise, len(intent) - 1)):
            rest = tuple(m for m in intent if m not in x)
            for y in {rest, *((m,) for m in rest)}:
                beaten = any(
                    data.confidence(part, y) >= data.confidence(x, y)
                    for part in subsets(x, len(x) - 1)
                )
                if passes(data, x, y, wanted) and (wanted.all or not beaten):
                    found.setdefault((x, y), number)
    return found


def random_filter(rng):
    return RuleFilter(
        max_premise=int(rng.integers(1, 5)),
        min_support=float(rng.choice([0, 0, 0.05, 0.2])),
        min_confidence=float(rng.choice([0, 0, 0.5, 1])),
        premise=tuple(rng.choice(9, rng.choice([0, 0, 0, 1, 2])).tolist()),
        conclusion=tuple(rng.choice(9, rng.choice([0, 0, 0, 1, 2])).tolist()),
        all=bool(rng.random() < 0.3),
    )


def check(data, rules, expected):
    n = len(data.rows)
    listed = list(rules)
    assert len(listed) == len(rules) == len(expected)
    owners = zip(listed, rules.concept.tolist(), strict=True)
    assert {(rule.premise, rule.conclusion): owner for rule, owner in owners} == expected
    assert not rules.cut
    order = [(i, -rule.confidence) for rule, i in zip(listed, rules.concept.tolist(), strict=True)]
    assert order == sorted(order)
    for rule in listed:
        x, y = rule.premise, rule.conclusion
        counts = data.count(x, y), data.count(x), data.count(y)
        assert (rule.count, rule.premise_count, rule.conclusion_count) == counts
        pxy, px, py = (Fraction(count, n) for count in counts)
        assert (rule.support, rule.confidence) == (float(pxy), float(pxy / px))
        assert (rule.lift, rule.leverage) == (float(pxy / px / py), float(pxy - px * py))
        assert rule.conviction == (math.inf if pxy == px else float((1 - py) / (1 - pxy / px)))
    for name in FIGURES:
        assert rules.figure(name).tolist() == [getattr(rule, name) for rule in listed]


@pytest.mark.parametrize("seed", range(60))
def test_rules_are_those_of_the_definition(seed):
    data, concepts, rng = sample(seed)
    for wanted in RuleFilter(), random_filter(rng), random_filter(rng):
        rules = rules_of(data.ground, concepts, wanted)
        check(data, rules, expected_rules(data, concepts, wanted))


@pytest.mark.parametrize("seed", range(60))
def test_the_basis_is_that_of_the_definition(seed):
    data, concepts, rng = sample(seed)
    intents = [set(data.intent(concept)) for concept in concepts]
    for wanted in RuleFilter(), random_filter(rng):
        expected = {}
        for intent in intents:
            closing = [s for s in subsets(sorted(intent), 9) if data.count(s) == data.count(intent)]
            larger = [other for other in intents if other > intent]
            targets = [intent, *(b for b in larger if not any(c < b for c in larger))]
            for x in (s for s in closing if not any(set(t) < set(s) for t in closing)):
                for target in targets:
                    y = tuple(sorted(target - set(x)))
                    if y and passes(data, x, y, wanted):
                        expected[x, y] = intents.index(target)
        check(data, basis(data.ground, concepts, filter=wanted), expected)


@pytest.mark.parametrize("name", FIGURES)
def test_ranking_is_by_a_figure_then_by_count_and_else_keeps_the_order(name):
    data, concepts, _ = sample(4)
    rules = rules_of(data.ground, concepts)
    expected = sorted(rules, key=lambda rule: (-getattr(rule, name), -rule.count))
    assert list(rules.ranked(name)) == expected != list(rules)
    assert not len(rules.take(slice(0)).ranked(name))
    for most in 0, 1, 7, len(rules) + 1:
        assert list(rules.best(name, most)) == expected[:most]


def test_breakers_and_the_measure_of_both_sides():
    data, concepts, _ = sample(4)
    rules = rules_of(data.ground, concepts)
    assert len(rules) > 20
    bonds = rules.measure(data.ground, Measure.BOND)
    for i in range(len(rules)):
        x, y = set(rules[i].premise), set(rules[i].conclusion)
        broken = [g for g, row in enumerate(data.rows) if x <= row and not y <= row]
        assert breakers(data.ground, rules[i]).tolist() == broken
        assert bonds[i] == data.count(x, y) / sum(bool(row & (x | y)) for row in data.rows)


def test_a_threshold_is_met_exactly():
    matrix = np.zeros((26, 2), bool)
    matrix[:25, 0] = matrix[:7, 1] = True
    ground = Data(matrix).ground
    for threshold, count in (0.28, 2), (0.2800001, 1):
        assert (
            len(rules_of(ground, [ground.close([1])], RuleFilter(min_confidence=threshold)))
            == count
        )


def test_a_huge_intent_is_cut_and_a_filter_reaches_what_was_cut():
    matrix = np.random.default_rng(0).random((40, 300)) < 0.5
    matrix[0] = True
    ground = Data(matrix).ground
    concepts = [ground.close(range(300))]
    rules = rules_of(ground, concepts)
    assert rules.cut
    assert (rules.premises[:, 1] < 0).sum() == 300 * 300
    assert not (rules.premises[:, 0] == 298)[rules.premises[:, 1] >= 0].any()
    filtered = rules_of(ground, concepts, RuleFilter(premise=(298, 299), all=True))
    assert (filtered.cut, len(filtered)) == (False, 299)
    assert basis(ground, concepts).cut


@pytest.mark.parametrize("seed", range(6))
def test_a_rule_that_was_cut_from_one_concept_goes_to_the_next_that_tries_it(monkeypatch, seed):
    monkeypatch.setattr(premises, "CONCEPT_BUDGET", 60)
    monkeypatch.setattr(mining, "_CHUNK", 50)
    data, concepts, _ = sample(seed)
    concepts.sort(key=lambda concept: -concept.sizes[1])
    expected = {}
    for number, concept in enumerate(concepts):
        intent = data.intent(concept)
        tried = subsets(intent, 2)[: math.ceil(60 / max(len(intent), 1))]
        for x, y in expected_rules(data, [concept], RuleFilter()):
            if x in tried:
                expected.setdefault((x, y), number)
    rules = rules_of(data.ground, concepts)
    owners = rules.concept.tolist()
    assert len(rules) == len(expected)
    assert {(r.premise, r.conclusion): i for r, i in zip(rules, owners, strict=True)} == expected
    assert rules.cut == (len(data.intent(concepts[0])) > 4)


def test_rules_of_intents_over_many_words_of_objects():
    rng = np.random.default_rng(0)
    matrix = rng.random((1500, 7)) < [0.004, 0.02, 0.025, 0.1, 0.5, 0.6, 0.9]
    matrix[[3, 700, 1400]] = True
    data = Data(matrix)
    concepts = [data.ground.close(range(start, 7)) for start in (3, 0, 1)]
    wanted = RuleFilter(max_premise=3)
    check(data, rules_of(data.ground, concepts, wanted), expected_rules(data, concepts, wanted))


def test_no_concepts_give_no_rules_and_work_can_be_cancelled():
    data, concepts, _ = sample(1)
    assert list(rules_of(data.ground, [])) == list(basis(data.ground, [])) == []
    progress = Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        rules_of(data.ground, concepts, progress=progress)


@pytest.mark.parametrize(
    "bad", [{"max_premise": 0}, {"min_support": 5}, {"min_confidence": math.nan}]
)
def test_a_bad_filter_is_refused(bad):
    with pytest.raises(InputError, match=next(iter(bad)).replace("_", "-")):
        RuleFilter(**bad)


@pytest.mark.parametrize("seed", range(12))
def test_a_run_shows_the_rules_that_stepping_shows(seed):
    ground = sample(seed)[0].ground
    settings = Settings(threshold=0.9)
    stepped, run = Session(ground, settings), Session(ground, settings)
    snapshot, expected = stepped.apply(Reject()), []
    while candidates := snapshot.lane.candidates:
        expected.append(rule_source(ground, candidates[0].box, candidates) or candidates[0].box)
        snapshot = stepped.apply(Accept())
    run.execute(Reject())
    finished = run.apply(RunToEnd())
    assert rule_sources(ground, finished) == expected
    assert expected != [member.candidate.box for member in finished.members()]
