"""A table laid out on a page: ordered, turned to fit, and grouped when its cells are too many."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from vrviz_engine.context import Context, Indices, Offsets
from vrviz_engine.exports.figures import style
from vrviz_engine.ordering import order_table, positions

#: The most groups, and the most names, down and across.
_GROUPS = 400, 700
NAMED = 130, 110
_CELL = 0.24
_TALLEST = 9.0


class Grid:
    """Pairs here go by the context's axes: objects, then attributes."""

    def __init__(
        self, context: Context, nouns: Sequence[str], bands: Offsets | None = None
    ) -> None:
        """With `bands`, a number for each object, those are ordered by it first."""
        rows, columns = order_table(context)
        if bands is not None:
            rows = rows[bands[rows].argsort(stable=True)]
        self._context, self._nouns, self._orders = context, nouns, (rows, columns)
        sizes = [len(axis) for axis in context.axes]
        # Names read best across the page, so the shorter axis goes down it.
        self._turned = sizes[0] > max(40, 1.2 * sizes[1])
        most = _GROUPS[:: -1 if self._turned else 1]
        self.shape = min(sizes[0], most[0]), min(sizes[1], most[1])
        #: The group of each object, and of each attribute.
        self.groups: list[Indices] = [
            (positions(order).astype(np.int64) * count // order.size).astype(np.int32)
            for order, count in zip(self._orders, self.shape, strict=True)
        ]
        self.grouped = self.shape != tuple(sizes)

    def draw(self, image: NDArray[np.floating]) -> tuple[Figure, Axes]:
        """A figure of `image`, which has a colour for each pair of groups."""
        down, across = (1, 0) if self._turned else (0, 1)
        rows, columns = self.shape[down], self.shape[across]
        named = rows <= NAMED[0], columns <= NAMED[1]
        width = min(max(style.WIDTH, 0.085 * columns * named[1]), _CELL * columns)
        height = min(rows * min(max(width / columns, 0.125), _CELL), _TALLEST) if named[0] else 4.6
        figure, axes = style.canvas(width, height)
        # Only with an alpha channel does matplotlib scale it up in single precision.
        colours = np.ones((rows, columns, 4), np.float32)
        colours[..., :3] = image.transpose(down, across, 2)[..., :3]
        axes.imshow(colours, aspect="auto", interpolation="nearest")
        axes.spines[:].set_visible(False)
        axes.xaxis.set_label_position("top")
        axes.xaxis.tick_top()
        sides = (down, axes.yaxis, height / rows), (across, axes.xaxis, width / columns)
        for (axis, side, pitch), is_named in zip(sides, named, strict=True):
            names, order = self._context.axes[axis], self._orders[axis].tolist()
            if not is_named:
                side.set_ticks([])
                side.set_label_text(f"{len(names):,} {self._nouns[axis]}")
                continue
            labels = [style.label(names[i], 28 if side is axes.xaxis else 44) for i in order]
            upright = side is axes.xaxis and max(map(len, labels)) * 0.065 > pitch
            size = min(7.5, 72 * pitch * 0.88)
            side.set_ticks(range(len(order)), labels, size=size, rotation=90 * upright)
            lines = axes.vlines if side is axes.xaxis else axes.hlines
            extent = rows if side is axes.xaxis else columns
            lines(np.arange(len(order) - 1) + 0.5, -0.5, extent - 0.5, "white", lw=size / 11)
        return figure, axes
