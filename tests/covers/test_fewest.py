"""GreConD and `minimum`."""

import json
import random
import time
from functools import cache

import numpy as np
import pytest
from covers.driving import begin, cover_of, covered_by, load, name, names, truth_of, uncovered_of
from covers.oracle import Truth, dense_table, random_table

from vrviz.examples import resolve
from vrviz_engine.concepts.minimum import exact, grouping
from vrviz_engine.errors import CommandError
from vrviz_engine.measures import Measure
from vrviz_engine.progress import Progress
from vrviz_engine.session import commands
from vrviz_engine.session.snapshot import Status
from vrviz_engine.settings import Method, Settings

UCI = [
    "shuttle-landing-control",
    "adult-stretch",
    "lenses",
    "zoo",
    "hayes-roth",
    "servo",
    "post-operative",
]
ROLES = [
    "healthcare",
    "domino",
    "emea",
    "apj",
    "firewall1",
    "firewall2",
    "americas_large",
    "customer",
]
PROVED = [f"uci/{stem}.cxt" for stem in UCI] + [f"roles/{stem}.txt" for stem in ROLES]
DENSE = ["baskets/mushroom.dat", "baskets/chess.dat"]
#: From fcaR, but for americas_large, which fcaR transposes first.
GRECOND_ROLES = {"firewall1": 66, "apj": 464, "customer": 286, "americas_large": 540}


@cache
def known(folder, file):
    context = load(folder / file)
    return context, truth_of(context), json.loads((folder / "expected.json").read_text())[file]


def check_bound(truth, snapshot):
    """Hold the bound to the raw table."""
    bound, cover = snapshot.bound, cover_of(snapshot)
    assert bound.kept + len(bound.witness) <= bound.lower_bound <= bound.size == len(cover)
    assert truth.are_isolated(bound.witness)
    assert snapshot.skipped.isdisjoint(bound.witness)
    assert all(truth.cells(intent).isdisjoint(bound.witness) for intent in cover[: bound.kept])


def meddle(rng, session, count):
    """Some decisions of a person's. Returns the last snapshot and the rejected intents."""
    snapshot, rejected = session.snapshot(), set()
    for _ in range(count):
        lane, luck = snapshot.lane, rng.random()
        if not lane.candidates:
            break
        heights = [candidate.pertinence for candidate in lane.candidates]
        assert heights[0] == pytest.approx(max(heights))
        assert len(set(names(lane.candidates)) - rejected) == len(heights)
        box = rng.choice(lane.candidates[:2]).box
        if luck < 0.5:
            rejected.add(name(box))
        command = commands.Reject(box) if luck < 0.5 else commands.Accept(box)
        snapshot = session.apply(commands.Skip() if luck > 0.85 else command)
    return snapshot, rejected


def check_finished(truth, snapshot, rejected, sizes):
    """All that the allowed concepts can cover is covered, unless it was left out."""
    allowed = truth.allowed(rejected, **sizes)
    assert set(cover_of(snapshot)) <= set(allowed)
    reachable = frozenset().union(*(truth.concepts[intent] for intent in allowed))
    assert reachable - snapshot.skipped <= covered_by(truth, snapshot)


def some_sizes(rng):
    return {"min_objects": rng.choice([1, 1, 1, 2]), "min_attributes": rng.choice([1, 1, 1, 2, 3])}


def test_grecond_follows_its_paper_whatever_was_accepted():
    for seed in range(60):
        rng, truth = random.Random(seed), random_table(seed)
        session, uncovered = begin(truth, strategy="grecond", measure="lift"), set(truth.couples)
        lane = session.snapshot().lane
        while uncovered:
            assert name(lane.candidates[0].box) == truth.grecond(uncovered)
            assert (lane.measure, lane.threshold) == (Measure.COVERAGE, None)
            gains = [len(truth.concepts[intent] & uncovered) for intent in names(lane.candidates)]
            assert gains == sorted(gains, reverse=True) == [c.pertinence for c in lane.candidates]
            assert lane.element in truth.concepts[name(lane.candidates[0].box)] & uncovered
            box = rng.choice(lane.candidates[:2]).box
            uncovered -= truth.concepts[name(box)]
            lane = session.apply(commands.Accept(box)).lane
        assert {member.element for member in session.snapshot().members()} <= {None}


