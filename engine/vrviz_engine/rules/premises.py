"""Which premises of each intent are tried, and which of their rules no earlier intent holds."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from vrviz_engine.bits import LOW, Flags, bare_kernel
from vrviz_engine.concepts.table import first_equal
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.rules.rule import RuleFilter

#: Rules tried for one concept: all those of 100 attributes, with premises of two.
CONCEPT_BUDGET = 510_000
#: Rules tried for all concepts together, beyond a small allowance for each.
BUDGET = 10_000_000
_ALLOWANCE = 100


class Premises(NamedTuple):
    """Intent `i` has the premises from `firsts[i]` to before `firsts[i + 1]`, shortest first."""

    firsts: Offsets
    #: Premise `p` is `members[starts[p]:starts[p + 1]]`, as places in its intent.
    starts: Offsets
    members: Indices
    #: From `cells[i]` on, premise by premise: whether to try each attribute as a conclusion.
    cells: Offsets
    wanted: Flags


def premises_of(
    starts: Offsets, items: Indices, concepts: int, filter: RuleFilter
) -> tuple[Premises, bool]:
    """The premises to try of distinct intents, and whether the budget cut some off.

    An intent has the attributes that the filter demands first (premise) and last (conclusion),
    and the others ascending. They are what is left of so many `concepts`.
    """
    widths = np.diff(starts)
    distinct, kinds = np.unique(widths, return_inverse=True)
    levels = [list(_levels(k, filter)) for k in distinct.tolist()]
    needs = [sum(count * cost for _, count, cost in level) for level in levels]
    share = fair_share(
        [needs[kind] for kind in kinds.tolist()], BUDGET + _ALLOWANCE * concepts, CONCEPT_BUDGET
    )
    quotas = np.zeros((len(levels), filter.max_premise + 1), np.int64)
    for quota, level in zip(quotas, levels, strict=True):
        budget = share
        for size, count, cost in level:
            quota[size] = taken = min(count, -(-budget // cost))
            budget = max(budget - taken * cost, 0)
    quotas = quotas[kinds]
    counts = quotas.sum(axis=1)
    sizes = np.tile(np.arange(filter.max_premise + 1), len(quotas)).repeat(quotas.ravel())
    firsts, ends, cells = (np.append(0, x.cumsum()) for x in (counts, sizes, counts * widths))
    premises = Premises(
        firsts, ends, np.empty(ends[-1], np.int32), cells, np.zeros(cells[-1], np.uint8)
    )
    demanded, last = len(set(filter.premise)), len(set(filter.conclusion))
    _combine(premises, widths, demanded, last)
    owners = np.arange(counts.size).repeat(counts)
    equals = first_equal(ends, items[starts[owners].repeat(sizes) + premises.members])
    order = np.sort(equals.astype(np.int64) << 32 | np.arange(equals.size))
    met = np.zeros(items.max(initial=0) + 1, np.int64)
    _mark_first(premises, starts, items, owners, order, last, met)
    return premises, any(need > share for need in needs)


def fair_share(needs: Sequence[int], budget: int, most: int) -> int:
    """The largest cap on each need, up to `most`, that keeps their sum within `budget`.

    >>> fair_share([2, 50, 90], 62, 100), fair_share([2, 50], 62, 100)
    (30, 100)
    """
    for served, need in enumerate(sorted(min(need, most) for need in needs)):
        if need * (len(needs) - served) > budget:
            return budget // (len(needs) - served)
        budget -= need
    return most


def _levels(k: int, filter: RuleFilter) -> Iterator[tuple[int, int, int]]:
    """For intents of length `k`, each size of premise: it, how many there are, and their cost."""
    first, last = len(set(filter.premise)), len(set(filter.conclusion))
    for size in range(max(first, 1), min(filter.max_premise, k - max(last, 1)) + 1):
        # A premise is compared with each of its subsets.
        yield size, math.comb(k - first - last, size - first), k << max(size - 2, 0)


@bare_kernel
def _combine(premises: Premises, widths: Offsets, demanded: int, last: int) -> None:
    """Fill in the `members`: of each size, the first combinations in lexical order."""
    firsts, starts, members, _, _ = premises
    for i in range(widths.size):
        for p in range(firsts[i], firsts[i + 1]):
            at, size, kept = starts[p], starts[p + 1] - starts[p], 0
            if p > firsts[i] and at - starts[p - 1] == size:
                for x in range(size):
                    members[at + x] = members[at - size + x]
                    if x >= demanded and members[at + x] < widths[i] - last - size + x:
                        kept = x + 1
                members[at + kept - 1] += 1
            for x in range(kept, size):
                members[at + x] = members[at + x - 1] + 1 if x else 0


@bare_kernel
def _mark_first(
    premises: Premises,
    starts: Offsets,
    items: Indices,
    owners: Offsets,
    order: Offsets,
    last: int,
    met: Offsets,
) -> None:
    """Fill in what is `wanted`: each conclusion of a premise, in the first intent with both.

    `order` holds first equal << 32 | premise, ascending. `met` is zero for each attribute.
    """
    firsts, ends, members, cells, wanted = premises
    for key in order:
        stamp, p = (key >> 32) + 1, key & LOW
        i = owners[p]
        k = starts[i + 1] - starts[i]
        for x in range(ends[p], ends[p + 1]):
            met[items[starts[i] + members[x]]] = stamp
        for y in range(0 if last == 0 else k - 1 if last == 1 else k, k):
            m = items[starts[i] + y]
            wanted[cells[i] + (p - firsts[i]) * k + y] = met[m] != stamp
            met[m] = stamp
