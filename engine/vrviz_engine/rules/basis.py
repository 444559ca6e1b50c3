"""A rule basis of a cover: from each minimal generator to its intent, and to the next larger."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.context import Indices
from vrviz_engine.progress import Progress
from vrviz_engine.rules.counting import Columns, count_rests, minimal_generators
from vrviz_engine.rules.inclusion import next_larger
from vrviz_engine.rules.rule import EVERY_RULE, REST, RuleFilter, Rules, end_to_end, telling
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
    sizes = np.array([concept.sizes[0] for concept in concepts], np.int64)
    columns = Columns.for_intents(table, *end_to_end(intents))
    widths = np.diff(columns.starts).tolist()
    room = np.empty(_LEAST, np.int32)
    lengths = np.empty(CONCEPT_BUDGET + columns.reach.size, np.int32)

    def generators(i: int, budget: int) -> tuple[Indices, bool]:
        """Rows, padded with -1."""
        nonlocal room
        if widths[i] == 1:
            return intents[i][None], True
        count, used, whole = minimal_generators(
            table, columns, i, sizes.item(i), budget, room, lengths
        )
        if used > room.size:
            room = np.empty(2 * used, np.int32)
            return generators(i, budget)
        longest = lengths[:count].max(initial=1)
        rows = np.full((count, longest), -1, np.int32)
        rows[np.arange(longest) < lengths[:count, None]] = room[:used]
        return rows, whole

    numbers = sorted({box: i for i, box in reversed(list(enumerate(concepts)))}.values())
    #: Runs of rules: their premises, the concept that those generate, and the one they lead to.
    runs: list[tuple[Indices, int, int]] = []
    spent, cut = 0, False
    for i, larger in zip(numbers, next_larger([intents[i] for i in numbers]), strict=True):
        progress.report("Finding generators", i / len(concepts))
        targets = [
            t
            for t in (i, *(numbers[j] for j in larger))
            if filter.passes(sizes.item(t), sizes.item(i), objects)
            and all(m in intents[t] for m in filter.conclusion)
        ]
        if not (targets and widths[i] and all(m in intents[i] for m in filter.premise)):
            continue
        rows, whole = generators(i, min(max((BUDGET - spent) // 10, _LEAST), CONCEPT_BUDGET))
        cut |= not whole
        for m in filter.premise:
            rows = rows[(rows == m).any(axis=1)]
        for m in filter.conclusion:
            rows = rows[(rows != m).all(axis=1)]
        # An intent that is its own generator leaves nothing to conclude.
        runs += [(rows, i, t) for t in targets if rows.shape[1] < widths[t]]
        spent += len(rows) * len(targets)

    progress.report("Counting conclusions")
    runs.sort(key=lambda run: run[2])
    premises = _stacked([rows for rows, _, _ in runs])
    pairs = np.array([run[1:] for run in runs], np.int32).reshape(-1, 2)
    source, concept = (side.repeat([len(run[0]) for run in runs]) for side in pairs.T)
    rests = count_rests(table, columns, sizes, concept, premises, progress.flag)
    progress.check()
    counts = np.column_stack((sizes[concept], sizes[source], rests)).astype(np.int32)
    # Among equally confident rules, the shorter premise comes first.
    order = np.lexsort(((premises >= 0).sum(axis=1), counts[:, 1], concept))
    rest = np.full(concept.size, REST, np.int32)
    return Rules(objects, intents, concept, premises, rest, counts, cut).take(order)


def _stacked(blocks: Sequence[Indices]) -> Indices:
    """The rows of all blocks, each ascending and then padded with -1."""
    width = max((block.shape[1] for block in blocks), default=1)
    rows, end = np.full((sum(map(len, blocks)), width), -1, np.int32), 0
    for block in blocks:
        end += len(block)
        rows[end - len(block) : end, : block.shape[1]] = block
    rows.view(np.uint32).sort(axis=1)
    return rows
