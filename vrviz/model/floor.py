"""Which part of the table the floor shows, and the picture of it."""

import math
from functools import lru_cache, partial

import numpy as np

from vrviz.model.board import Board, FloorAxis
from vrviz.model.clusters import Kept
from vrviz.model.jobs import Derived, Jobs
from vrviz.model.raster import Picture, Span, lay_grid, paint_coverage, paint_map
from vrviz.model.targets import Cell
from vrviz_engine.progress import Progress
from vrviz_engine.session.snapshot import Snapshot
from vrviz_engine.triadic.maps import cluster_map

#: Cells that the closest view still shows, down and across.
CLOSEST = (10, 16)
NOTCH = 1.4


class Floor:
    def __init__(self, board: Board, jobs: Jobs) -> None:
        self.board = board
        self.as_map = board.triples is not None
        #: The rows and the columns in view.
        self.window: tuple[Span, Span] = (0.0, 1.0), (0.0, 1.0)
        self.picture = Derived[Picture](jobs)
        self._grid = lru_cache(1)(partial(lay_grid, board))
        self._axes = board.rows, board.columns
        self._least = [_least(axis, n) for axis, n in zip(self._axes, CLOSEST, strict=True)]
        #: From 0, the whole table, to 1, single cells; both axes get there together.
        self._level = 0.0

    @property
    def magnified(self) -> bool:
        return self._level > 0

    def update(self, snapshot: Snapshot, kept: Kept | None) -> None:
        window = self.window
        if self.as_map and kept is not None:
            self.picture.want((window, kept), partial(self._map, window, kept))
        else:
            self.picture.want(
                (window, snapshot),
                lambda _: paint_coverage(self._grid(*window), snapshot.uncovered),
            )

    def _map(self, window: tuple[Span, Span], kept: Kept, progress: Progress) -> Picture:
        grid = self._grid(*window)
        groups = grid.rows.of, grid.columns.of
        counts = cluster_map(
            kept.clusters, kept.indices, self.board.plane, *groups, grid.shape, progress
        )
        return paint_map(grid, counts)

    def cell_at(self, down: float, across: float) -> Cell:
        """The cell at a place on the floor, each from 0 to 1."""
        (top, bottom), (left, right) = self.window
        return Cell(
            self.board.rows.at(top + down * (bottom - top)),
            self.board.columns.at(left + across * (right - left)),
        )

    def stretch(self, side: int, member: int) -> Span:
        """Where a row (side 0) or a column lies on the floor; outside 0 to 1 if out of view."""
        (low, high), (start, end) = self.window[side], self._axes[side].span(member)
        return (start - low) / (high - low), (end - low) / (high - low)

    def place_of(self, cell: Cell) -> tuple[float, float]:
        return sum(self.stretch(0, cell.row)) / 2, sum(self.stretch(1, cell.column)) / 2

    def magnify(self, notches: float, about: tuple[float, float] = (0.5, 0.5)) -> bool:
        """Keep the place `about` still. False if the floor can go no further."""
        reach = -math.log(min(self._least))
        level = self._level + notches * math.log(NOTCH) / reach if reach else 0.0
        level = min(level, 1.0) if level > 1e-6 else 0.0
        if level == self._level:
            return False
        self._level = level
        self._frame(
            [low + at * (high - low) for (low, high), at in zip(self.window, about, strict=True)],
            about,
        )
        return True

    def slide(self, down: float, across: float) -> None:
        """Drag the table by shares of the floor."""
        self._frame([low for low, _ in self.window], (down, across))

    def reveal(self, cell: Cell, closely: bool = False) -> None:
        """Bring a cell into view; `closely`, near enough to read its names."""
        if closely:
            self._level = float(min(self._least) < 1)
        if closely or not all(0 <= place <= 1 for place in self.place_of(cell)):
            spans = self.board.rows.span(cell.row), self.board.columns.span(cell.column)
            self._frame([sum(span) / 2 for span in spans], (0.5, 0.5))

    def _frame(self, points: list[float], places: tuple[float, float]) -> None:
        """Put a point of each axis at a place on the floor, as nearly as its ends allow."""
        spans = []
        for least, point, place in zip(self._least, points, places, strict=True):
            size = least**self._level
            low = min(max(point - place * size, 0.0), 1 - size)
            spans.append((low, low + size))
        self.window = spans[0], spans[1]


def _least(axis: FloorAxis, cells: int) -> float:
    return min(float(np.median(np.diff(axis.edges))) * cells, 1.0)
