"""The whole model: the engine's work, the study of it, and how the person is driving."""

from functools import partial
from typing import NamedTuple

from vrviz.model.compiling import Compiling
from vrviz.model.jobs import Jobs
from vrviz.model.notices import Notices
from vrviz.model.study import Study
from vrviz.model.table import Table
from vrviz.model.targets import Area
from vrviz.model.work import Work
from vrviz_engine.progress import Progress, giving_way
from vrviz_engine.session.history import Step

#: Seconds after which work gets a small sign, and after which it gets its progress shown.
SIGN, PATIENCE = 0.02, 0.4


class Activity(NamedTuple):
    stage: str
    fraction: float | None


class Model:
    def __init__(self, pace: float, durable: bool) -> None:
        """Without `durable`, nothing is journalled: for pictures and exhibits."""
        self.notices = Notices()
        self.jobs = Jobs(self.notices)
        self.work = Work(self.notices, pace, durable)
        self.study: Study | None = None
        self.table: Table | None = None
        self.area = Area.CONES
        #: The device last used, which hints are worded for.
        self.source = "keyboard"
        self._compiling = Compiling()

    @property
    def idle(self) -> bool:
        return not (self.work.tasks or self.jobs.running)

    @property
    def waiting(self) -> bool:
        """Whether something asked for is overdue, if only just."""
        tasks = self.work.tasks
        return any(job.age > SIGN for job in (*self.jobs.running, *(t.job for t in tasks)))

    @property
    def activity(self) -> Activity | None:
        """The oldest work that is keeping the person waiting."""
        jobs = [*(task.job for task in self.work.tasks), *self.jobs.running]
        slow = [job.progress for job in jobs if job.age > PATIENCE or self.study is None]
        if not slow:
            return None
        if self._compiling:
            return Activity("Compiling; only the first run does this", None)
        fraction = slow[0].fraction
        return Activity(slow[0].stage or "Working", fraction and round(fraction, 2))

    def abandon(self) -> bool:
        """Give up a step or an export whose progress is on show."""
        return self.work.abandon(PATIENCE)

    def stop(self) -> bool:
        """Pause, and cancel whatever is taking long. Says whether there was anything."""
        stopped = self.abandon() | self.work.stop()
        return stopped or (self.study is not None and self.study.withdraw(PATIENCE))

    def update(self, seconds: float) -> None:
        self.notices.update(seconds)
        self.jobs.update(seconds)
        sequels = self.work.update(seconds)
        if (shown := self.work.shown) is not None:
            if self.study is None or self.study.board is not shown.board:
                before, self.study = self.study, Study(shown, self.jobs)
                self.table, self.area = Table(self.study, self.jobs), Area.CONES
                if before is not None and before.board.dataset is shown.board.dataset:
                    self.study.floor.as_map = before.floor.as_map
                elif before is not None:
                    steps = list(before.snapshot.acceptances)
                    self.jobs.run(partial(_let_go, steps), lambda _: None)
            self.study.update(shown)
        for sequel in sequels:
            sequel()
        if self.table is not None:
            if sequels and self.study is not None and shown is not None:
                self.study.update(shown)
            self.table.update()

    def close(self) -> None:
        self.jobs.cancel()
        self.work.close()
        self.jobs.close()
        self._compiling.close()


def _let_go(steps: list[Step], _: Progress) -> None:
    """Newest first, since each holds its parent: freed all at once, they would hold a frame."""
    for _step in giving_way(range(len(steps))):
        steps.pop()
