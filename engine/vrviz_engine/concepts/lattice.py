"""All concepts above a support, counted or listed on every core."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import overload

import numpy as np

from vrviz_engine.bits import descending, kernel
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.concepts.enumeration import STRIDE, Job, renumber, walk
from vrviz_engine.concepts.table import (
    Table,
    first_equal,
    for_kernels,
    index,
    index_rows,
    intent_of,
)
from vrviz_engine.context import Context, Indices, Offsets
from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress

#: Concepts to count, and to list, before giving up. A listed one takes some 100 bytes.
COUNT_LIMIT = 1_000_000_000
LIST_LIMIT = 10_000_000
#: Work, in entries of rows read, that is done before other threads are worth starting.
_ALONE = 1_500_000
#: Concepts after which that is given up, for meanwhile the caller's thread is deaf to Ctrl-C.
_MOST_ALONE = 300_000
_SHARES = 32
_ENDLESS = 1 << 62


class Lattice(Sequence[Concept]):
    """Concepts with a non-empty extent and intent, largest extent first."""

    def __init__(self, table: Table, records: Indices, ranks: Indices, flipped: bool) -> None:
        """A record is a size, a width and that many ranks; `ranks` has each attribute's, or -1.

        If `flipped`, the records are of the transposed table, and the ranks are the objects'.
        """
        self._table, self._records, self._flipped = table, records, flipped
        self._members = np.argsort(ranks, kind="stable").astype(np.int32)[(ranks < 0).sum() :]
        counts = np.bincount(ranks[ranks >= 0])
        #: The members of each rank, if equal ones share one.
        self._equals = None
        if counts.size < self._members.size:
            self._equals = np.split(self._members, counts.cumsum()[:-1])
        places, sizes = _survey_records(records, counts, flipped)
        self._places = places[descending(sizes)]

    def __len__(self) -> int:
        return self._places.size

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> list[Concept]: ...
    def __getitem__(self, index: int | slice) -> Concept | list[Concept]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        place = int(self._places[index])
        size, width = self._records[place : place + 2].tolist()
        ranks = self._records[place + 2 : place + 2 + width]
        if self._equals is None:
            members = self._members[ranks]
        else:
            members = np.concatenate([self._equals[rank] for rank in ranks.tolist()])
        members.sort()
        if self._flipped:
            return Concept(self._table, intent_of(self._table, members), members.size)
        return Concept(self._table, members, size)


def count_concepts(
    data: Context | Table,
    min_objects: int = 1,
    limit: int = COUNT_LIMIT,
    progress: Progress | None = None,
) -> int | None:
    """How many concepts have an attribute and `min_objects` objects; None if more than `limit`."""
    _check(min_objects, limit)
    width = len(data.attributes) if isinstance(data, Context) else data.slots.size
    # Further copies of a row make no other concept, and no other one frequent.
    rows = for_kernels(data.starts, data.items)
    table = index_rows(*_few_copies(*rows, first_equal(*rows), int(min_objects)), width)
    flipped = _flips(table, min_objects)
    count = _enumerate(table, flipped, min_objects, limit, False, progress or Progress())[0]
    return count if count <= limit else None


def list_concepts(
    data: Context | Table,
    min_objects: int = 1,
    limit: int = LIST_LIMIT,
    progress: Progress | None = None,
) -> Lattice | None:
    """The concepts that `count_concepts` counts; None if there are more than `limit`."""
    _check(min_objects, limit)
    table = index(data) if isinstance(data, Context) else data
    flipped = _flips(table, min_objects)
    count, records, ranks = _enumerate(
        table, flipped, min_objects, limit, True, progress or Progress()
    )
    return Lattice(table, np.concatenate(records), ranks, flipped) if count <= limit else None


def _check(min_objects: int, limit: int) -> None:
    if min_objects < 1 or limit < 0:
        raise InputError("the least number of objects must be 1 or more, and the limit 0 or more")


def _flips(table: Table, min_objects: int) -> bool:
    """A wide table is walked transposed, if the sets of too few objects are cheap to pass."""
    n = table.starts.size - 1
    if table.slots.size <= n or np.count_nonzero(table.supports >= min_objects) <= n:
        return False
    lengths = np.diff(table.starts).astype(np.float64)
    # Untransposed, the walk reads each row once for each of its attributes, at the least.
    spare = lengths @ lengths
    for size in range(1, min_objects):
        spare -= n * math.comb(n, size)
        if spare < 0:
            return False
    return True


def _enumerate(
    table: Table, flipped: bool, min_objects: int, limit: int, listing: bool, progress: Progress
) -> tuple[int, list[Indices], Indices]:
    """The count, the records if `listing`, and the ranks of the walked table's attributes."""
    progress.report("Finding concepts", 0)
    table = table.transposed() if flipped else table
    min_size, min_width = (1, int(min_objects)) if flipped else (int(min_objects), 1)
    n, supports = table.starts.size - 1, table.supports
    names = supports.argsort(stable=True).astype(np.int32)
    # Equal columns are merged, unless they must be counted.
    firsts = np.arange(names.size, dtype=np.int32)
    if min_width == 1:
        firsts = first_equal(table.column_starts, table.holders)
    names = names[(supports[names] >= min_size) & (firsts[names] == names)]
    ranks = np.full(supports.size, -1, np.int32)
    ranks[names] = np.arange(names.size)
    rows = renumber(table, names)
    # Attributes that every object has stand last, and close the top concept by themselves.
    roots = int(supports[names].searchsorted(n))
    top = [n, names.size - roots, *range(roots, names.size)] * (names.size - roots >= min_width)
    counts = np.zeros(STRIDE * _SHARES + 1, np.int64)
    counts[-1] = bool(top)

    def work(share: int, span: tuple[int, int, int], effort: int, most: int) -> tuple[Indices, int]:
        most, place = min(int(limit), most), STRIDE * share
        job = Job(min_size, min_width, most, listing, counts, place, progress.flag)
        return walk(table, names, *rows, span, effort, job)

    # The commonest attributes have the fewest concepts to their name.
    first, left = work(0, (roots - 1, -1, -1), _ALONE, _MOST_ALONE)
    if counts.sum() > _MOST_ALONE:
        counts[0], first, left = 0, first[:0], roots - 1
    records = [np.array(top, np.int32), first]
    if left >= 0:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            tasks = [
                pool.submit(work, share, (share, left + 1, _SHARES), _ENDLESS, _ENDLESS)
                for share in range(min(left + 1, _SHARES))
            ]
            try:
                while waiting := wait(tasks, 0.1).not_done:
                    done = 1 - len(waiting) / len(tasks)
                    progress.report(f"Finding concepts: {counts.sum():,}", done)
            except BaseException:
                progress.cancel()  # as after Ctrl-C; the pool would wait for its work to end
                raise
        records += [task.result()[0] for task in tasks]
    progress.check()
    return int(counts.sum()), records, ranks[firsts]


