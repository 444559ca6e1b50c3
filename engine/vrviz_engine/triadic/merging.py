"""Thinning out near-duplicates: a box stays unless a better one that stayed is too near.

The distance between two boxes is 1 − shared cells / cells in either. It is never less than the
same distance between their sets on any one axis, so near boxes must meet among the rarest
members of those sets: the prefix filter of similarity joins. Those that meet are then compared
by sketches, which bound what they share, and only the few that pass member by member.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import ONE, SPREAD, Words, kernel, popcount
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.sets import Lists, Sets, Whole, group

#: Boxes between two reports of progress.
STRIDE = 512
#: The most words in a sketch.
LONGEST = 32
#: Two sets with more members than this have their overlap remembered, in one of 2¹⁸ places.
LARGE, MEMO_BITS = 128, 18
#: Pairs of neighbouring sets that are remembered; past this many, all are forgotten.
LINKS = 8_000_000


class Sketches(NamedTuple):
    """For each set its size, then its members as bits, folded to `lengths[axis]` words."""

    words: Words
    lengths: Offsets


class Stayers(NamedTuple):
    """The boxes that have stayed so far. The lists have room for all; the ends say how full."""

    #: For each position, the stayers' sets that have it in their prefix.
    postings: Lists
    posting_ends: Offsets
    #: For each posting, the box that made it.
    posted: Indices
    #: For each set, its stayers, as rows of their other two sets.
    starts: Offsets
    ends: Offsets
    others: NDArray[np.uint32]


class Neighbours(NamedTuple):
    """For each set, the stayers' sets that may be near it. Many boxes ask about the same set."""

    #: The box for which it last read the postings, and its newest link or 0.
    asked: Indices
    heads: Indices
    #: Rows of a set and the next link. The first row holds the number in use.
    links: Indices


