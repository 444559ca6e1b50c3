"""Every job of the engine on generated data of six shapes, at a usual size and ten times that.

Ten times the input may cost twelve times the time and memory, or more if the result grows faster.
In Python a job meets every shape, and its memory is what it adds. To keep the sweep short, exports
and whole processes meet one shape each, in turn, unless --full is given. Linux only.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from common import Report, duration
from sweep.inputs import CROSSES, SHAPES
from sweep.jobs import JOBS, Job
from sweep.rivals import RIVALS
from sweep.running import Outcome, Runner

GROWTH = 12
#: Below these, a ratio is mostly noise and is not judged.
LEAST_SECONDS, LEAST_MEGABYTES = 0.1, 50
#: Megabytes that a job may find free within the process, so that it seems to need less.
SPARE = 10
#: A rival is stopped once it has had this many seconds, and twice ours.
RIVAL_SECONDS = 1
#: Seconds on top of the time-out, for starting a process and again for an export.
START = 2

Pair = list[Outcome | None]
Outcomes = dict[tuple[str, str], Pair]


def heading(title: str) -> None:
    columns = "usual", "ten times", "peak MB", "× time", "× memory", "× result"
    print(f"\n{title:<42}" + "".join(f"{column:>10}" for column in columns))


def line(report: Report, what: str, usual: Outcome | None, large: Outcome | None) -> None:
    cells = ["–" if x is None or x.fault else duration(x.seconds) for x in (usual, large)]
    miss = next((x.fault[:90] for x in (usual, large) if x and x.fault), "")
    if usual and large and not miss:
        slower = large.seconds / usual.seconds
        larger = max(large.megabytes, SPARE) / max(usual.megabytes, SPARE)
        more = large.result / usual.result if usual.result else 0
        cells += [f"{large.megabytes:,.0f}", f"{slower:.1f}", f"{larger:.1f}"]
        cells.append(f"{more:.1f}" if more else "")
        allowed = GROWTH * max(more / 10, 1)
        steep = {
            "time": slower > allowed and large.seconds > LEAST_SECONDS,
            "memory": larger > allowed and large.megabytes > LEAST_MEGABYTES,
        }
        miss = ", ".join(name for name, missed in steep.items() if missed)
    report.missed += bool(miss)
    figures = "".join(f"{cell:>10}" for cell in cells)
    print(f"  {what:<40}{figures:<60}{f'  MISSED: {miss}' * bool(miss)}".rstrip(), flush=True)


def both(run: Callable[..., Outcome | None], sizes: list[float], limit: float) -> Pair:
    """What fails at the usual size is not tried at the larger.

    The larger may take what a result that grows with the square would excuse, so that its growth
    is seen, but at most twelve time-outs.
    """
    usual = run(sizes[0], limit)
    if usual is None or usual.fault:
        return [usual, usual]
    return [usual, run(sizes[1], max(limit, GROWTH * min(10 * usual.seconds, limit)))]


def rivals(report: Report, runner: Runner, ours: Outcomes, sizes: list[float]) -> None:
    report.section("Against the rivals: at most half their time")
    for rival in RIVALS:
        if rival.module and not find_spec(rival.module):
            report.row(f"{rival.name} is not installed", "not run")
            continue
        for (name, shape), outcomes in ours.items():
            for size, own in zip(sizes, outcomes, strict=True):
                if name != rival.against or own is None:
                    continue
                theirs = runner.in_python(rival, shape, size, max(RIVAL_SECONDS, 2 * own.seconds))
                what = f"{name}, {shape} × {size:g}, {rival.name}"
                if theirs is None or (theirs.fault and not theirs.seconds):
                    report.row(f"{what}: {theirs.fault if theirs else 'too many cells'}", "not run")
                    continue
                if own.fault:
                    target = "time-out" if theirs.fault else duration(theirs.seconds / 2)
                    report.row(what, "time-out" if own.seconds else "failed", target, False)
                else:
                    ratio = f"{'over ' * bool(theirs.fault)}{theirs.seconds / own.seconds:,.1f}×"
                    report.seconds(f"{what}: {ratio}", own.seconds, theirs.seconds / 2)
                if theirs.fault:
                    break


def sweep(runner: Runner, jobs: list[Job], options: argparse.Namespace) -> Report:
    report, ours = Report(), Outcomes()
    sizes, shapes = [options.size, 10 * options.size], options.shape or list(SHAPES)
    print(f"Seed {options.seed}; the usual size is about {CROSSES * sizes[0]:,.0f} crosses.")
    print("A dash stands for a table too large to spell out, or for a miss.")
    turns = {
        job: shapes if options.full else [shapes[turn % len(shapes)]]
        for turn, job in enumerate(jobs)
    }
    heading("In Python")
    for job in jobs:
        for shape in turns[job] if job.is_export else shapes:
            run = partial(runner.in_python, job, shape)
            ours[job.name, shape] = both(run, sizes, options.limit + START * job.is_export)
            line(report, f"{job.name}: {shape}", *ours[job.name, shape])
    if not options.python:
        heading("As a whole process")
        for job in (job for job in jobs if job.line):
            for shape in turns[job]:
                run = partial(runner.as_process, job, shape)
                outcomes = both(run, sizes, options.limit + START + START * job.is_export)
                # The results are those that Python got.
                outcomes = [
                    outcome and outcome._replace(result=same.result)
                    for outcome, same in zip(outcomes, ours[job.name, shape], strict=True)
                ]
                line(report, f"{job.name}: {shape}", *outcomes)
    rivals(report, runner, ours, sizes)
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the jobs with one of these in their name")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="only this shape")
    parser.add_argument("--size", type=float, default=1, help="multiply the usual size")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=float, default=2, help="the usual size's time-out, seconds")
    parser.add_argument("--full", action="store_true", help="every shape for every job")
    parser.add_argument("--python", action="store_true", help="no whole processes")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options, start = parser.parse_args(), time.monotonic()
    jobs = [job for job in JOBS if any(word in job.name for word in options.words or [""])]
    if not jobs:
        parser.error(f"the jobs are: {'; '.join(job.name for job in JOBS)}")
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(Path(folder), options.seed)
        try:
            report = sweep(runner, jobs, options)
        finally:
            runner.close()
    print(f"\nThe sweep took {time.monotonic() - start:.0f} s.")
    report.close()


if __name__ == "__main__":
    main()
