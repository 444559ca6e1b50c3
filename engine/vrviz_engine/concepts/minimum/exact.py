"""The shortest cover of a few couples by a few concepts, as an integer program."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np

from vrviz_engine.concepts.minimum.graph import Graph
from vrviz_engine.session.boxes import Box

T = TypeVar("T")

#: Larger programs are seldom solved in the second or so that a person waits.
MOST_CONCEPTS = 2000
MOST_COUPLES = 1000
#: Whole numbers are sought for this few couples, or where the relaxation splits this few
#: concepts. Otherwise the relaxation gives the bound.
_FEW_COUPLES = 120
_FEW_SPLIT = 50
#: Nodes of branch and bound: a count, so that results repeat. The seconds are a backstop.
_NODES = 200
_SECONDS = 5.0
_SLACK = 1e-6
_SOLVED, _OUT_OF_TIME, _INFEASIBLE = range(3)


def solve(
    graph: Graph, concepts: Sequence[Box], below: int, halted: Callable[[], bool]
) -> tuple[list[Box] | None, int]:
    """Fewer than `below` of `concepts` that hold every vertex, if found; and a lower bound."""
    from scipy.optimize import LinearConstraint, milp

    holds, ones = np.zeros((graph.rows.size, len(concepts))), np.ones(len(concepts))
    for k, concept in enumerate(concepts):
        holds[graph.inside(*concept.sets), k] = 1
    covering = LinearConstraint(holds, 1)
    relaxed = _unless(halted, lambda: milp(ones, constraints=covering))
    if relaxed is None or relaxed.x is None or relaxed.status != _SOLVED:
        return None, 0
    bound = math.ceil(relaxed.x.sum() - _SLACK)
    split = np.count_nonzero(abs(relaxed.x - relaxed.x.round()) > _SLACK)
    if bound >= below or (graph.rows.size > _FEW_COUPLES and split > _FEW_SPLIT):
        return None, bound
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
        return None, below
    if whole is None or whole.x is None or whole.status == _OUT_OF_TIME:
        return None, bound
    found = [concepts[k] for k in np.flatnonzero(whole.x > 0.5).tolist()]
    return found, len(found) if whole.status == _SOLVED else bound


def _unless(halted: Callable[[], bool], job: Callable[[], T]) -> T | None:
    """The solver cannot be interrupted: once `halted`, it is left to end by itself."""
    pool = ThreadPoolExecutor(1)
    task = pool.submit(job)
    pool.shutdown(wait=False)
    while wait([task], 0.02).not_done:
        if halted():
            return None
    return task.result()
