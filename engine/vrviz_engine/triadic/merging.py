"""Thinning out near-duplicates: a box stays unless a better one that stayed is too near.

The distance between two boxes is 1 − shared cells / cells in either. It is never less than the
same distance between their sets on any one axis, so near boxes must meet among the rarest
members of those sets: the prefix and position filters of similarity joins. Those that meet are
compared by a word of bits that lies in the index itself, then by longer sketches. Both bound what
they share, and only the few that pass are compared member by member.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import (
    ONE,
    SPREAD,
    Floats,
    Words,
    kernel,
    popcount,
    prefetch,
    signed,
    subkernel,
)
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

#: A set at a glance: its members as bits, folded to one word, their count, and its number.
_CARD = [("bits", "u8"), ("members", "i4"), ("set", "u4")]
#: A set under a member of its prefix: the members from that one on, and its turn on its axis.
_POSTING = [*_CARD, ("rest", "i4"), ("turn", "i4")]
Records = NDArray[np.void]


class Pool(NamedTuple):
    """The sets of all axes."""

    sets: Lists
    prefixes: Lists
    cards: Records
    #: Each set's members as bits, folded to as many words as its axis has.
    sketch_starts: Offsets
    sketches: Words
    #: For each set: the share of its work that falls to each of its boxes; the sets under the
    #: members of its prefix, as a share of its axis; and the boxes that have those.
    prospects: Floats
    #: The latest exact overlaps of large sets.
    memo: Offsets


class Stayers(NamedTuple):
    """The boxes that have stayed so far. Each list has room for all, and a start and an end."""

    #: For each position, the stayers' sets that have it in their prefix. Last come all those
    #: of each axis, which are quicker to read than a long prefix if few are new.
    posted: Offsets
    postings: Records
    #: For each set, its stayers, as the cards of their other two sets.
    spans: Offsets
    others: Records


class Neighbours(NamedTuple):
    """For each set, the stayers' sets that may be near it. Many boxes ask about the same set."""

    #: How many sets its axis had posted when it last read the postings; its newest link or 0.
    asked: Indices
    heads: Indices
    #: The last box for which it was looked at.
    seen: Indices
    #: Rows of a set, its size, the most it shares, and the next link. Row 0 has the number in use.
    links: Indices
    #: For each axis, the stayers that were looked at, and the loads that had promised them.
    lessons: Floats


def merge(clusters: Clusters, chosen: Indices, distance: float, progress: Progress) -> Indices:
    """Those of `chosen` (ascending) with no better box of the result nearer than `distance`."""
    progress.report("Merging near-duplicates")
    pools, numbers = list(clusters.pools), [numbers[chosen] for numbers in clusters.numbers]
    rank = len(pools)
    if rank == 2:
        pools.append(Sets(Lists(np.arange(2), np.zeros(1, np.int32)), 1))
        numbers.append(np.zeros_like(chosen))
    sets, boxes = Sets.joined(pools, numbers)
    uses = np.bincount(boxes.ravel(), minlength=len(sets))
    progress.check()
    prefixes = _prefixes(sets, uses, distance)
    posters = np.bincount(prefixes.lists.items, minlength=sets.width)
    loads = np.bincount(prefixes.lists.items, uses[prefixes.owners], sets.width)
    progress.check()
    lengths = [_sketch_length(*each) for each in zip(pools, numbers, strict=True)]
    counts = list(map(len, pools))
    starts = np.append(0, np.repeat(lengths, counts).cumsum())
    pool = Pool(
        sets.lists,
        prefixes.lists,
        np.zeros(len(sets), _CARD),
        starts,
        np.zeros(starts[-1], np.uint64),
        np.column_stack(
            [
                1 / np.maximum(uses, 1),
                prefixes.totals(posters) / np.repeat(counts, counts),
                prefixes.totals(loads.astype(np.int64)),
            ]
        ),
        np.zeros((1 << MEMO_BITS, 2), np.int64),
    )
    _sketch(pool)
    posters = np.append(posters, counts)
    postings, others = np.empty(posters.sum(), _POSTING), np.empty((rank * chosen.size, 2), _CARD)
    stayers = Stayers(_empty_lists(posters), postings, _empty_lists(uses), others)
    known = Neighbours(
        np.zeros(len(sets), np.int32),
        np.zeros(len(sets), np.int32),
        np.full(len(sets), -1, np.int32),
        np.zeros((len(sets) + min(LINKS, 64 * chosen.size), 4), np.int32),
        np.tile([0.0, 1.0], (rank, 1)),
    )
    stays = np.zeros(chosen.size, np.bool_)
    for start in range(0, chosen.size, STRIDE):
        progress.report("Merging near-duplicates", start / chosen.size)
        end = min(start + STRIDE, chosen.size)
        _thin(start, end, boxes, float(distance), pool, stayers, known, stays)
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


