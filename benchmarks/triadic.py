"""Triclusters, triconcepts, the map and the recommender, against rivals and the viewer's limits.

Usage: python benchmarks/triadic.py [--cpu] [--millions N]
"""

from functools import partial

import numpy as np
from common import DATA, MILLIONS, Report, duration, peak_megabytes, scaled, table, timed
from sweep.inputs import crosses
from sweep.rivals import plain_python

from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.progress import Progress
from vrviz_engine.readers import ReadOptions, read
from vrviz_engine.session.commands import Accept, RunToEnd
from vrviz_engine.session.session import Session
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.filters import keep
from vrviz_engine.triadic.ground import TriclusterGround
from vrviz_engine.triadic.maps import cluster_map, holding
from vrviz_engine.triadic.merging import merge
from vrviz_engine.triadic.primes import biclusters, triclusters
from vrviz_engine.triadic.recommender import recommend, recommend_all
from vrviz_engine.triadic.triconcepts import triconcepts
from vrviz_engine.triadic.verdicts import rank_by_verdicts

RASTER = (512, 768)
HALF = Settings(min_density=0.5)


def triples(name: str) -> TriadicContext:
    options = ReadOptions(layout="triples", columns=("1", "2", "3"))
    return read(DATA / "triples" / name, options).context


def random_triples(conditions: int, count: int) -> TriadicContext:
    shape = (20, 20, conditions)
    cells = np.sort(np.random.default_rng(0).choice(np.prod(shape), count, replace=False))
    names = [list(map(str, range(n))) for n in shape]
    return TriadicContext(*names, np.column_stack(np.unravel_index(cells, shape)).astype(np.int32))


def dense_triclusters(context: TriadicContext) -> int:
    return len(keep(triclusters(context), HALF))


