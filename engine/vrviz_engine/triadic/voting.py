"""The recommender's count of votes.

Every set that meets a user votes, and most sets meet them only in a few very common members. Those
votes are the same for all users of one size with the same common members. They are counted once,
as a *base*, and each user then raises the votes of the sets that hold their other members.
"""

from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import Flags, Floats, kernel, prefetch, subkernel
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.triadic.sets import Lists

#: A user who may meet one set in this many has them all looked at, in order.
_CROWD = 8


class Ballot(NamedTuple):
    """The voters, with attributes and conditions in one pool, laid end to end."""

    sets: Lists
    #: For each position, the sets that hold it.
    holders: Lists
    #: For each set its boxes, ascending, and for each of those its set on the other axis, if any.
    boxes: Lists
    partners: Indices
    #: The first set and the first position that are conditions.
    first_set: int
    first_position: int
    #: Whole weights for a set's own similarity and its partner's, so that equal ones tie exactly.
    weights: tuple[float, float]
    #: 0 for the literal rule, where nobody votes.
    power: int
    once: bool


class Tally(NamedTuple):
    """The votes for a base, or what one user adds to them."""

    #: For each set: the members that it shares with the user and its Jaccard index, zero between
    #: users; its similarity, if it votes; and the box that has that.
    shared: Indices
    jaccard: Floats
    near: Floats
    box: Indices
    #: The sets that were met, and for each how much its vote rose.
    met: Indices
    rises: Floats
    #: The positions that may have got votes, and for each position how many.
    listed: Indices
    votes: Floats
    #: For each position that has won, the similarity and the box of its strongest voter. The
    #: spare last entry is for the strongest of all.
    strongest: Floats
    reasons: Indices
    #: The sum of the votes on each axis, and the lengths of `met` and `listed`.
    totals: Floats
    lengths: Offsets


class Winners(NamedTuple):
    """By user, axis and rank. A score of 0 is an empty place."""

    positions: Indices
    scores: Floats
    reasons: Indices


def new_tally(ballot: Ballot) -> Tally:
    sets, width = ballot.sets.starts.size, ballot.holders.starts.size
    by_set = [np.zeros(sets, kind) for kind in (np.int32, float, float, np.int32, np.int32, float)]
    by_position = [np.zeros(width, kind) for kind in (np.int32, float, float, np.int32)]
    return Tally._make([*by_set, *by_position, np.zeros(2), np.zeros(2, np.int64)])


def new_winners(users: int, axes: int, top: int) -> Winners:
    shape = users, axes, top
    return Winners(np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape, np.int32))


def new_base(ballot: Ballot, nothing: Tally, common: Indices, size: int, top: int) -> Tally:
    """The votes for users of a table with `size` attributes, of which `common` are common."""
    base = new_tally(ballot)
    # Only how many attributes its users own matters here, not which.
    owned = Lists(np.array([0, size]), np.zeros(size, np.int32))
    members, first = Lists(np.array([0, common.size]), common), np.zeros(1, np.int64)
    elect(ballot, nothing, base, owned, members, first, new_winners(1, 1, 0), np.zeros(1, np.uint8))
    # A position that a user's own sets leave alone can win only if it is among these.
    listed = base.listed[: base.lengths[1]]
    if listed.size > (most := top + size):
        votes = base.votes[listed]
        leaders = listed[votes >= np.partition(votes, -most)[-most] * (1 - 1e-6)]
        listed[: leaders.size], base.lengths[1] = leaders, leaders.size
    return base


@subkernel
def _raised(similarity: float, power: int) -> float:
    vote = similarity
    for _ in range(power - 1):
        vote *= similarity
    return vote


@subkernel
def _meet(holder_lists: Lists, members: Indices, shared: Indices, met: Indices) -> int:
    """Count each set's `members`, and list in `met` the sets that have any. Returns how many."""
    (holder_starts, holders), sets, count, work = holder_lists, met.size - 1, 0, 0
    for x in members:
        work += holder_starts[x + 1] - holder_starts[x]
    # Lists cost more than they save, once they would hold a good part of everything.
    if work * _CROWD < sets:
        for x in members:
            for p in range(holder_starts[x], holder_starts[x + 1]):
                number = np.uint32(holders[np.uint64(p)])
                met[np.uint64(count)] = number
                count += shared[number] == 0
                shared[number] += 1
    else:
        for x in members:
            for p in range(holder_starts[x], holder_starts[x + 1]):
                shared[np.uint32(holders[np.uint64(p)])] += 1
        for each in range(sets):
            met[np.uint64(count)] = each
            count += shared[each] != 0
    return count