@pytest.mark.parametrize("seed", range(3))
def test_grecond_on_long_rows_among_short_ones_and_after_going_back(seed):
    rng = random.Random(seed)
    chances = [0.9, 0.6, 0.5, 0.4] + [0.03] * 140
    rng.shuffle(chances)
    truth = Truth([[m for m in range(60) if rng.random() < chance] for chance in chances], 60)
    uncovered, expected = set(truth.couples), []
    while uncovered:
        expected.append(truth.grecond(uncovered))
        uncovered -= truth.cells(expected[-1])
    session = begin(truth, strategy="grecond")
    assert cover_of(session.apply(commands.RunToEnd())) == expected
    snapshot = session.apply(commands.Back())
    for intent in expected:
        assert name(snapshot.lane.candidates[0].box) == intent
        snapshot = session.apply(commands.Accept())


def test_grecond_finishes_a_started_cover_with_what_is_allowed():
    for seed in range(150):
        rng, truth = random.Random(seed), random_table(seed)
        sizes = some_sizes(rng)
        session = begin(truth, strategy="grecond", **sizes)
        snapshot, rejected = meddle(rng, session, 12)
        if snapshot.status is Status.OPEN:
            snapshot = session.apply(commands.RunToEnd())
        check_finished(truth, snapshot, rejected, sizes)


@pytest.mark.parametrize(
    "file", PROVED[:7] + DENSE + [f"roles/{stem}.txt" for stem in GRECOND_ROLES]
)
def test_grecond_gives_the_known_counts(public_data, file):
    context, truth, expected = known(public_data, file)
    snapshot = begin(context, strategy="grecond").apply(commands.RunToEnd())
    assert len(snapshot.members()) == (expected.get("grecond") or GRECOND_ROLES[file[6:-4]])
    assert covered_by(truth, snapshot) == truth.couples


@pytest.mark.parametrize("file", PROVED + DENSE)
def test_minimum_reaches_the_best_known_counts(public_data, file):
    context, truth, expected = known(public_data, file)
    snapshot = begin(context, strategy="minimum").apply(commands.RunToEnd())
    assert covered_by(truth, snapshot) == truth.couples
    check_bound(truth, snapshot)
    if file in PROVED:
        assert (snapshot.bound.size, snapshot.bound.optimal) == (expected["minimum"], True)
    else:
        assert snapshot.bound.size <= expected["best_known"]
        assert not snapshot.bound.optimal


def small_tables(count):
    for seed in range(count):
        yield random.Random(seed), random_table(seed) if seed % 2 else dense_table(seed, 9, 8, 0.7)


def test_minimum_equals_an_integer_program():
    for _, truth in small_tables(60):
        snapshot = begin(truth).apply(commands.FinishFewest())
        assert covered_by(truth, snapshot) == truth.couples
        check_bound(truth, snapshot)
        assert snapshot.bound.optimal
        assert snapshot.bound.size == truth.fewest(truth.couples, truth.allowed())


@pytest.mark.parametrize("solver", [True, False])
@pytest.mark.parametrize("strategy", Method)
def test_finishing_a_started_cover_against_an_integer_program(strategy, solver, monkeypatch):
    if not solver:
        # As on a large table: the count may be too high, but the bound must never be.
        monkeypatch.setattr(exact, "MOST_COUPLES", 0)
    for rng, truth in small_tables(30):
        sizes = some_sizes(rng)
        session = begin(truth, strategy=strategy, **sizes)
        before, rejected = meddle(rng, session, rng.randint(1, 5))
        if before.status is not Status.OPEN:
            with pytest.raises(CommandError):
                session.execute(commands.FinishFewest())
            continue
        snapshot = session.apply(commands.FinishFewest())
        check_finished(truth, snapshot, rejected, sizes)
        check_bound(truth, snapshot)
        kept = cover_of(before)
        assert cover_of(snapshot)[: len(kept)] == kept
        wanted = uncovered_of(truth, session, before) - before.skipped
        fewest = len(kept) + truth.fewest(wanted, truth.allowed(rejected, **sizes))
        assert snapshot.bound.lower_bound <= fewest <= snapshot.bound.size
        assert snapshot.bound.optimal or not solver


