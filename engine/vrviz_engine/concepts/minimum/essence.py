"""The couples that matter: concepts that cover these cover all the rest."""

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.concepts.minimum.graph import Graph
from vrviz_engine.concepts.table import Table, drop_implied, first_equal, index_rows
from vrviz_engine.context import Offsets
from vrviz_engine.progress import Progress


def essence(table: Table, wanted: NDArray[np.bool_], progress: Progress) -> tuple[Graph, Offsets]:
    """The essential ones (Belohlavek and Trnecka) of the `wanted` couples.

    The graph's own table has equal rows and columns merged, and is transposed where that leaves
    it fewer columns than rows. Also returns, per vertex, a couple of `table` that it stands for.
    """
    row_firsts = first_equal(table.starts, table.items)
    column_firsts = first_equal(table.column_starts, table.holders)
    own_rows = row_firsts == np.arange(row_firsts.size)
    own_columns = column_firsts == np.arange(column_firsts.size)
    height, width = int(own_rows.sum()), int(own_columns.sum())
    objects = np.repeat(np.arange(row_firsts.size), np.diff(table.starts))
    rows = (own_rows.cumsum() - 1)[row_firsts][objects]
    columns = (own_columns.cumsum() - 1)[column_firsts][table.items]
    kept = own_rows[objects] & own_columns[table.items]
    codes = rows * width + columns
    starts = np.searchsorted(codes[kept], np.arange(height + 1) * width)
    merged = index_rows(starts, columns[kept].astype(np.int32), width)
    # A merged couple is wanted if any that it stands for is, and one of those speaks for it.
    sources = np.where(wanted[kept], np.flatnonzero(kept), -1)
    if not wanted.all():
        others = np.flatnonzero(wanted & ~kept)
        sources[np.searchsorted(codes[kept], codes[others])] = others
    flipped = merged.transposed()
    essential = drop_implied(merged, sources >= 0, progress.flag)
    essential[merged.couples] &= drop_implied(
        flipped, (sources >= 0)[merged.couples], progress.flag
    )
    if height < width:
        merged, essential, sources = flipped, essential[merged.couples], sources[merged.couples]
    return Graph.of(merged, np.flatnonzero(essential)), sources[essential]
