"""The command as a process: its start, its pipes, its terminal and Ctrl-C."""

import json
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest

from vrviz.cli import registry
from vrviz.cli.options import AllSettings, File, Reading

VRVIZ = [sys.executable, "-m", "vrviz"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs pseudo-terminals and signals")


def imported(*arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_and_import_load_nothing_heavy():
    heavy = {"numpy", "numba", "rich", "pydantic", "panda3d", "matplotlib"}
    assert not heavy & imported("-m", "vrviz", "--help")
    assert not (heavy | {"typer"}) & imported("-c", "import vrviz")


def test_a_cached_cover_loads_no_compiler(vrviz):
    vrviz("cover", "zoo")
    modules = imported("-m", "vrviz", "cover", "zoo")
    assert "numba" in modules
    assert not {"numba.np.arraymath", "scipy.linalg", "pydantic", "polars"} & modules


def test_every_command_has_help(vrviz):
    about = vrviz("--help").out
    assert {"info", "cover", "rules", "export"} <= registry._COMMANDS.keys()
    for name in registry._COMMANDS:
        assert f"\n  {name} " in about
        assert vrviz(name, "--help").out.startswith(f"Usage: vrviz {name}")
    assert vrviz("--version").out.startswith("vrviz 0.")


def test_a_file_alone_is_viewed_with_only_the_given_settings(vrviz, monkeypatch):
    calls = []

    def view(reading: Reading, settings: AllSettings, file: File = "zoo") -> None:
        calls.append((file, reading.given(), settings))

    vrviz("--help")
    monkeypatch.setitem(registry._COMMANDS, "view", view)
    vrviz()
    vrviz("votes", "--no-header", "--seed", 0, "--no-prune")
    assert calls == [("zoo", [], {}), ("votes", ["header"], {"seed": 0, "prune": False})]


def test_names_cannot_steer_a_terminal(vrviz, tmp_path):
    path = tmp_path / "odd.cxt"
    names = "[bold]a[/bold]", "b\x1b[31m\x9b\u202ec"
    path.write_text("B\n\n2\n2\n\ng\nh\n{}\n{}\nXX\n..\n".format(*names), "utf-8")
    for command in "info", "cover", "rules", "concepts":
        out = vrviz(command, path).out
        assert names[0] in out
        assert not {"\x1b", "\x9b", "\u202e"} & set(out)
    assert vrviz("info", path, "--json").json["attributes"] == list(names)


def test_a_closed_pipe_is_no_error():
    process = subprocess.Popen(
        [*VRVIZ, "rules", "votes"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    with process:
        assert process.stderr.read().count(b"\n") == 1
    assert process.returncode == 0


class Terminal:
    """A process whose standard input and error are a pseudo-terminal."""

    def __init__(self, *arguments, stdout=subprocess.DEVNULL):
        self.keyboard, line = os.openpty()
        self.process = subprocess.Popen(
            [*VRVIZ, *map(str, arguments)],
            stdin=line,
            stdout=stdout or line,
            stderr=line,
            env=os.environ | {"COLUMNS": "70"},
        )
        os.close(line)
        self.screen = b""

    def wait_for(self, text=None):
        with suppress(OSError):  # The process has ended.
            while not (text and text in self.screen):
                assert select.select([self.keyboard], [], [], 180)[0], self.screen
                if not (more := os.read(self.keyboard, 4096)):
                    break
                self.screen += more
        assert not text or text in self.screen

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)


@posix
def test_ctrl_c_stops_a_search_that_shows_its_progress(tmp_path):
    rows = np.random.default_rng(0).random((2000, 150)) < 0.6
    path = tmp_path / "hard.dat"
    path.write_text("".join(" ".join(map(str, np.flatnonzero(row))) + "\n" for row in rows))
    with Terminal("concepts", path, "--count") as terminal:
        terminal.wait_for(b"Finding concepts: ")
        terminal.process.send_signal(signal.SIGINT)
        terminal.wait_for()
        assert terminal.process.wait(60) == 130
    assert terminal.screen.endswith(b"vrviz: cancelled\r\n")
    with (
        (tmp_path / "out.json").open("w") as out,
        Terminal("cover", path, "--measure", "gain", "--json", stdout=out) as terminal,
    ):
        terminal.wait_for(b"Covering")
        terminal.process.send_signal(signal.SIGINT)
        terminal.wait_for()
        assert terminal.process.wait(60) == 130
    partial = json.loads((tmp_path / "out.json").read_text())
    assert 0 < partial["covered"] < partial["incidences"]


@posix
@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"\n", 2)])
def test_a_terminal_is_asked_before_a_file_is_replaced(tmp_path, answer, status):
    path = tmp_path / "zoo.cxt"
    path.write_text("mine")
    with Terminal("export", "zoo", "--to", path) as terminal:
        terminal.wait_for(b"Replace")
        os.write(terminal.keyboard, answer)
        terminal.wait_for()
        assert terminal.process.wait(60) == status
    assert (path.read_text() == "mine") == bool(status)


@posix
def test_a_table_fits_the_terminal():
    with Terminal("cover", "zoo", stdout=None) as terminal:
        terminal.wait_for()
    lines = [line.rpartition("\x1b[K")[2] for line in terminal.screen.decode().split("\r\n")]
    assert max(map(len, lines)) == 70
    assert any("…" in line for line in lines)
