"""The rules of concepts: X → Y, with Y one other attribute of the intent or all the rest.

Intents of one length are stacked as rows, so that one list of premises, as column numbers,
serves them all.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

import numpy as np

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.rules.counting import count_sets
from vrviz_engine.rules.rule import EVERY_RULE, REST, RuleFilter, Rules, arranged, telling
from vrviz_engine.session.boxes import Box

#: Rules tried for one concept: all those of 100 attributes, with premises of two.
CONCEPT_BUDGET = 510_000
#: Rules tried for all concepts together, beyond a small allowance for each.
BUDGET = 10_000_000
_ALLOWANCE = 100
_CHUNK = 100_000


def rules_of(
    ground: ConceptGround,
    concepts: Sequence[Box],
    filter: RuleFilter = EVERY_RULE,
    progress: Progress | None = None,
) -> Rules:
    """The rules of `concepts`, each once. Of a huge intent, the shortest premises come first."""
    progress = progress or Progress()
    intents = [telling(ground, concept) for concept in concepts]
    stacks = _stack(intents, filter)
    needs = {k: sum(n * cost for _, n, cost in _levels(k, filter)) for k in stacks}
    share = fair_share(
        [needs[k] for k, (owners, _) in stacks.items() for _ in owners],
        BUDGET + _ALLOWANCE * len(concepts),
        CONCEPT_BUDGET,
    )
    # A row for each rule: concept, conclusion, three counts, and the premise.
    found = [np.empty((0, 5 + filter.max_premise), np.int32)]
    done, total = 0, sum(min(needs[k], share) * len(stacks[k][0]) for k in stacks)
    for k, (owners, stack) in stacks.items():
        for premises, cost in _premises(k, filter, share):
            step = max(_CHUNK // (len(premises) * k), 1)
            for start in range(0, len(stack), step):
                progress.report("Finding rules", min(done / total, 1))
                part = slice(start, start + step)
                found.append(_rules(ground.table, stack[part], owners[part], premises, filter))
                done += len(owners[part]) * len(premises) * cost
    rows = _distinct(np.concatenate(found))
    cut = any(need > share for need in needs.values())
    objects, counts = len(ground.context.objects), rows[:, 2:5].astype(np.int64)
    return arranged(Rules(objects, intents, rows[:, 0], rows[:, 5:], rows[:, 1], counts, cut))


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


def _stack(intents: Sequence[Indices], filter: RuleFilter) -> dict[int, tuple[Indices, Indices]]:
    """By length: which intents can hold a wanted rule, and those intents as rows.

    The attributes that the filter demands come first in a row (premise) and last (conclusion).
    """
    first, last = set(filter.premise), set(filter.conclusion)
    by_length = defaultdict(list)
    seen = set()
    for number, intent in enumerate(intents):
        if intent.size > 1 and (key := intent.tobytes()) not in seen and not first & last:
            seen.add(key)
            by_length[intent.size].append(number)
    stacks = {}
    for k, numbers in by_length.items():
        stack = np.array([intents[number] for number in numbers])
        side = np.isin(stack, list(last)).astype(np.int8) - np.isin(stack, list(first))
        holds = np.count_nonzero(side, axis=1) == len(first) + len(last)
        if holds.any():
            stack = np.take_along_axis(stack, side.argsort(axis=1, stable=True), axis=1)
            stacks[k] = np.array(numbers, np.int32)[holds], stack[holds]
    return stacks


def _levels(k: int, filter: RuleFilter) -> Iterator[tuple[int, int, int]]:
    """For intents of length `k`, each size of premise: it, how many there are, and their cost."""
    first, last = len(set(filter.premise)), len(set(filter.conclusion))
    for size in range(max(first, 1), min(filter.max_premise, k - max(last, 1)) + 1):
        # A premise is compared with each of its subsets.
        yield size, math.comb(k - first - last, size - first), k << max(size - 2, 0)


def _premises(k: int, filter: RuleFilter, budget: int) -> Iterator[tuple[Indices, int]]:
    """Batches of premises of one size, as column numbers, and the cost of one."""
    first, last = len(set(filter.premise)), len(set(filter.conclusion))
    for size, count, cost in _levels(k, filter):
        count = min(count, -(-budget // cost))
        choices = islice(combinations(range(first, k - last), size - first), count)
        while batch := list(islice(choices, max(_CHUNK // cost, 1))):
            columns = chain.from_iterable((*range(first), *choice) for choice in batch)
            yield np.fromiter(columns, np.int32).reshape(-1, size), cost
        budget = max(budget - count * cost, 0)


def _supports(table: Table, stack: Indices, premises: Indices) -> tuple[Offsets, Offsets, Offsets]:
    """By intent and premise X: the objects with X, with X and each attribute, with all but X."""
    k, size = stack.shape[1], premises.shape[1]
    extended = np.empty((len(premises), k, size + 1), np.int32)
    extended[:, :, :size], extended[:, :, size] = premises[:, None], np.arange(k)
    outside = (premises[:, :, None] != np.arange(k)).all(axis=1)
    rest = outside.nonzero()[1].reshape(len(premises), k - size)
    with_each = count_sets(table, stack[:, extended])
    alone = with_each[:, np.arange(len(premises)), premises[:, 0]]
    return alone[:, :, None], with_each, count_sets(table, stack[:, rest])[:, :, None]


def _rules(
    table: Table, stack: Indices, owners: Indices, premises: Indices, filter: RuleFilter
) -> Indices:
    """The kept rules of some intents and premises. Arrays go by intent, premise and conclusion.

    The conclusion after the last attribute is the rest of the intent.
    """
    k, size, last = stack.shape[1], premises.shape[1], len(set(filter.conclusion))
    premise_count, with_each, rest = _supports(table, stack, premises)
    whole = np.broadcast_to(count_sets(table, stack)[:, None, None], rest.shape)
    count = np.concatenate([with_each, whole], axis=2)
    wanted = (premises[:, :, None] != np.arange(k + 1)).all(axis=1)
    wanted[:, : k - 1 if last == 1 else k if last else 0] = False
    wanted[:, k] = k - size > 1
    keep = wanted & filter.passes(count, premise_count, table.starts.size - 1)
    if not filter.all and size > 1:
        smaller = {}
        for part in chain.from_iterable(combinations(range(size), n) for n in range(1, size)):
            distinct, places = np.unique(premises[:, part], axis=0, return_inverse=True)
            smaller[part] = [side[:, places] for side in _supports(table, stack, distinct)]
        for part, (part_count, with_each, _) in smaller.items():
            # This part and the rest make up the intent less the premise's other part.
            with_rest = smaller[tuple(i for i in range(size) if i not in part)][2]
            rival = np.concatenate([with_each, with_rest], axis=2)
            keep &= count * part_count > rival * premise_count
    i, x, y = keep.nonzero()
    single = y < k
    conclusion = np.where(single, stack[i, y % k], REST)
    support = table.column_starts[conclusion + 1] - table.column_starts[conclusion]
    rows = np.full((i.size, 5 + filter.max_premise), -1, np.int32)
    rows[:, 0], rows[:, 1], rows[:, 2] = owners[i], conclusion, count[i, x, y]
    rows[:, 3], rows[:, 4] = premise_count[i, x, 0], np.where(single, support, rest[i, x, 0])
    rows[:, 5 : 5 + size] = np.sort(stack[i[:, None], premises[x]], axis=1)
    return rows


def _distinct(rows: Indices) -> Indices:
    """Each rule with the first concept that holds it. Only single conclusions can recur."""
    # Two positions make one sort key; a rest is told from others by its concept.
    sides = [*rows[:, 5:].T, np.where(rows[:, 1] == REST, ~rows[:, 0], rows[:, 1]), rows[:, 0]]
    keys = [
        (sides[i].astype(np.int64) << 32) + (sides[i + 1] if i + 1 < len(sides) else 0)
        for i in range(0, len(sides), 2)
    ]
    order = np.lexsort(keys[::-1])
    differs = np.zeros(len(rows), np.bool_)
    differs[:1] = True
    for side in sides[:-1]:
        differs[1:] |= np.diff(side[order]) != 0
    return rows[order[differs]]
