import numpy as np
import pytest

import vrviz
from vrviz.api.data import Data
from vrviz_engine.context import Context
from vrviz_engine.readers import Dataset, Reading, ReadOptions

#: Names that a spreadsheet, a page, a figure or a reader might take for something else.
AWKWARD = [
    "=1+1",
    "'=1+1",
    "+SUM(A1)",
    "-5",
    "@home",
    "007",
    "1e5",
    "TRUE",
    "a, b",
    'say "hi"',
    "two\nlines",
    "<r><t>rich</t></r>",
    "_x0041_",
    "</script><script>document.title='ran'</script>",
    "<!--<img src=x onerror=\"document.title='ran'\">",
    "$x^{$ %s {0} {{ 1 }}",
    "_hidden",
    "bell\x07",
    "日本語 Ω שלום 🙂",
    "https://example.org/a",
]


@pytest.fixture
def awkward():
    """An unfinished cover of a table whose objects and attributes have such names."""
    matrix = np.random.default_rng(1).random((len(AWKWARD),) * 2) < 0.3
    matrix |= np.eye(len(AWKWARD), dtype=bool)
    context = Context.from_couples(AWKWARD, AWKWARD, *np.nonzero(matrix))
    dataset = Dataset(AWKWARD[13], context, ReadOptions(), Reading("table", AWKWARD[14]))
    cover = vrviz.cover(Data(dataset), coverage=0.8)
    cover.crosses = {(AWKWARD[g], AWKWARD[m]) for g, m in zip(*np.nonzero(matrix), strict=True)}
    # Two alike, which must stay two roles.
    return cover.name(cover[0], "=cmd()", AWKWARD[13]).name(cover[1], "=cmd()")
