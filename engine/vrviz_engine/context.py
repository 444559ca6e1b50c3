"""Formal contexts: which objects have which attributes, and under which conditions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]

AXES: Final = ("objects", "attributes", "conditions")
#: One of each, as options and messages name it.
MEMBERS = ("object", "attribute", "condition")


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """A cross table, row by row. Names are unique within each axis.

    Object `g` has the attributes `items[starts[g]:starts[g + 1]]`, ascending and
    distinct. A couple's place in `items` is its number throughout the engine.
    """

    objects: Sequence[str]
    attributes: Sequence[str]
    starts: Offsets
    items: Indices

    @classmethod
    def from_couples(
        cls, objects: Sequence[str], attributes: Sequence[str], rows: ArrayLike, columns: ArrayLike
    ) -> Context:
        """Build a context from positions, in any order; repeats count once.

        >>> Context.from_couples("gh", "ab", [1, 0, 1, 1], [1, 0, 0, 1]).row(1).tolist()
        [0, 1]
        """
        width = max(len(attributes), 1)
        codes = np.asarray(rows, np.int64) * width + np.asarray(columns, np.int64)
        if not (codes[1:] > codes[:-1]).all():
            codes.sort()
            codes = codes[np.append(True, codes[1:] != codes[:-1])]
        starts = np.searchsorted(codes, np.arange(len(objects) + 1) * width).astype(np.int64)
        return cls(objects, attributes, starts, (codes % width).astype(np.int32))

    @property
    def axes(self) -> tuple[Sequence[str], ...]:
        return self.objects, self.attributes

    @property
    def incidences(self) -> int:
        return len(self.items)

    def row(self, g: int) -> Indices:
        return self.items[self.starts[g] : self.starts[g + 1]]

    def __repr__(self) -> str:
        return f"<Context {len(self.objects)} × {len(self.attributes)}, {self.incidences} crosses>"


@dataclass(frozen=True, eq=False, repr=False)
class TriadicContext:
    """Distinct (object, attribute, condition) positions, one triple a row, in sorted order."""

    objects: Sequence[str]
    attributes: Sequence[str]
    conditions: Sequence[str]
    triples: Indices

    @property
    def axes(self) -> tuple[Sequence[str], ...]:
        return self.objects, self.attributes, self.conditions

    @property
    def incidences(self) -> int:
        return len(self.triples)

    def plane(self, rows: int = 0, columns: int = 1) -> Context:
        """The table of two axes, with a cross wherever a triple projects."""
        return Context.from_couples(
            self.axes[rows], self.axes[columns], self.triples[:, rows], self.triples[:, columns]
        )

    def __repr__(self) -> str:
        shape = " × ".join(str(len(axis)) for axis in self.axes)
        return f"<TriadicContext {shape}, {self.incidences} triples>"
