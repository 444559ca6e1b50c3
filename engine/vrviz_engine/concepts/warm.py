"""Load a strategy's kernels ahead of time, so that a timing or a first step does not."""

from functools import cache

import numpy as np

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.context import Context
from vrviz_engine.session import commands
from vrviz_engine.session.session import Session
from vrviz_engine.settings import Method, Settings

#: A table that `minimum` must regroup, and can then prove without an integer program.
_ROWS = ("xxxx..", "x.x..x", ".x.x.x", "xxxx.x", "xx....", ".xx.xx")


def _sample() -> Context:
    crosses = np.array([list(row) for row in _ROWS]) == "x"
    names = [[str(i) for i in range(size)] for size in crosses.shape]
    return Context.from_couples(names[0], names[1], *np.nonzero(crosses))


@cache
def warm_up(method: Method = Method.OPTCOVER) -> None:
    """Cover a tiny table. On the very first run this compiles, which takes some seconds."""
    session = Session(ConceptGround(_sample()), Settings(strategy=method))
    session.apply(commands.RunToEnd()).members()
