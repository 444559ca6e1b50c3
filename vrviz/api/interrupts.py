"""Ctrl-C for work that runs in compiled code."""

import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from vrviz_engine.errors import CancelledError
from vrviz_engine.progress import Progress

_TICK = 0.1


@contextmanager
def interruptible(tick: Callable[[Progress], None] | None = None) -> Iterator[Progress]:
    """A `Progress` that Ctrl-C cancels; a second Ctrl-C raises `KeyboardInterrupt` as well.

    Python runs no signal handler while a kernel has the main thread, so a second thread listens
    on the wake-up socket. It also calls `tick` ten times a second.
    """
    progress = Progress()
    if threading.current_thread() is not threading.main_thread():
        yield progress
        return

    def listen() -> None:
        while True:
            try:
                if not (numbers := ear.recv(64)):
                    return
                if signal.SIGINT in numbers:
                    progress.cancel()
            except TimeoutError:
                if tick is not None:
                    tick(progress)

    def handle(*_: object) -> None:
        progress.cancel()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    ear, mouth = socket.socketpair()
    ear.settimeout(_TICK)
    mouth.setblocking(False)
    listener = threading.Thread(target=listen, name="interrupts", daemon=True)
    listener.start()
    handler = signal.signal(signal.SIGINT, handle)
    wakeup = signal.set_wakeup_fd(mouth.fileno())
    try:
        yield progress
    finally:
        signal.set_wakeup_fd(wakeup)
        signal.signal(signal.SIGINT, handler)
        mouth.close()
        listener.join()
        ear.close()


@contextmanager
def stoppable() -> Iterator[Progress]:
    """As `interruptible`, for callers in Python: Ctrl-C stops work cleanly, and is then raised."""
    with interruptible() as progress, suppress(CancelledError):
        yield progress
    if progress.flag[0]:
        raise KeyboardInterrupt
