"""Set cover by local search with row weighting.

With one set too few, it swaps a set at a time. Each element gains weight for as long as it stays
uncovered, so that the search is driven out of every trap.
"""

import numpy as np

from vrviz_engine.bits import Flags, Words, draw, kernel
from vrviz_engine.concepts.table import Table


@kernel
def fewer_sets(sets: Table, below: int, goal: int, work: int, random: Words) -> Flags:
    """Flag fewer than `below` rows that have every column between them; none if none are found.

    Ends at `goal` rows, or when `work` is done.
    """
    starts, items, column_starts, holders, _, _, _, _ = sets
    count, elements = starts.size - 1, column_starts.size - 1
    chosen, best = np.zeros(count, np.uint8), np.zeros(count, np.uint8)
    # Per set: the weight that flipping it would cover or, below 0, uncover; and its last flip.
    scores, flipped = np.zeros(count, np.int64), np.zeros(count, np.int64)
    # Per element: its weight less one, its chosen sets, and the sum of their numbers.
    weights, covers, owners = (
        np.zeros(elements, np.int64),
        np.zeros(elements, np.int64),
        np.zeros(elements, np.int64),
    )
    for k in range(count):
        scores[k] = starts[k + 1] - starts[k]
    size, uncovered, turn = 0, elements, 1
    while work > 0:
        if uncovered == 0 and size < below:
            below = size
            for k in range(count):
                best[k] = chosen[k]
            if size <= goal:
                break
        turn += 1
        adding, low, high = uncovered > 0 and size < max(below - 1, 1), 0, count
        if adding:
            v = draw(random, elements)
            while covers[v]:
                v = (v + 1) % elements
            low, high = column_starts[v], column_starts[v + 1]
        # The best score, and then the oldest; undoing the last flip is the last resort.
        pick, top = 0, -(1 << 62)
        for i in range(low, high):
            k = holders[i] if adding else i
            if adding or chosen[k]:
                score = scores[k] if flipped[k] != turn - 1 else -(1 << 61)
                if score > top or (score == top and flipped[k] < flipped[pick]):
                    pick, top = k, score
        change = 1 if adding else -1
        chosen[pick], flipped[pick], scores[pick] = adding, turn, -scores[pick]
        size, work = size + change, work - elements - (high - low)
        for p in range(starts[pick], starts[pick + 1]):
            v = items[p]
            others, other = covers[v] - (not adding), owners[v] - pick * (not adding)
            covers[v], owners[v] = covers[v] + change, owners[v] + change * pick
            if others == 1:
                scores[other] += change * (weights[v] + 1)
            elif others == 0:
                uncovered -= change
                work -= column_starts[v + 1] - column_starts[v]
                for i in range(column_starts[v], column_starts[v + 1]):
                    scores[holders[i]] -= change * (weights[v] + 1) * (holders[i] != pick)
        for v in range(elements if adding and size >= below - 1 else 0):
            if not covers[v]:
                weights[v] += 1
                work -= column_starts[v + 1] - column_starts[v]
                for i in range(column_starts[v], column_starts[v + 1]):
                    scores[holders[i]] += 1
    return best
