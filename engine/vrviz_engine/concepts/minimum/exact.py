"""The shortest cover of a few couples by a few concepts, as an integer program."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from vrviz_engine.concepts.minimum.graph import Graph
from vrviz_engine.session.boxes import Box

#: Larger programs are seldom solved in the second or so that a person waits.
MOST_CONCEPTS = 2000
MOST_COUPLES = 1000
#: Nodes of branch and bound: a count, so that results repeat. The seconds are a backstop.
_NODES = 200
_SECONDS = 10.0


def solve(
    graph: Graph, concepts: Sequence[Box], below: int, halted: Callable[[], bool]
) -> tuple[list[Box] | None, int]:
    """Fewer than `below` of `concepts` that hold every vertex, if found; and a lower bound."""
    from scipy.optimize import LinearConstraint, milp

    holds = np.zeros((graph.rows.size + 1, len(concepts)), np.bool_)
    for k, concept in enumerate(concepts):
        holds[graph.inside(*concept.sets), k] = True
    # The last row counts the concepts taken.
    holds[-1] = True
    most = np.append(np.full(graph.rows.size, np.inf), below - 1)
    pool = ThreadPoolExecutor(1)
    task = pool.submit(
        milp,
        np.ones(len(concepts)),
        integrality=np.ones(len(concepts), np.int8),
        constraints=LinearConstraint(holds, 1, most),
        options={"node_limit": _NODES, "time_limit": _SECONDS},
    )
    # The solver cannot be interrupted, so it is left to end by itself.
    pool.shutdown(wait=False)
    while wait([task], 0.02).not_done:
        if halted():
            return None, 0
    result = task.result()
    if result.status == 2:
        return None, below
    proved = result.mip_dual_bound
    bound = min(below, math.ceil(proved - 1e-6)) if proved and math.isfinite(proved) else 0
    if result.x is None:
        return None, bound
    return [concepts[k] for k in np.flatnonzero(result.x > 0.5).tolist()], bound
