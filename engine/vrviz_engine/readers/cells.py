"""Rows of text cells, held as numbers: each distinct text is stored and examined once."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.context import Indices, Offsets
from vrviz_engine.readers import limits
from vrviz_engine.readers.job import SHOWN_COLUMNS, SHOWN_ROWS, Job
from vrviz_engine.readers.names import clean

Mask = NDArray[np.bool_]

EMPTY = 0
# Texts that no file can hold, since `clean` strips them: a frame's null, and the start
# and joints of a list in one cell.
NULL = "\0"
JOINT = "\x1a"


def offsets(widths: NDArray[np.integer]) -> Offsets:
    return np.concatenate(([0], np.cumsum(widths, dtype=np.int64)))


def spans(starts: Offsets, widths: Offsets) -> Offsets:
    """The positions of every span in turn.

    >>> spans(np.array([7, 2]), np.array([2, 3])).tolist()
    [7, 8, 2, 3, 4]
    """
    ends = offsets(widths)
    positions = np.repeat(starts - ends[:-1], widths)
    positions += np.arange(ends[-1])
    return positions


def paced[T](items: Iterable[T], job: Job) -> Iterator[T]:
    """Pass `items` on, stopping at a cancel."""
    rest = iter(items)
    while batch := list(islice(rest, 4096)):
        job.progress.check()
        yield from batch


@dataclass(frozen=True, eq=False)
class Cells:
    """Row `r` is `codes[starts[r]:starts[r + 1]]`, places in `words`, from line `lines[r]`."""

    words: list[str]
    codes: Indices
    starts: Offsets
    lines: Offsets

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def widths(self) -> Offsets:
        return np.diff(self.starts)

    @cached_property
    def extents(self) -> Offsets:
        """Each row's width without the empty cells at its end."""
        if self.codes.all():
            return self.widths
        places = np.arange(1, len(self.codes) + 1, dtype=np.int32)
        last = np.append(np.int32(0), np.maximum.accumulate(places * (self.codes != EMPTY)))
        extents: Offsets = np.maximum(last[self.starts[1:]] - self.starts[:-1], 0)
        return extents

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How often each word occurs."""
        return np.bincount(self.codes, minlength=len(self.words))

    def row_codes(self, row: int) -> Indices:
        return self.codes[self.starts[row] : self.starts[row + 1]]

    def row(self, row: int) -> list[str]:
        return [self.words[code] for code in self.row_codes(row).tolist()]

    def column(self, place: int) -> Indices:
        """One cell of each row; empty where the row is too short."""
        codes = self.codes.take(self.starts[:-1] + place, mode="clip")
        return np.where(self.widths > place, codes, np.int32(EMPTY))

    def after(self, rows: int) -> Cells:
        if not rows:
            return self
        start = self.starts[rows]
        return Cells(self.words, self.codes[start:], self.starts[rows:] - start, self.lines[rows:])

    def keep(self, rows: Mask) -> Cells:
        codes = self.codes[np.repeat(rows, self.widths)]
        return Cells(self.words, codes, offsets(self.widths[rows]), self.lines[rows])

    def padded(self, rows: NDArray[np.integer], width: int) -> Indices:
        """The given rows as a rectangle, filled out with empty cells."""
        grid = np.zeros((len(rows), width), np.int32)
        widths = np.minimum(self.widths[rows], width)
        grid[np.arange(width) < widths[:, None]] = self.codes[spans(self.starts[rows], widths)]
        return grid

    def absent(self, job: Job) -> Mask:
        """For each word, whether it is empty, null or declared missing."""
        tokens = {"", NULL, *map(clean, job.options.missing)}
        return np.fromiter(map(tokens.__contains__, self.words), bool, len(self.words))

    def show(self, job: Job) -> None:
        """Leave the first rows for a preview."""
        rows = (self.row(row)[:SHOWN_COLUMNS] for row in range(min(len(self), SHOWN_ROWS)))
        job.first_rows = [[shown(word) for word in row] for row in rows]


def shown(word: str) -> str:
    return "" if word == NULL else word.lstrip(JOINT).replace(JOINT, ", ")


class Vocabulary:
    """Gives each distinct text a code as it is met."""

    def __init__(self) -> None:
        self._codes: defaultdict[str, int] = defaultdict(count(1).__next__, {"": EMPTY})

    def encode(self, texts: Iterable[str]) -> Indices:
        return np.fromiter(map(self._codes.__getitem__, texts), np.int32)

    def words(self) -> list[str]:
        return list(self._codes)

    def settle(self, codes: Indices, job: Job) -> tuple[list[str], Indices]:
        """The cleaned words, and `codes` in terms of them."""
        words = [
            word if word == NULL or word.startswith(JOINT) else clean(word)
            for word in paced(self._codes, job)
        ]
        if words == self.words():
            return words, codes
        merged = Vocabulary()
        recoded = merged.encode(paced(words, job))
        return merged.words(), recoded[codes]


def gather(batches: Iterable[tuple[Sequence[Sequence[str]], Iterable[int]]], job: Job) -> Cells:
    """Collect batches of rows, each with its line numbers."""
    vocabulary = Vocabulary()
    codes, widths, lines = [np.zeros(0, np.int32)], [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    total = 0
    for rows, numbers in batches:
        job.progress.check()
        widths.append(np.fromiter(map(len, rows), np.int64, len(rows)))
        total += int(np.maximum(widths[-1], 1).sum())
        job.limit(total, limits.CELLS, "cells")
        codes.append(vocabulary.encode(chain.from_iterable(rows)))
        lines.append(np.fromiter(numbers, np.int64, len(rows)))
    words, settled = vocabulary.settle(np.concatenate(codes), job)
    return Cells(words, settled, offsets(np.concatenate(widths)), np.concatenate(lines))


def in_batches(
    rows: Iterable[Sequence[str]], first: int = 1
) -> Iterator[tuple[list[Sequence[str]], range]]:
    """Batch rows that are numbered one after another, for `gather`."""
    rest = iter(rows)
    while batch := list(islice(rest, 500)):
        yield batch, range(first, first + len(batch))
        first += len(batch)


def text_of(value: object) -> str:
    """A typed cell of a workbook or frame, as a person would type it.

    >>> [text_of(value) for value in (4.0, 0.1, True, "007", datetime.datetime(2020, 1, 2))]
    ['4', '0.1', 'true', '007', '2020-01-02']
    """
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, list | tuple | np.ndarray):
        return JOINT + JOINT.join(map(text_of, value))
    if isinstance(value, set | frozenset):
        return text_of(sorted(map(text_of, value)))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    text = str(value)
    if value is None or text in ("nan", "NaN", "NaT", "<NA>"):
        return NULL
    if isinstance(value, datetime.datetime):
        return text.removesuffix(" 00:00:00")
    return text.removesuffix(".0") if isinstance(value, float | np.floating) else text
