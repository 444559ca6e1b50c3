import math
import random

import pytest
from covers.driving import begin, cover_of, covered_by, load, name, names, truth_of, uncovered_of
from covers.oracle import EDGES, Truth, dense_table, random_table

from vrviz.examples import resolve
from vrviz_engine.concepts import optcover
from vrviz_engine.errors import CommandError
from vrviz_engine.measures import Measure
from vrviz_engine.session import commands
from vrviz_engine.session.snapshot import Status
from vrviz_engine.settings import Method, Order

TABLES = [random_table(seed) for seed in range(30)]


def test_the_papers_eight_concepts_come_in_order():
    context = load(resolve("paper"))
    snapshot = begin(context, measure="lift", order="rows").apply(commands.RunToEnd())
    cover = [
        tuple("".join(axis[i] for i in part) for axis, part in zip(context.axes, sets, strict=True))
        for sets in (member.candidate.box.sets for member in snapshot.members())
    ]
    assert cover == [
        ("123", "ce"),
        ("12", "cef"),
        ("23", "ceg"),
        ("12345", "c"),
        ("124567", "f"),
        ("5", "cdf"),
        ("67", "bfg"),
        ("7", "abfg"),
    ]


def follow(truth, rng, measure, order, threshold=None, most=math.inf, **sizes):
    """Decide at random for `most` iterations or to the end, holding every lane to the oracle's."""
    session = begin(truth, measure=measure, order=order, threshold=threshold, **sizes)
    if threshold is None:
        threshold = truth.auto_threshold(measure)
    uncovered, rejected, skipped = set(truth.couples), set(), set()
    snapshot = session.snapshot()
    while True:
        allowed = truth.allowed(rejected, **sizes)
        waiting = (c for c in truth.orders[order] if c in uncovered and c not in skipped)
        offers = ((c, [b for b in allowed if c in truth.concepts[b]]) for c in waiting)
        couple, intents = next((offer for offer in offers if offer[1]), (None, []))
        expected = truth.ranking(intents, measure, threshold, uncovered)[:13]
        lane = snapshot.lane
        assert (lane.element, lane.proved, lane.measure) == (couple, True, measure)
        assert lane.threshold == pytest.approx(threshold)
        assert names(lane.candidates) == [row[0] for row in expected]
        assert snapshot.more == (len(intents) > 13)
        for candidate, (_, pertinence, scored, new) in zip(lane.candidates, expected, strict=True):
            assert math.isclose(candidate.pertinence, pertinence, abs_tol=1e-9)
            assert (candidate.scored, candidate.new) == (scored, new)
        assert snapshot.skipped == skipped
        if couple is None:
            break
        if lane.iteration > most:
            return
        box, luck = rng.choice(lane.candidates[:3]).box, rng.random()
        if luck < 0.2:
            snapshot = session.apply(commands.Reject(box))
            rejected.add(name(box))
            skipped |= {couple} if len(intents) == 1 else set()
        elif luck < 0.25:
            snapshot = session.apply(commands.Skip())
            skipped.add(couple)
        else:
            snapshot = session.apply(commands.Accept(box))
            uncovered -= truth.concepts[name(box)]
    assert snapshot.status == (Status.EXHAUSTED if uncovered else Status.COMPLETE)
    assert uncovered_of(truth, session, snapshot) == uncovered
    assert covered_by(truth, snapshot) == truth.couples - uncovered


@pytest.mark.parametrize("order", Order)
@pytest.mark.parametrize("measure", Measure)
def test_every_lane_holds_the_best_candidates_in_order(measure, order):
    for seed, truth in enumerate(TABLES):
        follow(truth, random.Random(seed), measure, order)


@pytest.mark.parametrize("measure", Measure)
def test_bounds_cut_off_nothing_among_hundreds_of_candidates(measure):
    follow(dense_table(measure.code, 24, 11, 0.75), random.Random(0), measure, "support")


