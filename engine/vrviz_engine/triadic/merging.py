"""Thinning out near-duplicates: a box stays unless a better one that stayed is too near.

The distance between two boxes is 1 − shared cells / cells in either. It is never less than the
same distance between their sets on any one axis, so near boxes must meet among the rarest
members of those sets: the prefix filter of similarity joins (Chaudhuri, Ganti and Kaushik).
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import kernel
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.sets import SPREAD, Lists, Sets, group

#: Boxes between two reports of progress.
STRIDE = 1024
#: Sets with more members than this between them have their overlap remembered.
LARGE = 48


def merge(clusters: Clusters, chosen: Indices, distance: float, progress: Progress) -> Indices:
    """Those of `chosen` (ascending) with no better box of the result nearer than `distance`."""
    # One pool for all axes, so that the kernel takes boxes of any rank.
    pools = clusters.pools
    first_sets = np.cumsum([0, *map(len, pools)])
    first_names = np.cumsum([0, *(pool.width for pool in pools)])
    items = np.concatenate([pool.lists.items + first_names[a] for a, pool in enumerate(pools)])
    starts = np.append(0, np.concatenate([pool.sizes for pool in pools]).cumsum())
    sets = Sets(Lists(starts, items.astype(np.int32)), int(first_names[-1]))
    boxes = np.column_stack(
        [numbers[chosen] + first_sets[axis] for axis, numbers in enumerate(clusters.numbers)]
    ).astype(np.int32)

    uses = np.bincount(boxes.ravel(), minlength=len(sets))
    prefixes = _prefixes(sets, uses, distance)
    loads = np.bincount(prefixes.lists.items, uses[prefixes.owners], sets.width)
    # Each box looks for its neighbours along the axis where it will meet the fewest.
    axes = prefixes.totals(loads.astype(np.int64))[boxes].argmin(axis=1)
    # Postings and members fill up as boxes stay; `ends` says how far.
    postings = Lists(prefixes.holders.starts, np.empty_like(prefixes.holders.items))
    members = Lists(np.append(0, uses.cumsum()), np.empty(boxes.size, np.int32))
    ends = postings.starts.copy(), members.starts.copy()
    seen, memo = np.full(len(sets), -1, np.int32), np.full((1 << 16, 2), -1, np.int64)
    volume, stays = clusters.volume[chosen], np.zeros(chosen.size, np.bool_)
    for start in range(0, chosen.size, STRIDE):
        progress.report("Merging near-duplicates", start / chosen.size)
        span = start, min(start + STRIDE, chosen.size)
        index = prefixes.lists, postings, members
        _thin(span, boxes, volume, axes, distance, sets.lists, index, ends, seen, memo, stays)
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
def _overlap(starts: Offsets, items: Indices, a: int, b: int, memo: Offsets) -> int:
    p, p_end, q, q_end = starts[a], starts[a + 1], starts[b], starts[b + 1]
    if a == b:
        return int(p_end - p)
    key, large = min(a, b) * starts.size + max(a, b), p_end - p + q_end - q > LARGE
    slot = np.uint64(key) * SPREAD >> np.uint64(48)
    if large and memo[slot, 0] == key:
        return int(memo[slot, 1])
    shared = 0
    while p < p_end and q < q_end:
        x, y = items[p], items[q]
        shared += x == y
        p += x <= y
        q += y <= x
    if large:
        memo[slot, 0], memo[slot, 1] = key, shared
    return shared


@kernel
def _thin(
    span: tuple[int, int],
    boxes: Indices,
    volume: Offsets,
    axes: Offsets,
    distance: float,
    sets: Lists,
    index: tuple[Lists, Lists, Lists],
    ends: tuple[Offsets, Offsets],
    seen: Indices,
    memo: Offsets,
    stays: NDArray[np.bool_],
) -> None:
    """`postings` lists, by prefix member, the sets of boxes that stayed; `members` those boxes."""
    starts, items = sets
    prefixes, postings, members = index
    posting_ends, member_ends = ends
    rank, least = boxes.shape[1], 1 - distance - 1e-9
    for box in range(span[0], span[1]):
        axis, near = axes[box], False
        own = boxes[box, axis]
        size = starts[own + 1] - starts[own]
        for p in range(prefixes.starts[own], prefixes.starts[own + 1]):
            name = prefixes.items[p]
            for q in range(posting_ends[name] - 1, postings.starts[name] - 1, -1):
                other = postings.items[q]
                if seen[other] == box:
                    continue
                seen[other] = box
                other_size = starts[other + 1] - starts[other]
                if min(size, other_size) < least * max(size, other_size):
                    continue
                # The overlap of the two sets is bounded at first, and measured only when needed.
                common, measured = min(size, other_size), False
                for r in range(member_ends[other] - 1, members.starts[other] - 1, -1):
                    rival, shared = members.items[r], common
                    for turn in range(1, rank):
                        a, b = boxes[box, (axis + turn) % rank], boxes[rival, (axis + turn) % rank]
                        shared *= min(starts[a + 1] - starts[a], starts[b + 1] - starts[b])
                    both = volume[box] + volume[rival]
                    for turn in range(rank):
                        if shared <= least * (both - shared):
                            break
                        if turn or not measured:
                            a = boxes[box, (axis + turn) % rank]
                            b = boxes[rival, (axis + turn) % rank]
                            overlap = _overlap(starts, items, a, b, memo)
                            shared //= min(starts[a + 1] - starts[a], starts[b + 1] - starts[b])
                            shared *= overlap
                            if not turn:
                                common, measured = overlap, True
                    else:
                        near = (both - 2 * shared) / (both - shared) < distance
                    if near or common <= least * (size + other_size - common):
                        break
                if near:
                    break
            if near:
                break
        stays[box] = not near
        for turn in range(0 if near else rank):
            own = boxes[box, turn]
            if member_ends[own] == members.starts[own]:
                for p in range(prefixes.starts[own], prefixes.starts[own + 1]):
                    postings.items[posting_ends[prefixes.items[p]]] = own
                    posting_ends[prefixes.items[p]] += 1
            members.items[member_ends[own]] = box
            member_ends[own] += 1
