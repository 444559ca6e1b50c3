"""New attributes and conditions for an object (a *user*), from the boxes that resemble it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from vrviz_engine.bits import Floats, kernel
from vrviz_engine.context import Context, Indices, TriadicContext
from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.sets import Lists, group

TOP = 10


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
    for done, user in enumerate(users):
        progress.report("Recommending", done / len(users))
        owned = [plane.row(user) for plane in planes]
        found = ballot.nearest(owned) if literal else ballot.pooled(owned, top, pooling)
        yield Recommendation(user, *found)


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
        shared, either = self._compare(owned)
        jaccard = [both / union for both, union in zip(shared, either, strict=True)]
        found = []
        for axis, (pool, own) in enumerate(zip(self.pools, owned, strict=True)):
            votes, reasons = np.zeros(pool.width), np.zeros(pool.width, np.int32)
            total = _vote(
                pool.lists,
                shared[axis],
                (jaccard[axis], jaccard[-1 - axis]),
                self.voters[axis],
                self.partners[axis],
                (float(pooling.lean), pooling.power, pooling.once),
                votes,
                reasons,
            )
            votes[own] = 0
            # Sums that differ only by rounding tie, and the earlier position wins.
            scores = (votes / (total or 1)).astype(np.float32)
            best = np.flatnonzero(scores > 0)
            if best.size > top:
                best = best[scores[best] >= np.partition(scores[best], -top)[-top]]
            best = best[np.argsort(-scores[best], kind="stable")[:top]]
            found.append(
                tuple(Suggestion(x, votes.item(x) / total, reasons.item(x)) for x in best.tolist())
            )
        return found


@kernel
def _vote(
    sets: Lists,
    shared: Indices,
    jaccard: tuple[Floats, Floats],
    voters: Lists,
    partners: Indices,
    pooling: tuple[float, int, bool],
    votes: Floats,
    reasons: Indices,
) -> float:
    """Spread each set's vote over its members, and return the sum of the votes cast.

    `voters` are the boxes of each set, and `partners` their sets on the other axis.
    """
    (own, other), (lean, power, once) = jaccard, pooling
    strongest, total = np.zeros(votes.size), 0.0
    for number in range(shared.size):
        start, end = sets.starts[number], sets.starts[number + 1]
        if shared[number] == end - start:
            continue  # It has nothing to add.
        nearest, reason, vote = 0.0, -1, 0.0
        for p in range(voters.starts[number], voters.starts[number + 1]):
            similarity = lean * own[number] + (1 - lean) * other[partners[p]]
            if similarity > nearest:
                nearest, reason = similarity, voters.items[p]
            if not once:
                vote += similarity**power
        if reason < 0:
            continue
        vote = nearest**power if once else vote
        total += vote
        for p in range(start, end):
            x = np.uint32(sets.items[np.uint64(p)])
            votes[x] += vote
            if nearest >= strongest[x] and (nearest > strongest[x] or reason < reasons[x]):
                strongest[x], reasons[x] = nearest, reason
    return total
