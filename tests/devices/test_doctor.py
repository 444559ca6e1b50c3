import json
import sys
import threading

import pytest
from devices.rig import port_of
from devices.simulators import FakeHid, FifthGlove, SpaceMouse, Wiimote

from vrviz.cli import run
from vrviz.doctor import checks
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.devices.gloves.calibration import FULL_RANGE, Calibrations


@pytest.fixture(autouse=True)
def hid(monkeypatch):
    """A computer with a working display and no devices but those appended to this list."""
    fake = FakeHid()
    monkeypatch.setattr("vrviz.inputs.devices.hub.system_buses", lambda _: [HidBus(fake)])
    monkeypatch.setattr(checks, "display", lambda: checks.Check("Display", True, "a screen"))
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    return fake.simulators


def examine(capsys, status=0):
    assert run(["doctor", "--json"]) == status
    report = json.loads(capsys.readouterr().out)
    return report, {check["name"]: check for check in report["devices"]}


def test_with_nothing_plugged_in_each_kind_has_a_remedy(capsys):
    report, devices = examine(capsys)
    assert report["ok"] and len(devices) == 5
    assert all(not check["ok"] and check["remedy"] for check in devices.values())
    assert run(["doctor"]) == 0
    text = capsys.readouterr().out
    assert "DolphinBar" in text and "lucidgloves: {ports: [" in text and "can run" in text


def test_tells_connected_from_silent_and_forbidden(capsys, hid, monkeypatch):
    monkeypatch.setattr(checks, "ANSWER_SECONDS", 1)
    slot, glove, cap = Wiimote(), FifthGlove(), SpaceMouse()
    slot.switch(False)
    cap.permitted = False
    hid += [slot, glove, cap]
    _, devices = examine(capsys)
    assert "nothing answers" in devices["Wiimote"]["state"]
    assert devices["5DT glove"]["connected"][0]["source"] == "Glove 1"
    assert not devices["SpaceMouse"]["ok"]
    assert ("60-vrviz.rules" in devices["SpaceMouse"]["remedy"]) == (sys.platform == "linux")


def test_fails_only_when_the_viewer_cannot_run(capsys, own_folder, monkeypatch):
    monkeypatch.setattr(checks, "open_mixer", lambda: "no card")
    assert not examine(capsys)[0]["sound"]["ok"]
    (own_folder / "devices.yaml").write_text("gamepad: {press: {a: acept}}")
    assert "press.a" in examine(capsys, 2)[0]["settings"]["state"]
    (own_folder / "devices.yaml").unlink()
    monkeypatch.setattr(checks, "display", lambda: checks.Check("Display", False, "none", "Do so."))
    assert examine(capsys, 2)[0]["display"]["remedy"] == "Do so."


def test_records_and_replays(capsys, hid, tmp_path):
    hid.append(cap := SpaceMouse())
    threading.Timer(0.7, cap.cap.update, [{"x": 350}]).start()
    file = str(tmp_path / "fault.jsonl")
    assert run(["doctor", "--record", file, "--duration", "1.3"]) == 0
    assert "SpaceMouse 1: strafe +1.00" in capsys.readouterr().out
    assert run(["doctor", "--replay", file, "--json"]) == 0
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [event["event"] for event in events] == ["presence", "motion", "motion", "presence"]
    assert events[1]["speeds"] == {"strafe": 1}


def test_calibrate_prompts_a_glove_that_is_already_known(capsys, hid, own_folder):
    hid.append(glove := FifthGlove())
    Calibrations(own_folder / "gloves").put(port_of(glove), FULL_RANGE)
    for option, prompted in ("--watch", False), ("--calibrate", True):
        assert run(["doctor", option, "--duration", "0.7"]) == 0
        assert ("Open and close your hand" in capsys.readouterr().out) == prompted


def test_a_terminal_shows_live_values(capsys, hid, monkeypatch):
    hid.append(remote := Wiimote())
    remote.buttons = {"home"}
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert run(["doctor", "--watch", "--duration", "1"]) == 0
    screen = capsys.readouterr().out
    assert "battery 80%" in screen and "aim 0.50 0.50  down: home" in screen


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b"a,b\n1,2\n", "not a recording"),
        (b'{"vrviz-reports":1}\n{"seconds":0,"dev', "line 2: damaged"),
        (b'{"vrviz-reports":1}\n{"seconds":0,"device":1,"what":"in","hex":"z"}', "line 2: damaged"),
    ],
)
def test_a_bad_recording_is_explained(capsys, tmp_path, content, message):
    file = tmp_path / "fault.jsonl"
    if content:
        file.write_bytes(content)
    assert run(["doctor", "--replay", str(file)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "text", "status", "said"),
    [
        ("viewer", "display: walls", 0, "front: 4.80 m wide, 2.70 m high, 4.00 m from the eye"),
        ("viewer", "{display: walls, walls: gone.yaml}", 2, "there is no file gone.yaml"),
        ("viewer", "display: wals", 2, "did you mean `walls`?"),
        ("viewer", "font: gone.ttf", 2, "there is no file gone.ttf"),
        ("keys", "actions: {accept: [retrun]}", 2, "there is no key 'retrun'"),
    ],
)
def test_checks_every_file_that_the_viewer_reads(capsys, own_folder, name, text, status, said):
    (own_folder / f"{name}.yaml").write_text(text)
    assert said in examine(capsys, status)[0]["settings"]["state"]


def test_an_empty_recording_is_said_to_be(capsys, tmp_path):
    path = str(tmp_path / "fault.jsonl")
    assert run(["doctor", "--record", path, "--duration", "0"]) == 0
    assert run(["doctor", "--replay", path]) == 0
    assert "no device reported anything" in capsys.readouterr().err