@pytest.mark.parametrize("measure", Measure)
def test_a_row_with_a_crowd_of_distinct_attributes(measure):
    follow(dense_table(measure.code, 9, 170, 0.6), random.Random(0), measure, "rows", most=12)


def long_rowed_table(seed):
    """Two long rows among many short ones, so that small extents lie in a few of many words."""
    rng = random.Random(seed)
    rows = [[0, *rng.sample(range(1, 90), rng.randint(0, 2))] for _ in range(600)]
    rows[0], rows[300] = range(90), [0, *rng.sample(range(1, 90), 50)]
    return Truth([*rows, [1]], 90)


@pytest.mark.parametrize("measure", Measure)
def test_a_run_takes_the_best_on_wide_and_long_rowed_tables(measure):
    """A run seeks the best alone, and so may drop far more than a search for rivals."""
    tables = [dense_table(seed, 8, 150, 0.45) for seed in range(2)]
    tables += [Truth([*tables[0].rows, *tables[0].rows[:2]], 150), long_rowed_table(0)]
    tables += [Truth([{*row, 149} for row in tables[1].rows], 150), *TABLES[:10]]
    for seed, truth in enumerate(tables):
        rng = random.Random(seed)
        for sizes in {}, {"min_objects": rng.randint(1, 3), "min_attributes": rng.randint(1, 4)}:
            session = begin(truth, measure=measure, order="rows", **sizes)
            threshold, allowed = truth.auto_threshold(measure), truth.allowed(**sizes)
            snapshot = session.apply(commands.RunToEnd()) if allowed else session.snapshot()
            assert snapshot.lane.threshold == pytest.approx(threshold)
            uncovered, expected = set(truth.couples), []
            for couple in truth.orders["rows"]:
                if couple in uncovered and (
                    intents := [b for b in allowed if couple in truth.concepts[b]]
                ):
                    expected.append(truth.ranking(intents, measure, threshold, uncovered)[0][0])
                    uncovered -= truth.concepts[expected[-1]]
            assert cover_of(snapshot) == expected


@pytest.mark.parametrize("measure", Measure)
def test_the_rivals_on_wide_and_long_rowed_tables(measure):
    wide = dense_table(measure.code, 7, 140, 0.5)
    follow(wide, random.Random(1), measure, "support", most=60, min_objects=2, min_attributes=3)
    follow(long_rowed_table(measure.code), random.Random(2), measure, "rows", most=12)


def test_a_mean_that_one_attribute_lowers_may_rise_again_with_others():
    for seed in 110, 150, 156, 344:
        rng = random.Random(seed)
        truth = dense_table(seed, rng.randint(4, 14), rng.randint(6, 25), rng.uniform(0.4, 0.8))
        follow(truth, random.Random(seed), "confidence", "support")


@pytest.mark.parametrize("measure", Measure)
def test_thresholds_and_least_sizes(measure):
    for seed, truth in enumerate(TABLES):
        rng = random.Random(seed)
        threshold = rng.choice([0.28, 0.5, 1, 0 if measure.is_share else 3])
        sizes = {"min_objects": rng.randint(1, 3), "min_attributes": rng.randint(1, 3)}
        follow(
            truth, rng, measure, "support", threshold if measure.has_threshold else None, **sizes
        )


@pytest.mark.parametrize("shape", EDGES)
def test_edge_shapes(shape):
    truth = EDGES[shape]
    for measure in Measure:
        follow(truth, random.Random(1), measure, "support")
    for strategy in Method:
        session = begin(truth, lanes=2, strategy=strategy)
        if truth.couples:
            session.execute(commands.RunToEnd())
        with pytest.raises(CommandError, match="finished"):
            session.execute(commands.RunToEnd())
        snapshot = session.snapshot()
        assert (snapshot.status, snapshot.share) == (Status.COMPLETE, 1)
        assert covered_by(truth, snapshot) == truth.couples


