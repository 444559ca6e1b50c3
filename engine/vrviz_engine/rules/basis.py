"""A rule basis of a cover: from each minimal generator to its intent, and to the next larger."""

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

    source, target = _arrows(concepts, intents, filter)
    passing = filter.passes(sizes[target], sizes[source], objects)
    source, target = source[passing], target[passing]
    blocks, spent, cut = [np.empty((0, 1), np.int32)] * len(concepts), 0, False
    for i, targets in enumerate(np.bincount(source).tolist()):
        if not targets:
            continue
        progress.report("Finding generators", i / len(concepts))
        rows, whole = generators(i, min(max((BUDGET - spent) // 10, _LEAST), CONCEPT_BUDGET))
        for m in filter.premise:
            rows = rows[(rows == m).any(axis=1)]
        for m in filter.conclusion:
            rows = rows[(rows != m).all(axis=1)]
        blocks[i], spent, cut = rows, spent + len(rows) * targets, cut or not whole

    progress.report("Counting conclusions")
    heights, longest = np.array([block.shape for block in blocks], np.int64).reshape(-1, 2).T
    # An intent that is its own generator leaves nothing to conclude.
    arrows = np.flatnonzero(longest[source] < np.diff(columns.starts)[target])
    arrows = arrows[target[arrows].argsort(stable=True)]
    # Each arrow gives a rule for each generator of its source.
    many = heights[source[arrows]]
    source, target = source[arrows].repeat(many), target[arrows].repeat(many)
    places = heights.cumsum()[source] - many.cumsum().repeat(many) + np.arange(source.size)
    stacked = _stacked(blocks)
    # Among equally confident rules, the shorter premise comes first.
    order = np.lexsort(((stacked >= 0).sum(axis=1)[places], sizes[source], target))
    source, premises = source[order], stacked.take(places[order], axis=0)
    rests = count_rests(table, columns, sizes, target, premises, progress.flag)
    progress.check()
    front = target, np.full(target.size, REST), sizes[target], sizes[source], rests
    cells = np.hstack((np.stack(front, axis=1, dtype=np.int32), premises))
    return Rules(objects, intents, cells, cut)


def _arrows(
    concepts: Sequence[Box], intents: Sequence[Indices], filter: RuleFilter
) -> tuple[Indices, Indices]:
    """From each distinct concept to itself and to each next larger, if they have what is asked."""
    numbers = sorted({box: i for i, box in reversed(list(enumerate(concepts)))}.values())
    larger = next_larger([intents[i] for i in numbers])
    names = np.array(numbers, np.int32)
    source = names.repeat([1 + len(above) for above in larger])
    target = names[[j for i, above in enumerate(larger) for j in (i, *above)]]
    starting, ending = (
        np.array([bool(intent.size) and all(m in intent for m in side) for intent in intents], bool)
        for side in (filter.premise, filter.conclusion)
    )
    wanted = starting[source] & ending[target]
    return source[wanted], target[wanted]


def _stacked(blocks: Sequence[Indices]) -> Indices:
    """The rows of all blocks, each ascending and then padded with -1."""
    width = max((block.shape[1] for block in blocks), default=1)
    rows, end = np.full((sum(map(len, blocks)), width), -1, np.int32), 0
    for block in blocks:
        end += len(block)
        rows[end - len(block) : end, : block.shape[1]] = block
    rows.view(np.uint32).sort(axis=1)
    return rows
