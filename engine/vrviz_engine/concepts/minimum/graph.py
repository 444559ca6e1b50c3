"""The compatibility graph: setting aside what need not be searched, and finding a witness.

Its edges are never stored. The partners of (g, m) are the vertices in m' × g'.
"""

from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import Flags, Words, draw, kernel, subkernel
from vrviz_engine.concepts.table import Table, index_rows
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress

#: A vertex's leader while it is still to be grouped.
UNSETTLED = -1
#: Work, in array entries read, that setting aside begins with, and earns for each vertex.
_CREDIT = 10_000_000
_REWARD = 2_000


class Graph(NamedTuple):
    """Some couples of a table, row by row."""

    table: Table
    rows: Indices
    columns: Indices
    #: Row `g` has the vertices from `starts[g]` to before `starts[g + 1]`.
    starts: Offsets
    couples: Offsets

    @classmethod
    def of(cls, table: Table, couples: Offsets) -> Graph:
        """`couples` are numbers in `table`, ascending."""
        starts = np.searchsorted(couples, table.starts)
        rows = np.repeat(np.arange(starts.size - 1, dtype=np.int32), np.diff(starts))
        return cls(table, rows, table.items[couples], starts, couples)

    def part(self, vertices: Offsets) -> Graph:
        return Graph.of(self.table, self.couples[vertices])

    def span(self) -> Table:
        """The table with every row and column emptied that holds no vertex."""
        table, width = self.table, self.table.slots.size
        kept = np.repeat(np.diff(self.starts) > 0, np.diff(table.starts))
        kept &= (np.bincount(self.columns, minlength=width) > 0)[table.items]
        return index_rows(np.append(0, kept.cumsum())[table.starts], table.items[kept], width)

    def inside(self, extent: Indices, intent: Indices) -> Indices:
        """The vertices in a rectangle."""
        return _inside(self, extent, intent)

    def loneliest_first(self) -> Offsets:
        """The vertices by a rising guess at their number of partners."""
        own = np.bincount(self.columns)[self.columns] * np.diff(self.starts)[self.rows]
        supports = self.table.supports[self.columns]
        return np.argsort(own + supports * np.diff(self.table.starts)[self.rows], kind="stable")


def set_aside(graph: Graph, progress: Progress) -> Offsets:
    """For each vertex: itself if it needs a group of its own, one whose group it can always
    join, or `UNSETTLED`. Following leaders always ends at the first or the last kind.
    """
    leaders, work = np.full(graph.rows.size, UNSETTLED), _CREDIT
    while work > 0 and not progress.flag[0]:
        left = np.flatnonzero(leaders == UNSETTLED)
        part, found = graph.part(left), np.full(left.size, UNSETTLED)
        work = _dominate(part, part.loneliest_first(), found, work, progress.flag) - 20 * left.size
        settled = found != UNSETTLED
        if not settled.any():
            break
        leaders[left[settled]] = left[found[settled]]
    return leaders


def witness(
    graph: Graph, start: Offsets, enough: int, work: int, random: Words, progress: Progress
) -> Offsets:
    """Pairwise incompatible vertices (Khcherif's isolated points): `start`, grown to `enough`."""
    order = np.concatenate([start, graph.loneliest_first()])
    return np.flatnonzero(_spread(graph, order, enough, work, random, progress.flag))


@kernel
def _inside(graph: Graph, extent: Indices, intent: Indices) -> Indices:
    marks, room, count = np.zeros(graph.table.slots.size, np.uint8), 1, 0
    for m in intent:
        marks[m] = 1
    for g in extent:
        room += graph.starts[g + 1] - graph.starts[g]
    found = np.empty(room, np.int32)
    for g in extent:
        for v in range(graph.starts[g], graph.starts[g + 1]):
            found[count] = v
            count += marks[graph.columns[v]]
    return found[:count]


