"""How well the recommender and the verdict model do. `docs/triclusters.md` gives the method.

Usage: python benchmarks/recommender.py
"""

from collections.abc import Callable, Iterable

import numpy as np
from common import DATA, Report
from sklearn.metrics import roc_auc_score

from vrviz_engine.context import TriadicContext
from vrviz_engine.readers import ReadOptions, read
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.filters import keep
from vrviz_engine.triadic.primes import triclusters
from vrviz_engine.triadic.recommender import POOLING, Pooling, recommend_all
from vrviz_engine.triadic.verdicts import FEWEST, rank_by_verdicts

TUNING_SEED, REPORT_SEED, TOP = 1, 2, 10
POOLINGS = [
    Pooling(0.5, 1, once=False),
    Pooling(0.5, 3, once=False),
    Pooling(0.5, 3),
    Pooling(0.9, 3),
    Pooling(0.99, 1),
    Pooling(0.99, 3),
    Pooling(0.99, 5),
]


class Split:
    """last.fm less a fifth of each user's artists. Users with under five lose none."""

    def __init__(self, whole: TriadicContext, seed: int) -> None:
        random, table = np.random.default_rng(seed), whole.plane()
        rows = map(table.row, range(len(whole.objects)))
        self.hidden = {
            user: set(random.choice(row, row.size // 5, replace=False).tolist())
            for user, row in enumerate(rows)
            if row.size >= 5
        }
        shown = [m not in self.hidden.get(g, ()) for g, m, _ in whole.triples.tolist()]
        self.context = TriadicContext(*whole.axes, whole.triples[shown])
        self.clusters = triclusters(self.context)

    def hits(self, lists: Iterable[list[int]]) -> np.ndarray:
        pairs = zip(self.hidden.values(), lists, strict=True)
        return np.array([len(hidden.intersection(listed[:TOP])) for hidden, listed in pairs])

    def recommended(self, **how: object) -> np.ndarray:
        kept, users = keep(self.clusters, Settings()), list(self.hidden)
        found = recommend_all(self.context, self.clusters, kept, TOP, users=users, **how)
        return self.hits([s.position for s in each.attributes] for each in found)

    def popular(self) -> np.ndarray:
        table = self.context.plane()
        order = np.argsort(-np.bincount(table.items), kind="stable")
        return self.hits(order[~np.isin(order, table.row(user))].tolist() for user in self.hidden)


def figures(hits: np.ndarray) -> str:
    return f"{np.mean(hits > 0):.1%} / {hits.mean() / TOP:.1%}"


def recommender(report: Report) -> None:
    whole = read(
        DATA / "triples/lastfm.tsv", ReadOptions(layout="triples", columns=("1", "2", "3"))
    )
    split = Split(whole.context, TUNING_SEED)
    report.section("Poolings, tuning split: hit rate / precision")
    for pooling in POOLINGS:
        default = ", the default" * (pooling == POOLING)
        report.row(f"{pooling}{default}", figures(split.recommended(pooling=pooling)))

    split = Split(whole.context, REPORT_SEED)
    report.section(f"Second split, {len(split.hidden):,} users: hit rate / precision")
    ours = split.recommended()
    report.row("default", figures(ours))
    for name, hits in (("literal", split.recommended(literal=True)), ("popular", split.popular())):
        lead = 100 * ((ours > 0).astype(float) - (hits > 0))
        error = 1.96 * lead.std(ddof=1) / lead.size**0.5
        report.row(name, figures(hits))
        shown = f"{lead.mean():.1f} ± {error:.1f}"
        report.row(
            "  the default's lead, points, 95% interval", shown, "> 5", lead.mean() > 5 + error
        )


def plant(random: np.random.Generator) -> tuple[TriadicContext, list[list[np.ndarray]]]:
    """20 × 20 × 200, with five groups 60% to 90% full and 1% of all other cells filled."""
    shape = (20, 20, 200)
    cube, groups = random.random(shape) < 0.01, []
    for _ in range(5):
        sizes = random.integers((4, 3, 20), (8, 6, 45))
        sets = [random.choice(n, size, replace=False) for n, size in zip(shape, sizes, strict=True)]
        cube[np.ix_(*sets)] |= random.random(sizes) < random.uniform(0.6, 0.9)
        groups.append(sets)
    names = [[str(x) for x in range(n)] for n in shape]
    return TriadicContext(*names, np.argwhere(cube).astype(np.int32)), groups


def shared_cells(clusters: Clusters, groups: list[list[np.ndarray]]) -> np.ndarray:
    """A row for each group: the cells that it shares with each tricluster."""
    axes = list(zip(clusters.pools, clusters.numbers, strict=True))
    return np.array(
        [
            np.prod([pool.overlaps(s)[n] for (pool, n), s in zip(axes, sets, strict=True)], axis=0)
            for sets in groups
        ]
    )


#: What each scripted analyst finds meaningful, from (shared cells, own cells, a group's cells).
Analyst = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
ANALYSTS: dict[str, Analyst] = {
    "half the same as a group": lambda both, own, its: (2 * both >= own + its - both).any(0),
    "lies in a group": lambda both, own, _: (both >= 0.8 * own).any(0),
    "lies in one of two groups": lambda both, own, _: (both[:2] >= 0.8 * own).any(0),
}


def judge(seed: int, analyst: Analyst, slips: float) -> tuple[float, float]:
    """The model's and density's areas under the ROC curve, after 30 verdicts."""
    random = np.random.default_rng(seed)
    context, groups = plant(random)
    clusters = triclusters(context)
    kept = keep(clusters, Settings())
    volumes = np.array([[np.prod([s.size for s in sets])] for sets in groups])
    truth = analyst(shared_cells(clusters, groups), clusters.volume, volumes)
    said = truth ^ (random.random(truth.size) < slips)
    verdicts = {clusters[i]: bool(said[i]) for i in random.choice(kept, FEWEST, replace=False)}
    while (ranking := rank_by_verdicts(clusters, kept, verdicts)) and len(verdicts) < 30:
        verdicts[clusters[ranking.least_sure]] = bool(said[ranking.least_sure])
    rest = ranking.order
    model, density = (
        roc_auc_score(truth[rest], x[rest]) for x in (ranking.probability, clusters.density)
    )
    return model, density


def verdict_model(report: Report) -> None:
    report.section("30 verdicts, 20 planted data sets: mean AUC (sets won)")
    for slips in (0.0, 0.1):
        for name, analyst in ANALYSTS.items():
            model, density = np.transpose([judge(seed, analyst, slips) for seed in range(100, 120)])
            report.row(
                f"{name}, {slips:.0%} of verdicts wrong",
                f"{model.mean():.3f} ({np.sum(model > density)})",
                f"> {density.mean():.3f}",
                model.mean() > density.mean(),
            )


if __name__ == "__main__":
    results = Report()
    recommender(results)
    verdict_model(results)
    results.close()
