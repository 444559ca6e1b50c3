import re

import pytest
from devices.rig import Rig, actions, speeds
from devices.simulators import LucidGlove, Wiimote

from vrviz import resources
from vrviz.actions import Action, Axis
from vrviz.inputs.devices import legend, load_settings
from vrviz.inputs.devices.ports import HID_PRODUCTS
from vrviz_engine.errors import InputError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "wiimote: {press: {plus: acept}}",
            "press.plus: unknown action `acept`; did you mean `acc",
        ),
        (
            "wiimote: {press: {A: accept}}",
            "wiimote: press.A: unknown control `A`; did you mean `a`",
        ),
        ("wiimote: {press: {1: accept}}", "wiimote.press"),
        ("wiimote: {press: {roll: accept}}", "press.roll: unknown control"),
        ("gamepad: {move: {left-x: [turn]}}", "gamepad: move.left-x: unknown axis"),
        ("gamepad: {move: {left-y+left-x: turn}}", "unknown button `left-y`"),
        ("gamepad: {dead-zone: 15}", "gamepad.dead-zone"),
        ("gamepad: {dead-zone: .nan}", "gamepad.dead-zone"),
        ("spacemouse: {deadzone: 0.1}", "spacemouse: unknown key `deadzone`; did you mean `dead-"),
        ("glove: {press: {point: accept}}", "press.point: a passing posture must not `accept`"),
        ("glove: {postures: {claw: [bent]}}", "postures.claw: list five fingers"),
        ("glove: {postures: {claw: [any, any, any, any, x]}}", "postures.claw: unknown bend `x`"),
        ("glove: {postures: {claw: [bent, bent, bent, bent, bent]}}", "both `fist` and `claw`"),
        ("glove: {postures: {fist: null}}", "hold.fist: unknown control"),
        ("glove: {straight: 0.8}", "glove: straight, bent and curled must rise"),
        ("lucidgloves: {ports: /dev/ttyUSB0}", "lucidgloves.ports: expected a list, got text"),
        ("gamepad: {press: {lb: back}}", "did you mean `left-shoulder`?"),
    ],
)
def test_errors_name_the_file_and_the_key(own_folder, text, message):
    (own_folder / "devices.yaml").write_text(text)
    with pytest.raises(InputError, match=r"config.devices\.yaml: .*" + re.escape(message)):
        load_settings()


def test_own_bindings_override_only_what_they_name(own_folder):
    (own_folder / "devices.yaml").write_text("""
        wiimote:
          press: {plus: null, b+up: magnify}
          hold: {home: help}
          move: {minus: -rise}
    """)
    rig = Rig(Wiimote())
    rig.run(1)
    assert actions(rig.press("plus")) == []
    assert actions(rig.press("one")) == ["back"]
    assert actions(rig.press("b", "up")) == ["magnify"]
    assert actions(rig.press("home") + rig.press("home", seconds=1)) == ["menu", "help"]
    rig.device.buttons = {"minus"}
    assert speeds(rig.run(0.1)) == {Axis.RISE: -1}


def test_own_posture(own_folder):
    (own_folder / "devices.yaml").write_text("""
        glove:
          postures: {hook: [straight, curled, straight, straight, straight]}
          press: {hook: area}
    """)
    rig = Rig(LucidGlove())
    rig.run(1)
    assert actions(rig.pose((0, 1, 0, 0, 0), 1)) == ["area"]
    assert legend.hint(rig.adapter.bindings, Action.AREA) == "Hook"


@pytest.mark.parametrize("kind", ["wiimote", "glove", "gamepad", "spacemouse"])
def test_every_device_can_do_the_whole_job(kind):
    bindings = getattr(load_settings(), kind)
    for action in ("accept", "reject", "back", "menu", "select", "left", "right"):
        assert legend.hint(bindings, Action(action))
    assert {Axis.TURN, Axis.ADVANCE} <= {axis for axis, _ in bindings.moves().values()}


def test_udev_rule_covers_every_product():
    rules = (resources.data("assets") / "udev" / "60-vrviz.rules").read_text()
    pattern = (
        r'^KERNEL=="hidraw\*", KERNELS=="\*:([0-9A-F]{4}):([0-9A-F]{4})\.\*", TAG\+="uaccess"$'
    )
    found = re.findall(pattern, rules, re.MULTILINE)
    assert {(int(vendor, 16), int(product, 16)) for vendor, product in found} == set(HID_PRODUCTS)
