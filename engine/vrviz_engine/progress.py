"""How long work reports on itself, is told to stop, and makes way for a frame."""

from collections.abc import Iterable, Iterator
from threading import RLock

import numpy as np

from vrviz_engine.errors import CancelledError

#: Held by a thread that must not be late. Each array call of its own lets go of the interpreter,
#: and to win that back from a busy thread, hundreds of times, would take longer than a frame.
RIGHT_OF_WAY = RLock()
#: Its holder may itself be waiting for the work, so nobody gives way for longer.
_COURTESY = 0.05


def give_way() -> None:
    if RIGHT_OF_WAY.acquire(timeout=_COURTESY):
        RIGHT_OF_WAY.release()


def giving_way[T](items: Iterable[T]) -> Iterator[T]:
    """For a long loop that must not be cancelled, or has no `Progress`."""
    for i, item in enumerate(items, 1):
        if not i % 32:
            give_way()
        yield item


class Progress:
    """Shared between the thread that works and one that watches or cancels."""

    def __init__(self) -> None:
        self.stage = ""
        self.fraction: float | None = None
        # An array, so that a kernel running without the GIL can poll it.
        self.flag = np.zeros(1, np.uint8)

    def cancel(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        """Raise `CancelledError` once `cancel` has been called."""
        give_way()
        if self.flag[0]:
            raise CancelledError("cancelled")

    def report(self, stage: str, fraction: float | None = None) -> None:
        """Say what is being done, and stop here if cancelled."""
        self.stage, self.fraction = stage, fraction
        self.check()
