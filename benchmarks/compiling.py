"""The very first run, when numba's cache is empty. Linux only."""

import os
import tempfile
from pathlib import Path

from common import Report
from sweep.jobs import JOBS
from sweep.running import TINY, Runner, whole_process

PATIENCE = 300


def main() -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = str(Path(folder, "cache"))
        report.section("With an empty cache")
        first = whole_process(["cover", "zoo"], PATIENCE)
        assert not first.fault, first.fault
        report.seconds("vrviz cover zoo", first.seconds, 20)
        report.section("What each further job adds, if half a second or more")
        runner, total = Runner(Path(folder), 0), first.seconds
        try:
            for job in JOBS:
                cold, warm = runner.warm(job), runner.in_python(job, "tall", TINY, PATIENCE)
                assert not cold.fault, cold.fault
                total += (seconds := cold.seconds - warm.seconds)
                if seconds >= 0.5:
                    report.seconds(job.name, seconds, 20)
        finally:
            runner.close()
        kernels = len(list(Path(folder).rglob("*.nbc")))
        report.seconds(f"all together: {kernels} kernels, and the libraries' imports", total)
    report.close()


if __name__ == "__main__":
    main()
