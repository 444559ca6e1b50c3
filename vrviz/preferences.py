"""The viewer's own settings, from `configs/viewer.yaml`."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from vrviz import config
from vrviz_engine.errors import InputError

Tier = Literal["fast", "good", "best"]
Kind = Literal["window", "side-by-side", "anaglyph", "walls", "openxr"]
Pixels = Annotated[int, Meta(ge=200, le=16384)]
_WANTED = {
    "display": "window, side-by-side, anaglyph, walls or openxr",
    "monitor": "a monitor's number, counted from 1",
    "size": "a width and a height from 200 to 16384, as in 1280x720",
    "scale": "a number from 0.5 to 8",
    "quality": "fast, good or best",
}


class Stereo(config.Section, frozen=True):
    eye_distance: Annotated[float, Meta(ge=0, le=5)] | None
    convergence: Annotated[float, Meta(ge=0.2, le=100)] | None
    swap: bool
    squeezed: bool


class Preferences(config.Section, frozen=True):
    display: Kind
    monitor: Annotated[int, Meta(ge=1)] | None
    size: tuple[Pixels, Pixels]
    fullscreen: bool
    scale: Annotated[float, Meta(ge=0.5, le=8)] | None
    quality: Tier | None
    font: str | None
    pace: Annotated[float, Meta(ge=0.02, le=60)]
    animation: Annotated[float, Meta(ge=0, le=5)]
    volume: Annotated[float, Meta(ge=0, le=1)]
    stereo: Stereo
    walls: str


def load(given: Mapping[str, object] | None = None) -> Preferences:
    """The files' settings, with those `given` as options in their place."""
    settings = msgspec.to_builtins(config.load("viewer", Preferences))
    for key, value in (given or {}).items():
        settings[key] = (
            value.lower().split("x") if key == "size" and isinstance(value, str) else value
        )
        try:
            msgspec.convert(settings, Preferences, strict=False)
        except msgspec.ValidationError:
            raise InputError(f"--{key} {value}: give {_WANTED[key]}") from None
    return msgspec.convert(settings, Preferences, strict=False)
