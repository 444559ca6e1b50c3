"""The shape of `configs/headset.yaml`."""

from typing import Annotated, Literal

from msgspec import Meta

from vrviz import config
from vrviz.inputs.devices.settings import Bindings

#: From a model on a desk to a hall.
SMALLEST, LARGEST = 0.06, 3.0
_LABELS = {
    "right-a": "A",
    "right-b": "B",
    "left-a": "Left X/A",
    "left-b": "Left Y/B",
    "left-menu": "Left menu",
    "right-menu": "Right menu",
    "left-stick": "Left stick click",
    "right-stick": "Right stick click",
}
_NO_AXES: dict[str, str] = {}


class ControllerSettings(Bindings, frozen=True):
    BUTTONS = _LABELS
    AXES = _NO_AXES


class HeadsetSettings(config.Section, frozen=True):
    size: Annotated[float, Meta(ge=SMALLEST, le=LARGEST)]
    seated: bool
    text_degrees: Annotated[float, Meta(ge=0.5, le=1.5)]
    resolution: Annotated[float, Meta(ge=0.1, le=2)]
    snap_degrees: Annotated[float, Meta(ge=0, le=90)]
    hands: Literal["auto", "always", "never"]
    haptics: bool
    controllers: ControllerSettings


def load_headset() -> HeadsetSettings:
    return config.load("headset", HeadsetSettings)
