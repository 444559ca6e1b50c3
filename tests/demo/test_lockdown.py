"""Whatever visitors do, on any device, they stay inside and nothing breaks."""

import logging
import random
import sys
from types import SimpleNamespace

import pytest
from conftest import require
from demo.staging import showing
from devices.rig import Rig
from devices.simulators import (
    HANDS,
    FifthGlove,
    LucidGlove,
    SpaceMouse,
    VirtualGamepad,
    Wiimote,
)

from vrviz.actions import Action, Axis
from vrviz.demo.game import Stage
from vrviz.inputs import events
from vrviz.inputs.devices import Devices
from vrviz.inputs.devices.buses.gamepads import GamepadBus

STEPS = 130


def wiimote(chance):
    rig = Rig(Wiimote())
    rig.device.plug()
    rig.run(2)
    while True:
        names = [*Wiimote.MASKS, "c", "z", "a", "a", "plus", "plus"]
        rig.device.buttons = {*chance.sample(names, chance.choice((0, 0, 1, 1, 2, 5)))}
        rig.device.aim = chance.choice(
            [None, *[(chance.uniform(-1, 1), chance.uniform(-1, 1))] * 5]
        )
        rig.device.roll = chance.uniform(-60, 60)
        rig.device.stick = chance.choice([(0, 0), (0, 0), (chance.uniform(-1, 1), 1)])
        noise = chance.randbytes(22) if chance.random() < 0.1 else b""
        yield rig.run(chance.choice((0.05, 0.3, 0.6))) + rig.feed(noise)


def spacemouse(chance):
    rig = Rig(SpaceMouse())
    while True:
        rig.device.buttons = {
            *chance.choice(([], ["right"], ["right"], ["left"], ["left", "right"]))
        }
        axes = chance.sample(("x", "y", "z", "rx", "ry", "rz"), chance.choice((0, 0, 1, 6)))
        rig.device.cap = {axis: chance.randint(-350, 350) for axis in axes}
        sent = rig.run(chance.choice((0.1, 0.1, 1)))
        rig.device.buttons = set()
        yield sent + rig.run(0.1)


def glove(device):
    def play(chance):
        rig = Rig(device())
        if device is FifthGlove:
            rig.follow_prompts()
        while True:
            anyhow = tuple(chance.random() for _ in range(5))
            shape = chance.choice([*HANDS, anyhow, *["thumb-up", "pinch"] * 3])
            yield rig.pose("relaxed", 0.6) + rig.pose(shape, chance.choice((0.4, 1.3)))

    return play


def gamepad(chance):
    require(sys.platform == "linux", "SDL's virtual gamepad is set up for Linux")
    devices = Devices(buses=[GamepadBus()], scan_seconds=0.03)
    devices.scanned.wait()
    pad = VirtualGamepad()
    try:
        while True:
            down = chance.sample([*pad.BUTTONS, *"aayy"], chance.choice((0, 1, 1, 2)))
            for button in pad.BUTTONS:
                pad.button(button, button in down)
            pad.axis(chance.choice(pad.AXES), chance.choice((0, 0, chance.uniform(-1, 1))))
            devices.scanned.clear()
            devices.scanned.wait()
            yield devices.poll()
    finally:
        pad.unplug()
        devices.close()


def anything(chance):
    """Keyboard, mouse and controllers, with every action bound to something."""

    def spot():
        return chance.uniform(-1, 1)

    while True:
        source = chance.choice(("keyboard", "mouse", "mouse", "Right controller"))
        key = chance.choice(["ctrl+o", "alt+o", "ctrl+alt+p", "ctrl+alt+shift+o", "tab", "alt+f4"])
        makers = [
            *[events.Press(source, chance.choice([*Action]))] * 3,
            *[events.Press(source, Action.ACCEPT)] * 2,
            events.Typed(source, key=key),
            events.Typed(source, text="%s{0}"),
            events.Motion(source, {axis: spot() for axis in chance.sample([*Axis], 2)}),
            events.Motion(source, {}),
            *[events.Point(source, (chance.random(), chance.random()), spot() > 0)] * 3,
            events.Point(source, None),
            events.Aim(source, (spot(), -8, 3), (spot() / 2, 1, spot() / 2 - 0.3)),
            *(events.Button(source, down) for down in (True, False) * 2),
            events.Wheel(source, 9 * spot()),
            events.Pan(source, (spot(), spot())),
            events.Hold(source, chance.choice([*Action]), chance.choice((0, 0.5))),
            events.Presence(source, spot() > 0, "gone"),
        ]
        yield chance.choices(makers, k=chance.choice((1, 3, 12)))


PLAYERS = SimpleNamespace(
    wiimote=wiimote,
    spacemouse=spacemouse,
    fifth=glove(FifthGlove),
    lucid=glove(LucidGlove),
    gamepad=gamepad,
    anything=anything,
)


@pytest.mark.parametrize("name", vars(PLAYERS))
def test_random_input_finds_no_way_out(tmp_path, own_folders, monkeypatch, caplog, name):
    chance = random.Random(name)
    monkeypatch.chdir(own_folders)
    with showing(tmp_path) as show:
        viewer, stages, player = show.viewer, set(), getattr(PLAYERS, name)(chance)
        own, settings = {*viewer.desk.panels} - {show.exhibit.operator}, set()
        for i in range(STEPS * (3 if name == "anything" else 1)):
            show.feed.events += next(player)
            # Often without waiting, so that input lands while a game is still being opened.
            show.step(chance.choice((0.02, 0.3, 2)), wait=chance.random() < 0.7)
            if i % 60 == 59:
                show.until(lambda: not show.exhibit.visited, 25)
            assert not (viewer.quitting or viewer.display.closed or viewer.dialogs.dialog)
            assert {*viewer.desk.shown} <= own and not viewer.camera.flying
            stages.add(show.game.stage)
            if show.exhibit.visited and show.game.stage is Stage.PLAYING:
                settings.add(show.model.study.snapshot.settings)
        player.close()
        assert Stage.FINISHED in stages or show.feed.cues.count("accept") > 5, "it never played"
        assert len(settings) == 1 and not show.exhibit.library.faults
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]
    assert not [*own_folders.rglob("*")], "something was written"
