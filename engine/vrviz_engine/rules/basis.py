"""A rule basis of a cover: from each minimal generator to its intent, and to the next larger."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.concepts.table import Table
from vrviz_engine.context import Indices
from vrviz_engine.progress import Progress
from vrviz_engine.rules.counting import count_subsets
from vrviz_engine.rules.inclusion import next_larger
from vrviz_engine.rules.rule import EVERY_RULE, REST, RuleFilter, Rules, arranged, telling
from vrviz_engine.session.boxes import Box

#: Sets tried as generators of one intent, which can have exponentially many.
CONCEPT_BUDGET = 20_000
#: Rules for all concepts together. Each may spend a share of what is left, and always a little.
BUDGET = 300_000
_LEAST = 100


def basis(
    ground: ConceptGround,
    concepts: Sequence[Box],
    progress: Progress | None = None,
    filter: RuleFilter = EVERY_RULE,
) -> Rules:
    """The basis of `concepts`. A rule belongs to the concept whose intent it completes.

    The filter's `max_premise` and `all` do not apply: a generator is as long as it must be.
    """
    progress = progress or Progress()
    table, objects = ground.table, len(ground.context.objects)
    intents = [telling(ground, concept) for concept in concepts]
    numbers = sorted({box: i for i, box in reversed(list(enumerate(concepts)))}.values())
    owners: list[int] = []
    premises, counts = [], [np.empty((0, 3), np.int64)]
    cut = False
    for i, larger in zip(numbers, next_larger([intents[i] for i in numbers]), strict=True):
        progress.report("Finding generators", i / len(concepts))
        size = concepts[i].sizes[0]
        if size / objects < filter.min_support:
            continue
        budget = min(max((BUDGET - len(owners)) // 10, _LEAST), CONCEPT_BUDGET)
        generators, whole = minimal_generators(table, intents[i], size, budget)
        cut |= not whole
        generators = [x for x in generators if set(filter.premise).issubset(x)]
        padded = _padded(generators)
        for target in (i, *(numbers[j] for j in larger)):
            intent, count = intents[target], concepts[target].sizes[0]
            rests = (padded[:, :, None] != intent).all(axis=1)
            keep = rests.any(axis=1) & filter.passes(np.array(count), np.array(size), objects)
            for m in filter.conclusion:
                keep &= (rests & (intent == m)).any(axis=1)
            if keep.any():
                subsets = rests[keep].sum(axis=1), rests[keep].nonzero()[1]
                supports = count_subsets(table, intent[None], np.array([count]), *subsets)[0]
                counts.append(np.column_stack(np.broadcast_arrays(count, size, supports)))
                premises += [generators[j] for j in keep.nonzero()[0]]
                owners += [target] * len(counts[-1])
    concept, rest = np.array(owners, np.int32), np.full(len(owners), REST, np.int32)
    return arranged(
        Rules(objects, intents, concept, _padded(premises), rest, np.concatenate(counts), cut)
    )


def _padded(sets: Sequence[Sequence[int]]) -> Indices:
    columns = [np.array(column, np.int32) for column in zip_longest(*sets, fillvalue=-1)]
    return np.column_stack(columns or [np.empty(0, np.int32)])


def minimal_generators(
    table: Table, intent: Indices, size: int, budget: int
) -> tuple[list[tuple[int, ...]], bool]:
    """The least subsets of `intent` that only its `size` objects have, and whether that is all.

    A generator shuts out every other object, so these are minimal hitting sets; the search is
    Murakami and Uno's MMCS, on sets of objects held as integers.
    """
    supports = table.column_starts[intent + 1] - table.column_starts[intent]
    found: list[tuple[int, ...]] = [(m,) for m in intent[supports == size].tolist()]
    others = intent[supports.argsort(stable=True)].tolist()[len(found) :]
    if len(others) < 2:
        return found, True
    columns = {m: _column(table, m) for m in others}
    # Each entry: a set, its objects, for each member the objects that it alone shuts out, and
    # the attributes that may still join.
    stack = [(tuple[int, ...](), (1 << table.starts.size - 1) - 1, list[int](), others)]
    for _ in range(budget):
        if not stack:
            break
        chosen, holders, critical, allowed = stack.pop()
        # Narrow down to an outsider that has as much as can be: what it lacks must be chosen from.
        outsiders, lacked, had = holders, [], []
        for m in allowed:
            if (narrowed := outsiders & columns[m]).bit_count() > size:
                outsiders = narrowed
                had.append(m)
            else:
                lacked.append(m)
        for i, m in enumerate(lacked):
            column = columns[m]
            still = [objects & column for objects in critical]
            if all(still):
                if (left := holders & column).bit_count() == size:
                    found.append(tuple(sorted((*chosen, m))))
                else:
                    stack.append(((*chosen, m), left, [*still, holders ^ left], had + lacked[:i]))
        if len(found) > budget:
            break
    return sorted(found, key=lambda generator: (len(generator), generator)), not stack


def _column(table: Table, m: int) -> int:
    flags = np.zeros(table.starts.size - 1, np.bool_)
    flags[table.column(m)] = True
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