@kernel
def _few_copies(
    starts: Offsets, items: Indices, firsts: Indices, most: int
) -> tuple[Offsets, Indices]:
    """The rows, with at most so many copies of each; `firsts` names each one's first equal."""
    copies, ends = np.zeros(firsts.size, np.int32), np.zeros(starts.size, np.int64)
    kept, rows = np.empty(items.size, np.int32), 0
    for g in range(firsts.size):
        copies[firsts[g]] += 1
        if copies[firsts[g]] <= most:
            for i in range(starts[g + 1] - starts[g]):
                kept[ends[rows] + i] = items[starts[g] + i]
            ends[rows + 1] = ends[rows] + starts[g + 1] - starts[g]
            rows += 1
    return ends[: rows + 1], kept[: ends[rows]]


@kernel
def _survey_records(records: Indices, counts: Offsets, flipped: bool) -> tuple[Offsets, Indices]:
    """Where each record begins, and its number of objects."""
    places, sizes = np.empty(records.size // 3, np.int64), np.empty(records.size // 3, np.int32)
    place = found = 0
    while place < records.size:
        places[found], sizes[found] = place, 0 if flipped else records[place]
        for i in range(records[place + 1] if flipped else 0):
            sizes[found] += counts[records[place + 2 + i]]
        place, found = place + 2 + records[place + 1], found + 1
    return places[:found], sizes[:found]
