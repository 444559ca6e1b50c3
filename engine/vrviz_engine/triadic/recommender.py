"""New attributes and conditions for an object (a *user*), from the boxes that resemble it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import Floats, kernel
from vrviz_engine.context import Context, Indices, TriadicContext
from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.sets import Lists, group

TOP = 10
#: In a table, the votes owed to this many of the commonest attributes are counted once for all
#: users with the same of them and as many attributes, within a batch.
_COMMON, _BATCH = 6, 200_000


@dataclass(frozen=True, slots=True)
class Pooling:
    """How boxes vote for what they hold. `benchmarks/recommender.py` chose the defaults."""

    #: The weight in a box's similarity of the axis being recommended; the paper's is a half.
    lean: float = 0.99
    #: A vote is the similarity to this power, so that near boxes outweigh the many far ones.
    power: int = 3
    #: Whether boxes with the same set on that axis cast only the strongest of their votes.
    once: bool = True


POOLING = Pooling()
#: A `Pooling` as kernels take it.
_How = tuple[float, int, bool]
_NONE = np.empty(0)


@dataclass(frozen=True, slots=True)
class Suggestion:
    #: Its position on its axis.
    position: int
    #: The share of all votes that it won; for the literal rule, its reason's similarity.
    score: float
    #: The index of the box that gave it its strongest vote.
    reason: int


@dataclass(frozen=True, slots=True)
class Recommendation:
    """What a user does not have yet, best first. A table has no conditions."""

    user: int
    attributes: tuple[Suggestion, ...]
    conditions: tuple[Suggestion, ...] = ()


def recommend(
    context: Context | TriadicContext,
    clusters: Clusters,
    kept: Indices,
    user: int,
    top: int = TOP,
    literal: bool = False,
) -> Recommendation:
    """Up to `top` attributes and conditions by the votes of the kept boxes.

    `literal` is Kashnitsky's Algorithm 2 instead: all that the one most similar box adds.
    """
    return next(recommend_all(context, clusters, kept, top, literal, users=[user]))


def recommend_all(
    context: Context | TriadicContext,
    clusters: Clusters,
    kept: Indices,
    top: int = TOP,
    literal: bool = False,
    progress: Progress | None = None,
    *,
    users: Sequence[int] | None = None,
    pooling: Pooling = POOLING,
) -> Iterator[Recommendation]:
    """`recommend` for each of `users`, by default for all."""
    progress = progress or Progress()
    users = range(len(context.objects)) if users is None else users
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    if not all(0 <= user < len(context.objects) for user in users):
        raise InputError(f"user positions run from 0 to {len(context.objects) - 1}")
    kept = np.sort(kept).astype(np.int32)
    if isinstance(context, Context):
        planes = [context]
        # Biclusters with one intent are all as similar, so the first speaks for the rest.
        starts, alike = group(clusters.numbers[1][kept], len(clusters.pools[1]), kept)
        kept = np.sort(alike[starts[:-1][np.diff(starts) > 0]])
    else:
        planes = [context.plane(0, 1), context.plane(0, 2)]
    ballot = _Ballot(clusters, kept)
    for start in range(0, len(users), _BATCH):
        batch, found = users[start : start + _BATCH], dict[int, list[tuple[Suggestion, ...]]]()
        for user in sorted(set(batch), key=lambda user: ballot.kind(planes[0].row(user))):
            progress.report("Recommending", (start + len(found)) / len(users))
            owned = [plane.row(user) for plane in planes]
            found[user] = ballot.nearest(owned) if literal else ballot.pooled(owned, top, pooling)
        yield from (Recommendation(user, *found[user]) for user in batch)


class _Tally(NamedTuple):
    """Votes on one axis."""

    #: For each set, the members of the user's that were counted, and the vote that it cast.
    shared: Indices
    cast: Floats
    #: For each position: its votes, the similarity of its strongest voter, and that box.
    votes: Floats
    strongest: Floats
    reasons: Indices


class _Ballot:
    """The kept boxes. Lists here have an entry for the attributes, and one for any conditions."""

    def __init__(self, clusters: Clusters, kept: Indices) -> None:
        self.clusters, self.kept, self.pools = clusters, kept, clusters.pools[1:]
        self.numbers = [numbers[kept] for numbers in clusters.numbers[1:]]
        self.voters = [
            group(numbers, len(pool), kept)
            for pool, numbers in zip(self.pools, self.numbers, strict=True)
        ]
        self.partners = [
            numbers[voters.items]
            for numbers, voters in zip(clusters.numbers[:0:-1], self.voters, strict=True)
        ]
        self._common = np.zeros(self.pools[0].width, np.bool_)
        self._common[np.diff(self.pools[0].holders.starts).argsort(stable=True)[-_COMMON:]] = True
        #: The kind of the latest user of a table, and the tally and total that its users share.
        self._latest: tuple[tuple[int, bytes], _Tally, float] | None = None
        #: Scratch: for each set a count, which stays zero; a list of sets; their votes.
        room = max(map(len, self.pools)) + 1
        self._more, self._met = np.zeros(room, np.int32), np.empty(room, np.int32)
        self._cast = np.empty(room)

    def kind(self, own: Indices) -> tuple[int, bytes]:
        return own.size, own[self._common[own]].tobytes()

    def _compare(self, owned: list[Indices]) -> tuple[list[Indices], list[Floats]]:
        """For each set, the sizes of its intersection and its union with the user's."""
        shared = [pool.overlaps(own) for pool, own in zip(self.pools, owned, strict=True)]
        return shared, [
            pool.sizes + float(own.size) - both
            for pool, own, both in zip(self.pools, owned, shared, strict=True)
        ]

    def nearest(self, owned: list[Indices]) -> list[tuple[Suggestion, ...]]:
        shared, either = self._compare(owned)
        if not self.kept.size:
            return [()]
        first, last = self.numbers[0], self.numbers[-1]
        a, b, c, d = shared[0][first], either[0][first], shared[-1][last], either[-1][last]
        # One division, so that equal similarities tie and the densest box wins.
        similarity = (a * d + c * b) / (2 * b * d)
        best = int(similarity.argmax())
        score, reason = similarity.item(best), self.kept.item(best)
        return [
            tuple(Suggestion(x, score, reason) for x in np.setdiff1d(members, own).tolist())
            for members, own in zip(self.clusters[reason].sets[1:], owned, strict=True)
        ]

    def pooled(
        self, owned: list[Indices], top: int, pooling: Pooling
    ) -> list[tuple[Suggestion, ...]]:
        how = float(pooling.lean), pooling.power, pooling.once
        if len(owned) == 1:
            tallies = [self._of_table(owned[0], how)]
        else:
            shared, either = self._compare(owned)
            tallies = [
                self._count(axis, shared[axis], own.size, shared[1 - axis] / either[1 - axis], how)
                for axis, own in enumerate(owned)
            ]
        found = []
        for own, (tally, total) in zip(owned, tallies, strict=True):
            tally.votes[own] = 0
            best = _best(tally.votes, total, min(top, tally.votes.size))
            columns = (
                best.tolist(),
                (tally.votes[best] / total).tolist(),
                tally.reasons[best].tolist(),
            )
            found.append(tuple(map(Suggestion, *columns)))
        return found

    def _count(
        self, axis: int, shared: Indices, size: int, other: Floats, how: _How
    ) -> tuple[_Tally, float]:
        """The votes of all sets, and their sum."""
        pool = self.pools[axis]
        scores = np.zeros(pool.width), np.zeros(pool.width), np.zeros(pool.width, np.int32)
        tally = _Tally(shared, np.zeros(len(pool)), *scores)
        boxes = pool.lists, self.voters[axis], self.partners[axis]
        everyone = np.arange(len(pool), dtype=np.int32)
        return tally, _vote(*boxes, everyone, self._more, size, other, how, tally, tally.cast)

    def _of_table(self, own: Indices, how: _How) -> tuple[_Tally, float]:
        """Most sets meet a user in common attributes only. The others' votes are raised after."""
        pool, common, kind = self.pools[0], self._common[own], self.kind(own)
        if self._latest is None or self._latest[0] != kind:
            self._latest = kind, *self._count(0, pool.overlaps(own[common]), own.size, _NONE, how)
        _, (shared, cast, votes, strongest, reasons), total = self._latest
        tally = _Tally(shared, cast, votes.copy(), strongest.copy(), reasons.copy())
        met = self._met[: _meet(pool.holders, own[~common], self._more, self._met)]
        met.sort()  # Memory is read far faster in order.
        boxes = pool.lists, self.voters[0], self.partners[0]
        return tally, total + _vote(
            *boxes, met, self._more, own.size, _NONE, how, tally, self._cast
        )


