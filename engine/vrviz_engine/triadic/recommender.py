"""New attributes and conditions for an object (a *user*), from the boxes that resemble it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import Floats
from vrviz_engine.context import Context, Indices, Offsets, TriadicContext
from vrviz_engine.cores import share_out
from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.sets import (
    Lists,
    Sets,
    distinct,
    firsts,
    gather,
    group,
    side_by_side,
    sums,
)
from vrviz_engine.triadic.voting import Ballot, elect, new_base, new_tally, new_winners

TOP = 10
#: In a table, this many of the commonest attributes may go into a base of votes.
_COMMON = 5
#: Places of winners between two reports of progress.
_BATCH = 2560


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
_LITERAL = Pooling(lean=0.5, power=0)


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


@dataclass(frozen=True, eq=False)
class Suggestions:
    """Those of many users, by column. User `i` has rows `starts[i]` to `starts[i + 1]`."""

    users: Indices
    starts: Offsets
    #: How many of each user's rows are attributes.
    attributes: Offsets
    #: 1 for an attribute, 2 for a condition, which come after them.
    axes: Indices
    positions: Indices
    scores: Floats
    reasons: Indices

    def __iter__(self) -> Iterator[Recommendation]:
        for i, user in enumerate(self.users.tolist()):
            rows, attributes = slice(*self.starts[i : i + 2]), self.attributes[i]
            columns = self.positions[rows], self.scores[rows], self.reasons[rows]
            own = tuple(map(Suggestion, *(column.tolist() for column in columns), strict=True))
            yield Recommendation(user, own[:attributes], own[attributes:])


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
    return next(iter(recommend_all(context, clusters, kept, top, literal, users=[user])))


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
) -> Suggestions:
    """`recommend` for each of `users`, by default for all."""
    progress, count = progress or Progress(), len(context.objects)
    chosen = np.arange(count) if users is None else np.asarray(users, np.int64)
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    if ((chosen < 0) | (chosen >= count)).any():
        raise InputError(f"user positions run from 0 to {count - 1}")
    progress.report("Recommending")
    ballot = _ballot(clusters, np.sort(kept).astype(np.int32), _LITERAL if literal else pooling)
    # Users who own the same get the same.
    owned, kinds = distinct(_owned(context, chosen))
    winners = _count(ballot, owned, 1 if literal else top, progress)
    if literal and kept.size:
        winners = _additions(clusters, int(kept.min()), owned, winners, progress)
    starts, rows = gather(winners.starts, winners.places[kinds])
    positions, scores, reasons = (
        winners.positions[rows],
        winners.scores[rows],
        winners.reasons[rows],
    )
    beyond = (positions >= ballot.first_position).astype(np.int32)
    positions -= beyond * np.int32(ballot.first_position)
    attributes = sums(starts, 1 - beyond)
    return Suggestions(
        chosen.astype(np.int32), starts, attributes, 1 + beyond, positions, scores, reasons
    )


class _Lists(NamedTuple):
    """For each different user, the place of their list of positions, scores and reasons."""

    places: Offsets
    starts: Offsets
    positions: Indices
    scores: Floats
    reasons: Indices


def _count(ballot: Ballot, owned: Lists, top: int, progress: Progress) -> _Lists:
    sizes, top = np.diff(owned.starts), min(top, ballot.holders.starts.size)
    common, rare = _split(ballot, owned)
    common, kinds = distinct(common)
    # Without common members there is no base, and so sizes need not agree.
    kinds = np.where(np.diff(rare.starts) < sizes, kinds * (sizes.max(initial=0) + 1) + sizes, -1)
    order = np.argsort(kinds, kind="stable")
    ends = np.flatnonzero(np.diff(kinds[order])) + 1
    cuts = np.union1d(ends, np.arange(0, order.size, max(_BATCH // top, 1)))
    batches, nothing = np.split(order, cuts[1:]), new_tally(ballot)
    parts: dict[int, tuple[NDArray[Any], ...]] = {}

    def work(numbers: Iterator[int]) -> None:
        tally, base, latest = new_tally(ballot), nothing, -1
        for number in numbers:
            users = batches[number]
            if users.size and (kind := kinds[users[0]]) != latest:
                which, size = divmod(kind, sizes.max() + 1)
                members = common.items[common.starts[which] : common.starts[which + 1]]
                base, latest = new_base(ballot, nothing, members, size, top), kind
            winners = new_winners(users.size, 1 + bool(ballot.partners.size), top)
            elect(ballot, base, tally, owned, rare, users, winners, progress.flag)
            won = winners.scores > 0
            parts[number] = won.sum((1, 2)), *(column[won] for column in winners)

    share_out(work, range(len(batches)), "Recommending", progress)
    counts, *columns = map(np.concatenate, zip(*map(parts.pop, sorted(parts)), strict=True))
    return _Lists(np.argsort(order), np.append(0, counts.cumsum()), *columns)


def _split(ballot: Ballot, owned: Lists) -> tuple[Lists, Lists]:
    """Each user's members that go into a base, and the rest. Triples have too many kinds."""
    holders, sizes = np.diff(ballot.holders.starts), np.diff(owned.starts)
    is_common = np.zeros(holders.size, np.bool_)
    is_common[holders.argsort(stable=True)[-_COMMON:]] = not ballot.partners.size
    common, loads = is_common[owned.items], holders[owned.items]
    # A base pays only where the common members bring most of the voters.
    lead = sums(owned.starts, np.where(common, loads, -loads))
    common &= np.repeat(lead > 0, sizes)
    starts = np.append(0, common.cumsum())[owned.starts]
    return Lists(starts, owned.items[common]), Lists(owned.starts - starts, owned.items[~common])