def _sketch_length(pool: Sets, numbers: Indices) -> int:
    bits = min(pool.width, 64 + int(8 * pool.sizes[numbers].mean()))
    return min((bits + 63) // 64, LONGEST)


def _empty_lists(rooms: Offsets) -> Offsets:
    return np.column_stack([rooms.cumsum() - rooms] * 2)


@kernel
def _sketch(pool: Pool) -> None:
    (starts, items), _, cards, sketch_starts, sketches = pool[:5]
    for number in range(cards.size):
        card, first = cards[number], sketch_starts[number]
        card["set"], card["members"] = number, starts[number + 1] - starts[number]
        for p in range(starts[number], starts[number + 1]):
            bit = ONE << np.uint64(items[p] & 63)
            card["bits"] |= bit
            sketches[first + (items[p] >> 6) % (sketch_starts[number + 1] - first)] |= bit


@subkernel
def _at_most(first: Whole, second: Whole, differing: int) -> float:
    """What two sets of these sizes share. Each differing bit stands for a member of one only."""
    return float(min(first, second, (first + second - differing) >> 1))


@subkernel
def _differing(starts: Offsets, sketches: Words, a: Whole, b: Whole) -> int:
    differing = 0
    for w in range(starts[a + 1] - starts[a]):
        differing += popcount(
            sketches[np.uint64(starts[a] + w)] ^ sketches[np.uint64(starts[b] + w)]
        )
    return differing


@subkernel
def _shared(starts: Offsets, items: Indices, a: Whole, b: Whole, memo: Offsets) -> float:
    """How many members two sets share."""
    p, p_end, q, q_end, shared = starts[a], starts[a + 1], starts[b], starts[b + 1], 0
    if a == b:
        return float(p_end - p)
    key, large = np.int64(a) * starts.size + b, p_end - p + q_end - q > LARGE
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
    start: int,
    end: int,
    boxes: NDArray[np.uint32],
    distance: float,
    pool: Pool,
    stayers: Stayers,
    known: Neighbours,
    stays: NDArray[np.bool_],
) -> None:
    """A box has sets a, b and c, from the axis that it searches on; a stayer has x, y and z."""
    (starts, items), (prefix_starts, prefixes), cards, firsts, words, prospects, memo = pool
    posted, postings, spans, others = stayers
    asked, heads, seen, links, lessons = known
    # Two boxes are near when the cells they share exceed this part of their summed volumes.
    part = (1 - distance) / (2 - distance) * (1 - 1e-9)
    for box in range(start, end):
        axis, least = 0, np.inf
        for each in range(len(lessons)):
            a = boxes[box, each]
            count = posted[each - 3, 1] - posted[each - 3, 0]
            cost = min(float(prefix_starts[a + 1] - prefix_starts[a]), count * prospects[a, 0])
            cost += count * prospects[a, 0] * prospects[a, 1] + spans[a, 1] - spans[a, 0]
            cost += prospects[a, 2] * lessons[each, 0] / lessons[each, 1]
            axis, least = (each, cost) if cost < least else (axis, least)
        a, b, c = boxes[box, axis], boxes[box, (axis + 1) % 3], boxes[box, (axis + 2) % 3]
        a_bits, b_bits, c_bits = cards[a]["bits"], cards[b]["bits"], cards[c]["bits"]
        a_size, b_size, c_size = cards[a]["members"], cards[b]["members"], cards[c]["members"]
        volume = float(a_size) * b_size * c_size
        if links[0, 0] + heads.size >= len(links):
            for number in range(heads.size):
                asked[number] = heads[number] = links[0, 0] = 0
        # Add to the neighbours that are known those among the postings made since.
        link, used, since = heads[a], links[0, 0], asked[a]
        count, first = posted[axis - 3, 1] - posted[axis - 3, 0], prefix_starts[a]
        few = count - since <= prefix_starts[a + 1] - first
        for p in range(1 if few else prefix_starts[a + 1] - first):
            rest, member = float(a_size - p), axis - 3 if few else prefixes[first + p]
            for q in range(posted[member, 1] - 1, posted[member, 0] - 1, -1):
                posting = postings[np.uint64(q)]
                if posting["turn"] < since:
                    break
                x, x_size = posting["set"], posting["members"]
                ax = _at_most(a_size, x_size, popcount(a_bits ^ posting["bits"]))
                # The rarest member that they share comes first, and then only the rest can follow.
                ax = min(ax, rest, float(posting["rest"]))
                if ax <= part * (a_size + x_size) or seen[x] == box:
                    continue
                seen[x] = box
                ax = min(ax, _at_most(a_size, x_size, _differing(firsts, words, a, x)))
                if ax > part * (a_size + x_size):
                    used += 1
                    links[used, 0], links[used, 1], links[used, 2] = x, x_size, ax
                    links[used, 3], link = link, used
        asked[a], heads[a], links[0, 0] = count, link, used
        near, looks = False, 0
        while link and not near:
            x, x_size, ax = np.uint32(links[link, 0]), links[link, 1], float(links[link, 2])
            prefetch(spans, 2 * signed(links[max(link - 8, 0), 0]))
            looks += (4 + spans[x, 1] - spans[x, 0]) * (x != a)
            measured = False
            for r in range(spans[x, 1] - 1, spans[x, 0] - 1, -1):
                y, z = others[np.uint64(r), 0], others[np.uint64(r), 1]
                both = volume + float(x_size) * y["members"] * z["members"]
                by = _at_most(b_size, y["members"], popcount(b_bits ^ y["bits"]))
                cz = _at_most(c_size, z["members"], popcount(c_bits ^ z["bits"]))
                if ax * by * cz <= part * both:
                    continue
                by = _at_most(b_size, y["members"], _differing(firsts, words, b, y["set"]))
                cz = _at_most(c_size, z["members"], _differing(firsts, words, c, z["set"]))
                if ax * by * cz > part * both and not measured:
                    ax, measured = _shared(starts, items, a, x, memo), True
                    links[link, 2] = ax
                if ax * by * cz > part * both:
                    by = _shared(starts, items, b, y["set"], memo)
                    shared = ax * by * _shared(starts, items, c, z["set"], memo)
                    near = (both - 2 * shared) / (both - shared) < distance
                if near or ax <= part * (a_size + x_size):
                    break
            link = links[link, 3]
        lessons[axis, 0] = 0.999 * lessons[axis, 0] + looks
        lessons[axis, 1] = 0.999 * lessons[axis, 1] + prospects[a, 2]
        stays[box] = not near
        for axis in range(0 if near else len(lessons)):
            a = boxes[box, axis]
            count, first = posted[axis - 3, 1] - posted[axis - 3, 0], prefix_starts[a]
            for p in range(-1, prefix_starts[a + 1] - first if spans[a, 0] == spans[a, 1] else -1):
                member = axis - 3 if p < 0 else prefixes[first + p]
                card, posting = cards[a], postings[posted[member, 1]]
                posting["bits"], posting["members"] = card["bits"], card["members"]
                posting["set"], posting["turn"] = a, count
                posting["rest"] = card["members"] - max(p, 0)
                posted[member, 1] += 1
            for turn in range(2):
                others[spans[a, 1], turn] = cards[boxes[box, (axis + turn + 1) % 3]]
            spans[a, 1] += 1