@subkernel
def _weigh(ballot: Ballot, base: Tally, tally: Tally, sizes: tuple[float, float]) -> int:
    """Find how far the vote of each set that was met rises above the base, for a user who has
    `sizes` on each axis. Returns the members of those sets.
    """
    (starts, _), _, (box_starts, boxes), partners, first_set, _, (lean, rest), power, once = ballot
    shared, jaccard, near, box, met, rises, _, _, strongest, reasons, totals, lengths = tally
    before, sets, count, work = base.shared, starts.size - 1, lengths[0], 0
    if partners.size:
        for i in range(count):
            number = np.uint32(met[i])
            both, own = shared[number], sizes[int(number >= first_set)]
            jaccard[number] = both / (starts[number + 1] - starts[number] + own - both)
            work += box_starts[number + 1] - box_starts[number]
        # A set votes also if only its partners meet the user. A negative index marks it as met.
        for i in range(count if work < sets else 0):
            for p in range(box_starts[met[i]], box_starts[met[i] + 1]):
                if not jaccard[partners[p]]:
                    jaccard[partners[p]], met[count] = -1, partners[p]
                    count += 1
        if work >= sets:
            count = sets
            for each in range(sets):
                met[each] = each
    totals[0], totals[1] = base.totals[0], base.totals[1]
    best, reason, work = base.strongest[-1], base.reasons[-1], 0
    for i in range(count):
        number = np.uint32(met[np.uint64(i)])
        size, axis = starts[number + 1] - starts[number], int(number >= first_set)
        known, either = before[number], size + sizes[axis]
        a = float(known + shared[number])
        b, place, vote = either - a, box_starts[number], 0.0
        if not partners.size:
            similarity = a / b
        else:
            most = 0.0
            for p in range(place, box_starts[number + 1]):
                index = jaccard[np.uint32(partners[np.uint64(p)])]
                place, most = p if index > most else place, max(index, most)
                if not once:
                    vote += _raised((lean * a / b + rest * max(index, 0.0)) / (lean + rest), power)
            partner = np.uint32(partners[np.uint64(place)])
            c = float(shared[partner])
            d = starts[partner + 1] - starts[partner] + sizes[1 - axis] - c
            similarity = (lean * a * d + rest * c * b) / ((lean + rest) * b * d)
        box[number] = boxes[np.uint64(place)]
        if not power:
            if similarity > best or (similarity == best and box[number] < reason):
                best, reason = similarity, box[number]
            rises[i] = 0
            continue
        vote = vote or _raised(similarity, power)
        # A set that the user has all of adds nothing, and takes back its vote from the base.
        near[number], vote = (similarity, vote) if a < size else (0.0, 0.0)
        rises[i] = vote - _raised(known / (either - known), power) if known else vote
        totals[axis] += rises[i]
        work += size
    strongest[-1], reasons[-1], lengths[0] = best, reason, count
    return work


@subkernel
def _cast(
    sets: Lists, met: Indices, rises: Floats, work: int, votes: Floats, listed: Indices
) -> int:
    """Add each set's rise to its members' votes. Returns how many positions are `listed`."""
    (starts, items), size = sets, 0
    if work < votes.size - 1:
        for i in range(met.size):
            for p in range(starts[met[i]], starts[met[i] + (rises[i] > 0)]):
                listed[size] = items[p]
                size += votes[items[p]] == 0
                votes[items[p]] += rises[i]
        return size
    for i in range(met.size):
        number, rise = np.uint32(met[i]), rises[i]
        prefetch(items, starts[np.uint32(met[min(i + 8, met.size - 1)])])
        for p in range(starts[number], starts[number + (rise > 0)]):
            votes[np.uint32(items[np.uint64(p)])] += rise
    for x in range(votes.size - 1):
        listed[x] = x
    return votes.size - 1


@subkernel
def _choose(
    listed: Indices,
    span: tuple[int, int],
    counts: tuple[Floats, Floats],
    total: float,
    positions: Indices,
    scores: Floats,
    untouched: bool,
) -> None:
    """Enter those of `listed` within `span` among the best. Sums that differ only by rounding
    tie, and then the earlier position wins.
    """
    (low, high), (before, added), top = span, counts, scores.size
    floor = scores[-1] * total * (1 - 1e-6)
    for x in listed:
        won = before[np.uint32(x)] + added[np.uint32(x)]
        if won <= floor or not low <= x < high or untouched != (added[x] == 0):
            continue
        place, score = top, won / total
        while place:
            ahead = np.float32(scores[place - 1]) - np.float32(score)
            if ahead > 0 or (ahead == 0 and positions[place - 1] < x):
                break
            place -= 1
            if place + 1 < top:
                scores[place + 1], positions[place + 1] = scores[place], positions[place]
        if place < top:
            scores[place], positions[place] = score, x
        floor = scores[-1] * total * (1 - 1e-6)


