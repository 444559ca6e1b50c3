"""Where devices are found, and how they are opened."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

NO_PERMISSION = "there is no permission to use it"


class Family(StrEnum):
    """Devices that speak one protocol."""

    WIIMOTE = "wiimote"
    FIFTH = "5dt"
    LUCID = "lucidgloves"
    GAMEPAD = "gamepad"
    SPACEMOUSE = "spacemouse"


@dataclass(frozen=True, slots=True)
class Port:
    """A place where a device may be. An empty DolphinBar slot is a port too."""

    family: Family
    path: str
    name: str
    product: int = 0
    #: What tells this device from others of its model, wherever it is plugged in.
    serial: str = ""


class Link(Protocol):
    """An open port, used by one thread."""

    def read(self, timeout: float) -> bytes:
        """The next report, or nothing after `timeout` seconds. Raises `OSError` once unplugged."""

    def write(self, report: bytes) -> None:
        """Send `report` if possible; a lost device shows in `read`."""

    def close(self) -> None: ...


class Bus(Protocol):
    """Finds and opens ports, on the scanning thread."""

    def scan(self) -> list[Port]:
        """Raises `OSError` or `ImportError` where the system offers no such bus."""

    def open(self, port: Port) -> Link:
        """Raises `OSError`, whose `strerror` says why."""


def _spacemice(vendor: int, names: dict[int, str]) -> dict[tuple[int, int], tuple[Family, str]]:
    return {(vendor, product): (Family.SPACEMOUSE, name) for product, name in names.items()}


#: A receiver that is there whether or not a SpaceMouse is paired with it.
UNIVERSAL_RECEIVER = 0xC652

#: By vendor and product. The SpaceMouse's vendors sell ordinary mice too.
HID_PRODUCTS = {
    (0x057E, 0x0306): (Family.WIIMOTE, "Wii Remote"),
    (0x057E, 0x0330): (Family.WIIMOTE, "Wii Remote Plus"),
    **{
        (0x5D70, model + hand + radio): (Family.FIFTH, f"5DT {sensors} Ultra, {side}")
        for model, sensors in ((0x10, 5), (0x00, 14))
        for hand, side in enumerate(("right", "left"))
        for radio in (0, 2, 6)
    },
    **_spacemice(
        0x046D,
        {
            0xC626: "SpaceNavigator",
            0xC627: "SpaceExplorer",
            0xC628: "SpaceNavigator for Notebooks",
            0xC629: "SpacePilot Pro",
            0xC62B: "SpaceMouse Pro",
        },
    ),
    **_spacemice(
        0x256F,
        {
            0xC635: "SpaceMouse Compact",
            **dict.fromkeys((0xC62E, 0xC62F, 0xC63A), "SpaceMouse Wireless"),
            **dict.fromkeys((0xC631, 0xC632, 0xC638), "SpaceMouse Pro Wireless"),
            0xC633: "SpaceMouse Enterprise",
            UNIVERSAL_RECEIVER: "3Dconnexion receiver",
        },
    ),
}
