from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from triadic.oracles import from_cube, jaccard, owned, plain, random_case, scattered

from vrviz.examples import resolve
from vrviz_engine.errors import InputError
from vrviz_engine.readers import ReadOptions, read
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.filters import keep
from vrviz_engine.triadic.names import find_name
from vrviz_engine.triadic.primes import primes
from vrviz_engine.triadic.recommender import POOLING, Pooling, recommend, recommend_all
from vrviz_engine.triadic.triconcepts import triconcepts
from vrviz_engine.triadic.verdicts import rank_by_verdicts


def cases(rank):
    """Contexts with their kept boxes, and each user's own sets."""
    for seed in range(60):
        context, data = random_case(seed, rank, longest=7)
        clusters = primes(context)[0]
        kept = keep(clusters, Settings(min_density=seed % 4 * 0.3))
        boxes = {index: plain(clusters[index])[1:] for index in kept.tolist()}
        for user in {t[0] for t in data}:
            yield (context, clusters, kept, user), boxes, owned(user, data)


def check_literal(found, boxes, own):
    """Returns how many suggestions there were."""
    similarity = {
        i: sum(map(jaccard, own, box, strict=True)) / len(own) for i, box in boxes.items()
    }
    best = max(similarity, key=similarity.get, default=None)
    for axis, suggestions in enumerate((found.attributes, found.conditions)[: len(own)]):
        new = sorted(set(boxes[best][axis]) - own[axis]) if boxes else []
        expected = [(x, float(similarity[best]), best) for x in new]
        assert [(s.position, s.score, s.reason) for s in suggestions] == expected
    return len(found.attributes + found.conditions)


@pytest.mark.parametrize("rank", [2, 3])
def test_the_literal_recommender_is_algorithm_2(rank):
    added = 0
    for arguments, boxes, own in cases(rank):
        added += check_literal(recommend(*arguments, literal=True), boxes, own)
    assert added > 0


def pooled(boxes, own, axis, pooling):
    """Each new position with its share of the votes and its reason, best first."""
    lean, other, near, votes = Fraction(str(pooling.lean)), -1 - axis, {}, {}
    for index, box in boxes.items():
        near[index] = lean * jaccard(own[axis], box[axis])
        near[index] += (1 - lean) * jaccard(own[other], box[other])
        if near[index] and not set(box[axis]) <= own[axis]:
            votes.setdefault(box[axis], []).append(near[index] ** pooling.power)
    votes = {members: (max if pooling.once else sum)(cast) for members, cast in votes.items()}
    total, won = sum(votes.values()), {}
    for members, vote in votes.items():
        for x in set(members) - own[axis]:
            won[x] = won.get(x, 0) + vote
    for x in sorted(won, key=lambda x: (-np.float32(won[x] / total), x)):
        backers = [index for index, box in boxes.items() if x in box[axis]]
        yield x, pytest.approx(float(won[x] / total)), max(backers, key=near.get)


def check_pooled(found, boxes, own, top, pooling=POOLING):
    """Returns how many suggestions there were."""
    for axis, suggestions in enumerate((found.attributes, found.conditions)[: len(own)]):
        expected = list(islice(pooled(boxes, own, axis, pooling), top))
        assert [(s.position, s.score, s.reason) for s in suggestions] == expected
    return len(found.attributes + found.conditions)


@pytest.mark.parametrize(("rank", "common"), [(2, 1), (2, 3), (2, 7), (3, 1)])
def test_the_default_recommender_pools_votes_as_documented(rank, common, monkeypatch):
    monkeypatch.setattr("vrviz_engine.triadic.recommender._COMMON", common)
    added = 0
    for arguments, boxes, own in cases(rank):
        added += check_pooled(recommend(*arguments, top=2), boxes, own, 2)
    assert added > 50


@pytest.mark.parametrize(
    ("shape", "power", "pooling"),
    [
        ((150, 400), 1, POOLING),
        ((150, 400), 5, POOLING),
        ((60, 300, 200), 1, POOLING),
        ((60, 300, 200), 4, POOLING),
        ((60, 300, 200), 4, Pooling(0.5, 1, once=False)),
    ],
)
def test_all_users_of_sparse_and_skewed_data(shape, power, pooling, monkeypatch):
    monkeypatch.setattr("vrviz_engine.triadic.recommender._BATCH", 30)
    context, data = scattered(shape, 450 if len(shape) == 2 else 250, power)
    clusters = primes(context)[0]
    kept = keep(clusters, Settings(min_density=0.4))
    boxes = {index: plain(clusters[index])[1:] for index in kept.tolist()}
    everyone = recommend_all(context, clusters, kept, 3, pooling=pooling)
    literal = recommend_all(context, clusters, kept, literal=True)
    added = 0
    for user, (found, nearest) in enumerate(zip(everyone, literal, strict=True)):
        own = owned(user, data)
        added += check_pooled(found, boxes, own, 3, pooling)
        check_literal(nearest, boxes, own)
    assert added > 100