def _ballot(clusters: Clusters, kept: Indices, pooling: Pooling) -> Ballot:
    numbers = [numbers[kept] for numbers in clusters.numbers[1:]]
    if pooling.once or len(numbers) == 1:
        # Boxes that differ only in their objects are as similar, so the first speaks for the rest.
        first = firsts(distinct(side_by_side(np.column_stack(numbers)))[1])
        kept, numbers = kept[first], [each[first] for each in numbers]
    pools, renumbered = zip(
        *map(Sets.narrowed, clusters.pools[1:], numbers, strict=True), strict=True
    )
    sets, boxes = Sets.joined(pools, renumbered)
    voters = boxes.view(np.int32)
    starts, places = group(voters.ravel(), len(sets))
    lean = round(1000 * pooling.lean)
    return Ballot(
        sets.lists,
        sets.holders,
        Lists(starts, kept[places // len(pools)]),
        voters[:, ::-1].ravel()[places if len(pools) == 2 else places[:0]],
        len(pools[0]),
        pools[0].width,
        (float(lean), float(1000 - lean)),
        pooling.power,
        pooling.once,
    )


def _owned(context: Context | TriadicContext, users: Offsets) -> Lists:
    """Each user's attributes, and after them any conditions."""
    if isinstance(context, TriadicContext):
        chosen = np.zeros(len(context.objects), np.bool_)
        chosen[users] = True
        g, m, b = context.triples[chosen[context.triples[:, 0]]].T
        width = len(context.attributes)
        members = [*context.attributes, *context.conditions]
        context = Context.from_couples(
            context.objects, members, np.append(g, g), np.append(m, b + width)
        )
    starts, places = gather(context.starts, users)
    return Lists(starts, context.items[places])


def _additions(
    clusters: Clusters, densest: int, owned: Lists, nearest: _Lists, progress: Progress
) -> _Lists:
    """All that each user's nearest box adds. A user who meets no box has the densest."""
    met = np.diff(nearest.starts)[nearest.places] > 0
    scores, reasons = np.zeros(met.size), np.full(met.size, densest, np.int32)
    rows = nearest.starts[nearest.places[met]]
    scores[met], reasons[met] = nearest.scores[rows], nearest.reasons[rows]
    progress.check()
    sets, boxes = Sets.joined(clusters.pools[1:], [n[reasons] for n in clusters.numbers[1:]])
    starts, places = gather(sets.lists.starts, boxes.ravel().astype(np.int64))
    starts, positions = starts[:: boxes.shape[1]], sets.lists.items[places]
    users = np.arange(met.size)
    offered, had = (
        users.repeat(np.diff(ends)) * sets.width + items
        for ends, items in ((starts, positions), owned)
    )
    new = ~np.isin(offered, had, assume_unique=True)
    counts = sums(starts, new)
    columns = positions[new], scores.repeat(counts), reasons.repeat(counts)
    return _Lists(users, np.append(0, counts.cumsum()), *columns)