def millions(report: Report) -> None:
    """Runs first, while the peak of memory is still its own."""
    for scale in [MILLIONS] if MILLIONS else [1, 10]:
        count, repeats = scale * 1_000_000, 3 if scale == 1 else 1
        report.section(f"20 × 20 × {count * 2 // 5:,}, {count:,} triples")
        context = random_triples(count * 2 // 5, count)
        seconds, clusters = timed(partial(triclusters, context), repeats)
        report.seconds(f"{len(clusters):,} triclusters, with densities", seconds, 10 * scale)
        report.at_most("peak memory", peak_megabytes(), 1024 * min(scale, 8), "MB")


def skewed(report: Report) -> None:
    cells = crosses("skewed", 3, 100, 0).astype(np.int32)
    context = TriadicContext(*(list(map(str, range(n))) for n in cells.max(0) + 1), cells)
    report.section(f"{len(cells):,} very skewed triples")
    seconds, clusters = timed(partial(triclusters, context), 2)
    report.seconds(f"{len(clusters):,} triclusters, with densities", seconds)


def for_everyone(report: Report, context: Context | TriadicContext, clusters: Clusters) -> None:
    job = partial(recommend_all, context, clusters, keep(clusters, Settings()))
    job(users=[0])
    report.seconds(f"  recommend to all {len(context.objects):,} users", timed(job, 1)[0])


def merging(report: Report, clusters: Clusters, *distances: float) -> None:
    for distance in distances:
        job = partial(merge, clusters, keep(clusters, Settings()), distance, Progress())
        seconds, kept = timed(job, 2)
        report.seconds(f"  merge at {distance}: {len(kept):,} stay", seconds)


def rivals(report: Report) -> None:
    # Each: triclusters at density 0.5 and plain Python's recorded seconds; then triconcepts and
    # the recorded seconds of the faster of TRIAS and multidupehack.
    cases = {
        "IMDB": (triples("imdb_coded.tsv"), 691, 0.010, 665, 0.18),
        "MovieLens tags": (triples("movielens_tags.csv"), 1774, 0.014, 1529, 0.42),
        "K = 200, N = 8,000": (random_triples(200, 8000), 781, 0.076, 8317, 0.24),
        "K = N = 400,000": (random_triples(400_000, 400_000), 14_012, 5.0, 7567, 10.5),
    }
    report.section("Triclusters: half of plain Python, run or scaled")
    for name, (context, count, recorded, _, _) in cases.items():
        repeats = 1 if recorded > 1 else 5
        theirs, their_count = timed(partial(plain_python, context.triples.tolist()), repeats)
        ours, our_count = timed(partial(dense_triclusters, context), 5)
        assert our_count == their_count == count
        title = f"{name}: run {duration(theirs)}, scaled {duration(scaled(recorded))}"
        report.seconds(title, ours, min(theirs, scaled(recorded)) / 2)
    report.section("Triconcepts: half of the fastest rival, scaled")
    for name, (context, _, _, count, recorded) in cases.items():
        ours, found = timed(partial(triconcepts, context))
        assert len(found) == count
        report.seconds(name, ours, scaled(recorded) / 2)


def slide(clusters: Clusters, plane: tuple[int, int], settings: Settings) -> None:
    widths = [clusters.pools[axis].width for axis in plane]
    shape = tuple(map(min, widths, RASTER, strict=True))
    groups = [np.arange(width) * n // width for width, n in zip(widths, shape, strict=True)]
    cluster_map(clusters, keep(clusters, settings), plane, *groups, shape)


def lastfm(report: Report) -> None:
    report.section("last.fm")
    context = triples("lastfm.tsv")
    seconds, clusters = timed(partial(triclusters, context))
    report.seconds(f"{len(clusters):,} triclusters, with densities", seconds, 2)
    kept = keep(clusters, Settings())
    for plane in (0, 1), (0, 2), (1, 2):
        seconds = timed(partial(slide, clusters, plane, Settings()))[0]
        report.seconds(f"slider and map of plane {plane}", seconds, 0.1)
    cell = [int(np.bincount(context.triples[:, axis]).argmax()) for axis in (0, 2)]
    seconds, listed = timed(partial(holding, clusters, kept, (0, 2), *cell))
    report.seconds(f"{len(listed):,} triclusters of the busiest user and tag", seconds, 0.1)
    seconds, found = timed(partial(triconcepts, context, plane=(0, 2), cell=cell))
    report.seconds(f"{len(found):,} triconcepts of that cell", seconds, 0.1)
    report.seconds("recommend", timed(partial(recommend, context, clusters, kept, cell[0]))[0], 0.1)
    verdicts = {clusters[index]: bool(index % 3) for index in kept[::5500]}
    seconds = timed(partial(rank_by_verdicts, clusters, kept, verdicts))[0]
    report.seconds(f"rank by {len(verdicts)} verdicts", seconds)
    session = Session(TriclusterGround(context))
    report.seconds("accept a tricluster", timed(partial(session.apply, Accept()))[0], 0.1)
    seconds, end = timed(partial(session.apply, RunToEnd()), 1)
    report.seconds(f"cover with {len(end.acceptances):,} triclusters", seconds)
    for_everyone(report, context, clusters)
    merging(report, clusters, 0.3, 0.9)
    merged = Settings(merge=0.3, min_density=0.1)
    report.seconds(
        "slider and map after a merge", timed(partial(slide, clusters, (0, 1), merged))[0], 0.1
    )
    seconds, found = timed(partial(triconcepts, context), 1)
    report.seconds(f"all {len(found):,} triconcepts", seconds)


def tables(report: Report) -> None:
    report.section("OA-biclusters")
    for name in ("mushroom", "retail"):
        context: Context = table(f"baskets/{name}.dat")
        seconds, clusters = timed(partial(biclusters, context), 2)
        report.seconds(f"{name}: {len(clusters):,}, with densities", seconds)
        report.seconds("  slider and map", timed(partial(slide, clusters, (0, 1), Settings()))[0])
        merging(report, clusters, 0.3)
        for_everyone(report, context, clusters)


if __name__ == "__main__":
    results = Report()
    for part in [millions] if MILLIONS else [millions, skewed, rivals, lastfm, tables]:
        part(results)
    results.close()
