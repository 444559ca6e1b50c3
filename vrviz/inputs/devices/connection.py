"""The thread that carries one open port's reports to its adapter and back."""

import contextlib
import logging
import threading
import time
from collections import deque

from vrviz.inputs.devices.adapter import Adapter
from vrviz.inputs.devices.ports import Link
from vrviz.inputs.devices.recording import Track
from vrviz.inputs.events import Cue

_log = logging.getLogger(__name__)


class Connection(threading.Thread):
    def __init__(self, link: Link, adapter: Adapter, track: Track | None) -> None:
        super().__init__(name=f"vrviz {adapter.port.family}", daemon=True)
        self.adapter = adapter
        # Set from the render thread, which must not wait for a write.
        self.cues: deque[Cue] = deque(maxlen=1)
        self.share = 0.0
        self.wants_calibration = self.closing = False
        self._link, self._track = link, track

    def run(self) -> None:
        try:
            while not self.closing:
                self._step(self._link.read(self.adapter.patience), time.monotonic())
            self.adapter.driver.stop()
            self._flush()
        except OSError:
            pass  # unplugged; the next scan finds it if it returns
        except Exception:
            _log.exception("%s failed and will be opened again", self.adapter.port.name)
        finally:
            self.adapter.leave()
            if self._track:
                self._track.note(time.monotonic(), "gone")
            with contextlib.suppress(OSError):
                self._link.close()

    def _step(self, report: bytes, now: float) -> None:
        adapter = self.adapter
        if self._track and report:
            self._track.note(now, "in", report)
        if self.cues:
            adapter.cue(self.cues.pop(), now)
        if self.wants_calibration:
            self.wants_calibration = False
            adapter.calibrate(now)
            if self._track:
                self._track.note(now, "calibrate")
        adapter.step(report, now)
        if adapter.source:
            adapter.driver.show(self.share)
        self._flush()

    def _flush(self) -> None:
        outbox = self.adapter.driver.outbox
        while outbox:
            report = outbox.pop(0)
            self._link.write(report)
            if self._track:
                self._track.note(time.monotonic(), "out", report)
