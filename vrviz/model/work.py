"""The render thread's side of the engine: ask, and later see what came of it."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from vrviz.model.jobs import Job
from vrviz.model.keeper import Keeper, Opener, Shown
from vrviz.model.notices import Notices
from vrviz_engine.progress import Progress
from vrviz_engine.session import commands
from vrviz_engine.session.snapshot import Status

#: A key held down must not queue more than can be watched.
BACKLOG = 32
#: Seconds between two glances at a run.
GLANCE = 0.1
_MOVES = (commands.Back, commands.GoTo, commands.Configure)


@dataclass(frozen=True)
class Task:
    job: Job[bool]
    #: Called on the render thread with why it failed, or None. Not called if it was cancelled.
    then: Callable[[str | None], None] | None
    #: Whether it goes on until it is finished or stopped, holding up all that follows.
    long: bool
    #: Whether it writes a file, and so changes nothing that a press could mean.
    writing: bool
    #: What to say if it is given up for taking too long. Without this, it cannot be.
    abandoned: str


class Work:
    def __init__(self, notices: Notices, pace: float, durable: bool) -> None:
        self.keeper = Keeper(durable)
        self.shown: Shown | None = None
        self.playing = False
        self.tasks: deque[Task] = deque()
        self._notices, self._pace, self._waited = notices, pace, 0.0
        self._thread = ThreadPoolExecutor(1, "vrviz-engine")

    @property
    def running(self) -> bool:
        return any(task.long for task in self.tasks)

    @property
    def stepping(self) -> bool:
        """Whether the engine is at something brief."""
        return bool(self.tasks) and not any(task.long or task.writing for task in self.tasks)

    def submit(
        self,
        work: Callable[[Progress], object],
        then: Callable[[str | None], None] | None = None,
        long: bool = False,
        writing: bool = False,
        abandoned: str = "",
    ) -> None:
        """Do `work` on the engine thread, after all that was asked before it."""

        def run(progress: Progress) -> bool:
            progress.check()
            work(progress)
            return True

        self.tasks.append(Task(Job(self._thread, run), then, long, writing, abandoned))

    def open(self, opener: Opener, then: Callable[[str | None], None] | None = None) -> None:
        self.stop()
        self.submit(partial(self.keeper.open, opener), then, long=True)

    def send(
        self, command: commands.Command, then: Callable[[str | None], None] | None = None
    ) -> None:
        self.playing = False
        if self.running:
            if not isinstance(command, _MOVES):
                self._notices.say("Wait for this to finish, or stop it first.")
                return
            self.stop()
        if len(self.tasks) < BACKLOG:
            self._execute(command, then)

    def _execute(
        self, command: commands.Command, then: Callable[[str | None], None] | None = None
    ) -> None:
        long = isinstance(command, commands.RUNS)
        abandoned = "" if long else "Stopped. The cover is as it was."
        self.submit(partial(self.keeper.execute, command), then, long, abandoned=abandoned)

    def play(self) -> None:
        self.playing, self._waited = True, self._pace

    def stop(self) -> bool:
        """Pause, and cancel long work. Says whether there was anything to stop."""
        stopped, self.playing = self.playing or self.running, False
        for task in self.tasks:
            if task.long:
                task.job.progress.cancel()
        return stopped

    def abandon(self, patience: float) -> bool:
        """Give up the task in hand, if it may be and has taken longer than `patience`."""
        if (
            overdue := bool(self.tasks and self.tasks[0].abandoned)
            and self.tasks[0].job.age > patience
        ):
            self.tasks[0].job.progress.cancel()
            self.playing = False
        return overdue

    def update(self, seconds: float) -> list[Callable[[], None]]:
        """Take in what the engine has done. Call the results once `shown` has been acted on."""
        finished = []
        while self.tasks and self.tasks[0].job.future.done():
            finished.append(self.tasks.popleft())
        before, self.shown = self.shown, self.keeper.shown
        if self.shown and self.shown.failure and not (before and before.failure):
            self._notices.warn(self.shown.failure)
        sequels: list[Callable[[], None]] = []
        for task in finished:
            done, failure = task.job.outcome()
            if failure:
                self.playing = False
                self._notices.warn(failure)
            elif task.abandoned and not done:
                self._notices.warn(task.abandoned)
            if task.then and (done or failure):
                sequels.append(partial(task.then, failure))
        if self.tasks:
            job = self.tasks[0].job
            if job.age // GLANCE != (job.age + seconds) // GLANCE:
                self.keeper.watched = True
            job.age += seconds
        elif self.playing:
            self._tick(seconds)
        return sequels

    def _tick(self, seconds: float) -> None:
        self._waited += seconds
        if self.shown is None or self.shown.snapshot.status is not Status.OPEN:
            self.playing = False
        elif self._waited >= self._pace:
            self._waited = 0.0
            self._execute(commands.Accept(automatic=True))

    def close(self) -> None:
        """Decisions and exports that are still queued are carried out first."""
        self.stop()
        self._thread.submit(self.keeper.close)
        self._thread.shutdown()
