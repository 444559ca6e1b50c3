import json
import random
import threading
from itertools import pairwise

import pytest
from covers.driving import begin, context_of, cover_of, load, name, truth_of
from covers.oracle import EDGES, Truth, dense_table, random_table

from vrviz.examples import resolve
from vrviz_engine.concepts import lattice
from vrviz_engine.concepts.compare import compare, covers
from vrviz_engine.concepts.lattice import count_concepts, list_concepts
from vrviz_engine.errors import CancelledError, InputError
from vrviz_engine.progress import Progress
from vrviz_engine.session import commands


def skewed_table(seed):
    """Baskets, in which sparse and dense parts are both walked, and bits are packed again."""
    rng = random.Random(seed)
    chances = [0.5, 0.5, 0.3, 0.3, 0.3, 0.2, 0.1, 0.1, 0.1] + [0.012] * 70
    rng.shuffle(chances)
    rows = [[m for m, chance in enumerate(chances) if rng.random() < chance] for _ in range(700)]
    return Truth(rows, len(chances))


def tangled_table(seed):
    """Each column holds a tenth of the rarest one's many objects, and a great many others."""
    rng = random.Random(seed)
    rows = [[0, *(m for m in range(1, 9) if rng.random() < 0.3)] for _ in range(500)]
    return Truth(rows + [range(1, 9)] * 500, 9)


def check(truth, least):
    context, expected = context_of(truth), truth.allowed(min_objects=least)
    found = list_concepts(context, least)
    assert sorted(map(name, found)) == expected
    assert count_concepts(context, least) == len(found)
    assert all(concept.volume == len(truth.concepts[name(concept)]) for concept in found)
    assert all(a.sizes[0] >= b.sizes[0] for a, b in pairwise(found[:]))


def test_concepts_match_brute_force():
    tables = [random_table(seed) for seed in range(80)] + list(EDGES.values())
    tables += [dense_table(0, 40, 13, 0.7), dense_table(1, 60, 150, 0.05)]
    for truth in [*tables, skewed_table(0), skewed_table(1), tangled_table(0)]:
        for least in 1, 2, 5:
            check(truth, least)


def long_rowed_table(seed):
    """A few rows hold most attributes, so that small extents have crowds of equal columns."""
    rng = random.Random(seed)
    chances = [0.9, 0.6, 0.5, 0.4, 0.3, 0.3, 0.2] + [0.006] * 330
    return Truth([[m for m in range(300) if rng.random() < chance] for chance in chances], 300)


@pytest.mark.parametrize("seed", range(3))
def test_wide_long_rowed_and_repetitive_tables(seed):
    rng, kinds = random.Random(seed), dense_table(seed, 12, 14, 0.5).rows
    wide = dense_table(seed, 9, 400, 0.4)
    repetitive = Truth(rng.choices(kinds, range(1, 13), k=70), 14)
    for truth in Truth(wide.rows + wide.rows[:2], 400), long_rowed_table(seed), repetitive:
        for least in 1, 2, 3, 4, 7:
            check(truth, least)


@pytest.mark.parametrize(("effort", "most"), [(0, 10**6), (3000, 10**6), (10**9, 50)])
def test_threads_take_over_wherever_the_first_pass_ends(monkeypatch, effort, most):
    monkeypatch.setattr(lattice, "_ALONE", effort)
    monkeypatch.setattr(lattice, "_MOST_ALONE", most)
    for truth in dense_table(0, 40, 13, 0.7), skewed_table(2):
        check(truth, 2)


def test_known_counts(public_data):
    expected = json.loads((public_data / "expected.json").read_text())
    counts = {file: facts["concepts"] for file, facts in expected.items() if "concepts" in facts}
    assert len(counts) == 9
    assert {file: count_concepts(load(public_data / file)) for file in counts} == counts


@pytest.mark.parametrize(
    ("file", "least", "count"), [("mushroom.dat", 82, 51_640), ("chess.dat", 1598, 369_450)]
)
def test_frequent_concepts_of_real_tables(public_data, file, least, count):
    context = load(public_data / "baskets" / file)
    found, truth = list_concepts(context, least), truth_of(context)
    assert len(found) == count
    assert found[-1].sizes[0] == least
    assert all(truth.is_concept(c.extent.tolist(), name(c)) for c in found[:: count // 40])


@pytest.fixture(scope="module")
def endless():
    """2 ** 60 - 2 concepts."""
    return context_of(Truth([set(range(60)) - {g} for g in range(60)], 60))


def test_a_limit_is_exact_and_ends_an_endless_count(endless):
    context = context_of(EDGES["all but the diagonal"])
    assert [count_concepts(context, limit=limit) for limit in (61, 62)] == [None, 62]
    assert count_concepts(endless, limit=100_000) is None
    assert list_concepts(endless, limit=100_000) is None
    with pytest.raises(InputError):
        count_concepts(context, 0)


def test_an_endless_count_can_be_cancelled(endless):
    progress = Progress()
    threading.Timer(0.05, progress.cancel).start()
    with pytest.raises(CancelledError):
        count_concepts(endless, limit=2**70, progress=progress)


def test_compare_describes_each_cover():
    context = load(resolve("paper"))
    comparison, truth = compare(context), truth_of(context)
    assert (comparison.incidences, comparison.concepts) == (22, len(truth.concepts))
    assert [row.name for row in comparison.rows] == [
        "bond",
        "bond at threshold 1",
        "all-confidence",
        "any-confidence",
        "confidence",
        "lift",
        "gain",
        "coverage",
        "grecond",
        "minimum",
    ]
    assert comparison.rows[1].threshold == 1
    assert comparison.rows[-1].size == truth.fewest(truth.couples, truth.allowed())
    for row in comparison.rows:
        session = begin(context)
        session.execute(commands.Configure(row.settings))
        cover = cover_of(session.apply(commands.RunToEnd()))
        bonds = [truth.correlation("bond", intent) for intent in cover if len(intent) > 1]
        assert (row.size, row.correlated) == (len(cover), len(bonds))
        assert row.mean_bond == pytest.approx(float(sum(bonds) / len(bonds)))
        covered = (frozenset().union(*map(truth.cells, cover[: k + 1])) for k in range(row.size))
        assert row.curve.tolist() == list(map(len, covered))
    assert compare(context, limit=3).concepts is None


def test_compare_on_an_empty_table_and_when_cancelled():
    empty = compare(context_of(EDGES["no crosses"]))
    assert {(row.size, row.mean_bond) for row in empty.rows} == {(0, None)}
    progress = Progress()
    rows = covers(load(resolve("paper")), progress=progress)
    next(rows)
    progress.cancel()
    with pytest.raises(CancelledError):
        next(rows)
