"""What the benchmarks share: timing, the yardstick, the data and a table of results."""

import math
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from vrviz_engine.context import Context
from vrviz_engine.readers import ReadOptions, read

DATA = Path(__file__).parents[2] / "shared" / "data"
#: Seconds that the yardstick took where the rivals that cannot be installed were timed.
YARDSTICK_THEN = 0.31
#: With `--cpu`, time is that of all threads, which is steadier on a busy machine.
CPU = "--cpu" in sys.argv or "VRVIZ_BENCHMARK_CPU" in os.environ
#: With `--millions N`, a script runs only its largest input, at that size.
MILLIONS = int(sys.argv[sys.argv.index("--millions") + 1]) if "--millions" in sys.argv else 0
clock = time.process_time if CPU else time.perf_counter


def timed[T](job: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    """The least of `repeats` timings, so that the first may compile, and the job's result."""
    best = math.inf
    for _ in range(repeats):
        start = clock()
        result = job()
        best = min(best, clock() - start)
    return best, result


@cache
def table(name: str, options: ReadOptions | None = None) -> Context:
    """A public data set, such as `baskets/mushroom.dat`."""
    if not DATA.is_dir():
        sys.exit(f"The benchmarks need the public data sets in {DATA}.")
    context = read(DATA / name, options or ReadOptions()).context
    assert isinstance(context, Context)
    return context


def rows_of(context: Context) -> list[list[int]]:
    return [context.row(g).tolist() for g in range(len(context.objects))]


def pyfim_count(context: Context, min_objects: int = 1, repeats: int = 3) -> float:
    """Seconds that pyfim needs to count the closed sets of at least `min_objects` rows."""
    import fim

    rows = rows_of(context)
    return timed(lambda: fim.fpgrowth(rows, target="c", supp=-min_objects, report="#"), repeats)[0]


@cache
def yardstick() -> float:
    """Seconds that pyfim needs, here and now, to count the concepts of mushroom."""
    return pyfim_count(table("baskets/mushroom.dat"))


def scaled(seconds: float) -> float:
    """A rival's recorded time, as it would be here and now."""
    return seconds * yardstick() / YARDSTICK_THEN


def peak_megabytes() -> float:
    """The most memory that this process has held."""
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


class Report:
    """Prints each result beside its target as it comes, and counts the targets missed."""

    def __init__(self) -> None:
        self.missed = 0

    def section(self, title: str) -> None:
        print(f"\n{title:<58}{'result':>14}{'target':>14}")

    def row(self, what: str, result: str, target: str = "", met: bool = True) -> None:
        self.missed += not met
        verdict = "  MISSED" if not met else "  ok" if target else ""
        print(f"  {what:<56}{result:>14}{target:>14}{verdict}".rstrip(), flush=True)

    def seconds(self, what: str, result: float, most: float | None = None) -> None:
        target = "" if most is None else duration(most)
        self.row(what, duration(result), target, most is None or result <= most)

    def at_most(self, what: str, result: float, most: float, unit: str = "") -> None:
        shown = [f"{round(value, 2):,.6g} {unit}".rstrip() for value in (result, most)]
        self.row(what, *shown, met=result <= most)

    def close(self) -> None:
        """End the script, with status 1 if a target was missed."""
        print(f"\n{self.missed} missed." if self.missed else "\nEvery target is met.")
        sys.exit(1 if self.missed else 0)
