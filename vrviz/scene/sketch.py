"""What a part of the scene should look like, as plain numbers. Equal keys animate."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from vrviz.model.targets import Target
from vrviz.palette import Colour

Point = tuple[float, float, float]
#: `place`, `shape` and `tint`, as the shader of each kind describes them.
Instance = tuple[float, ...]


class Line(NamedTuple):
    text: str
    colour: Colour
    size: float = 13
    bold: bool = False
    #: Whether it goes on after the one before, and not below it.
    inline: bool = False


class Label(NamedTuple):
    key: Hashable
    anchor: Point
    lines: tuple[Line, ...]
    #: The point of the text that lies on the anchor: (0, 0) is bottom left, (1, 1) top right.
    align: tuple[float, float] = (0.5, 0.0)
    #: Pixels right and up from the anchor, along the text.
    offset: tuple[float, float] = (0.0, 0.0)
    #: Radians anticlockwise, for one line that ends at its anchor.
    slant: float = 0.0
    #: Of two that would overlap, the lower rank stays.
    rank: float = 5
    #: How many pixels it may rise, on a leader line, to find room.
    rise: int = 0
    target: Target | None = None
    #: Whether it lies on a dark card, to be read over a busy floor.
    backed: bool = False


@dataclass
class Sketch:
    cones: dict[Hashable, Instance] = field(default_factory=dict)
    blocks: dict[Hashable, Instance] = field(default_factory=dict)
    strokes: dict[Hashable, Instance] = field(default_factory=dict)
    plates: dict[Hashable, Instance] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)
    #: What the cones and blocks of these keys stand for.
    targets: dict[Hashable, Target] = field(default_factory=dict)

    @cached_property
    def keys(self) -> dict[Target, Hashable]:
        """The inverse of `targets`, once that is complete."""
        return {target: key for key, target in self.targets.items()}

    def cone(
        self,
        key: Hashable,
        base: Point,
        radius: float,
        height: float,
        colour: Colour,
        standing: float = 1,
    ) -> None:
        self.cones[key] = (*base, 0, radius, height, standing, 0, *colour)

    def block(self, key: Hashable, base: Point, size: Point, colour: Colour) -> None:
        self.blocks[key] = (*base, 0, *size, 0, *colour)

    def stroke(
        self,
        key: Hashable,
        start: Point,
        end: Point,
        colour: Colour,
        width: float = 1,
        dashes: float = 0,
    ) -> None:
        self.strokes[key] = (*start, width, *end, dashes, *colour)

    def plate(
        self,
        key: Hashable,
        centre: Point,
        half: tuple[float, float],
        colour: Colour,
        corner: float = 0,
        border: float = 0,
        softness: float = 0,
    ) -> None:
        self.plates[key] = (*centre, softness, *half, corner, border, *colour)

    def ring(
        self, key: Hashable, centre: Point, radius: float, colour: Colour, border: float
    ) -> None:
        self.plate(key, centre, (radius, radius), colour, radius, border)
