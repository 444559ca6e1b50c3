"""The system's ways of reaching devices. Each imports its library when first used."""

from vrviz.inputs.devices.buses.gamepads import GamepadBus
from vrviz.inputs.devices.buses.hidapi import HidBus
from vrviz.inputs.devices.buses.serial_ports import SerialBus
from vrviz.inputs.devices.ports import Bus
from vrviz.inputs.devices.settings import DeviceSettings


def system_buses(settings: DeviceSettings) -> list[Bus]:
    return [HidBus(), SerialBus(settings.lucidgloves), GamepadBus()]
