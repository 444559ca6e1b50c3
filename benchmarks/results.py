"""Time the command line as a whole process, the rules, and every export."""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from common import DATA, Report, timed

import vrviz
from vrviz.text import font_files
from vrviz_engine import exports
from vrviz_engine.exports.results import Results
from vrviz_engine.rules import RuleFilter

SOURCES = {
    "groceries": partial(vrviz.load, DATA / "baskets/groceries.csv", layout="baskets"),
    "mushroom": partial(vrviz.load, DATA / "baskets/mushroom.dat"),
    "retail": partial(vrviz.load, DATA / "baskets/retail.dat"),
}
SUPPORT = 0.001


def process_seconds(*arguments: str) -> float:
    """The least wall time of five runs."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    report = Report()
    report.section("The command line, whole process")
    report.seconds("python -c 'import numba', for scale", process_seconds("-c", "import numba"))
    for line, most in ("--help", 0.2), ("info zoo", 1), ("cover zoo", 1), ("rules zoo", 1):
        report.seconds(f"vrviz {line}", process_seconds("-m", "vrviz", *line.split()), most)

    report.section(f"The rules of a bond cover, support {SUPPORT} or more")
    covers = {name: vrviz.cover(load()) for name, load in SOURCES.items()}
    for name, cover in covers.items():
        results, wanted = Results(cover.exploration), RuleFilter(min_support=SUPPORT)
        for kind, find in ("rules", results.rules), ("basis", results.basis):
            seconds, rules = timed(partial(find, wanted), 2)
            report.seconds(f"{name}: {kind}, {len(rules):,}", seconds)

    report.section("Exports of groceries, in a running program")
    exploration, fonts = covers["groceries"].exploration, font_files(None, bold=False)
    tables = [(x, what) for what in ("concepts", "rules", "roles") for x in ("csv", "xlsx", "json")]
    figures = [("png", what) for what in ("blocks", "diagram", "coverage", "rules", "map")]
    others = [("svg", "blocks"), ("pdf", "blocks"), ("csv", "factors"), ("cxt", "context")]
    with tempfile.TemporaryDirectory() as folder:
        for suffix, what in (*tables, *figures, *others, ("html", "report")):
            path = Path(folder, f"out.{suffix}")
            job = partial(exports.export, exploration, path, what, True, fonts=fonts)
            report.seconds(f"{what} as .{suffix}", timed(job, 2)[0])
    report.close()


if __name__ == "__main__":
    main()
