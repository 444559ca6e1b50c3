"""`vrviz demo` as a technician starts it, watched through its log."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from viewer.windows import wait_for


class Running:
    def __init__(self, process):
        self.process = process
        self.path = Path(os.environ["VRVIZ_STATE"]) / "exhibit.log"

    @property
    def log(self):
        return self.path.read_text("utf-8") if self.path.exists() else ""

    def up(self, after=None):
        """The process id of the latest viewer to draw, once that is another than `after`."""

        def latest():
            assert self.process.poll() is None, self.log
            found = [int(number) for number in re.findall(r"viewer (\d+) is up", self.log)]
            return found and found[-1] != after and found[-1]

        return wait_for(latest, "a viewer")


@contextmanager
def supervised(playlist, display, *options):
    command = [sys.executable, "-m", "vrviz", "demo", str(playlist), *options]
    # No such driver exists, so there is no sound card.
    environment = {**os.environ, "DISPLAY": display, "SDL_AUDIODRIVER": "none"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield Running(process)
        finally:
            process.terminate()