def merge(clusters: Clusters, chosen: Indices, distance: float, progress: Progress) -> Indices:
    """Those of `chosen` (ascending) with no better box of the result nearer than `distance`."""
    progress.report("Merging near-duplicates")
    pools, numbers = list(clusters.pools), [numbers[chosen] for numbers in clusters.numbers]
    if len(pools) == 2:
        pools.append(Sets(Lists(np.arange(2), np.zeros(1, np.int32)), 1))
        numbers.append(np.zeros_like(chosen))
    sets, boxes = Sets.joined(pools, numbers)
    uses = np.bincount(boxes.ravel(), minlength=len(sets))
    prefixes = _prefixes(sets, uses, distance)
    # Each box looks for its neighbours along the axis where it will meet the fewest.
    loads = np.bincount(prefixes.lists.items, uses[prefixes.owners] + 1, sets.width)
    axes = prefixes.totals(loads.astype(np.int64))[boxes].argmin(axis=1)

    widths = np.array([pool.width for pool in pools])
    bits = np.minimum(widths, 64 + 8 * sets.sizes[boxes].mean(0)).astype(np.int64)
    lengths = np.minimum((bits + 63) // 64, LONGEST)
    sketches = Sketches(np.zeros((len(sets), 1 + lengths.max()), np.uint64), lengths)
    _sketch(sets.lists, np.repeat(lengths, [len(pool) for pool in pools]), sketches.words)

    postings = Lists(prefixes.holders.starts, np.empty_like(prefixes.holders.items))
    starts, others = np.append(0, uses.cumsum()), np.empty((boxes.size, 2), np.uint32)
    posted = np.empty_like(postings.items)
    stayers = Stayers(postings, postings.starts.copy(), posted, starts, starts.copy(), others)
    links = np.empty((len(sets) + min(LINKS, 32 * chosen.size), 2), np.int32)
    links[0] = 0
    known = Neighbours(np.zeros(len(sets), np.int32), np.zeros(len(sets), np.int32), links)
    seen, stays = np.full(len(sets), -1, np.int32), np.zeros(chosen.size, np.bool_)
    memo = np.zeros((1 << MEMO_BITS, 2), np.int64)
    for start in range(0, chosen.size, STRIDE):
        progress.report("Merging near-duplicates", start / chosen.size)
        span, lists = (start, min(start + STRIDE, chosen.size)), (sets.lists, prefixes.lists)
        _thin(
            span, boxes, axes, float(distance), lists, sketches, stayers, known, seen, memo, stays
        )
    return chosen[stays]


def _prefixes(sets: Sets, uses: Offsets, distance: float) -> Sets:
    """Enough of each set's rarest members that any set near it has one in its own prefix."""
    frequency = np.bincount(sets.lists.items, uses[sets.owners], sets.width)
    ranks = np.argsort(np.argsort(frequency, kind="stable")).astype(np.int32)
    by_rank = group(ranks[sets.lists.items], sets.width).items
    ranked = group(sets.owners[by_rank], len(sets), sets.lists.items[by_rank]).items
    lengths = np.minimum((sets.sizes * distance + 1e-6).astype(np.int64) + 1, sets.sizes)
    inside = np.arange(ranked.size) < (sets.lists.starts[:-1] + lengths)[sets.owners]
    return Sets(Lists(np.append(0, lengths.cumsum()), ranked[inside]), sets.width)


@kernel
def _sketch(sets: Lists, lengths: Offsets, words: Words) -> None:
    for number in range(lengths.size):
        for p in range(sets.starts[number], sets.starts[number + 1]):
            x = sets.items[p]
            words[number, 0] += ONE
            words[number, 1 + (x >> 6) % lengths[number]] |= ONE << np.uint64(x & 63)


@kernel
def _most_shared(words: Words, length: int, a: int, b: Whole) -> float:
    """Each bit in which two sketches differ stands for a member of one set only."""
    first, second, differing = np.int64(words[a, 0]), np.int64(words[b, 0]), 0
    for w in range(1, length + 1):
        differing += popcount(words[a, w] ^ words[b, w])
    return float(min(first, second, (first + second - differing) >> 1))


@kernel
def _shared(starts: Offsets, items: Indices, a: int, b: Whole, memo: Offsets) -> float:
    """How many members two sets share. `memo` has the latest answers for large pairs."""
    p, p_end, q, q_end, shared = starts[a], starts[a + 1], starts[b], starts[b + 1], 0
    if a == b:
        return float(p_end - p)
    key, large = a * starts.size + b, p_end - p + q_end - q > LARGE
    slot = np.uint64(key) * SPREAD >> np.uint64(64 - MEMO_BITS)
    if large and memo[slot, 0] == key:
        return float(memo[slot, 1])
    while p < p_end and q < q_end:
        x, y = items[p], items[q]
        shared += x == y
        p += x <= y
        q += y <= x
    if large:
        memo[slot, 0], memo[slot, 1] = key, shared
    return float(shared)


@kernel
def _thin(
    span: tuple[int, int],
    boxes: NDArray[np.uint32],
    axes: Offsets,
    distance: float,
    lists: tuple[Lists, Lists],
    sketches: Sketches,
    stayers: Stayers,
    known: Neighbours,
    seen: Indices,
    memo: Offsets,
    stays: NDArray[np.bool_],
) -> None:
    """A box has sets a, b and c, from its own axis on; a stayer has x, y and z."""
    (starts, items), (prefix_starts, prefixes) = lists
    words, lengths = sketches
    (posting_starts, postings), posting_ends, posted, other_starts, other_ends, others = stayers
    asked, heads, links = known
    # Two boxes are near when the cells they share exceed this part of their summed volumes.
    part = (1 - distance) / (2 - distance) * (1 - 1e-9)
    for box in range(span[0], span[1]):
        axis, near = axes[box], False
        a, b, c = boxes[box, axis], boxes[box, (axis + 1) % 3], boxes[box, (axis + 2) % 3]
        b_length, c_length = lengths[(axis + 1) % 3], lengths[(axis + 2) % 3]
        a_size, b_size, c_size = float(words[a, 0]), float(words[b, 0]), float(words[c, 0])
        volume = a_size * b_size * c_size
        if links[0, 0] + heads.size >= len(links):
            for number in range(heads.size):
                asked[number] = heads[number] = links[0, 0] = 0
        # First the neighbours that are known, then the postings made since they were sought.
        link = head = heads[a]
        used, p, q, low = links[0, 0], prefix_starts[a], 0, 0
        while not near:
            unknown = link == 0
            if not unknown:
                x, link = np.uint32(links[link, 0]), links[link, 1]
            elif q > low and posted[np.uint64(q - 1)] >= asked[a]:
                q -= 1
                x = np.uint32(postings[np.uint64(q)])
                if seen[x] == box:
                    continue
                seen[x] = box
            elif p < prefix_starts[a + 1]:
                q, low, p = posting_ends[prefixes[p]], posting_starts[prefixes[p]], p + 1
                continue
            else:
                asked[a], heads[a], links[0, 0] = box, head, used
                break
            x_size, measured = float(words[x, 0]), False
            ax = _most_shared(words, lengths[axis], a, x)
            if ax <= part * (a_size + x_size):
                continue
            if unknown:
                used += 1
                links[used, 0], links[used, 1], head = x, head, used
            for r in range(other_ends[x] - 1, other_starts[x] - 1, -1):
                if near or ax <= part * (a_size + x_size):
                    break
                y, z = others[np.uint64(r), 0], others[np.uint64(r), 1]
                y_size, z_size = float(words[y, 0]), float(words[z, 0])
                both = volume + x_size * y_size * z_size
                if ax * min(b_size, y_size) * min(c_size, z_size) <= part * both:
                    continue
                cz = _most_shared(words, c_length, c, z)
                if ax * min(b_size, y_size) * cz <= part * both:
                    continue
                by = _most_shared(words, b_length, b, y)
                if ax * by * cz <= part * both:
                    continue
                if not measured:
                    ax, measured = _shared(starts, items, a, x, memo), True
                if ax * by * cz > part * both:
                    by = _shared(starts, items, b, y, memo)
                    shared = ax * by * _shared(starts, items, c, z, memo)
                    near = (both - 2 * shared) / (both - shared) < distance
        stays[box] = not near
        for axis in range(0 if near else 3):
            a = boxes[box, axis]
            if other_ends[a] == other_starts[a]:
                for p in range(prefix_starts[a], prefix_starts[a + 1]):
                    postings[posting_ends[prefixes[p]]] = a
                    posted[posting_ends[prefixes[p]]] = box
                    posting_ends[prefixes[p]] += 1
            for turn in range(2):
                others[other_ends[a], turn] = boxes[box, (axis + turn + 1) % 3]
            other_ends[a] += 1