@kernel
def _meet(holders: Lists, members: Indices, counts: Indices, met: Indices) -> int:
    """Count each set's `members`, and list in `met` the sets that have any. Returns how many."""
    size = 0
    for x in members:
        for p in range(holders.starts[x], holders.starts[x + 1]):
            number = holders.items[p]
            met[size] = number
            size += counts[number] == 0
            counts[number] += 1
    return size


@kernel
def _vote(
    sets: Lists,
    voters: Lists,
    partners: Indices,
    numbers: Indices,
    more: Indices,
    size: int,
    other: Floats,
    how: _How,
    tally: _Tally,
    cast: Floats,
) -> float:
    """Raise the votes of some sets, which share `more` with a user of `size` than `tally` knew.

    `voters` are the boxes of each set, `partners` their sets on the other axis, and `other` the
    similarities of those; a table has none. Notes each vote in `cast`, clears `more`, and returns
    the rise in the sum of the votes.
    """
    (lean, power, once), (shared, before, votes, strongest, reasons) = how, tally
    (starts, items), (voter_starts, boxes), total = sets, voters, 0.0
    for number in numbers:
        start, end, both = starts[number], starts[number + 1], shared[number] + more[number]
        more[number] = 0
        if both == end - start:
            total -= before[number]  # It has nothing to add.
            continue
        own, nearest, reason, vote = both / (end - start + size - both), 0.0, -1, 0.0
        for p in range(voter_starts[number], voter_starts[number + 1]):
            similarity = lean * own + (1 - lean) * other[partners[p]] if other.size else own
            if similarity > nearest:
                nearest, reason = similarity, boxes[p]
            if not once:
                vote += similarity**power
        if reason < 0:
            continue
        vote = nearest**power if once else vote
        rise = vote - before[number]
        cast[number], total = vote, total + rise
        for p in range(start, end):
            x = np.uint32(items[np.uint64(p)])
            votes[x] += rise
            if nearest >= strongest[x] and (nearest > strongest[x] or reason < reasons[x]):
                strongest[x], reasons[x] = nearest, reason
    return total


@kernel
def _best(votes: Floats, total: float, top: int) -> Indices:
    """The `top` positions with a vote. Sums that differ only by rounding tie: the earlier wins."""
    best, size, floor = np.empty(top + 1, np.int32), 0, 0.0
    for x in range(votes.size):
        if votes[x] > floor:
            place, share = size, np.float32(votes[x] / total)
            while place and np.float32(votes[best[place - 1]] / total) < share:
                best[place] = best[place - 1]
                place -= 1
            best[place], size = x, min(size + 1, top)
            if size == top:
                floor = votes[best[size - 1]]
    return best[:size]
