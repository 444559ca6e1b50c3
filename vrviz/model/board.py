"""What stays the same while one subject is explored on one plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vrviz import text
from vrviz_engine.bits import Floats
from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.context import AXES, Context, Indices
from vrviz_engine.exploration import TRICLUSTERS, Exploration, Kind, Plane, Subject
from vrviz_engine.measures import Measure
from vrviz_engine.ordering import order_table, positions
from vrviz_engine.progress import Progress
from vrviz_engine.readers import Dataset
from vrviz_engine.session.boxes import Box, Ground
from vrviz_engine.session.snapshot import Lane, Member
from vrviz_engine.triadic.ground import TriclusterGround

#: Beyond this many columns, common ones are drawn wider, or they would vanish among the rare.
EVEN = 64


@dataclass(frozen=True, eq=False)
class FloorAxis:
    """The floor's rows, or its columns."""

    title: str
    names: Sequence[str]
    #: The member at each place, and the place of each member.
    order: Indices
    places: Indices
    #: Where each place begins, and the last ends, from 0 to 1.
    edges: Floats

    def at(self, along: float) -> int:
        place = int(self.edges.searchsorted(along, "right")) - 1
        return int(self.order[min(max(place, 0), self.order.size - 1)])

    def span(self, member: int) -> tuple[float, float]:
        place = self.places[member]
        return float(self.edges[place]), float(self.edges[place + 1])

    def beside(self, member: int, steps: int) -> int:
        return int(self.order[min(max(self.places[member] + steps, 0), self.order.size - 1)])


@dataclass(frozen=True, eq=False)
class Board:
    dataset: Dataset
    subject: Subject
    plane: Plane
    #: What the cones cover, and the table on the floor. For concepts they are one.
    ground: Ground
    table: ConceptGround
    triples: TriclusterGround | None
    #: What each of the data's axes is called.
    titles: tuple[str, ...]
    rows: FloorAxis
    columns: FloorAxis
    #: The floor's row and column for each element of `ground`.
    cells: tuple[Indices, Indices]

    @cached_property
    def of_concepts(self) -> bool:
        return self.subject.kind is Kind.CONCEPTS

    @property
    def noun(self) -> str:
        return "concept" if self.of_concepts else "tricluster"

    @property
    def unit(self) -> str:
        return "cross" if self.of_concepts else "triple"

    def axes_of(self, box: Box) -> tuple[int, ...]:
        """Which of the data's axes each of its sets lies on."""
        return (0, 1, 2) if len(box.sizes) == 3 else self.plane

    def sides(self, box: Box) -> Plane:
        """Which of its sets are the floor's rows and columns."""
        return self.plane if len(box.sizes) == 3 else (0, 1)

    def names(self, box: Box, side: int) -> Sequence[str]:
        return self.dataset.context.axes[self.axes_of(box)[side]]

    def describe(self, box: Box, most: int = 6) -> str:
        """A box in one line, by all its sets but the first."""
        sides = range(1, len(box.sizes))
        return "  ×  ".join(
            text.listed(self.names(box, i), box.members(i), box.sizes[i], most // len(sides) or 1)
            for i in sides
        )

    def measure(self, lane: Lane | Member) -> tuple[str, Measure]:
        """What a pertinence is called, and the measure that reads it."""
        if self.of_concepts:
            return lane.measure, lane.measure
        return "density", Measure.BOND

    def holds(self, box: Box, row: int, column: int) -> bool:
        down, across = self.sides(box)
        return column in box.members(across) and row in box.members(down)


def lay_board(exploration: Exploration, plane: Plane, progress: Progress) -> Board:
    """For concepts, `plane` must be the subject's own."""
    dataset, subject = exploration.dataset, exploration.subject
    progress.report("Laying the floor")
    table = exploration.ground(Subject(Kind.CONCEPTS, plane))
    triples = None if isinstance(dataset.context, Context) else exploration.ground(TRICLUSTERS)
    assert isinstance(table, ConceptGround) and isinstance(triples, TriclusterGround | None)
    context = table.context
    if subject == TRICLUSTERS and triples is not None:
        down, across = (np.ascontiguousarray(triples.context.triples[:, axis]) for axis in plane)
    else:
        objects = np.arange(len(context.objects), dtype=np.int32)
        down, across = objects.repeat(np.diff(context.starts)), context.items
    rows, columns = order_table(context)
    progress.check()
    widths = np.ones(columns.size)
    if columns.size > EVEN:
        widths = (table.table.supports[columns] + 1.0) ** (1.2 if columns.size > 30 * EVEN else 0.7)
    headings = {use.role: use.name for use in dataset.reading.columns if dataset.reading.header}
    titles = tuple(text.clip(headings.get(axis, axis), 24) for axis in AXES)
    return Board(
        dataset,
        subject,
        plane,
        exploration.ground(subject),
        table,
        triples,
        titles,
        _axis(titles[plane[0]], context.objects, rows, np.ones(rows.size)),
        _axis(titles[plane[1]], context.attributes, columns, widths),
        (down, across),
    )


def _axis(title: str, names: Sequence[str], order: Indices, widths: Floats) -> FloorAxis:
    edges = np.append(0, widths.cumsum())
    return FloorAxis(title, names, order, positions(order), edges / edges[-1])
