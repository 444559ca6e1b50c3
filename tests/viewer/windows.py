"""The real program in a real window, on an X server of its own, worked by xdotool."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from conftest import require
from PIL import ImageGrab

#: Against hangs only; the first run compiles.
PATIENCE = 300


def wait_for(condition, what, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(0.05)
    return result


@contextmanager
def x_server(size="1280x720"):
    """Gives the value for DISPLAY."""
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "needs Xvfb and xdotool")
    flags = ["-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(["Xvfb", *flags], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as x:
        try:
            yield f":{int(x.stdout.readline())}"
        finally:
            x.terminate()


class Window:
    def __init__(self, display, process):
        self.display, self.process = display, process
        self.id = wait_for(self._find, "the window")
        self.do("windowmove", self.id, 0, 0)
        self.do("windowfocus", self.id)

    def _find(self):
        assert self.process.poll() is None, "the viewer has ended"
        return self.do("search", "--onlyvisible", "--name", "vrviz$").partition("\n")[0]

    def do(self, *arguments):
        command, environment = (
            ["xdotool", *map(str, arguments)],
            {**os.environ, "DISPLAY": self.display},
        )
        return subprocess.run(
            command, env=environment, capture_output=True, text=True
        ).stdout.strip()

    def shows(self, words):
        """Wait until the title has `words`."""

        def there():
            assert self.process.poll() is None, "the viewer has ended"
            return words in self.do("getwindowname", self.id)

        wait_for(there, f"{words!r} in the title")

    def picture(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display)).astype(int)

    def still(self):
        """The picture, once it has stopped changing."""
        pictures = []

        def same():
            time.sleep(0.2)
            pictures[:] = [*pictures[-3:], self.picture()]
            return len(pictures) == 4 and all((each == pictures[0]).all() for each in pictures)

        wait_for(same, "a still picture")
        return pictures[0]

    def click(self, x, y, times=1):
        self.do(
            "mousemove", int(x), int(y), "sleep", 0.2, "click", "--repeat", times, "--delay", 40, 1
        )


@contextmanager
def viewing(display, *arguments, cwd=None, stderr=None):
    command = [sys.executable, "-m", "vrviz", *map(str, arguments), "--size", "1280x720"]
    environment = {**os.environ, "DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}
    with subprocess.Popen(command, env=environment, cwd=cwd, stderr=stderr) as process:
        try:
            yield Window(display, process)
        finally:
            process.kill()
