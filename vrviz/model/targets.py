"""The things that can be pointed at and selected. Scene and panels share them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vrviz_engine.rules import Rule
    from vrviz_engine.session.boxes import Box

#: The iteration of a box that stands in no lane, such as a tricluster chosen from a list.
LOOSE = 0


@dataclass(frozen=True, slots=True)
class Cone:
    iteration: int
    box: Box
    #: The step at which its iteration can be decided afresh.
    step: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Cell:
    """An object and an attribute of the floor's table, wherever they are drawn."""

    row: int
    column: int


@dataclass(frozen=True, slots=True)
class Bar:
    concept: Box
    rule: Rule


Target = Cone | Cell | Bar


class Area(StrEnum):
    """Where the arrow keys, or a device without a pointer, move the focus."""

    CONES = "cones"
    FLOOR = "floor"
    RULES = "rules"
    PANEL = "panel"
