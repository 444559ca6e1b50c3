"""The ordered table, with each cross in the colour of the concept that first covers it."""

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from vrviz_engine.context import AXES, Context, Indices
from vrviz_engine.exports.figures import style
from vrviz_engine.exports.figures.grid import NAMED, Grid
from vrviz_engine.exports.results import Results, named
from vrviz_engine.readers.names import plural
from vrviz_engine.session.ledger import read_bits

_PROMINENT = 40


def draw_blocks(results: Results) -> Figure:
    context, table, snapshot = results.context, results.ground.table, results.snapshot
    own = style.colours(results)
    palette = to_rgba_array([*own.values(), style.OTHER, style.UNCOVERED])[:, :3]
    paint = np.where(read_bits(snapshot.uncovered, table.addresses), len(own) + 1, len(own))
    for colour, member in reversed(list(enumerate(own))):
        extent, intent = results.boxes[member].sets
        for m in intent.tolist():
            places = table.column_starts[m] + np.searchsorted(table.column(m), extent)
            paint[table.couples[places]] = colour

    nouns, bands = [AXES[axis] for axis in results.subject.plane], None
    notes = ""
    if (kept := _prominent(results, list(own))) is not None:
        places = np.full(len(context.attributes), -1, np.int32)
        places[kept] = np.arange(kept.size)
        within = places[context.items] >= 0
        starts = np.append(0, within.cumsum())[context.starts]
        names, items = named(context.attributes, kept), places[context.items[within]]
        notes = f"; {kept.size} of {places.size:,} {nouns[1]} are shown"
        context, paint = Context(context.objects, names, starts, items), paint[within]
    if len(context.objects) > NAMED[0]:
        # In Gray-code order of the coloured concepts that hold them, objects form wide blocks.
        bands = np.zeros(len(context.objects), np.int64)
        for member in own:
            bands = 2 * bands + (bands & 1)
            bands[results.boxes[member].members(0)] ^= 1
        bands = np.where(bands, bands, bands.max() + 1)
    grid = Grid(context, nouns, bands)
    rows, columns = grid.groups
    cells = np.repeat(rows, np.diff(context.starts)) * grid.shape[1] + columns[context.items]
    size = grid.shape[0] * grid.shape[1]
    crosses = np.bincount(cells, minlength=size)
    sums = np.stack([np.bincount(cells, channel[paint], size) for channel in palette.T], axis=-1)
    share = crosses / np.outer(np.bincount(rows), np.bincount(columns)).ravel()
    if grid.grouped and share.any():
        # A sparse table would otherwise fade to nothing.
        share = np.minimum(share / np.quantile(share[share > 0], 0.9), 1) ** 0.6
    paper = to_rgba_array(style.PAPER)[0, :3]
    image = paper + share[:, None] * (sums / np.maximum(crosses, 1)[:, None] - paper)
    figure, _ = grid.draw(image.clip(0, 1).reshape(*grid.shape, 3))

    key = [(colour, f"{i + 1}   {style.caption(results, i, 50)}") for i, colour in own.items()]
    if others := len(results.members) - len(own):
        key.append((style.OTHER, plural(others, "other concept")))
    if left := snapshot.total - snapshot.covered:
        key.append((style.UNCOVERED, f"{plural(left, 'cross')} not covered"))
    share_covered = f"{snapshot.covered:,} of" if left else "all"
    subtitle = (
        f"{plural(len(results.members), 'concept')} over {share_covered} "
        f"{plural(snapshot.total, 'cross')}{notes}" + "; paler means sparser" * grid.grouped
    )
    return style.finish(figure, results, "concept blocks", subtitle, key)


def _prominent(results: Results, coloured: list[int]) -> Indices | None:
    """The attributes of the coloured concepts, and the commonest others; None to show all.

    A wide table of thin concepts, as baskets are, would be a fog without names.
    """
    weights = results.ground.table.supports
    for member in coloured:
        weights[results.boxes[member].members(1)] = -1
    needed = weights < 0
    if weights.size <= NAMED[0] or not 0 < needed.sum() <= _PROMINENT:
        return None
    return np.sort(np.lexsort((-weights, ~needed))[:_PROMINENT]).astype(np.int32)
