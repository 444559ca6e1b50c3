"""A look at some of the rows, from which layout and header are judged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.context import Indices
from vrviz_engine.readers.cells import EMPTY, Cells, Mask
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.values import Kind, answers, kind_of

_ROWS = 1000
_CELLS = 200_000
_COLUMNS = 20


@dataclass(frozen=True, eq=False)
class Sample:
    """The first row and others spread over the file, less the columns that are empty in them."""

    cells: Cells
    places: NDArray[np.intp]
    codes: Indices
    kinds: NDArray[np.uint8]

    @classmethod
    def of(cls, cells: Cells, job: Job) -> Sample:
        width = int(cells.extents.max())
        count = min(len(cells), _ROWS, max(_CELLS // width, 20))
        codes = cells.padded(np.linspace(0, len(cells) - 1, count).round().astype(int), width)
        places = np.flatnonzero(codes.any(axis=0))
        codes = codes[:, places]
        kinds = np.zeros(len(cells.words), np.uint8)
        for code in np.flatnonzero(np.bincount(codes.ravel())).tolist():
            word = cells.words[code]
            kinds[code] = Kind.MISSING if word and word in job.options.missing else kind_of(word)
        return cls(cells, places, codes, kinds[codes])

    @property
    def width(self) -> int:
        return len(self.places)

    @cached_property
    def first(self) -> list[str]:
        return [self.cells.words[code] for code in self.codes[0].tolist()]

    @cached_property
    def filled(self) -> Mask:
        return self.kinds > Kind.MISSING

    @cached_property
    def recurs(self) -> Mask:
        """For each column, whether its first cell occurs again in it, anywhere in the file."""
        first = self.codes[0]
        found: Mask = (self.codes[1:] == first).any(axis=0) & (first != EMPTY)
        for column in np.flatnonzero(~found & (first != EMPTY) & (self.cells.counts[first] > 1)):
            found[column] = (self.cells.column(self.places[column])[1:] == first[column]).any()
        return found

    @cached_property
    def first_is_numbers(self) -> bool:
        return all(
            kind in (Kind.INTEGER, Kind.DECIMAL, Kind.EMPTY) or word in ("0", "1")
            for word, kind in zip(self.first, self.kinds[0].tolist(), strict=True)
        )

    def below(self, *kinds: Kind) -> Mask:
        """For each column, whether it has values under the first row, all of these kinds."""
        filled = self.filled[1:]
        fitting = np.isin(self.kinds[1:], kinds) | ~filled
        return np.logical_and(fitting.all(axis=0), filled.any(axis=0))

    def is_yes_no(self, column: int) -> bool:
        """Whether a column has only yes, no or nothing under the first row."""
        codes = np.unique(self.codes[1:, column])
        marks = answers([self.cells.words[code] for code in codes.tolist() if code])
        return marks is not None and set(marks.values()) != {None}

    @cached_property
    def repeating_rows(self) -> float:
        """The share of rows that hold a value twice, as baskets seldom do."""
        ordered = np.sort(self.codes * self.filled, axis=1)
        twice = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != EMPTY)
        return float(twice.any(axis=1).mean())

    @cached_property
    def wandering(self) -> float:
        """The share of cells whose value also occurs in a neighbouring column, as items do."""
        codes, filled = self.codes[:, :_COLUMNS], self.filled[:, :_COLUMNS]
        found = np.zeros_like(filled)
        for column, place in enumerate(self.places[:_COLUMNS]):
            # The whole column: among many items, few meet twice in a sample.
            held = np.zeros(len(self.cells.words), bool)
            held[self.cells.column(place)] = True
            beside = [at for at in (column - 1, column + 1) if 0 <= at < codes.shape[1]]
            found[:, beside] |= held[codes[:, beside]]
        return float((found & filled).sum() / max(int(filled.sum()), 1))

    def variety(self, column: int, skip: int = 0) -> float:
        """Distinct values per filled cell in a whole column, less its first `skip` rows."""
        codes = self.cells.column(self.places[column])[skip:]
        codes = codes[codes != EMPTY]
        return float(np.count_nonzero(np.bincount(codes)) / len(codes)) if len(codes) else 1.0