def test_the_local_search_alone_finds_the_optimum_where_repair_falls_short(monkeypatch):
    monkeypatch.setattr(exact, "_FEW_COUPLES", 0)
    monkeypatch.setattr(exact, "_FEW_SPLIT", -1)
    for seed in range(4):
        truth = dense_table(seed, 13, 9, 0.7)
        snapshot = begin(truth, min_attributes=3).apply(commands.FinishFewest())
        check_finished(truth, snapshot, (), {"min_attributes": 3})
        assert snapshot.bound.size == truth.fewest(truth.couples, truth.allowed(min_attributes=3))


def test_a_table_too_large_for_bits_is_still_covered(monkeypatch):
    monkeypatch.setattr(grouping, "_MOST_BITS", 0)
    truth = dense_table(0, 40, 30, 0.5)
    snapshot = begin(truth).apply(commands.FinishFewest())
    assert covered_by(truth, snapshot) == truth.couples
    check_bound(truth, snapshot)


@pytest.fixture(scope="module")
def planted():
    """The union of 20 overlapping rectangles, which neither attributes nor GreConD come near."""
    rng = np.random.default_rng(0)
    crosses = (rng.random((150, 20)) < 0.25) @ (rng.random((20, 60)) < 0.25)
    return Truth([np.flatnonzero(row).tolist() for row in crosses], 60)


def test_minimum_finds_planted_rectangles_and_repeats_itself(planted):
    first, again = (begin(planted, seed=7).apply(commands.FinishFewest()) for _ in range(2))
    assert first.bound.size <= 20
    assert covered_by(planted, first) == planted.couples
    assert (cover_of(first), first.bound) == (cover_of(again), again.bound)


def test_the_bound_follows_the_person():
    session = begin(load(resolve("zoo")), lanes=2)
    started = session.apply(commands.Accept())
    finished = session.apply(commands.FinishFewest())
    assert (started.bound, finished.bound.kept, finished.bound.optimal) == (None, 1, True)
    assert [member.element is None for member in finished.members()[:2]] == [False, True]
    assert finished.past[0].measure is Measure.COVERAGE
    back = session.apply(commands.Back())
    assert (back.step, back.settings, back.bound) == (started.step, started.settings, None)
    assert session.apply(commands.Redo()).bound == finished.bound

    session.execute(commands.GoTo(0))
    free = session.apply(commands.Configure(Settings(strategy="minimum")))
    assert (free.bound.kept, len(free.lane.candidates), free.more) == (0, 13, True)
    assert session.apply(commands.Accept(free.lane.candidates[5].box)).bound == free.bound
    rejected = session.apply(commands.Reject())
    assert (rejected.bound.kept, rejected.bound.optimal) == (1, True)
    assert len(session.apply(commands.RunToEnd()).members()) == rejected.bound.size


class Watcher(Progress):
    """Notes each stage, and cancels when it has seen `patience` of them."""

    def __init__(self, patience=None):
        self.stages, self.patience = [], patience
        super().__init__()

    @property
    def stage(self):
        return self.stages[-1]

    @stage.setter
    def stage(self, text):
        self.stages.append(text)
        if len(self.stages) == self.patience:
            self.cancel()


def test_the_falling_count_and_the_bound_are_reported(planted):
    progress = Watcher()
    bound = begin(planted).apply(commands.FinishFewest(), progress).bound
    counts = [int(stage.split()[3]) for stage in progress.stages if stage.startswith("Fewest")]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > counts[-1]
    assert (
        progress.stage
        == f"Fewest so far: {bound.size} concepts; at least {bound.lower_bound} are needed"
    )


@pytest.mark.parametrize("rejecting", [False, True])
@pytest.mark.parametrize("patience", [3, 4])
def test_cancelling_finishes_with_the_best_so_far(planted, patience, rejecting):
    session = begin(planted)
    start = session.apply(commands.Reject() if rejecting else commands.Accept())
    snapshot = session.apply(commands.FinishFewest(), Watcher(patience))
    assert covered_by(planted, snapshot) == planted.couples
    check_bound(planted, snapshot)
    assert not snapshot.bound.optimal
    assert session.apply(commands.Back()).step == start.step
    assert session.apply(commands.FinishFewest()).bound.size < snapshot.bound.size


def test_a_time_limit_ends_the_search(planted, monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks))
    snapshot = begin(planted, time_limit=0.5).apply(commands.FinishFewest())
    assert covered_by(planted, snapshot) == planted.couples
    assert snapshot.bound.size > 20
