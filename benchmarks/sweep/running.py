"""Run one job under a time-out, and take its time and memory. Linux only."""

import ctypes
import gc
import math
import multiprocessing
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from common import CPU, clock

from sweep.jobs import FILES, JOBS, Job
from sweep.rivals import RIVALS

#: A size that loads or compiles a job's kernels, and takes no time besides.
TINY = 0.01
#: Seconds in which a job must answer Ctrl-C.
_GRACE = 0.5
#: A job is run up to three times within this many seconds, and the best time kept.
_BRIEF = 0.5
_NAMED = {job.name: job for job in (*JOBS, *RIVALS)}


class Outcome(NamedTuple):
    seconds: float = 0
    megabytes: float = 0
    result: int = 0
    #: "time-out", or an error.
    fault: str = ""


def _memory(field: str) -> float:
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _ends(pid: int, wait: Callable[[float], object], limit: float) -> bool:
    """Whether `wait` comes true within `limit` seconds: with --cpu, of the process's own time."""

    def now() -> float:
        if not CPU:
            return time.perf_counter()
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    start = now()
    while not wait(0.1):
        if now() - start > limit:
            return False
    return True


def _measure(job: Job, source: Any, case: Any) -> Outcome:
    """The memory is the most that the job adds to the process."""
    gc.freeze()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Forget the earlier peak.
    before, start = _memory("VmRSS"), clock()
    result = job.run(source, case)
    return Outcome(clock() - start, _memory("VmHWM") - before, job.size(result))


def _serve(pipe: Connection, folder: Path, seed: int) -> None:
    from sweep.inputs import MOST_CELLS, Case

    warnings.simplefilter("ignore")
    case_of = cache(lambda shape, size: Case(folder, shape, size, seed))

    def answer(name: str, shape: str, size: float, as_line: bool) -> object:
        job, case = _NAMED[name], case_of(shape, size)
        if job.spelt and case.height * case.width > MOST_CELLS:
            return None
        if as_line:
            words = [
                word.format(least=case.least, out=case.folder / "out") for word in job.line.split()
            ]
            return [*words, str(case.file(FILES.get(job.source, job.source)))]
        source = case.file(job.source) if "." in job.source else getattr(case, job.source)
        pipe.send("started")
        first = _measure(job, source, case)
        times = [first.seconds]
        while size != TINY and len(times) < 3 and sum(times) < _BRIEF:
            times.append(_measure(job, source, case).seconds)
        return first._replace(seconds=min(times))

    # pyfim answers one Ctrl-C with two exceptions; the runner then starts another worker.
    with suppress(EOFError, KeyboardInterrupt):
        while request := pipe.recv():
            try:
                reply = answer(*request)
            except (KeyboardInterrupt, Exception) as error:
                reply = Outcome(fault=f"{type(error).__name__}: {error}")
            pipe.send(reply)


class Runner:
    """Inputs and jobs live in a second process, so that one that will not stop can be ended."""

    def __init__(self, folder: Path, seed: int) -> None:
        self._folder, self._seed = folder, seed
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far = context.Pipe()
        self._worker = context.Process(target=_serve, args=(far, self._folder, self._seed))
        self._worker.start()
        far.close()
        self._warm = set[str]()

    def close(self) -> None:
        self._worker.kill()
        self._worker.join()

    def warm(self, job: Job) -> Outcome | None:
        self._warm.add(job.name)
        return self.in_python(job, "tall", TINY, math.inf)

    def in_python(self, job: Job, shape: str, size: float, limit: float) -> Outcome | None:
        """None if the input would be too large to spell out."""
        if job.name not in self._warm:
            self.warm(job)
        self._pipe.send((job.name, shape, size, False))
        if (reply := self._pipe.recv()) != "started":
            return reply
        if _ends(self._worker.pid, self._pipe.poll, limit):
            return self._pipe.recv()
        os.kill(self._worker.pid, signal.SIGINT)
        try:
            if _ends(self._worker.pid, self._pipe.poll, _GRACE) and self._pipe.recv():
                return Outcome(limit, fault="time-out")
        except EOFError:
            pass
        self.close()
        self._start()
        return Outcome(limit, fault="time-out, and deaf to Ctrl-C")

    def as_process(self, job: Job, shape: str, size: float, limit: float) -> Outcome | None:
        self._pipe.send((job.name, shape, size, True))
        words = self._pipe.recv()
        return whole_process(words, limit) if isinstance(words, list) else words


def whole_process(words: list[str], limit: float) -> Outcome:
    """`vrviz` from its start to its exit, with the most memory that it held."""
    start, command = time.perf_counter(), [sys.executable, "-m", "vrviz", *words]
    with (
        tempfile.TemporaryFile("w+") as notes,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=notes) as process,
    ):

        def has_closed(seconds: float) -> bool:
            ready = select.select([process.stdout], [], [], seconds)[0]
            return bool(ready) and not os.read(process.stdout.fileno(), 1 << 20)

        if not _ends(process.pid, has_closed, limit):
            process.kill()
            return Outcome(limit, fault="time-out")
        _, status, usage = os.wait4(process.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime if CPU else time.perf_counter() - start
        notes.seek(0)
        fault = f"failed: {notes.read().strip().splitlines()[-1:]}" if status else ""
    return Outcome(seconds, usage.ru_maxrss / 1024, fault=fault)
