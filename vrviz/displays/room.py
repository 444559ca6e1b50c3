"""A room's screens as they were measured: the shape of the files in `configs/displays`."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta

from vrviz import config, resources
from vrviz.scene.head import Array, Pose
from vrviz_engine.errors import InputError

Place = tuple[float, float, float]
Share = Annotated[float, Meta(ge=0, le=1)]
WHOLE = (0.0, 0.0, 1.0, 1.0)
#: A tape measure's error is forgiven; a corner in the wrong place is not. In degrees.
_SKEW = 3
_FARTHEST = 100


def _in_metres(*places: Place) -> bool:
    return bool((np.abs(places) <= _FARTHEST).all())


class Wall(config.Section, frozen=True):
    """Its corners are named as the picture shows them."""

    lower_left: Place
    lower_right: Place
    upper_left: Place
    #: Left, top, width and height, as shares of the window.
    viewport: tuple[Share, Share, Share, Share] = WHOLE

    def edges(self) -> tuple[Array, Array]:
        """Rightwards and upwards from the lower left corner."""
        corner = np.array(self.lower_left)
        return self.lower_right - corner, self.upper_left - corner

    def size(self) -> tuple[float, float]:
        across, up = self.edges()
        return float(np.linalg.norm(across)), float(np.linalg.norm(up))

    def at(self, right: float, down: float) -> Array:
        """The point at shares of its picture, from the top left."""
        across, up = self.edges()
        return self.upper_left + across * right - up * down

    def facing(self, eye: Place) -> Pose:
        """At `eye`, square to the wall."""
        across, up = self.edges()
        forward = np.cross(up, across)
        axes = np.array([across, np.cross(across, forward), forward])
        return Pose(np.array(eye), axes / np.linalg.norm(axes, axis=1, keepdims=True))

    def corner_from(self, eye: Place) -> tuple[float, float, float]:
        """How far the lower left corner lies to the right of `eye`, above it and ahead."""
        right, up, ahead = (self.facing(eye).axes @ np.subtract(self.lower_left, eye)).tolist()
        return right, up, ahead

    def fault(self, eye: Place) -> str | None:
        if not _in_metres(self.lower_left, self.lower_right, self.upper_left):
            return f"a corner is over {_FARTHEST} m away; give them in metres"
        (width, height), (left, top, wide, high) = self.size(), self.viewport
        if min(width, height) < 0.05:
            return "two of its corners are less than 5 cm apart; give them in metres"
        angle = np.degrees(np.arccos(np.clip(np.dot(*self.edges()) / width / height, -1, 1)))
        if abs(angle - 90) > _SKEW:
            return f"its edges meet at {angle:.0f}° and not square; measure the corners again"
        if self.corner_from(eye)[2] < 0.1:
            return (
                "the eye is behind it, or within 10 cm; "
                "name the corners as they are seen from the eye"
            )
        if min(wide, high) < 0.01 or max(left + wide, top + high) > 1.001:
            return "its viewport (left, top, width, height) must be a part of the window"
        return None


class Hook(config.Section, frozen=True):
    """Where a panel's top left corner hangs, as shares of a wall from its top left."""

    wall: str
    at: tuple[Share, Share]


class Room(config.Section, frozen=True):
    eye: Place
    #: The first has the panels that are not hung elsewhere.
    walls: Annotated[dict[str, Wall], Meta(min_length=1, max_length=16)]
    #: Where in the scene the eye starts. Given this, the room stays level.
    stand: Place | None = None
    panels: dict[Literal["settings", "table", "details", "process", "notices", "gauge"], Hook] = (
        msgspec.field(default_factory=dict)
    )

    def __post_init__(self) -> None:
        for key, place in ("eye", self.eye), ("stand", self.stand):
            if place is not None and not _in_metres(place):
                raise ValueError(f"{key}: it is over {_FARTHEST} m away; give it in metres")
        shown: dict[object, str] = {}
        for name, wall in self.walls.items():
            if fault := wall.fault(self.eye):
                raise ValueError(f"walls.{name}: {fault}")
            if (other := shown.setdefault(wall.viewport, name)) != name:
                raise ValueError(
                    f"walls.{name}: it would be drawn over `{other}`; give each its own viewport, "
                    "such as [0, 0, 0.5, 1] and [0.5, 0, 0.5, 1]"
                )
        for name, hook in self.panels.items():
            if hook.wall not in self.walls:
                known = ", ".join(self.walls)
                raise ValueError(f"panels.{name}: no wall is named `{hook.wall}`; there is {known}")
        if self.stand is not None and self.stand[2] < 0.1:
            raise ValueError("stand: its third number is the eye's height, 0.1 or more")

    def measures(self) -> list[str]:
        """What the corners come to. A slipped digit can leave a wall square, but shows here."""
        return [
            "{}: {:.2f} m wide, {:.2f} m high, {:.2f} m from the eye".format(
                name, *wall.size(), wall.corner_from(self.eye)[2]
            )
            for name, wall in self.walls.items()
        ]


def load_room(name: str) -> Room:
    """A shipped room, or a file here or in the settings folder."""
    shipped = {path.stem: path for path in (resources.data("configs") / "displays").glob("*.yaml")}
    given = Path(name).expanduser()
    for path in (shipped.get(name), given, config.user_folder() / given):
        if path is not None and path.is_file():
            return config.read([path], Room)
    raise InputError(
        f"walls: there is no file {name}. Give a YAML file, or one of {', '.join(sorted(shipped))}."
    )
