"""Covers, the lattice and rules against their targets; `--cpu` if busy."""

import gc
import json
import multiprocessing
import statistics
import tempfile
from pathlib import Path

from common import (
    DATA,
    MILLIONS,
    Report,
    clock,
    peak_megabytes,
    pyfim_count,
    scaled,
    table,
    timed,
    yardstick,
)
from reading import write_baskets

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.concepts.lattice import count_concepts
from vrviz_engine.concepts.warm import warm_up
from vrviz_engine.context import Context
from vrviz_engine.measures import Measure
from vrviz_engine.readers import read
from vrviz_engine.rules import rule_sources, rules_of
from vrviz_engine.session import commands
from vrviz_engine.session.session import Session
from vrviz_engine.session.snapshot import Status
from vrviz_engine.settings import Settings

MUSHROOM, CHESS, RETAIL = (f"baskets/{name}.dat" for name in ("mushroom", "chess", "retail"))
LANES = 6
#: Seconds of fcaR 2.1.1's GreConD, and of LCM 5.3, where the yardstick took its recorded time.
FCAR = {
    MUSHROOM: 0.43,
    CHESS: 0.24,
    "roles/firewall1.txt": 0.015,
    "roles/apj.txt": 0.67,
    "roles/customer.txt": 0.63,
    "roles/americas_large.txt": 13.3,
}
LCM = {(MUSHROOM, 1): 0.28, (MUSHROOM, 82): 0.125, (CHESS, 1598): 0.18}


def short(name: str) -> str:
    return name.partition("/")[2].partition(".")[0]


def prepare() -> None:
    """Load the kernels, and keep the libraries' objects out of the collector's rounds."""
    warm_up()
    # Long rows have kernels of their own.
    cover(table("roles/firewall1.txt"), Settings(measure=Measure.COVERAGE)).snapshot()
    gc.freeze()


def cover(context: Context, settings: Settings) -> Session:
    session = Session(ConceptGround(context), settings)
    session.execute(commands.RunToEnd())
    return session


def iterations(session: Session, most: int) -> list[float]:
    """Seconds for each acceptance and the next snapshot, as the viewer asks for them."""
    times, snapshot = [], session.snapshot()
    while snapshot.status is Status.OPEN and len(times) < most:
        start = clock()
        snapshot = session.apply(commands.Accept())
        times.append(clock() - start)
    return times


def retail() -> tuple[float, float]:
    """In a process of its own, so that the memory is retail's."""
    prepare()
    context, times = table(RETAIL), []
    for _ in range(3):
        gc.collect()  # else one run pays for clearing away the last
        times.append(timed(lambda: len(cover(context, Settings()).snapshot().members()), 1)[0])
    return min(times), peak_megabytes()


def optcover(report: Report) -> None:
    report.section("OPTCOVER")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        seconds, megabytes = pool.apply(retail)
    report.seconds("retail, whole cover", seconds, 2)
    report.at_most("retail, memory with reading", round(megabytes), 500, "MB")
    prepare()
    seconds, _ = timed(lambda: cover(table(MUSHROOM), Settings()).snapshot().members(), 5)
    report.seconds("mushroom, whole cover (a tenth of pyfim's count)", seconds, yardstick() / 10)
    for name in MUSHROOM, CHESS:
        ground = ConceptGround(table(name))
        for measure in Measure:
            gc.collect()  # else an iteration pays for clearing away the last session
            times = iterations(Session(ground, Settings(measure=measure), lanes=LANES), 600)
            if (name, measure) == (MUSHROOM, Measure.BOND):
                report.seconds("mushroom, bond, median iteration", statistics.median(times), 0.001)
            report.seconds(
                f"{short(name)}, {measure}, worst of {len(times)} iterations", max(times), 0.1
            )


def history(report: Report) -> None:
    report.section("A long history (retail)")
    ground, costs = ConceptGround(table(RETAIL)), []
    for length in 10, 10_000:
        session = Session(ground, lanes=LANES)
        iterations(session, length)
        costs.append(timed(session.snapshot, 200)[0])
    report.at_most("snapshot after 10,000 iterations, over that after 10", costs[1] / costs[0], 1.5)
    whole = timed(gc.collect)[0]
    del session
    gc.collect()
    report.seconds("what those add to a full garbage collection", whole - timed(gc.collect)[0])


def grecond(report: Report) -> None:
    report.section("GreConD (half of fcaR's time, scaled)")
    for name, rival in FCAR.items():
        seconds, session = timed(lambda n=name: cover(table(n), Settings(strategy="grecond")), 5)
        report.seconds(
            f"{short(name)}: {session.step.accepted} concepts", seconds, scaled(rival) / 2
        )


def minimum(report: Report) -> None:
    report.section("minimum")
    for name, facts in json.loads((DATA / "expected.json").read_text()).items():
        if goal := facts.get("minimum") or facts.get("best_known"):
            seconds, session = timed(
                lambda n=name: cover(table(n), Settings(strategy="minimum")), 2
            )
            bound, proved = session.snapshot().bound, "minimum" in facts
            what = f"{short(name)}: {bound.size} concepts, at least {bound.lower_bound}"
            if bound.size > goal or (proved and not bound.optimal):
                report.row(what, str(bound.size), f"{goal}, proved" if proved else str(goal), False)
            report.seconds(what, seconds, 2 if proved else 1)


def lattice(report: Report) -> None:
    report.section("All concepts (half of LCM, scaled, or of pyfim)")
    for (name, least), lcm in LCM.items():
        seconds, count = timed(lambda n=name, k=least: count_concepts(table(n), k), 5)
        rival = min(scaled(lcm), pyfim_count(table(name), least))
        report.seconds(f"{short(name)}, {least:,} or more objects: {count:,}", seconds, rival / 2)


def rules(report: Report) -> None:
    report.section("Rules")
    for name in MUSHROOM, RETAIL:
        ground = ConceptGround(table(name))
        snapshot = Session(ground).apply(commands.RunToEnd())
        seconds, count = timed(lambda g=ground, s=snapshot: len(rules_of(g, rule_sources(g, s))), 2)
        report.seconds(f"{short(name)}: all {count:,}", seconds)


def baskets(millions: int) -> tuple[float, int, float]:
    """In a process of its own, like `retail`."""
    prepare()
    with tempfile.TemporaryDirectory() as folder:
        write_baskets(path := Path(folder, "million.dat"), millions)
        context = read(path).context
    seconds, count = timed(lambda: len(cover(context, Settings()).snapshot().members()), 1)
    return seconds, count, peak_megabytes()


def large(report: Report) -> None:
    millions = MILLIONS or 1
    report.section(f"{millions} million baskets, {10 * millions} million crosses")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        seconds, count, megabytes = pool.apply(baskets, [millions])
    report.seconds(f"whole cover: {count:,} concepts", seconds)
    report.row("memory with reading", f"{megabytes:,.0f} MB")


if __name__ == "__main__":
    results = Report()
    parts = optcover, history, grecond, minimum, lattice, rules, large
    for part in [large] if MILLIONS else parts:
        part(results)
    results.close()
