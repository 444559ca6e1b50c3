"""Keep a viewer running. This process stays small: it loads neither graphics nor the engine.

The viewer's output comes through one pipe. A line that begins with `BEAT` says that it is well;
every other line, a native crash's last words too, goes to the log.
"""

import logging
import math
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import NamedTuple

from vrviz.cli import BAD_INPUT
from vrviz.cli.output import plain

#: Followed by the key of the entry that is being worked on, if one is.
BEAT = "\x06"
#: Seconds that a viewer may take to its first frame, and to end when it is asked to.
STARTING, ENDING = 120.0, 3.0
#: The longest pause between two starts, and how long a viewer must last to be forgiven.
LONGEST_PAUSE = STEADY = 60.0
#: An entry is left out once the viewer has died this many times running while working on it.
STRIKES = 3
LOG_BYTES, OLD_LOGS, LINE_BYTES = 1 << 20, 2, 2000
_TICK = 0.05

_log = logging.getLogger(__name__)


class Start(NamedTuple):
    """What a viewer is told of those before it."""

    seconds: float
    restarts: int
    shunned: list[str]


def pause_after(failures: int) -> float:
    """
    >>> [pause_after(n) for n in (1, 2, 3, 4, 5000)]
    [0.0, 1.0, 2.0, 4.0, 60.0]
    """
    return 0.0 if failures < 2 else min(2.0 ** min(failures - 2, 30), LONGEST_PAUSE)


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    """And to standard error. A full disk loses lines, and nothing else."""
    handlers: list[logging.Handler] = [
        RotatingFileHandler(path, "a", LOG_BYTES, OLD_LOGS, "utf-8", delay=True),
        logging.StreamHandler(sys.stderr),
    ]
    logging.raiseExceptions = False
    _log.setLevel(logging.INFO)
    for handler in handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
        _log.addHandler(handler)
    try:
        yield
    finally:
        for handler in handlers:
            _log.removeHandler(handler)
            handler.close()


class Child:
    def __init__(self, command: Sequence[str]) -> None:
        # In a session of its own, so that Ctrl-C reaches only the supervisor.
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self.started = time.monotonic()
        self.beat: float | None = None
        self.suspect = ""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as pipe:
            while line := pipe.readline(LINE_BYTES):
                # A beat may land in the middle of a line that another thread is writing.
                words, beat, suspect = line.decode(errors="replace").rstrip().partition(BEAT)
                if words:
                    _log.info("%s", plain(words))
                if beat:
                    if self.beat is None:
                        _log.info("viewer %d is up", self.process.pid)
                    self.beat, self.suspect = time.monotonic(), suspect

    def end(self, patience: float) -> int:
        try:
            self.process.terminate()
            self.process.wait(patience)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self._listener.join(1)
        return self.process.wait()


class Supervisor:
    def __init__(
        self, command: Callable[[Start], Sequence[str]], hang: float, duration: float | None = None
    ) -> None:
        self._command, self._hang = command, hang
        self._began = time.monotonic()
        self._until = self._began + (math.inf if duration is None else duration)

    def stop(self, *_: object) -> None:
        self._until = -math.inf

    def run(self) -> int:
        """Until it is signalled, its time is up or the operator ends it. Gives the exit status."""
        before = {each: signal.signal(each, self.stop) for each in (signal.SIGTERM, signal.SIGINT)}
        try:
            return self._keep_up()
        finally:
            for each, handler in before.items():
                signal.signal(each, handler)

    def _keep_up(self) -> int:
        suspects, shunned = deque[str](maxlen=STRIKES), list[str]()
        restarts, failures, ever_up = 0, 0, False
        while self._wait(pause_after(failures)):
            child = Child(self._command(Start(time.monotonic() - self._began, restarts, shunned)))
            _log.info("viewer %d started", child.process.pid)
            hung = False
            try:
                hung = self._watch(child)
            finally:
                status = child.end(0 if hung else ENDING)
            ever_up |= child.beat is not None
            if not self._wait(0) or (status == 0 and not hung):
                break
            if status == BAD_INPUT and not ever_up:
                return BAD_INPUT  # It has said what is wrong, and somebody is there to read it.
            lasted = child.beat is not None and child.beat - child.started > STEADY
            restarts, failures = restarts + 1, 1 if lasted else failures + 1
            cause = "hung" if hung else f"ended with status {status}"
            pause = pause_after(failures)
            _log.warning("viewer %d %s; restarting in %g s", child.process.pid, cause, pause)
            suspects.append(child.suspect)
            if child.suspect and suspects.count(child.suspect) == STRIKES:
                shunned = [*shunned, child.suspect]
                _log.warning("%s is skipped: it brings the viewer down", child.suspect)
        _log.info("the exhibit has ended")
        return 1 if restarts and not ever_up else 0

    def _watch(self, child: Child) -> bool:
        """Until it ends or is to be ended. Says whether it hangs."""
        while child.process.poll() is None and self._wait(_TICK):
            since, allowed = (child.beat, self._hang) if child.beat else (child.started, STARTING)
            if time.monotonic() - since > allowed:
                return True
        return False

    def _wait(self, seconds: float) -> bool:
        """Says whether to go on."""
        end = time.monotonic() + seconds
        while (now := time.monotonic()) < min(end, self._until):
            time.sleep(min(_TICK, end - now))
        return now < self._until