@subkernel
def _partners(graph: Graph, v: int, marks: Flags, found: Indices) -> tuple[int, int]:
    """List the vertices compatible with `v`, itself too, row by row. Returns how many, and the
    work done. `marks` has an entry per attribute; it is and stays zero.
    """
    table, rows, columns, starts, _ = graph
    g, m = rows[v], columns[v]
    for p in range(table.starts[g], table.starts[g + 1]):
        marks[table.items[p]] = 1
    count, work = 0, table.starts[g + 1] - table.starts[g]
    for place in range(table.column_starts[m], table.column_starts[m + 1]):
        h = table.holders[place]
        work += 2 + starts[h + 1] - starts[h]
        for u in range(np.uint64(starts[h]), np.uint64(starts[h + 1])):
            found[count] = u
            count += marks[np.uint32(columns[u])]
    for p in range(table.starts[g], table.starts[g + 1]):
        marks[table.items[p]] = 0
    return count, work


@kernel
def _dominate(graph: Graph, order: Offsets, leaders: Offsets, work: int, stop: Flags) -> int:
    """Give to each vertex in turn those that are compatible with all of its partners.

    Such a vertex's row holds every partner's attribute, and its column every partner's object.
    Returns what is left of `work`.
    """
    table, rows, columns, _, _ = graph
    width = table.slots.size
    marks, found = np.zeros(width, np.uint8), np.empty(rows.size + 1, np.int32)
    tally, full = np.zeros(width, np.int32), np.empty(table.starts.size, np.uint8)
    for v in order:
        if work <= 0 or stop[0]:
            break
        if leaders[v] != UNSETTLED:
            continue
        count, spent = _partners(graph, v, marks, found)
        work -= spent
        size = height = breadth = 0
        for i in range(count):
            u = found[i]
            if leaders[u] == UNSETTLED:
                breadth += marks[columns[u]] == 0
                marks[columns[u]] = 1
                found[size] = u
                size += 1
        for i in range(size):
            h = rows[found[i]]
            if i == 0 or h != rows[found[i - 1]]:
                held = 0
                for p in range(np.uint64(table.starts[h]), np.uint64(table.starts[h + 1])):
                    m = np.uint32(table.items[p])
                    held += marks[m]
                    tally[m] += marks[m]
                full[h], height = held == breadth, height + 1
                work -= table.starts[h + 1] - table.starts[h]
        taken = 0
        for i in range(size):
            u = found[i]
            if full[rows[u]] and tally[columns[u]] == height:
                leaders[u] = v
                taken += 1
        if taken < size:
            leaders[v] = UNSETTLED
        for i in range(size):
            marks[columns[found[i]]] = tally[columns[found[i]]] = 0
        work += _REWARD * (taken - (taken < size)) - 4 * size
    return work


@kernel
def _spread(
    graph: Graph, order: Offsets, enough: int, work: int, random: Words, stop: Flags
) -> Flags:
    """Choose greedily, then swap a chosen vertex for one that only it blocks, which may free more.

    The greedy pass is always made in full.
    """
    size = graph.rows.size
    marks, found = np.zeros(graph.table.slots.size, np.uint8), np.empty(size + 1, np.int32)
    chosen = np.zeros(size, np.uint8)
    # Per vertex: its chosen partners, and the sum of their numbers, which names a single one.
    blocks, blockers = np.zeros(size, np.int32), np.zeros(size, np.int64)
    queue, waiting = order[::-1].copy(), order.size
    total, entering, leaving = 0, -1, -1
    while total < enough and not stop[0]:
        if leaving >= 0:
            v, change, leaving = leaving, -1, -1
        elif entering >= 0:
            v, change, entering = entering, 1, -1
        elif waiting:
            waiting -= 1
            v, change = queue[waiting], 1
            if blocks[v]:
                continue
        elif work > 0:
            v = draw(random, size)
            work -= 4
            if blocks[v] == 1 and not chosen[v]:
                entering, leaving = v, blockers[v]
            continue
        else:
            break
        count, spent = _partners(graph, v, marks, found)
        work -= spent + 2 * count + 20
        chosen[v], total = change > 0, total + change
        for i in range(count):
            u = found[i]
            blocks[u] += change
            blockers[u] += change * v
            if blocks[u] == 0:
                queue[waiting] = u
                waiting += 1
    return chosen