@subkernel
def _find_reasons(ballot: Ballot, base: Tally, tally: Tally, won: Indices, found: Indices) -> None:
    """The box of the strongest voter for each of the positions that `won`."""
    (starts, items), (holder_starts, holders) = ballot[:2]
    floor = 2.0
    _, _, near, box, _, _, _, votes, strongest, reasons, _, _ = base
    for x in won:
        for p in range(holder_starts[x], holder_starts[x + (votes[x] > 0 and not strongest[x])]):
            similarity, reason = near[np.uint32(holders[p])], box[np.uint32(holders[p])]
            if similarity > strongest[x] or (similarity == strongest[x] and reason < reasons[x]):
                strongest[x], reasons[x] = similarity, reason
        # The strongest vote is at least the mean one, so most voters need no second look.
        voters = holder_starts[x + 1] - holder_starts[x] if ballot.once else ballot.boxes.items.size
        mean = ((votes[x] + tally.votes[x]) / voters) ** (1 / ballot.power) * (1 - 1e-6)
        tally.strongest[x], tally.reasons[x] = max(strongest[x], mean), reasons[x]
        floor = min(floor, max(strongest[x], mean))
    _, _, near, box, met, _, _, _, strongest, reasons, _, lengths = tally
    for i in range(lengths[0]):
        number = np.uint32(met[i])
        similarity, raised = near[number], False
        if similarity >= floor:
            for p in range(starts[number], starts[number + 1]):
                y = np.uint32(items[np.uint64(p)])
                best = strongest[y]
                if (best > 0) & (similarity >= best) and (
                    similarity > best or box[number] < reasons[y]
                ):
                    strongest[y], reasons[y], raised = similarity, box[number], True
        if raised:
            floor = 2.0
            for k in range(won.size):
                floor = min(floor, strongest[won[k]])
    for k in range(won.size):
        found[k], strongest[won[k]] = reasons[won[k]], 0


@kernel
def elect(
    ballot: Ballot,
    base: Tally,
    tally: Tally,
    owned: Lists,
    rare: Lists,
    users: Offsets,
    winners: Winners,
    cancelled: Flags,
) -> None:
    """Fill in a row of `winners` for each of `users`, whose `rare` members are not in `base`.

    For the literal rule, that is only the score and the reason of the first place. With no places,
    the votes of the first user stay in `tally`, to serve as a base.
    """
    shared, jaccard, _, _, met, rises, listed, votes, strongest, _, totals, lengths = tally
    (positions, scores, reasons), (starts, items), first = winners, owned, ballot.first_position
    for row in range(users.size):
        if cancelled[0]:
            return
        user, attributes = users[row], 0.0
        start, end = starts[user], starts[user + 1]
        for p in range(start, end):
            attributes += items[p] < first
        members = rare.items[rare.starts[user] : rare.starts[user + 1]]
        lengths[0] = _meet(ballot.holders, members, shared, met)
        work = _weigh(ballot, base, tally, (attributes, end - start - attributes))
        lengths[1] = _cast(ballot.sets, met[: lengths[0]], rises, work, votes, listed)
        if not scores.size:
            return
        if not ballot.power:
            scores[row, 0, 0], reasons[row, 0, 0] = strongest[-1], tally.reasons[-1]
        for p in range(start, end):
            votes[items[p]] = -np.inf
        for axis in range(scores.shape[1] if ballot.power else 0):
            span, count = (first, votes.size) if axis else (0, first), 0
            best, shares = positions[row, axis], scores[row, axis]
            for turn in range(2):
                some = listed[: lengths[1]] if turn else base.listed[: base.lengths[1]]
                _choose(some, span, (base.votes, votes), totals[axis], best, shares, turn == 0)
            for share in shares:
                count += share > 0
            _find_reasons(ballot, base, tally, best[:count], reasons[row, axis])
        for i in range(lengths[0]):
            jaccard[np.uint32(met[i])] = shared[np.uint32(met[i])] = 0
        for i in range(lengths[1]):
            votes[np.uint32(listed[i])] = 0
        for p in range(start, end):
            votes[items[p]] = 0
