"""Run every benchmark, one after another: `python benchmarks/all.py [NAME ...] [--cpu]`.

The status is 1 if any of them missed a target or failed.
"""

import argparse
import os
import platform
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
SCRIPTS = sorted({path.stem for path in HERE.glob("*.py")} - {"all", "common"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SCRIPTS))
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SCRIPTS):
        parser.error(f"there is no benchmark {min(unknown)}; there are {', '.join(SCRIPTS)}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    environment = os.environ | ({"VRVIZ_BENCHMARK_CPU": "1"} if options.cpu else {})
    lines, statuses = [], []
    for name in options.names or SCRIPTS:
        print(f"\n{f' {name} ':=^92}", flush=True)
        start = time.monotonic()
        statuses.append(subprocess.call([sys.executable, HERE / f"{name}.py"], env=environment))
        verdict = "missed a target, or failed" if statuses[-1] else "ok"
        lines.append(f"{name:<14}{time.monotonic() - start:>5.0f} s  {verdict}")
    print("", *lines, sep="\n")
    sys.exit(any(statuses))


if __name__ == "__main__":
    main()
