import gc
import random
from dataclasses import replace

import pytest
from covers.driving import begin, cover_of, covered_by, load, name, names, state, uncovered_of
from covers.oracle import Truth, dense_table, random_table

from vrviz.examples import resolve
from vrviz_engine.errors import CancelledError, CommandError, InputError
from vrviz_engine.measures import Measure
from vrviz_engine.progress import Progress
from vrviz_engine.session import commands
from vrviz_engine.session import session as sessions
from vrviz_engine.session.snapshot import Status
from vrviz_engine.settings import Method, Order, Settings


@pytest.fixture(scope="module")
def zoo():
    return load(resolve("zoo"))


def any_command(rng, truth, snapshot):
    lane = snapshot.lane
    boxes = [candidate.box for candidate in lane.candidates] or [None]
    settings = Settings(
        strategy=rng.choice(list(Method)),
        measure=rng.choice(list(Measure)),
        order=rng.choice(list(Order)),
        min_objects=rng.choice([1, 1, 2]),
        max_concepts=rng.choice([None, None, 4]),
        prune=rng.random() < 0.3,
    )
    proposals = [*names(lane.rejected), rng.sample(range(truth.width), 2)]
    return rng.choice(
        [commands.Accept(rng.choice(boxes))] * 4
        + [commands.Reject(rng.choice(boxes))] * 3
        + [commands.Propose(tuple(rng.choice(proposals)))] * 2
        + [commands.Judge(box, rng.choice([True, False, None])) for box in boxes[:1] if box]
        + [commands.Skip(), commands.Configure(settings), commands.Configure(settings)]
        + [rng.choice([commands.RunToEnd(), commands.FinishFewest(), commands.Skip()])]
    )


@pytest.mark.parametrize("strategy", Method)
def test_back_redo_and_go_to_restore_every_state(strategy, monkeypatch):
    # Few offers are kept, so that most states must be worked out again.
    monkeypatch.setattr(sessions, "_REMEMBERED", 2)
    for seed in range(25):
        rng, truth = random.Random(seed), random_table(seed)
        session = begin(truth, lanes=3, strategy=strategy)
        snapshot = session.snapshot()
        trail, seen = [state(snapshot)], {}
        for _ in range(25):
            try:
                snapshot = session.apply(any_command(rng, truth, snapshot))
                trail.append(state(snapshot))
            except CommandError:
                assert state(session.snapshot()) == trail[-1]
            assert truth.couples - uncovered_of(truth, session, snapshot) == covered_by(
                truth, snapshot
            )
            seen[snapshot] = trail[-1]
            if rng.random() < 0.25 or snapshot.status is not Status.OPEN:
                steps = rng.randint(0, min(3, len(trail) - 1))
                for back in range(steps):
                    assert state(session.apply(commands.Back())) == trail[-2 - back]
                redone = rng.randint(0, steps)
                for redo in range(redone):
                    assert state(session.apply(commands.Redo())) == trail[redo - steps]
                del trail[len(trail) - steps + redone :]
                snapshot = session.snapshot()
        for earlier in reversed(trail[:-1]):
            assert state(session.apply(commands.Back())) == earlier
        assert not session.snapshot().can_back
        for snapshot, shown in rng.sample(list(seen.items()), len(seen)):
            assert state(snapshot) == shown
            assert state(session.apply(commands.GoTo(snapshot.step))) == shown


@pytest.mark.parametrize("strategy", Method)
def test_a_run_is_the_same_as_accepting_one_by_one(zoo, strategy):
    stepped, ran = (begin(zoo, lanes=50, strategy=strategy) for _ in range(2))
    snapshot, lanes = stepped.snapshot(), []
    while snapshot.status is Status.OPEN:
        lanes.insert(0, replace(snapshot.lane, accepted=snapshot.lane.candidates[0].box))
        snapshot = stepped.apply(commands.Accept())
    result = ran.apply(commands.RunToEnd())
    assert result.members() == snapshot.members()
    assert result.past == snapshot.past
    assert [lane.candidates for lane in result.past] == [lane.candidates for lane in lanes[:50]]
    assert not result.verdicts()
    assert ran.apply(commands.Back()).step == 0


def test_deciding_differently_keeps_the_branch_and_deciding_alike_rejoins_it(zoo):
    session = begin(zoo)
    first, second = (candidate.box for candidate in session.snapshot().lane.candidates[:2])
    session.execute(commands.Accept(first))
    tip = session.apply(commands.Accept())
    session.execute(commands.GoTo(0))
    other = session.apply(commands.Accept(second))
    assert [(b.step, b.accepted, b.covered) for b in other.branches] == [(tip.step, 2, tip.covered)]
    assert not other.can_redo
    session.execute(commands.Back())
    session.execute(commands.Accept(first))
    again = session.apply(commands.Accept())
    assert (again.step, [b.step for b in again.branches]) == (tip.step, [other.step])
    assert list(tip.acceptances) == list(again.acceptances) == again.acceptances[:]
    assert other.acceptances[-1].decision.candidate.box == second


