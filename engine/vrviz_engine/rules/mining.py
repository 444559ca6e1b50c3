"""The rules of concepts: X → Y, with Y one other attribute of the intent or all the rest."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.concepts.table import Table, first_equal, select
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress
from vrviz_engine.rules.counting import Columns, find_rules
from vrviz_engine.rules.premises import premises_of
from vrviz_engine.rules.rule import EVERY_RULE, PREMISE, RuleFilter, Rules, end_to_end, telling
from vrviz_engine.session.boxes import Box

#: Rules tried between two reports, and sorted while they are still in the cache.
_CHUNK = 50_000


def rules_of(
    ground: ConceptGround,
    concepts: Sequence[Box],
    filter: RuleFilter = EVERY_RULE,
    progress: Progress | None = None,
) -> Rules:
    """The rules of `concepts`, each once. Of a huge intent, the shortest premises come first."""
    progress = progress or Progress()
    progress.report("Finding rules", 0)
    table, objects = ground.table, len(ground.context.objects)
    intents = [telling(ground, concept) for concept in concepts]
    numbers, starts, items = _arranged(table, intents, filter)
    sizes = np.array([concepts[number].sizes[0] for number in numbers.tolist()], np.int64)
    premises, cut = premises_of(starts, items, len(concepts), filter)
    columns = Columns.for_intents(table, starts, items)
    # The rules tried before each intent: those with a single conclusion, and with the rest.
    tried = premises.cells + premises.firsts
    chunks = [*np.unique(tried[:-1] // _CHUNK, return_index=True)[1].tolist(), numbers.size]
    # Rows that stay unwritten take no memory.
    most = np.count_nonzero(premises.wanted) + premises.firsts[-1]
    rows, used = np.empty((most, PREMISE + filter.max_premise), np.int32), 0
    room = int(np.diff(tried[chunks]).max(initial=0))
    found, keys = np.empty((room, rows.shape[1]), np.int32), np.empty(room, np.int64)
    limits = float(filter.min_support), float(filter.min_confidence), bool(filter.all)
    for chunk in pairwise(chunks):
        progress.report("Finding rules", tried[chunk[0]] / max(tried[-1], 1))
        shift = room.bit_length()
        ends = find_rules(
            table, columns, items, premises, numbers, sizes, chunk, limits, found, keys, shift
        ).tolist()
        for low, high in pairwise(ends):
            keys[low:high].sort()
        order = keys[: ends[-1]] & (1 << shift) - 1
        found.take(order, 0, rows[used : used + order.size], "clip")
        used += order.size
    return Rules(objects, intents, rows[:used], cut)


def _arranged(
    table: Table, intents: Sequence[Indices], filter: RuleFilter
) -> tuple[Offsets, Offsets, Indices]:
    """Which intents can hold a wanted rule, and those end to end, as `premises_of` takes them."""
    first, last = set(filter.premise), set(filter.conclusion)
    starts, items = end_to_end(intents)
    # An attribute too rare for any rule is left out; the rest of its intent is then too rare too.
    frequent = table.supports / max(table.starts.size - 1, 1) >= filter.min_support
    if not frequent.all():
        starts, items = select(starts, items, frequent)
    widths, numbers = np.diff(starts), np.arange(len(intents))
    owners = numbers.repeat(widths)
    side = np.isin(items, list(last)).astype(np.int8) - np.isin(items, list(first))
    holds = np.bincount(owners[side != 0], minlength=numbers.size) == len(first) + len(last)
    holds &= (widths > 1) & (first_equal(starts, items) == numbers)
    order = (3 * owners + side).argsort(stable=True)
    return numbers[holds], np.append(0, widths[holds].cumsum()), items[order][holds[owners]]
