"""The rivals that can be installed, and plain Python where that is the fastest known."""

import io
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any

from sweep.jobs import Job


@dataclass(frozen=True)
class Rival(Job):
    #: The module that it needs, if any, and our job that it competes with.
    module: str = ""
    against: str = ""


def _pyfim(rows: list[list[int]], case: Any) -> int:
    import fim

    return int(sum(fim.fpgrowth(rows, target="c", supp=-case.least, report="#").values()))


def _scikit_mine(rows: list[list[int]], case: Any) -> int:
    from skmine.itemsets import LCM

    # It checks its input with a method that scikit-learn has dropped.
    LCM._validate_data = lambda *_, **__: None
    return len(LCM(min_supp=case.least).fit_transform(rows))


def _mlxtend(matrix: Any, case: Any) -> int:
    """It has no closed sets, so its result is all the frequent ones."""
    import pandas
    from mlxtend.frequent_patterns import fpgrowth

    return len(fpgrowth(pandas.DataFrame(matrix), (case.least - 0.5) / len(matrix)))


def _pybmf(matrix: Any, _: object) -> int:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        from PyBMF.models import GreConD
        from scipy.sparse import csr_matrix

        model = GreConD()
        quiet = dict.fromkeys(("display", "show_logs", "save_model", "show_result"), False)
        model.fit(csr_matrix(matrix.astype(float)), task="reconstruction", **quiet)
    return int(model.U.sum() + model.V.sum())


def plain_python(rows: list[list[int]]) -> int:
    """The triclusters at least half full, with dicts and sets: faster than any public program."""
    extents, intents, modi = defaultdict(set), defaultdict(set), defaultdict(set)
    for g, m, b in rows:
        extents[m, b].add(g)
        intents[g, b].add(m)
        modi[g, m].add(b)
    pool = {}
    extents, intents, modi = (
        {key: pool.setdefault(frozenset(s), frozenset(s)) for key, s in sets.items()}
        for sets in (extents, intents, modi)
    )
    boxes, none = {(extents[m, b], intents[g, b], modi[g, m]) for g, m, b in rows}, frozenset()
    return sum(
        2 * sum(len(modi.get((g, m), none) & modus) for g in extent for m in intent)
        >= len(extent) * len(intent) * len(modus)
        for extent, intent, modus in boxes
    )


RIVALS = [
    Rival("pyfim", "rows", _pyfim, module="fim", against="count concepts"),
    Rival("scikit-mine", "rows", _scikit_mine, module="skmine", against="list concepts"),
    Rival("mlxtend", "matrix", _mlxtend, spelt=True, module="mlxtend", against="list concepts"),
    Rival("PyBMF", "matrix", _pybmf, spelt=True, module="PyBMF", against="cover grecond"),
    Rival("plain Python", "triple_rows", lambda rows, _: plain_python(rows), against="triclusters"),
]
