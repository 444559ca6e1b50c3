"""Reading files, saving work and journalling it. Run as `python benchmarks/reading.py`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import DATA, Report, peak_megabytes, table, timed

from vrviz_engine.readers import ReadOptions, read

BASKETS, SIZE, ITEMS = 1_000_000, 10, 50_000
PUBLIC = {
    "uci/zoo.csv": ReadOptions(),
    "uci/mushroom.cxt": ReadOptions(),
    "baskets/groceries.csv": ReadOptions(),
    "baskets/retail.dat": ReadOptions(),
    "roles/americas_large.txt": ReadOptions(),
    "triples/lastfm.tsv": ReadOptions(columns=("1", "2", "3")),
}


def write_baskets(path: Path, millions: int = 1) -> None:
    """Baskets of distinct items, some far commoner than others: numbers, or names in a CSV."""
    rng = np.random.default_rng(0)
    stem, separator = ("item ", ",") if path.suffix == ".csv" else ("", " ")
    names = np.array([f"{stem}{number}" for number in range(ITEMS)], object)
    with path.open("w") as file:
        for _ in range(100 * millions):
            ranks = (rng.random((BASKETS // 100, SIZE)) ** 3 * ITEMS / SIZE).astype(int)
            rows = names[ranks * SIZE + np.arange(SIZE)]
            file.writelines(separator.join(row) + "\n" for row in rng.permuted(rows, axis=1))


def read_afresh(path: Path) -> list[float]:
    """Seconds, peak megabytes, items and crosses, in a new process that has yet to load numba."""
    command = [sys.executable, __file__, "--read", str(path), *sys.argv[1:]]
    return list(map(float, subprocess.check_output(command).split()))


def reading(report: Report, folder: Path) -> None:
    report.section("Reading, in a new process")
    for name in ("million.dat", "million.csv"):
        write_baskets(folder / name)
        seconds, megabytes, items, crosses = read_afresh(folder / name)
        assert (items, crosses) == (ITEMS, BASKETS * SIZE)
        report.seconds(f"{name}: a million baskets, ten million crosses", seconds, 10)
        report.at_most(f"{name}: peak memory", round(megabytes), 1500, "MB")
    report.section("Reading public data")
    for name, options in PUBLIC.items():
        report.seconds(name, timed(lambda n=name, o=options: read(DATA / n, o), 2)[0])


def keeping(report: Report, folder: Path) -> None:
    from vrviz_engine.saving import Journal, load, open_exploration, save
    from vrviz_engine.session import commands

    report.section("Keeping a cover of retail")
    exploration, path = open_exploration(DATA / "baskets/retail.dat"), folder / "retail.vrviz"
    session, journal = exploration.session(), Journal(folder, exploration)

    def journalled(command: commands.Command) -> float:
        session.execute(command)
        return timed(journal.sync, 1)[0]

    report.seconds("journal: the first decision, with the data", journalled(commands.Accept()))
    report.seconds("journal: the second", journalled(commands.Accept()))
    report.seconds("journal: a run to the end", journalled(commands.RunToEnd()))
    concepts = session.step.accepted
    report.seconds("journal: a command after that", journalled(commands.Back()))
    journal.discard()
    report.seconds(f"save {concepts:,} concepts", timed(lambda: save(exploration, path), 2)[0])
    report.row("size of the file", f"{path.stat().st_size / 1e6:.1f} MB")
    report.seconds("load", timed(lambda: load(path), 2)[0])


def main() -> None:
    if sys.argv[1:2] == ["--read"]:
        seconds, dataset = timed(lambda: read(sys.argv[2]), 1)
        print(
            seconds, peak_megabytes(), len(dataset.context.attributes), dataset.context.incidences
        )
        return
    table("uci/zoo.cxt")  # Stops at once if the public data are missing.
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        reading(report, Path(folder))
        keeping(report, Path(folder))
    report.close()


if __name__ == "__main__":
    main()