def test_rejecting_the_last_candidate_leaves_the_couple_out_in_one_command():
    session = begin(Truth([[0], [1]], 2), lanes=1)
    for _ in range(2):
        snapshot = session.apply(commands.Reject())
        assert (snapshot.skipped, snapshot.lane.element) == ({(0, 0)}, (1, 1))
        assert (snapshot.past[0].element, names(snapshot.past[0].rejected)) == ((0, 0), [(0,)])
        assert not snapshot.branches
        assert session.apply(commands.Back()).step == 0


@pytest.mark.parametrize("strategy", Method)
def test_proposing_a_rejected_concept_restores_it(zoo, strategy):
    session = begin(zoo, strategy=strategy)
    best = session.snapshot().lane.candidates[0]
    lane = session.apply(commands.Reject()).lane
    assert (lane.rejected, best in lane.candidates) == ((best,), False)
    lane = session.apply(commands.Propose(name(best.box))).lane
    assert (lane.rejected, lane.candidates[0]) == ((), best)


@pytest.mark.parametrize("strategy", Method)
def test_early_stops(zoo, strategy):
    whole = begin(zoo, strategy=strategy).apply(commands.RunToEnd())
    session = begin(zoo, strategy=strategy, max_concepts=5)
    snapshot = session.apply(commands.RunToEnd())
    assert (snapshot.status, cover_of(snapshot)) == (Status.STOPPED, cover_of(whole)[:5])
    assert snapshot.bound is None
    with pytest.raises(CommandError):
        session.execute(commands.Accept())
    share = sum(member.new for member in whole.members()[:9]) / zoo.incidences
    for coverage, size in (share, 9), (share + 1e-9, 10):
        session.execute(commands.Configure(Settings(strategy=strategy, coverage=coverage)))
        assert cover_of(session.apply(commands.RunToEnd())) == cover_of(whole)[:size]


def test_new_settings_keep_what_is_accepted_and_rank_afresh(zoo):
    session = begin(zoo, lanes=1)
    before = session.apply(commands.Accept())
    after = session.apply(commands.Configure(Settings(measure="gain")))
    assert after.members() == before.members()
    assert (after.lane.measure, after.past[0].measure) == (Measure.GAIN, Measure.BOND)
    size, width = after.lane.candidates[0].box.sizes
    assert after.lane.candidates[0].pertinence == size * width - size - width


def test_show_brings_more_candidates_and_decides_nothing(zoo):
    session = begin(zoo, lanes=1)
    few = session.apply(commands.Accept())
    many = session.apply(commands.Show(20))
    assert many.step == few.step
    assert many.past[0].candidates[:13] == few.past[0].candidates
    assert len(many.past[0].candidates) == 20


@pytest.mark.parametrize("strategy", [Method.OPTCOVER, Method.GRECOND])
def test_a_cancelled_run_keeps_what_it_accepted_and_can_go_on(zoo, strategy):
    session, progress = begin(zoo, strategy=strategy), Progress()
    session.execute(
        commands.RunToEnd(),
        progress,
        lambda: progress.cancel() if session.step.accepted == 3 else None,
    )
    assert len(session.snapshot().members()) == 3
    whole = begin(zoo, strategy=strategy).apply(commands.RunToEnd())
    assert cover_of(session.apply(commands.RunToEnd())) == cover_of(whole)
    assert len(session.apply(commands.Back()).members()) == 3
    assert session.apply(commands.Back()).step == 0


@pytest.mark.parametrize("strategy", Method)
@pytest.mark.parametrize("command", [commands.Accept(), commands.Reject(), commands.FinishFewest()])
def test_a_command_cancelled_before_it_begins_changes_nothing(zoo, strategy, command):
    session, progress = begin(zoo, strategy=strategy), Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        session.execute(command, progress)
    assert state(session.snapshot()) == state(begin(zoo, strategy=strategy).snapshot())


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (commands.Back(), "nothing to undo"),
        (commands.Redo(), "nothing to redo"),
        (commands.GoTo(1), "no step 1"),
        (commands.GoTo(-1), "no step -1"),
        (commands.Propose(()), "at least one attribute"),
        (commands.Propose((2,)), "from 0 to 1"),
        (commands.Propose((0, 1)), "No object has all"),
    ],
)
def test_a_refused_command_says_why(command, reason):
    with pytest.raises(CommandError, match=reason):
        begin(Truth([[0], [1]], 2)).execute(command)


@pytest.mark.parametrize(
    "wrong",
    [
        {"strategy": "best"},
        {"measure": "bound"},
        {"threshold": 1.5},
        {"threshold": float("nan")},
        {"threshold": 0, "measure": "lift"},
        {"threshold": 1, "measure": "gain"},
        {"coverage": 95},
        {"min_objects": 0},
        {"max_concepts": 1.5},
        {"seed": -1},
        {"time_limit": 0},
        {"time_limit": float("nan")},
    ],
)
def test_a_bad_setting_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong)).replace("_", "-")):
        Settings(**wrong)


def test_a_long_history_keeps_few_objects_for_the_collector():
    session = begin(dense_table(0, 1000, 12, 0.7), lanes=3, measure="gain")
    counts = []
    for _ in range(2):
        for _ in range(400):
            session.apply(commands.Skip())
        gc.collect()
        counts.append(len(gc.get_objects()))
    assert counts[1] - counts[0] < 400 * 6
