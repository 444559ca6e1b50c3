"""One pass over pairs of attributes: the order of the couples, and the automatic thresholds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from vrviz_engine.bits import (
    ONE,
    Flags,
    Floats,
    Words,
    bare_subkernel,
    descending,
    kernel,
    look_ahead,
    popcount,
    signed,
    unsigned,
)
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.cores import share_out
from vrviz_engine.measures import Measure
from vrviz_engine.progress import Progress

HIGHEST_AUTO_THRESHOLD = 0.5
#: Words of bits that are compared in the time that one entry of a row is counted.
_LANES = 8
_WORTH_THREADS = 300_000
_PARTS = 16


@dataclass(frozen=True)
class Survey:
    #: Couple numbers by decreasing size of their pseudo-concept m' × g'.
    order: Indices
    thresholds: dict[Measure, float]


def survey(table: Table, progress: Progress) -> Survey:
    progress.report("Ordering the couples")
    supports = table.supports
    sizes = np.empty(table.items.size, np.int32)
    shares = [measure for measure in Measure if measure.is_share]
    best = np.zeros((supports.size, len(shares)))
    lengths = np.diff(table.starts)
    if lengths @ lengths <= 2 * (supports @ supports):
        _survey_all(table, sizes, best, progress)
    else:
        # A pseudo-concept is as large seen from its row, and long rows are dearer to walk.
        flipped = np.empty_like(sizes)
        _survey_all(table.transposed(), flipped, best[:0], progress)
        sizes[table.couples] = flipped
        words = table.bits.shape[1]
        if supports.size**2 * words < _LANES * (lengths @ lengths):
            _pair_all(table, best, progress)
        else:
            _survey_all(table, sizes[:0], best, progress)
    progress.check()
    # Attributes that every object has are left out of measuring, so out of the median too.
    weights = np.where(supports < table.starts.size - 1, supports, 0)
    thresholds = {
        measure: min(HIGHEST_AUTO_THRESHOLD, _weighted_median(best[:, measure.code], weights))
        for measure in shares
    }
    return Survey(descending(sizes), thresholds)


def _survey_all(table: Table, sizes: Indices, best: Floats, progress: Progress) -> None:
    _on_every_core(table, partial(_survey_columns, table, sizes, best, progress.flag), progress)


def _pair_all(table: Table, best: Floats, progress: Progress) -> None:
    """Fill `best` by comparing all columns as bits, which suits a great many short ones."""
    supports = table.supports
    order = supports.argsort()
    places = order.argsort()[table.items]
    objects = np.arange(table.starts.size - 1).repeat(np.diff(table.starts))
    bits = np.zeros((table.bits.shape[1], order.size), np.uint64)
    np.bitwise_or.at(bits, (objects >> 6, places), ONE << (objects & 63).astype(np.uint64))
    runs = np.append(np.unique(supports[order], return_index=True)[1], order.size)
    n = table.starts.size - 1
    _on_every_core(
        table,
        partial(_pair_columns, bits, order, supports[order], runs, n, best, progress.flag),
        progress,
    )


def _on_every_core(table: Table, part: Callable[[int, int], None], progress: Progress) -> None:
    """Each column writes only its own results, so every core can take some."""
    count = _PARTS if table.items.size > _WORTH_THREADS else 1

    def work(parts: Iterator[int]) -> None:
        for number in parts:
            part(count, number)

    share_out(work, range(count), "Ordering the couples", progress)


def _weighted_median(values: Floats, weights: np.ndarray) -> float:
    order = values.argsort()
    reached = weights[order].cumsum()
    if not reached.size or not reached[-1]:
        return HIGHEST_AUTO_THRESHOLD
    middle = np.searchsorted(reached, [(reached[-1] - 1) // 2, reached[-1] // 2], side="right")
    return float(values[order[middle]].mean())


@bare_subkernel
def _shared_objects(table: Table, m: int, counts: Indices, met: Indices) -> int:
    """Add to `counts[a]` the objects with both `m` and `a`; list in `met` each such `a`.

    Returns how many were listed. `counts` must be zero on entry.
    """
    starts, items, column_starts, holders, _, slots, bits, _ = table
    size = 0
    own = slots[m]
    if own >= 0:
        # Two frequent columns meet in a few words; the rare ones are walked. That beats
        # walking m's rows when rare columns hold few couples, as in any dense table.
        cost = bits.size // 4 + slots.size // 2
        for a in range(slots.size):
            cost += 0 if slots[a] >= 0 else column_starts[a + 1] - column_starts[a]
        if cost < (column_starts[m + 1] - column_starts[m]) * items.size // (starts.size - 1):
            for a in range(slots.size):
                count, slot = 0, slots[a]
                if slot >= 0:
                    for w in range(bits.shape[1]):
                        count += popcount(bits[own, w] & bits[slot, w])
                else:
                    for place in range(column_starts[a], column_starts[a + 1]):
                        g = holders[place]
                        count += popcount((bits[own, g >> 6] >> np.uint64(g & 63)) & ONE)
                counts[a], met[size] = count, a
                size += count > 0
            return size
    for place in range(column_starts[m], column_starts[m + 1]):
        g = holders[place]
        look_ahead(holders, place, starts, items)
        for p in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
            other = unsigned(items[p])
            met[size] = other
            size += counts[other] == 0
            counts[other] += 1
    return size


@kernel
def _survey_columns(
    table: Table, sizes: Indices, best: Floats, stop: Flags, step: int, first: int
) -> None:
    """Fill `sizes` per couple, and `best` with each attribute's best pair value per measure.

    Either may be empty, and is then not worked out.
    """
    starts, items, column_starts, holders, couples, slots, _, _ = table
    n = starts.size - 1
    counts, met = np.zeros(slots.size, np.int32), np.empty(slots.size + 1, np.int32)
    rarest = np.empty(n + 1, np.int64)
    for m in range(first, slots.size, step):
        if stop[0]:
            return
        partners = _shared_objects(table, m, counts, met)
        for place in range(column_starts[m], column_starts[m + 1] if sizes.size else 0):
            g = holders[place]
            total = 0
            look_ahead(holders, place, starts, items)
            for p in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
                total += counts[unsigned(items[p])]
            sizes[couples[place]] = total
        own = column_starts[m + 1] - column_starts[m]
        # Of the partners that share equally many objects, the rarest is best by every measure.
        for both in range(own + 1):
            rarest[both] = n if best.size else 0
        for i in range(partners):
            a = met[i]
            both, other = signed(counts[a]), column_starts[a + 1] - column_starts[a]
            counts[a] = 0
            if other < rarest[both] and a != m:
                rarest[both] = other
                _raise(best, m, own, other, both)


@bare_subkernel
def _raise(best: Floats, m: int, own: int, other: int, both: int) -> None:
    """Raise the best values of `m` to those of a pair with these supports."""
    forward, backward = both / own, both / other
    best[m, 0] = max(best[m, 0], both / (own + other - both))
    best[m, 1] = max(best[m, 1], min(forward, backward))
    best[m, 2] = max(best[m, 2], max(forward, backward))
    best[m, 3] = max(best[m, 3], (forward + backward) / 2)


@kernel
def _pair_columns(
    bits: Words,
    names: Offsets,
    supports: Offsets,
    runs: Offsets,
    n: int,
    best: Floats,
    stop: Flags,
    step: int,
    first: int,
) -> None:
    """`bits` has a row for each word of the columns, which stand in `runs` of equal support."""
    counts = np.zeros(names.size, np.int32)
    for i in range(first, names.size, step):
        if stop[0]:
            return
        for w in range(bits.shape[0]):
            own = bits[w, i]
            for a in range(names.size if own else 0):
                counts[a] += popcount(own & bits[w, a])
        counts[i] = 0
        for run in range(runs.size - 1):
            both = np.int32(0)
            for a in range(np.uint64(runs[run]), np.uint64(runs[run + 1])):
                both = max(both, counts[a])
                counts[a] = 0
            if both and supports[runs[run]] < n:
                _raise(best, names[i], supports[i], supports[runs[run]], signed(both))
