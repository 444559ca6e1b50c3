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

from vrviz_engine.bits import SPREAD, Flags, kernel
from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.rules.counting import count_subsets
from vrviz_engine.rules.rule import EVERY_RULE, REST, RuleFilter, Rules, in_order, telling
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
    objects = len(ground.context.objects)
    sizes = np.array([concept.sizes[0] for concept in concepts], np.int64)
    # An attribute too rare for any rule is left out; the rest of its intent is then too rare too.
    frequent = ground.table.supports / objects >= filter.min_support
    stacks = _stack([intent[frequent[intent]] for intent in intents], filter)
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
                rows = _rules(ground.table, stack[part], sizes[owners[part]], premises, filter)
                rows[:, 0] = owners[part][rows[:, 0]]
                found.append(rows)
                done += len(owners[part]) * len(premises) * cost
    progress.report("Sorting rules")
    rows = np.concatenate(found)
    del found
    first = np.flatnonzero(_first_held(rows, np.zeros(1 << (2 * len(rows)).bit_length(), np.int32)))
    progress.check()
    order = in_order(rows[:, 0], rows[:, 2:4], first)
    progress.check()
    rows = rows.take(order, axis=0)
    cut = any(need > share for need in needs.values())
    counts = rows[:, 2:5].astype(np.int64)
    return Rules(objects, intents, rows[:, 0], rows[:, 5:], rows[:, 1], counts, cut)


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


def _supports(
    table: Table, stack: Indices, sizes: Offsets, premises: Indices
) -> tuple[Offsets, Offsets, Offsets]:
    """By intent and premise X: the objects with X, with X and each attribute, with all but X."""
    k, (count, size) = stack.shape[1], premises.shape
    extended = np.empty((count, k, size + 1), np.int32)
    extended[:, :, :size], extended[:, :, size] = premises[:, None], np.arange(k)
    rests = (premises[:, :, None] != np.arange(k)).all(axis=1).nonzero()[1]
    lengths = np.repeat([size + 1, k - size], [count * k, count])
    counts = count_subsets(table, stack, sizes, lengths, np.append(extended, rests))
    with_each = counts[:, :-count].reshape(len(stack), count, k)
    return with_each[:, np.arange(count), premises[:, 0], None], with_each, counts[:, -count:, None]


def _rules(
    table: Table, stack: Indices, sizes: Offsets, premises: Indices, filter: RuleFilter
) -> Indices:
    """The kept rules of some intents and premises. Arrays go by intent, premise and conclusion.

    The conclusion after the last attribute is the rest of the intent.
    """
    k, size, last = stack.shape[1], premises.shape[1], len(set(filter.conclusion))
    premise_count, with_each, rest = _supports(table, stack, sizes, premises)
    whole = np.broadcast_to(sizes[:, None, None], rest.shape)
    count = np.concatenate([with_each, whole], axis=2)
    wanted = (premises[:, :, None] != np.arange(k + 1)).all(axis=1)
    wanted[:, : k - 1 if last == 1 else k if last else 0] = False
    wanted[:, k] = k - size > 1
    keep = wanted & filter.passes(count, premise_count, table.starts.size - 1)
    if not filter.all and size > 1:
        smaller = {}
        for length in range(1, size):
            parts = list(combinations(range(size), length))
            listed = premises[:, parts].reshape(-1, length)
            distinct, places = np.unique(listed, axis=0, return_inverse=True)
            sides = _supports(table, stack, sizes, distinct)
            for part, at in zip(parts, places.reshape(-1, len(parts)).T, strict=True):
                smaller[part] = [side[:, at] for side in sides]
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
    rows[:, 0], rows[:, 1], rows[:, 2] = i, conclusion, count[i, x, y]
    rows[:, 3], rows[:, 4] = premise_count[i, x, 0], np.where(single, support, rest[i, x, 0])
    rows[:, 5 : 5 + size] = np.sort(stack[i[:, None], premises[x]], axis=1)
    return rows


@kernel
def _first_held(rows: Indices, slots: Indices) -> Flags:
    """Flag each rule once, for the first concept that holds it. Only single conclusions recur."""
    first = np.zeros(len(rows), np.uint8)
    for r in range(len(rows)):
        first[r] = 1
        if rows[r, 1] == REST:
            continue
        code = np.uint64(rows[r, 1]) * SPREAD
        for c in range(5, rows.shape[1]):
            code = ((code ^ code >> np.uint64(32)) + np.uint64(rows[r, c] + 1)) * SPREAD
        slot = np.int64(code >> np.uint64(32)) & (slots.size - 1)
        while slots[slot]:
            other = slots[slot] - 1
            same = rows[other, 1] == rows[r, 1]
            for c in range(5, rows.shape[1]):
                same &= rows[other, c] == rows[r, c]
            if same:
                first[r if rows[other, 0] < rows[r, 0] else other] = 0
                break
            slot = (slot + 1) & (slots.size - 1)
        if first[r]:
            slots[slot] = r + 1
    return first
