"""The part of the floor in view, as a picture with one texel to a group of cells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vrviz import palette
from vrviz.model.board import Board, FloorAxis
from vrviz_engine.bits import Floats, Words
from vrviz_engine.context import Indices
from vrviz_engine.session.ledger import read_bits

MOST_ROWS, MOST_COLUMNS = 256, 512
SAMPLES = 2048
_BGR = [2, 1, 0]

#: A stretch of an axis, within 0 to 1.
Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Groups:
    """The members of an axis that a span shows, neighbours grouped where they are narrow."""

    span: Span
    #: For each member, its group or -1.
    of: Indices
    sizes: Floats
    #: At even steps over the span: the group there, and how far through it.
    lookup: NDArray[np.float32]

    def shares(self, members: Indices) -> Floats:
        """How much of each group is among `members`."""
        return np.bincount(self.of[members] + 1, minlength=self.sizes.size + 1)[1:] / self.sizes


def group(axis: FloorAxis, span: Span, most: int) -> Groups:
    low, high = span
    count = axis.order.size
    first = min(max(int(axis.edges.searchsorted(low, "right")) - 1, 0), count - 1)
    last = min(max(int(axis.edges.searchsorted(high)), first + 1), count)
    edges = axis.edges[first : last + 1]
    bins = np.arange(last - first)
    if bins.size > most:
        bins = (((edges[:-1] + edges[1:]) / 2 - low) / (high - low) * most).astype(np.int64)
        bins = bins.clip(0, most - 1)
    opens = np.append(True, bins[1:] != bins[:-1])
    of = np.full(count, -1, np.int32)
    of[axis.order[first:last]] = opens.cumsum() - 1
    starts = np.append(np.flatnonzero(opens), bins.size)
    lookup = np.interp(np.linspace(low, high, SAMPLES), edges[starts], np.arange(starts.size))
    return Groups(span, of, np.diff(starts).astype(np.float64), lookup.astype(np.float32))


@dataclass(frozen=True, eq=False)
class Grid:
    rows: Groups
    columns: Groups
    #: The texel and the ledger address of each element in view.
    texels: NDArray[np.intp]
    addresses: NDArray[np.int64]
    #: The elements in each texel, and how brightly that shows, from 0 to 1.
    counts: NDArray[np.int64]
    tone: NDArray[np.float32]

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.sizes.size, self.columns.sizes.size


def lay_grid(board: Board, down: Span, across: Span) -> Grid:
    rows, columns = group(board.rows, down, MOST_ROWS), group(board.columns, across, MOST_COLUMNS)
    shape = rows.sizes.size, columns.sizes.size
    y, x = rows.of[board.cells[0]], columns.of[board.cells[1]]
    seen = (y >= 0) & (x >= 0)
    texels = (y * shape[1] + x)[seen].astype(np.intp)
    counts = np.bincount(texels, minlength=shape[0] * shape[1]).reshape(shape)
    density = np.minimum(counts / np.outer(rows.sizes, columns.sizes), 1)
    # Sparse data would be black: bend the scale until a typical group shows.
    typical = float(np.median(density[counts > 0])) if texels.size else 1.0
    bend = min(np.log(0.3) / np.log(min(typical, 0.3)), 0.8)
    tone = (density**bend).astype(np.float32)
    return Grid(rows, columns, texels, board.ground.addresses[seen], counts, tone)


@dataclass(frozen=True, eq=False)
class Picture:
    grid: Grid
    #: Blue, green, red, and how much less a box lights it: where covered, or darker on the map.
    pixels: NDArray[np.uint8]
    #: For a map of clusters, the count that is darkest.
    most: float | None = None


def paint_coverage(grid: Grid, uncovered: Words) -> Picture:
    left = np.bincount(grid.texels[read_bits(uncovered, grid.addresses)], None, grid.counts.size)
    covered = (1 - left.reshape(grid.shape) / np.maximum(grid.counts, 1)) * (grid.counts > 0)
    share = covered.astype(np.float32)[..., None]
    empty, open_, done = np.array([palette.EMPTY, palette.UNCOVERED, palette.COVERED], np.float32)
    colour = empty + (open_ - empty + (done - open_) * share) * grid.tone[..., None]
    return Picture(grid, _pixels(colour, covered))


def paint_map(grid: Grid, counts: NDArray[np.float32]) -> Picture:
    most = max(float(counts.max()), 2.0)
    depth = np.log(np.maximum(counts, 1)) / np.log(most)
    # Bend the scale until the typical cell is no darker than its middle.
    typical = float(np.median(depth[counts > 0])) if counts.any() else 0.5
    steps = (depth ** (np.log(0.5) / np.log(min(max(typical, 0.5), 0.9))) * 255).astype(np.uint8)
    colour = palette.ramp(palette.DEPTH, np.linspace(0, 1, 256)).astype(np.float32)[steps]
    # A group that averages under one cluster a cell is partly bare, yet never quite grey.
    held = np.where(counts > 0, 0.25 + 0.75 * np.minimum(counts, 1) ** 0.4, 0)[..., None]
    bare = np.array(palette.NO_CLUSTER, np.float32)
    return Picture(grid, _pixels(bare + (colour - bare) * held, steps / 255), most)


def _pixels(colour: NDArray[np.floating], dimming: NDArray[np.floating]) -> NDArray[np.uint8]:
    colour = colour[..., [*_BGR, 3]]
    colour[..., 3] = dimming
    return (colour * 255 + 0.5).astype(np.uint8)
