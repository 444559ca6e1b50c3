"""The shortest cover of a few couples by a few concepts, all of them listed."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from vrviz_engine.bits import Words
from vrviz_engine.concepts.minimum.graph import Graph
from vrviz_engine.concepts.minimum.weighting import fewer_sets
from vrviz_engine.concepts.table import index_rows
from vrviz_engine.session.boxes import Box

#: Larger programs are seldom solved in the second or so that a person waits.
MOST_CONCEPTS = 2000
MOST_COUPLES = 1000
#: Whole numbers are sought for this few couples, or where the relaxation splits this few
#: concepts. Otherwise the relaxation gives the bound.
_FEW_COUPLES = 100
_FEW_SPLIT = 50
#: Nodes of branch and bound: a count, so that results repeat. The seconds are a backstop.
_NODES = 200
_SECONDS = 2.0
#: Array entries that the local search may read, for each couple.
_WORK = 100_000
_SLACK = 1e-6
_SOLVED, _INFEASIBLE = 0, 2


def solve(
    graph: Graph, concepts: Sequence[Box], below: int, random: Words, halted: Callable[[], bool]
) -> tuple[list[Box], int]:
    """Fewer than `below` of `concepts` that hold every vertex, or none; and a lower bound."""
    from scipy.optimize import LinearConstraint, milp

    size, held = graph.rows.size, [graph.inside(*concept.sets) for concept in concepts]
    sets = index_rows(np.cumsum([0, *map(len, held)]), np.concatenate(held), size)
    holds, ones = np.zeros((size, len(concepts))), np.ones(len(concepts))
    holds[sets.items, sets.rows_of(np.arange(sets.items.size))] = 1
    covering = LinearConstraint(holds, 1)
    relaxed = _unless(halted, lambda: milp(ones, constraints=covering))
    if relaxed is None or relaxed.x is None or relaxed.status != _SOLVED:
        return [], 0
    bound = math.ceil(relaxed.x.sum() - _SLACK)
    if bound >= below:
        return [], bound
    taken = np.flatnonzero(fewer_sets(sets, below, bound, _WORK * size, random))
    below = taken.size or below
    split = np.count_nonzero(abs(relaxed.x - relaxed.x.round()) > _SLACK)
    if bound < below and (size <= _FEW_COUPLES or split <= _FEW_SPLIT):
        whole = _unless(
            halted,
            lambda: milp(
                ones,
                integrality=ones.astype(np.int8),
                constraints=[covering, LinearConstraint(ones, 1, below - 1)],
                options={"node_limit": _NODES, "time_limit": _SECONDS},
            ),
        )
        if whole is not None and whole.status == _INFEASIBLE:
            bound = below
        elif whole is not None and whole.status == _SOLVED and whole.x is not None:
            taken = np.flatnonzero(whole.x > 0.5)
            bound = taken.size
    return [concepts[k] for k in taken.tolist()], bound


def _unless[T](halted: Callable[[], bool], job: Callable[[], T]) -> T | None:
    """The solver cannot be interrupted: once `halted`, it is left to end by itself."""
    pool = ThreadPoolExecutor(1)
    task = pool.submit(job)
    pool.shutdown(wait=False)
    while wait([task], 0.02).not_done:
        if halted():
            return None
    return task.result()
