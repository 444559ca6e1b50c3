"""Share the parts of a job among the processor's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from vrviz_engine.progress import Progress

#: Each thread has scratch of its own, so more would cost memory and gain little.
MOST = 8


def share_out[Part](
    work: Callable[[Iterator[Part]], None],
    parts: Sequence[Part],
    stage: str,
    progress: Progress,
    alone: bool = False,
) -> None:
    """Call `work` once on each core, with the parts that fall to it, and report as they go.

    A job that is over before a thread would have started is better done `alone`.
    """
    waiting = enumerate(parts)  # Its `next` is atomic.
    failed = False

    def take() -> Iterator[Part]:
        for number, part in waiting:
            progress.report(stage, number / len(parts))
            if failed:
                return
            yield part

    def run() -> None:
        nonlocal failed
        try:
            work(take())
        except BaseException:
            failed = True
            raise

    others = 0 if alone else min(os.cpu_count() or 1, MOST, len(parts)) - 1
    with ThreadPoolExecutor(max(others, 1)) as pool:
        helpers = [pool.submit(run) for _ in range(others)]
        run()
    for helper in helpers:
        helper.result()
    progress.check()
