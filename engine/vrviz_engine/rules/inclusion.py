"""The order among some intents: which ones lie directly above which."""

from collections.abc import Sequence

import numpy as np

from vrviz_engine.concepts.table import extent_of, index_rows
from vrviz_engine.context import Indices
from vrviz_engine.rules.rule import end_to_end


def next_larger(intents: Sequence[Indices]) -> list[list[int]]:
    """For each of some distinct intents, its supersets among them with none in between.

    >>> next_larger([np.array(s, np.int32) for s in ([0], [0, 1, 2], [0, 1], [2])])
    [[2], [], [1], [1]]
    """
    if not intents:
        return []
    starts, items = end_to_end(intents)
    sizes, table = np.diff(starts), index_rows(starts, items, int(items.max(initial=0)) + 1)
    supersets = []
    for number, intent in enumerate(intents):
        holders = extent_of(table, intent) if intent.size else np.arange(len(intents))
        holders = holders[holders != number]
        supersets.append(holders[sizes[holders].argsort(stable=True)].tolist())
    nearest = []
    for candidates in supersets:
        direct, beyond = [], set[int]()
        for larger in candidates:
            if larger not in beyond:
                direct.append(larger)
                beyond.update(supersets[larger])
        nearest.append(direct)
    return nearest
