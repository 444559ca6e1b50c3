"""Wiimotes, gloves, gamepads and SpaceMice, as one input.

    bus -> link -> driver -> Reading -> mapper -> events

Only buses and links touch the system. The rest takes bytes and a time, so it can be replayed.
"""

from vrviz.inputs.devices.adapter import DeviceState
from vrviz.inputs.devices.hub import Devices
from vrviz.inputs.devices.settings import DeviceSettings, load_settings

__all__ = ["DeviceSettings", "DeviceState", "Devices", "load_settings"]
