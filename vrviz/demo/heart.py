"""Tell the supervisor that the viewer is well, for as long as it is."""

import os
import threading
import time
from collections.abc import Callable

from vrviz.demo.supervisor import BEAT
from vrviz.model.compiling import Compiling
from vrviz.model.model import Model

PERIOD = 0.2
#: Seconds that one piece of work may take, with frames still coming, before it counts as a hang.
STUCK = 300.0
#: The first frames compile shaders, which a slow driver takes its time over.
_FIRST_FRAMES = 3


class Heart:
    """It beats from a thread: compiling a kernel can hold up the frames, and is no hang."""

    def __init__(
        self, model: Model, suspect: Callable[[], str], send: Callable[[str], None]
    ) -> None:
        self._model, self._suspect, self._send = model, suspect, send
        self._compiling = Compiling()
        self._frames = self._counted = 0
        self._stuck = False

    def start(self) -> None:
        threading.Thread(target=self._keep_beating, name="vrviz heart", daemon=True).start()

    def frame(self) -> None:
        model = self._model
        jobs = [*(task.job for task in model.work.tasks), *model.jobs.running]
        self._stuck = any(job.age > STUCK for job in jobs)
        self._frames += 1

    def beat(self) -> None:
        drawn, self._counted = self._frames > max(self._counted, _FIRST_FRAMES), self._frames
        if (drawn and not self._stuck) or (self._compiling and self._frames > _FIRST_FRAMES):
            self._send(f"{BEAT}{self._suspect()}\n")

    def close(self) -> None:
        self._compiling.close()

    def _keep_beating(self) -> None:
        try:
            while True:
                self.beat()
                time.sleep(PERIOD)
        except OSError:
            # The supervisor is gone, and nobody else could ever close a locked-down window.
            os._exit(1)
