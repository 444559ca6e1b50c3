import os
import subprocess
import sys
import threading

import numba
import pytest
from PIL import Image
from viewer.harness import graphics, running

from vrviz.actions import Action
from vrviz.cli import run
from vrviz.inputs.desktop import Desktop


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    graphics()
    monkeypatch.chdir(tmp_path)


def vrviz(*arguments, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | variables
    command = [sys.executable, "-m", "vrviz", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be without a screen")
def test_with_no_screen_a_picture_is_saved_and_none_replaced(tmp_path):
    (tmp_path / "zoo.png").write_text("precious")
    result = vrviz()
    assert result.returncode == 0 and str(tmp_path / "zoo-2.png") in result.stderr
    assert (tmp_path / "zoo.png").read_text() == "precious"
    picture = Image.open(tmp_path / "zoo-2.png")
    assert picture.mode == "RGB" and len(picture.getcolors(1 << 24)) > 2000


@pytest.mark.skipif(sys.platform != "linux", reason="Mesa's overrides")
def test_old_opengl_gets_one_message():
    result = vrviz(MESA_GL_VERSION_OVERRIDE="2.1", MESA_GLSL_VERSION_OVERRIDE="120")
    assert result.returncode == 2
    (message,) = result.stderr.splitlines()
    assert "OpenGL 3.3" in message and "2.1" in message


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["nowhere.csv"], {}, "nowhere.csv: there is no such file"),
        (["bad.cxt"], {}, "bad.cxt"),
        (["--actions", "accept,dance"], {}, "'dance'"),
        (["--measure", "charm"], {}, "'charm'"),
        (["--threshold", "7"], {}, "from 0 to 1"),
        (["--size", "big"], {}, "--size big"),
        ([], {"viewer": "qualty: fast"}, "viewer.yaml: unknown key `qualty`"),
        ([], {"viewer": "pace: slow"}, "viewer.yaml: pace:"),
        ([], {"viewer": "size: [1, 2"}, "not valid YAML"),
        ([], {"viewer": "font: bad.cxt"}, "font: bad.cxt"),
        ([], {"keys": "actions: {acept: [a]}"}, "'acept'"),
        ([], {"keys": "actions: {accept: [hyper+a]}"}, "actions.accept"),
    ],
)
def test_bad_input_gets_one_message(arguments, settings, cause, tmp_path, own_folders, capsys):
    (tmp_path / "bad.cxt").write_text("B\n\n2\n2\n\na\n")
    (own_folders / "config").mkdir()
    for name, text in settings.items():
        (own_folders / "config" / f"{name}.yaml").write_text(text)
    assert run([*arguments, "--screenshot", "out.png"]) == 2
    message = capsys.readouterr().err.splitlines()[-1]
    assert message.startswith("vrviz: ") and cause in message
    assert not (tmp_path / "out.png").exists()


def test_a_persons_binding_takes_the_key_from_another_action(own_folders):
    (own_folders / "config").mkdir()
    (own_folders / "config" / "keys.yaml").write_text("actions: {accept: [Space]}")
    desktop = Desktop(None)
    assert desktop.hint("keyboard", Action.ACCEPT) == "Space"
    assert desktop.hint("keyboard", Action.SELECT) is None
    assert desktop.hint("keyboard", Action.REJECT) == "X"


def test_frames_go_on_while_the_engine_compiles_and_say_so():
    gate = threading.Event()

    def slow():
        raise NotImplementedError

    @numba.extending.overload(slow)
    def _():
        gate.wait(60)
        return lambda: 1

    with running() as app:
        app.model.work.submit(lambda _: numba.njit(lambda: slow())())
        try:
            while not (app.model.activity and "Compiling" in app.model.activity.stage):
                app.frame(0.1)
                assert app.model.work.tasks
        finally:
            gate.set()
        app.settle()
        assert app.model.activity is None
