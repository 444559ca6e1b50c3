"""Work done beside the render thread, which only ever asks whether it is ready."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

from vrviz.model.notices import Notices
from vrviz_engine.errors import CancelledError, VrvizError
from vrviz_engine.progress import Progress

#: Long jobs, such as a search for triconcepts, must leave a thread for the floor.
THREADS = 6
_NOTHING = object()


class Job[V]:
    def __init__(self, pool: Executor, work: Callable[[Progress], V]) -> None:
        self.progress = Progress()
        #: Seconds since it was asked for, as its owner counts them.
        self.age = 0.0
        self.future: Future[V] = pool.submit(work, self.progress)

    def outcome(self) -> tuple[V | None, str | None]:
        """Once done: its value, or why it has none. A cancelled job has neither."""
        try:
            return self.future.result(), None
        except CancelledError:
            return None, None
        except VrvizError as error:
            return None, str(error)
        except MemoryError:
            return None, "There is not enough memory for that. Your work is unchanged."


class Jobs:
    """The threads that derived values share, and the jobs now on them."""

    def __init__(self, notices: Notices) -> None:
        self.notices = notices
        self.pool = ThreadPoolExecutor(THREADS, "vrviz-view")
        self.running: dict[Job[Any], Callable[[Job[Any]], None]] = {}

    def start[V](self, work: Callable[[Progress], V], done: Callable[[Job[V]], None]) -> Job[V]:
        """`done` is called on the render thread."""
        job = Job(self.pool, work)
        self.running[job] = done
        return job

    def run[V](self, work: Callable[[Progress], V], then: Callable[[V], None]) -> Job[V]:
        """Hand on the value if there is one, and show the failure if not."""

        def done(job: Job[V]) -> None:
            value, failure = job.outcome()
            if failure:
                self.notices.warn(failure)
            elif value is not None:
                then(value)

        return self.start(work, done)

    def update(self, seconds: float) -> None:
        for job in list(self.running):
            job.age += seconds
            if job.future.done():
                self.running.pop(job)(job)

    def cancel(self) -> None:
        for job in self.running:
            job.progress.cancel()

    def close(self) -> None:
        self.cancel()
        self.pool.shutdown(cancel_futures=True)


class Derived[V]:
    """A value that follows a key. The last one stays until the next is ready.

    One job runs at a time, and a change of key waits for it, so that a stream of changes still
    shows results. With `hasty`, a change cancels it.
    """

    def __init__(self, jobs: Jobs, hasty: bool = False) -> None:
        self.value: V | None = None
        self._jobs, self._hasty = jobs, hasty
        self._job: Job[V] | None = None
        self._wanted = self._started = self._held = _NOTHING

    @property
    def fresh(self) -> V | None:
        """The value, if it is for the key last wanted."""
        return self.value if self._held == self._wanted else None

    def want(self, key: object, compute: Callable[[Progress], V]) -> None:
        self._wanted = key
        if key == self._started:
            return
        if self._job is None:
            self._started = key
            self._job = self._jobs.start(compute, self._finish)
        elif self._hasty:
            self._abandon()

    def slower_than(self, seconds: float) -> bool:
        return self._job is not None and self._job.age > seconds

    def interrupt(self) -> None:
        """End the job early, and keep whatever it then returns as the value."""
        if self._job is not None:
            self._job.progress.cancel()

    def drop(self) -> None:
        self._abandon()
        self.value, self._wanted, self._held = None, _NOTHING, _NOTHING

    def _abandon(self) -> None:
        self._started = _NOTHING
        if self._job is not None:
            self._job.progress.cancel()

    def _finish(self, job: Job[V]) -> None:
        self._job = None
        value, failure = job.outcome()
        if self._started is not _NOTHING:
            self.value, self._held = value, self._started
            if failure:
                self._jobs.notices.warn(failure)
