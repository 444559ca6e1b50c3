"""One column of a many-valued table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.context import Indices, Offsets


@dataclass(frozen=True, eq=False)
class Column:
    """Its distinct `words`, and each cell's place among them.

    A sparse column lists only the cells of `rows`; the others hold `words[0]`.
    A `nominal` one is declared to hold categories, even if they look like numbers.
    """

    name: str
    words: list[str]
    codes: Indices
    lines: Offsets
    rows: Indices | None = None
    nominal: bool = False

    @classmethod
    def of(cls, name: str, words: list[str], codes: Indices, lines: Offsets) -> Column:
        """Take a column out of a table whose columns share `words`."""
        if len(words) > 4 * len(codes):
            used, own = np.unique(codes, return_inverse=True)
        else:
            codes = np.ascontiguousarray(codes)
            present = np.bincount(codes) > 0
            used = np.flatnonzero(present).astype(np.int32)
            own = (np.cumsum(present) - 1)[codes]
        return cls(name, [words[code] for code in used.tolist()], own.astype(np.int32), lines)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        counts = np.bincount(self.codes, minlength=len(self.words))
        counts[0] += len(self.lines) - len(self.codes)
        return counts

    def dense(self) -> Indices:
        if self.rows is None:
            return self.codes
        codes = np.zeros(len(self.lines), np.int32)
        codes[self.rows] = self.codes
        return codes

    def line_of(self, word: str) -> int:
        return int(self.lines[(self.dense() == self.words.index(word)).argmax()])