def test_a_threshold_is_met_exactly():
    # Bond 7/25 ties with the threshold, and then wins by covering more.
    truth = Truth([[0, 1]] * 7 + [[0]] * 6 + [[1]] * 12, 2)
    for threshold, first in (0.28, (0, 1)), (0.2801, (0,)):
        lane = begin(truth, threshold=threshold, order="rows").snapshot().lane
        assert name(lane.candidates[0].box) == first


@pytest.mark.parametrize("measure", Measure)
def test_a_proposal_is_rated_and_ranked_like_any_candidate(measure):
    for seed, truth in enumerate(TABLES[:15]):
        rng, session = random.Random(seed), begin(truth, measure=measure)
        snapshot = session.apply(commands.Accept())
        uncovered = uncovered_of(truth, session, snapshot)
        for intent in rng.sample(list(truth.concepts), min(4, len(truth.concepts))):
            if not truth.concepts[intent] & uncovered:
                with pytest.raises(CommandError, match="nothing new"):
                    session.execute(commands.Propose(intent))
                continue
            lane = session.apply(commands.Propose(intent)).lane
            expected = truth.ranking(names(lane.candidates), measure, lane.threshold, uncovered)
            assert intent in names(lane.candidates)
            assert names(lane.candidates) == [row[0] for row in expected]
            heights = [candidate.pertinence for candidate in lane.candidates]
            assert heights == pytest.approx([row[1] for row in expected], abs=1e-9)


@pytest.mark.parametrize("measure", [Measure.BOND, Measure.LIFT, Measure.GAIN])
def test_redundant_concepts_are_flagged_and_pruned(measure):
    flagged = 0
    for truth in TABLES:
        snapshot = begin(truth, measure=measure).apply(commands.RunToEnd())
        cover = cover_of(snapshot)

        def spare(intent, others, truth=truth):
            rest = [truth.concepts[other] for other in others if other != intent]
            return truth.concepts[intent] <= frozenset().union(*rest)

        flags = [member.redundant for member in snapshot.members()]
        assert flags == [spare(intent, cover) for intent in cover]
        flagged += sum(flags)
        for intent in sorted(cover, key=lambda intent: len(truth.concepts[intent])):
            if spare(intent, cover):
                cover.remove(intent)
        pruned = begin(truth, measure=measure, prune=True).apply(commands.RunToEnd())
        assert cover_of(pruned) == cover
        assert covered_by(truth, pruned) == truth.couples
        assert not any(member.redundant for member in pruned.members())
    assert flagged > 10


def test_a_search_out_of_budget_says_so_and_still_covers(monkeypatch):
    monkeypatch.setattr(optcover, "BUDGET", 3)
    truth = dense_table(0, 24, 11, 0.75)
    for sizes in {}, {"min_attributes": 7}:
        snapshot = begin(truth, measure="gain", **sizes).apply(commands.RunToEnd())
        assert not all(member.proved for member in snapshot.members())
        reachable = frozenset().union(*map(truth.concepts.get, truth.allowed(**sizes)))
        assert covered_by(truth, snapshot) == reachable


@pytest.mark.parametrize(
    ("file", "threshold"),
    [("uci/zoo.cxt", 0.5), ("baskets/mushroom.dat", 0.5), ("baskets/groceries.csv", 0.094)],
)
def test_real_tables_are_covered_exactly(public_data, file, threshold):
    context = load(public_data / file)
    snapshot, truth = begin(context).apply(commands.RunToEnd()), truth_of(context)
    assert snapshot.lane.threshold == pytest.approx(threshold, abs=5e-4)
    assert all(member.proved for member in snapshot.members())
    assert covered_by(truth, snapshot) == truth.couples


def test_most_of_the_first_concepts_of_groceries_have_several_items(public_data):
    session = begin(load(public_data / "baskets/groceries.csv"), max_concepts=20)
    assert sum(len(intent) > 1 for intent in cover_of(session.apply(commands.RunToEnd()))) > 10
