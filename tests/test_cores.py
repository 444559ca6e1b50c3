import os

import pytest

from vrviz_engine.cores import share_out
from vrviz_engine.errors import CancelledError
from vrviz_engine.progress import Progress


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 4)


def test_each_part_is_done_once():
    done, progress = [], Progress()
    share_out(done.extend, range(5000), "Counting", progress)
    assert sorted(done) == list(range(5000))
    assert progress.stage == "Counting"


@pytest.mark.parametrize("fault", [CancelledError, MemoryError])
def test_a_cancel_or_a_failure_stops_every_core(fault):
    progress = Progress()

    def work(parts):
        for part in parts:
            if part == 10 and fault is MemoryError:
                raise MemoryError
            if part == 10:
                progress.cancel()

    with pytest.raises(fault):
        share_out(work, range(10**12), "Counting", progress)
