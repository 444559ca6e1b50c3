"""The real program against Monado, and against no runtime at all."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from displays.monado import Wearer, monado
from viewer.windows import PATIENCE, Window

from vrviz.displays.headset import runtime

VRVIZ = [sys.executable, "-m", "vrviz"]


def run(*command, environment):
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=3 * PATIENCE
    )


# Only what looks at the compositor's picture needs it sharp.
@pytest.mark.parametrize(("which", "scale"), [("each_eye", 50), ("not each_eye", 10)])
def test_a_sitting_in_the_headset(which, scale):
    steps = Path(__file__).with_name("in_headset.py")
    with monado(scale) as (_, environment):
        done = run(sys.executable, "-m", "pytest", "-qxk", which, steps, environment=environment)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_command_takes_a_controller_and_leaves_cleanly():
    command = [*VRVIZ, "paper", "--display", "openxr", "--size", "640x360"]
    with (
        monado(20) as (service, environment),
        subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as viewer,
    ):
        try:
            wearer, window = Wearer(environment), Window(environment["DISPLAY"], viewer)
            window.shows("0 concepts")
            for tap in range(PATIENCE * 2):
                wearer.set("right", a=tap % 2)
                if ": 0 concepts" not in window.do("sleep", 0.5, "getwindowname", window.id):
                    break
            else:
                pytest.fail("the controller accepted nothing")
            window.do("windowfocus", window.id, "key", "ctrl+q")
            _, said = viewer.communicate(timeout=PATIENCE)
        finally:
            viewer.kill()
        assert viewer.returncode == 0 and "rror" not in said, said
        assert service.poll() is None
        wearer.close()
        doctor = run(*VRVIZ, "doctor", "--json", environment=environment)
        found = json.loads(doctor.stdout)["openxr"]
        assert found["ok"] and "Monado" in found["state"]


def test_no_runtime_is_named_with_its_remedy(tmp_path):
    environment = os.environ | {"XR_RUNTIME_JSON": str(tmp_path / "none.json")}
    done = run(*VRVIZ, "paper", "--display", "openxr", environment=environment)
    said = " ".join(done.stderr.split())
    assert done.returncode == 2 and "no OpenXR runtime" in said and "Traceback" not in said
    found = json.loads(run(*VRVIZ, "doctor", "--json", environment=environment).stdout)["openxr"]
    assert not found["ok"] and found["state"] in said and found["remedy"] in said


def test_a_missing_extra_or_platform_is_named(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setitem(sys.modules, "OpenGL", None)
    with pytest.raises(runtime.UnavailableError, match=r"Install vrviz\[vr\]"):
        runtime.connect()
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(runtime.UnavailableError, match="Windows and Linux only"):
        runtime.connect()
