from fractions import Fraction

import numpy as np
import pytest
from triadic.oracles import cells, density, from_cube, jaccard, plain, random_case, scattered

from vrviz_engine.errors import InputError
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.filters import keep, why_empty
from vrviz_engine.triadic.maps import cluster_map, holding
from vrviz_engine.triadic.primes import primes


def merged(boxes, distance):
    stayers = {}
    for index, box in boxes.items():
        own = cells(box)
        if all(
            own.isdisjoint(other) or 1 - jaccard(own, other) >= distance
            for other in stayers.values()
        ):
            stayers[index] = own
    return list(stayers)


@pytest.mark.parametrize("rank", [2, 3])
@pytest.mark.parametrize("links", [0, 1000])
def test_filters_and_merging_match_the_definition(rank, links, monkeypatch):
    monkeypatch.setattr("vrviz_engine.triadic.merging.LINKS", links)
    for seed in range(120):
        context, data = random_case(seed, rank, longest=5 if rank == 3 else 9)
        clusters, random = primes(context)[0], np.random.default_rng(seed)
        least = random.integers(1, 3, 3).tolist()
        distance = Fraction(int(random.integers(11)), 10)
        for share in (Fraction(0), Fraction(int(random.integers(11)), 10)):
            settings = Settings(
                min_objects=least[0],
                min_attributes=least[1],
                min_conditions=least[2],
                min_density=float(share),
                merge=float(distance),
            )
            passing = {
                index: box
                for index, box in enumerate(map(plain, clusters))
                if density(box, data) >= share
                and all(map(int.__le__, least, map(len, box), strict=False))
            }
            assert keep(clusters, settings).tolist() == merged(passing, distance)
            assert (why_empty(clusters, settings) is None) == bool(passing)


@pytest.mark.parametrize("distance", ["0.3", "0.6", "0.9"])
def test_merging_sets_too_long_for_their_sketches(distance):
    random = np.random.default_rng(1)
    table = np.zeros((5000, 12), bool)
    common = random.random((300, 1)) < 0.5
    table[random.choice(5000, 300, replace=False)] = common & (random.random((300, 12)) < 0.9)
    clusters = primes(from_cube(table))[0]
    boxes = dict(enumerate(map(plain, clusters)))
    kept = keep(clusters, Settings(merge=float(distance)))
    assert kept.tolist() == merged(boxes, Fraction(distance))


@pytest.mark.parametrize("distance", ["0.55", "0.75", "0.9"])
@pytest.mark.parametrize(
    ("shape", "count", "power"),
    [((200, 150), 400, 3), ((90, 8), 400, 1), ((8, 90), 400, 1), ((100, 80, 70), 450, 5)],
)
def test_merging_skewed_and_narrow_data(shape, count, power, distance, monkeypatch):
    monkeypatch.setattr("vrviz_engine.triadic.merging.STRIDE", 50)
    clusters = primes(scattered(shape, count, power)[0])[0]
    kept = keep(clusters, Settings(merge=float(distance))).tolist()
    assert kept == merged(dict(enumerate(map(plain, clusters))), Fraction(distance))
    assert len(kept) < len(clusters)


def test_a_threshold_is_met_exactly():
    table = np.zeros((4, 25), bool)
    table[0] = table[:, 0] = True
    clusters = primes(from_cube(table))[0]
    assert clusters.count[-1] == 28
    assert len(keep(clusters, Settings(min_density=0.28))) == len(clusters)


def test_an_empty_result_names_its_filter_and_a_value_that_works():
    clusters = primes(from_cube(np.array([[1, 1], [1, 0]], bool)))[0]
    assert why_empty(clusters, Settings(min_attributes=3)) == (
        "min-attributes 3 removes every bicluster: none of the 3 reaches it. Lower it to 2 or less."
    )
    assert why_empty(clusters, Settings(min_objects=2, min_attributes=2, min_density=0.9)) == (
        "min-density 0.9 removes every bicluster: none of the 1 that the other filters leave "
        "reaches it. Lower it to 0.75 or less."
    )


@pytest.mark.parametrize(("rank", "plane"), [(2, (0, 1)), (3, (0, 1)), (3, (2, 0)), (3, (1, 2))])
def test_maps_and_cell_lists_match_the_definition(rank, plane):
    for seed in range(45):
        context, data = random_case(seed, rank)
        clusters, random = primes(context)[0], np.random.default_rng(seed)
        kept = keep(clusters, Settings(min_density=seed % 5 / 4))
        height, width = (len(context.axes[axis]) for axis in plane)
        held = np.zeros((kept.size, height, width), bool)
        for layer, index in zip(held, kept, strict=True):
            layer[np.ix_(*(clusters[index].sets[axis] for axis in plane))] = True
        counts = held.sum(0)
        whole = cluster_map(clusters, kept, plane, range(height), range(width), counts.shape)
        assert whole.dtype == np.float32
        assert (whole == counts).all()

        rows, columns = random.integers(-1, 3, height), random.integers(-1, 4, width)
        grouped = cluster_map(clusters, kept, plane, rows, columns, (3, 4))
        for (r, c), value in np.ndenumerate(grouped):
            block = counts[np.ix_(rows == r, columns == c)]
            assert value == pytest.approx(block.mean() if block.size else 0)

        for row, column in {(min(data)[plane[0]], t[plane[1]]) for t in data}:
            listed = holding(clusters, kept[::-1], plane, row, column)
            assert listed.tolist() == kept[held[:, row, column]].tolist()


def test_positions_outside_the_map_are_refused():
    clusters = primes(from_cube(np.ones((2, 2), bool)))[0]
    kept = keep(clusters, Settings())
    for plane, rows in (((0, 2), [0, 1]), ((0, 1), [0]), ((0, 1), [0, 2])):
        with pytest.raises(InputError):
            cluster_map(clusters, kept, plane, rows, [0, 1], (2, 2))
    with pytest.raises(InputError, match="0 to 1, not 2"):
        holding(clusters, kept, (0, 1), 0, 2)