@pytest.mark.parametrize("example", ["nations", "zoo"])
def test_all_users_at_once_get_what_each_gets_alone(example):
    context = read(resolve(example), ReadOptions()).context
    users = len(context.objects)
    clusters = primes(context)[0]
    kept = keep(clusters, Settings())
    alone = [recommend(context, clusters, kept, user) for user in range(users)]
    assert list(recommend_all(context, clusters, kept)) == alone
    for bad in ({"user": users}, {"user": -1}, {"user": 0, "top": 0}):
        with pytest.raises(InputError):
            recommend(context, clusters, kept, **bad)


@pytest.mark.parametrize(
    ("typed", "meant"), [("LEO", "Leo"), ("Maxx", "Max"), ("ewa", "Anna Ewart")]
)
def test_an_unknown_user_gets_the_nearest_names(typed, meant):
    names = ["Ed", "Leo", "Max", "Anna Ewart", "Leonora", "Eva", "Moe"]
    assert find_name(names, f" {meant}", "user") == names.index(meant)
    with pytest.raises(InputError, match=f"no user '{typed}'; the nearest names are '{meant}'"):
        find_name(names, typed, "user")


@pytest.fixture(scope="module")
def folksonomy():
    context = read(resolve("folksonomy"), ReadOptions()).context
    clusters = primes(context)[0]
    return context, clusters, keep(clusters, Settings())


def auc(scores, truth):
    return np.mean(np.sign(scores[truth, None] - scores[None, ~truth])) / 2 + 0.5


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("taste", ["topic", "shape"])
def test_thirty_verdicts_rank_better_than_density(folksonomy, taste, seed):
    context, clusters, kept = folksonomy
    liked = {"jazz", "blues", "piano", "vinyl", "baking", "bread", "recipes", "spices"}
    on_topic = [{context.attributes[m] for m in box.sets[1]} <= liked for box in clusters]
    truth = np.array(on_topic) if taste == "topic" else clusters.volume > np.median(clusters.volume)
    first = np.random.default_rng(seed).choice(kept, 12, replace=False)
    verdicts = {clusters[index]: bool(truth[index]) for index in first}
    while (ranking := rank_by_verdicts(clusters, kept, verdicts)) and len(verdicts) < 30:
        assert clusters[ranking.least_sure] not in verdicts
        verdicts[clusters[ranking.least_sure]] = bool(truth[ranking.least_sure])
    rest = ranking.order
    assert len(rest) == len(kept) - 30
    assert (np.diff(ranking.probability[rest]) <= 0).all()
    doubt = np.abs(ranking.probability - 0.5)
    assert doubt[ranking.least_sure] == doubt.min()
    by_density = auc(clusters.density[rest], truth[rest])
    assert auc(ranking.probability[rest], truth[rest]) > max(0.85, by_density + 0.1)


@pytest.mark.parametrize("meaningful", [True, False])
def test_verdicts_all_of_one_kind_sway_their_neighbours_most(folksonomy, meaningful):
    context, clusters, kept = folksonomy
    jazz = np.array([context.attributes.index("jazz") in box.sets[1] for box in clusters])
    chosen = np.random.default_rng(0).choice(kept[jazz], 12, replace=False)
    verdicts = {clusters[index]: meaningful for index in chosen}
    agreement = 1 - np.abs(rank_by_verdicts(clusters, kept, verdicts).probability - meaningful)
    assert (agreement[chosen] == 1).all()
    assert np.median(agreement[jazz]) > np.median(agreement[~jazz]) > 0.5
    verdicts.popitem()
    assert rank_by_verdicts(clusters, kept, verdicts) is None


def test_verdicts_on_boxes_that_are_not_kept_count_too(folksonomy):
    context, clusters, kept = folksonomy
    concepts = triconcepts(context, limit=12)
    chances = [
        rank_by_verdicts(clusters, kept[::7], dict.fromkeys(concepts, verdict)).probability
        for verdict in (False, True)
    ]
    assert chances[0].mean() < 0.5 < chances[1].mean()


def test_with_nothing_left_to_judge_nothing_is_offered():
    clusters = primes(from_cube(np.eye(12, dtype=bool)))[0]
    kept, verdicts = keep(clusters, Settings()), dict.fromkeys(clusters, True)
    for some in (kept, kept[:0]):
        ranking = rank_by_verdicts(clusters, some, verdicts)
        assert (ranking.least_sure, ranking.order.size) == (None, 0)
