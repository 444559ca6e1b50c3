"""Random and truncated reports never raise, and never decide anything."""

import random

import pytest
from devices import simulators
from devices.rig import Rig, only

from vrviz.inputs.devices.ports import Family, Port
from vrviz.inputs.devices.settings import decides
from vrviz.inputs.events import Press


class QuietGamepad(simulators.Simulator):
    def sample(self, now):
        return bytes(14)


#: Each device, and the first bytes and lengths of its well-formed reports.
DEVICES = {
    "wiimote": (simulators.Wiimote, [(0x37, 22), (0x20, 7), (0x21, 22), (0x30, 3), (0x33, 18)]),
    "5dt": (simulators.FifthGlove, [(0x04, 64)]),
    "lucid": (simulators.LucidGlove, [(0x41, 30)]),
    "spacemouse": (simulators.SpaceMouse, [(1, 7), (2, 7), (1, 13), (3, 3), (0x17, 3)]),
    "gamepad": (QuietGamepad, [(0, 14), (255, 14)]),
}


@pytest.fixture(params=DEVICES)
def subject(request):
    make, shapes = DEVICES[request.param]
    port = Port(Family.GAMEPAD, "0", "Gamepad") if request.param == "gamepad" else None
    rig = Rig(make(), port=port)
    rig.run(1)
    if isinstance(rig.device, simulators.Hand):
        rig.follow_prompts()
    assert rig.adapter.source
    return rig, shapes


def decisions(events):
    return [press for press in only(Press, events) if decides(press.action)]


def test_random_bytes(subject):
    rig, _ = subject
    chance = random.Random(1)
    for step in range(4000):
        rig.feed(chance.randbytes(chance.randint(1, 70)))
        if step % 100 == 0:
            rig.run(0.02)
    assert not decisions(rig.events)


def test_random_contents_under_true_headers(subject):
    rig, shapes = subject
    chance = random.Random(2)
    for _ in range(4000):
        first, length = chance.choice(shapes)
        rig.feed(bytes([first]) + chance.randbytes(length - 1))
    assert not decisions(rig.events)


@pytest.mark.parametrize("subject", ["wiimote", "5dt", "lucid"], indirect=True)
def test_one_flipped_bit_in_a_healthy_stream(subject):
    rig, _ = subject
    for bit in range(8 * 22):
        report = bytearray(rig.device.sample(rig.now))
        report[bit // 8] ^= 1 << bit % 8
        rig.feed(bytes(report))
        rig.run(0.3)
    assert not decisions(rig.events)


@pytest.mark.parametrize("subject", ["wiimote", "5dt", "spacemouse", "gamepad"], indirect=True)
def test_a_decision_cut_short_is_not_made(subject):
    rig, _ = subject
    device = rig.device
    if isinstance(device, simulators.Hand):
        device.make("thumb-up", 0.001)
        device.sample(0)
    device.buttons = {"plus", "right"} if isinstance(device, simulators.Wiimote) else {"right"}
    whole = b"\x08" + bytes(13) if isinstance(device, QuietGamepad) else device.sample(rig.now)
    for length in range(1, len(whole)):
        for _ in range(120 if length < 4 else 3):
            rig.feed(whole[:length])
    assert not decisions(rig.events)
