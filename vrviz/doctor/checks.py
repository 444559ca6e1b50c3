"""Each thing that the viewer needs or can use, with its state and remedy."""

import shlex
import sys
import time
from dataclasses import dataclass

from vrviz import config, preferences, resources
from vrviz.displays.headset.settings import load_headset
from vrviz.displays.room import load_room
from vrviz.inputs.desktop import load_keys
from vrviz.inputs.devices import Devices, DeviceSettings, DeviceState, load_settings
from vrviz.inputs.devices.buses import sdl
from vrviz.inputs.devices.buses.gamepads import GamepadBus
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.devices.buses.serial_ports import SerialBus, usb_ports
from vrviz.inputs.devices.ports import NO_PERMISSION, Family
from vrviz.inputs.sound import open_mixer
from vrviz.text import font_files
from vrviz_engine.errors import InputError

#: Long enough for a Wiimote to start, and for an Arduino to restart after its port is opened.
ANSWER_SECONDS = 3.0
_FILES = "viewer.yaml", "keys.yaml", "devices.yaml", "headset.yaml"


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    state: str
    remedy: str = ""
    connected: tuple[DeviceState, ...] = ()


@dataclass(frozen=True)
class _Advice:
    name: str
    bus: type
    #: When nothing is found, when a port is open but silent, and when it cannot be opened.
    absent: str
    silent: str
    refused: str = "Close any other program that uses it, then plug it in again."


_ADVICE = {
    Family.WIIMOTE: _Advice(
        "Wiimote",
        HidBus,
        "Plug in a DolphinBar set to mode 4, the surest way. For Bluetooth, press the red button "
        "under the battery cover and pair within 20 seconds.",
        "Press a button on the remote. If it has never been paired with this DolphinBar, press "
        "SYNC on the bar and then the red button under the remote's battery cover.",
    ),
    Family.FIFTH: _Advice(
        "5DT glove",
        HidBus,
        "Plug a Data Glove 5 or 14 Ultra into a USB port.",
        "Check the glove's cable; for the wireless kit, switch on the belt pack.",
    ),
    Family.LUCID: _Advice(
        "LucidGloves",
        SerialBus,
        "Plug the glove in, and check that its port is the one under lucidgloves.ports.",
        "Check that this port is the glove's, and that lucidgloves.baud is the firmware's rate.",
        "Close any serial monitor or SteamVR driver that holds the port.",
    ),
    Family.GAMEPAD: _Advice(
        "Gamepad",
        GamepadBus,
        "Plug one in, or pair it in the system's Bluetooth settings.",
        "Plug it in again.",
        "Put its SDL mapping in the environment variable SDL_GAMECONTROLLERCONFIG.",
    ),
    Family.SPACEMOUSE: _Advice(
        "SpaceMouse",
        HidBus,
        "Plug it or its receiver into a USB port.",
        "Switch it on and move the cap. On macOS, quit 3Dconnexion's own driver.",
    ),
}


def display() -> Check:
    from vrviz.displays.probe import probe_display

    found = probe_display()
    return Check("Display", found.ok, found.state, found.remedy)


def headset() -> Check:
    from vrviz.displays.headset.runtime import UnavailableError, probe_headset

    try:
        return Check("OpenXR", True, probe_headset())
    except UnavailableError as error:
        return Check("OpenXR", False, error.cause, error.remedy)


def settings() -> tuple[Check, DeviceSettings | None]:
    try:
        chosen = preferences.load()
        font_files(chosen.font, bold=False)
        walls = load_room(chosen.walls).measures() if chosen.display == "walls" else []
        load_keys()
        load_headset()
        loaded = load_settings()
    except InputError as error:
        return Check("Settings", False, str(error), "Correct that key, or remove it."), None
    folder = config.user_folder()
    own = [str(path) for name in _FILES if (path := folder / name).exists()]
    state = f"read from {', '.join(own)}" if own else f"as shipped; your own go in {folder}"
    return Check("Settings", True, "\n".join([state, *walls])), loaded


def sound() -> Check:
    sdl.prepare()
    if reason := open_mixer():
        return Check("Sound", False, f"none ({reason})", "Connect speakers to hear the cues.")
    return Check("Sound", True, "ready")


def devices(hub: Devices) -> list[Check]:
    """Give each open port time to answer, then report on every family."""
    deadline = time.monotonic() + ANSWER_SECONDS
    while time.monotonic() < deadline:
        hub.poll()
        if hub.scanned.is_set() and all(adapter.source for adapter in hub.adapters()):
            break
        time.sleep(0.02)
    return [_family(hub, family) for family in Family]


def _family(hub: Devices, family: Family) -> Check:
    advice = _ADVICE[family]
    adapters = [adapter for adapter in hub.adapters() if adapter.port.family is family]
    connected = tuple(state for adapter in adapters if (state := adapter.state()))
    refused = {port: why for port, why in hub.refused.items() if port.family is family}
    states = [describe(state) for state in connected]
    states += [f"{port.name} at {port.path}: {why}" for port, why in refused.items()]
    remedy = ""
    if refused:
        remedy = _permit(family) if NO_PERMISSION in refused.values() else advice.refused
    elif connected:
        if any("battery low" in state.state for state in connected):
            remedy = "Change or charge its batteries."
    elif adapters:
        states, remedy = ["found, but nothing answers"], advice.silent
    elif broken := [why for bus, why in hub.unavailable.items() if isinstance(bus, advice.bus)]:
        states, remedy = [f"unavailable ({broken[0]})"], "Install vrviz again."
    elif family is Family.LUCID and not hub.settings.lucidgloves.ports:
        states, remedy = _unnamed_ports()
    else:
        states, remedy = ["not connected"], advice.absent
    return Check(advice.name, bool(connected), "\n".join(states), remedy, connected)


def describe(device: DeviceState) -> str:
    battery = "" if device.battery is None else f", battery {device.battery:.0%}"
    return f"{device.source}: {device.state}{battery}"


def _unnamed_ports() -> tuple[list[str], str]:
    found = usb_ports()
    example = found[0] if found else "COM5" if sys.platform == "win32" else "/dev/ttyUSB0"
    return (
        ["no port is named" + (f"; USB serial ports: {', '.join(found)}" if found else "")],
        "Opening a serial port restarts whatever is on it, so none is tried on a guess. "
        f"Name the glove's in {config.user_folder() / 'devices.yaml'}:\n"
        f"lucidgloves: {{ports: [{example}]}}",
    )


def _permit(family: Family) -> str:
    if family is Family.LUCID:
        return (
            "Join the port's group (uucp on Arch), then log in again:\n"
            "sudo usermod -aG dialout $USER"
        )
    rules = resources.data("assets") / "udev" / "60-vrviz.rules"
    return (
        "Install the udev rule:\n"
        f"sudo cp {shlex.quote(str(rules))} /etc/udev/rules.d/\n"
        "sudo udevadm control --reload && sudo udevadm trigger"
    )
