import json

import numpy as np
import pytest
from triadic.oracles import (
    cells,
    density,
    from_cube,
    maximal_boxes,
    plain,
    prime,
    random_case,
    scattered,
)

from vrviz.examples import resolve
from vrviz_engine.errors import CancelledError, InputError
from vrviz_engine.progress import Progress
from vrviz_engine.readers import ReadOptions, read
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.contents import triples_in
from vrviz_engine.triadic.filters import keep
from vrviz_engine.triadic.primes import biclusters, triclusters
from vrviz_engine.triadic.triconcepts import triconcepts


@pytest.mark.parametrize(("rank", "mine"), [(2, biclusters), (3, triclusters)])
def test_boxes_densities_and_contents_match_the_definition(rank, mine):
    for seed in range(90):
        context, data = random_case(seed, rank)
        clusters = mine(context)
        assert sorted(map(plain, clusters)) == sorted({prime(t, data) for t in data})
        for index, box in enumerate(clusters):
            assert box.density == clusters.density[index] == float(density(plain(box), data))
            assert box.sizes == tuple(clusters.sizes[index])
            assert clusters.find(box) == index
            inside = list(map(tuple, triples_in(context, box).tolist()))
            assert inside == sorted(cells(plain(box)) & data)
        ranks = [(-box.density, -box.volume) for box in clusters]
        assert ranks == sorted(ranks)


@pytest.mark.parametrize("hub", [1, 100, 10_000])
def test_densities_where_a_few_names_have_most_triples(hub, monkeypatch):
    monkeypatch.setattr("vrviz_engine.triadic.counting.HUB", hub)
    monkeypatch.setattr("vrviz_engine.triadic.primes._FEW", 0)
    monkeypatch.setattr("vrviz_engine.triadic.counting.STRIDE", 1000)
    cube = np.zeros((150, 200, 100), bool)
    cube[tuple((np.random.default_rng(0).zipf(1.6, (8000, 3)) % cube.shape).T)] = True
    clusters = triclusters(from_cube(cube))
    assert clusters.count.tolist() == [cube[np.ix_(*box.sets)].sum() for box in clusters]


def test_triconcepts_are_the_maximal_full_boxes():
    for seed in range(90):
        context, data = random_case(seed, longest=5)
        expected = maximal_boxes(data)
        found = triconcepts(context)
        assert sorted(map(plain, found)) == sorted(expected)
        assert not found.partial
        assert (found.density == 1).all()
        least = np.random.default_rng(seed).integers(1, 4, 3).tolist()
        large = [
            box for box in expected if all(map(int.__le__, least, map(len, box), strict=False))
        ]
        assert sorted(map(plain, triconcepts(context, least=least))) == sorted(large)
        for plane in (0, 1), (2, 0), (1, 2), (1,), (0, 1, 2):
            cell = tuple((max if seed % 2 and axis else min)(data)[axis] for axis in plane)
            held = [box for box in expected if cell in cells([box[axis] for axis in plane])]
            assert sorted(map(plain, triconcepts(context, plane=plane, cell=cell))) == sorted(held)


@pytest.mark.parametrize("earlier", [1, 32])
@pytest.mark.parametrize(("shape", "power"), [((5, 5, 300), 1), ((5, 6, 200), 2)])
def test_triconcepts_of_more_rows_than_a_word_holds(shape, power, earlier, monkeypatch):
    monkeypatch.setattr("vrviz_engine.triadic.walks.EARLIER", earlier)
    context, data = scattered(shape, 1500, power)
    assert sorted(map(plain, triconcepts(context))) == sorted(maximal_boxes(data))


def test_equal_sets_make_equal_boxes_across_collections():
    context = from_cube(np.random.default_rng(0).random((5, 5, 5)) < 0.25)
    clusters, concepts = triclusters(context), triconcepts(context)
    full = {box for box in clusters if box.density == 1}
    assert full
    assert full == {box for box in concepts if clusters.find(box) is not None} < set(concepts)


def without_diagonal(n):
    """Each of the n names goes to one axis of a triconcept: 3ⁿ ways, less the empty sets."""
    cube = np.ones((n, n, n), bool)
    cube[range(n), range(n), range(n)] = False
    return from_cube(cube)


def test_a_list_is_partial_exactly_when_it_lacks_something():
    context, count = without_diagonal(10), 3**10 - 3
    whole = triconcepts(context, limit=count)
    assert (len(whole), whole.partial) == (count, False)
    cut = triconcepts(context, limit=count - 1)
    assert (len(cut), cut.partial) == (count - 1, True)
    assert set(triconcepts(context, limit=50)) < set(whole)


class CancelledLater(Progress):
    def __init__(self, reports):
        super().__init__()
        self.reports = reports

    def report(self, stage, fraction=None):
        self.reports -= 1
        if not self.reports:
            self.cancel()
        super().report(stage, fraction)


def test_a_cancelled_search_gives_what_it_found():
    progress = CancelledLater(2)
    found = triconcepts(without_diagonal(30), progress, limit=10**12)
    assert found.partial
    assert len(found) > 0
    assert f"{len(found):,} so far" in progress.stage


def test_cancelling_triclusters_gives_no_half_counted_result():
    with pytest.raises(CancelledError):
        triclusters(without_diagonal(5), CancelledLater(3))


@pytest.mark.parametrize("bad", [{"limit": 0}, {"cell": (0, 3)}, {"cell": (0, 0), "plane": (1, 1)}])
def test_bad_searches_are_refused(bad):
    with pytest.raises(InputError):
        triconcepts(without_diagonal(3), **bad)


def test_no_triples_give_no_boxes():
    context = from_cube(np.zeros((2, 2, 2), bool))
    assert len(triclusters(context)) == len(triconcepts(context)) == 0


def test_the_papers_whole_box_is_no_prime_tricluster():
    clusters = triclusters(read(resolve("sample"), ReadOptions()).context)
    assert sorted(box.sizes for box in clusters) == [(2, 1, 2), (3, 1, 1), (3, 1, 2), (3, 1, 2)]


def test_published_counts(public_data):
    checked = 0
    for name, known in json.loads((public_data / "expected.json").read_text()).items():
        if "triclusters" not in known:
            continue
        columns = ("1", "2", "3") if "--columns" in known["args"] else ()
        context = read(public_data / name, ReadOptions(layout="triples", columns=columns)).context
        clusters = triclusters(context)
        counts = {
            d: len(keep(clusters, Settings(min_density=float(d)))) for d in known["triclusters"]
        }
        assert counts == known["triclusters"], name
        checked += len(counts)
        if "triconcepts" in known:
            assert len(triconcepts(context)) == known["triconcepts"], name
    assert checked >= 71
