"""The supervisor: with the real viewer in a real window, and with stand-ins that fail to order."""

import ctypes
import os
import random
import re
import shutil
import signal
import struct
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import numba
import pytest
from conftest import require
from demo.running import supervised
from demo.staging import SMALL, written
from viewer.windows import PATIENCE, Window, wait_for, x_server

from vrviz import resources
from vrviz.demo import heart, supervisor
from vrviz.model.model import Model

VRVIZ = [sys.executable, "-m", "vrviz", "demo"]


@pytest.fixture(scope="module")
def display():
    with x_server("800x450") as name:
        yield name


def ask_to_close(window):
    """Send WM_DELETE_WINDOW, as a desktop does on Alt+F4."""
    x = ctypes.CDLL("libX11.so.6")
    x.XOpenDisplay.restype = ctypes.c_void_p
    link, target = ctypes.c_void_p(x.XOpenDisplay(window.display.encode())), int(window.id)
    kind, wish = (x.XInternAtom(link, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    message = struct.pack("iLiPLLil", 33, 0, 1, 0, target, kind, 32, wish).ljust(192, b"\0")
    x.XSendEvent(link, ctypes.c_ulong(target), 0, ctypes.c_long(0), message)
    x.XCloseDisplay(link)


def alive(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


def test_the_real_viewer_comes_back_when_killed_or_frozen_and_ends_on_sigterm(tmp_path, display):
    playlist = written(
        tmp_path, tour=[{"file": "zoo", "shots": 5}, "gone.csv", "paper"], hang_seconds=6
    )
    with supervised(playlist, display) as exhibit:
        viewer = exhibit.up()
        for fault, words in ((signal.SIGKILL, "ended with status -9"), (signal.SIGSTOP, "hung")):
            os.kill(viewer, fault)
            before, viewer = viewer, exhibit.up(after=viewer)
            assert f"viewer {before} {words}" in exhibit.log and not alive(before)
        Window(display, exhibit.process).shows("paper")
        exhibit.process.terminate()
        assert exhibit.process.wait(PATIENCE) == 0 and not alive(viewer)
    assert "skipped tour 1: shots" in exhibit.log and "tour 2 (gone.csv) is skipped" in exhibit.log
    assert "Traceback" not in exhibit.log


def test_a_real_keyboard_gets_out_only_by_the_operators_keys(tmp_path, display, own_folders):
    chance = random.Random(1)
    keys = [*"abcdefghijklmnpqrstuvwxyz0", "Return", "Escape", "Tab", "End", "F2", "F11", "F12"]
    chords = [chance.choice(("", "", "ctrl+", "shift+", "alt+")) + key for key in keys * 3]
    with supervised(written(tmp_path, tour=["paper"], hang_seconds=60), display) as exhibit:
        viewer, window = exhibit.up(), Window(display, exhibit.process)
        window.do("key", "F5")
        window.shows("zoo")
        window.do("key", "ctrl+q", "ctrl+o", "ctrl+s", "Return", "ctrl+e", "Return", *chords)
        ask_to_close(window)
        window.do("key", "ctrl+BackSpace")
        window.shows(" 0 concepts")
        window.do("key", "Return")
        window.shows(" 1 concept,")
        assert exhibit.up() == viewer and alive(viewer)
        window.do("key", "ctrl+alt+o", "ctrl+q")
        assert exhibit.process.wait(PATIENCE) == 0
    assert "Traceback" not in exhibit.log
    assert [path.name for path in own_folders.rglob("*") if path.is_file()] == ["exhibit.log"]


def test_a_window_can_be_closed_and_no_viewer_outlives_its_supervisor(tmp_path, display):
    playlist = written(tmp_path, tour=["paper"], games=[], viewer=SMALL, hang_seconds=60)
    with supervised(playlist, display, "--windowed") as exhibit:
        first, window = exhibit.up(), Window(display, exhibit.process)
        ask_to_close(window)
        assert exhibit.process.wait(PATIENCE) == 0
    with supervised(playlist, display) as exhibit:
        viewer = exhibit.up(after=first)
        exhibit.process.kill()
        wait_for(lambda: not alive(viewer), "the viewer end", 30)


def test_without_its_headset_it_tours_in_the_window_and_tries_again(tmp_path, display, monkeypatch):
    monkeypatch.setenv("XR_RUNTIME_JSON", str(tmp_path / "none.json"))
    keys = {"tour": [{"file": "paper", "shots": ["table"]}], "games": [], "shot_seconds": 1}
    playlist = written(tmp_path, viewer={"display": "openxr"}, hang_seconds=60, **keys)
    with supervised(playlist, display) as exhibit:
        exhibit.up(after=exhibit.up())
    assert exhibit.log.count("goes on in the window") == 2 and "Traceback" not in exhibit.log


def test_with_no_screen_it_says_so(tmp_path, monkeypatch):
    require(sys.platform == "linux", "only on Linux can the screen be taken away")
    monkeypatch.delenv("DISPLAY", raising=False)
    done = subprocess.run(VRVIZ, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 2 and "no screen" in done.stderr


def test_a_read_only_install_with_a_read_only_home(tmp_path):
    can = shutil.which("unshare") and not subprocess.run(["unshare", "-rm", "true"]).returncode
    if not can:
        pytest.skip("needs a mount namespace of its own")
    home = tmp_path / "home"
    home.mkdir()
    # Reading an entry imports every kernel, which is what fails with nowhere to cache them.
    playlist = written(tmp_path, tour=["gone.csv"], games=[], viewer=SMALL, hang_seconds=60)
    seal = 'for d in "$1" "$2"; do mount --bind "$d" "$d" && mount -o remount,bind,ro "$d"; done'
    shell = ["unshare", "-rm", "sh", "-ec", f'{seal}; shift 2; exec "$@"', "sh"]
    shell += [resources.data("configs").parent, home]
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(tmp_path)}
    bare = [*shell, sys.executable, "-c", "import vrviz.app.viewer"]
    assert b"cannot cache" in subprocess.run(bare, env=environment, capture_output=True).stderr
    command = [*shell, *VRVIZ, playlist, "--duration", str(PATIENCE)]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert any("is up" in line for line in process.stderr)
        process.terminate()
        assert process.wait() == 0
    assert not [*tmp_path.glob("vrviz-*")]


def supervise(folder, script, duration=PATIENCE, hang=PATIENCE):
    """With `script` for a viewer. It knows the `restarts` so far, and what is `shunned`."""
    starts = []

    def command(start):
        starts.append(start)
        known = f"restarts, shunned, BEAT = {(start.restarts, start.shunned, supervisor.BEAT)!r}"
        return [sys.executable, "-Suc", f"import sys, time, signal\n{known}\n{script}"]

    with supervisor.logging_to(folder / "exhibit.log"):
        status = supervisor.Supervisor(command, hang, duration).run()
    return status, starts, (folder / "exhibit.log").read_text()


def test_restarts_back_off(tmp_path):
    status, starts, log = supervise(tmp_path, "print(BEAT); sys.exit(restarts < 3)")
    assert status == 0 and re.findall(r"restarting in (\d+) s", log) == ["0", "1", "2"]
    assert starts[3].seconds - starts[2].seconds >= 2


def test_a_viewer_that_lasted_is_restarted_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "STEADY", 0.1)
    _, _, log = supervise(tmp_path, "time.sleep(0.2); print(BEAT); sys.exit(restarts < 3)")
    assert re.findall(r"restarting in (\d+) s", log) == ["0", "0", "0"]


def test_an_entry_that_brings_the_viewer_down_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "LONGEST_PAUSE", 0)
    _, starts, log = supervise(tmp_path, "print(BEAT + 'tour 2'); sys.exit(not shunned)")
    assert [start.shunned for start in starts] == [[], [], [], ["tour 2"]]
    assert "tour 2 is skipped" in log


def test_a_slow_start_is_no_hang_and_duration_ends_even_a_deaf_viewer(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "ENDING", 0.2)
    deaf = f"signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep({PATIENCE})"
    status, starts, log = supervise(tmp_path, deaf, duration=1, hang=0.1)
    assert (status, len(starts)) == (0, 1) and "hung" not in log


def test_a_run_in_which_no_viewer_ever_drew_has_failed(tmp_path):
    assert supervise(tmp_path, "sys.exit(1)", duration=1.5)[0] == 1


def test_logs_are_bounded_and_plain(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "LOG_BYTES", 20_000)
    _, _, log = supervise(tmp_path, r"print('x' * 300_000); print('\x1b[2J last words')")
    sizes = [path.stat().st_size for path in tmp_path.iterdir()]
    assert len(sizes) == 3 and max(sizes) <= 20_000
    assert "last words" in log and "\x1b" not in log


def test_the_heart_beats_for_frames_and_compiling_but_not_for_stuck_work():
    beats = []
    with (
        closing(Model(1, durable=False)) as model,
        closing(heart.Heart(model, str, beats.append)) as own,
    ):

        def beats_now():
            beats.clear()
            own.beat()
            return bool(beats)

        for _ in range(5):
            own.frame()
        assert beats_now() and not beats_now()

        during = []

        @numba.extending.overload(time.monotonic)
        def _():
            during.append(beats_now())
            return lambda: 0.0

        numba.njit(lambda: time.monotonic())()
        assert during == [True] and not beats_now()

        release = threading.Event()
        model.work.submit(lambda _: release.wait())
        for seconds, expected in ((heart.STUCK - 1, True), (2, False)):
            model.update(seconds)
            own.frame()
            assert beats_now() is expected
        release.set()


def test_the_systemd_unit_is_valid():
    if not shutil.which("systemd-analyze"):
        pytest.skip("needs systemd")
    unit = resources.data("assets") / "systemd" / "vrviz-exhibit.service"
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    # Its one complaint may be that vrviz is not installed where the unit expects it.
    own = [line for line in done.stderr.splitlines() if "vrviz" in line]
    assert all("is not executable" in line for line in own) and bool(own) == bool(done.returncode)
