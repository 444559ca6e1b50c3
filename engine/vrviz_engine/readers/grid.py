"""Rows of equal length as named columns, and the columns that the options point to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrviz_engine.context import Indices, Offsets
from vrviz_engine.readers.cells import EMPTY, Cells
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import clean, listed, plural, quoted


@dataclass(frozen=True)
class Headings:
    """The names of columns, and their numbers in the file."""

    names: Sequence[str]
    numbers: Sequence[int]

    def place_of(self, wanted: str) -> int | None:
        """The place of what is given by name, or else by number."""
        wanted = clean(wanted)
        if wanted in self.names:
            return self.names.index(wanted)
        if wanted.isdecimal() and len(wanted) < 10 and int(wanted) in self.numbers:
            return self.numbers.index(int(wanted))
        alike = [at for at, name in enumerate(self.names) if name.casefold() == wanted.casefold()]
        return alike[0] if len(alike) == 1 else None

    def find(self, wanted: str, option: str, job: Job) -> int:
        if (place := self.place_of(wanted)) is not None:
            return place
        raise job.refusal(
            f"--{option} asks for the column {quoted(wanted)}, which is not there",
            f"Give a column's number, or one of {listed(map(quoted, self.names), 12)}",
        )

    def groups(self, job: Job) -> list[list[int]]:
        """The places that `--columns` and `--drop` leave. Those joined by + are one group."""
        groups = [
            [self.find(part, "columns", job) for part in self._parts(column)]
            for column in job.options.columns
        ]
        if len({at for group in groups for at in group}) < sum(map(len, groups)):
            raise job.refusal("--columns gives one column twice", "Give each once")
        dropped = {self.find(column, "drop", job) for column in job.options.drop}
        groups = groups or [[at] for at in range(len(self.names))]
        return [kept for group in groups if (kept := [at for at in group if at not in dropped])]

    def _parts(self, column: str) -> list[str]:
        parts = column.split("+")
        return parts if self.place_of(column) is None and all(parts) else [column]

    def chosen(self, job: Job) -> list[int]:
        """As `groups`, for layouts in which each column stands alone."""
        groups = self.groups(job)
        if any(len(group) > 1 for group in groups):
            raise job.refusal(
                "columns are joined with + only in pairs and triples", "Give them with commas"
            )
        return [place for (place,) in groups]

    def spelt(self, groups: Sequence[Sequence[int]]) -> str:
        """`groups` as a value of `--columns` that a shell need not quote.

        >>> Headings(["user", "access level", "system"], [1, 2, 3]).spelt([[0], [2, 1]])
        'user,system+2'
        """

        def word(at: int) -> str:
            name = self.names[at]
            plain = name.isidentifier() and self.place_of(name) == at
            return name if plain else str(self.numbers[at])

        return ",".join("+".join(map(word, group)) for group in groups)


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows under the header. A column that the header leaves nameless has the name ""."""

    headings: Headings
    words: list[str]
    codes: Indices
    lines: Offsets


def rectangle(cells: Cells, header: bool, job: Job) -> Grid:
    """Refuse a line with the wrong number of fields, and leave out nameless empty columns."""
    job.header = header
    names = cells.row(0) if header else []
    body = cells.after(int(header))
    if header:
        job.headings, job.header_line = names, int(cells.lines[0])
        body.show(job)
    if not len(body):
        raise job.refusal(
            "there is a header but no data", "Give --no-header if it is data", cells.lines[0]
        )
    tally = np.bincount(body.widths)
    usual = int(cells.widths[0]) if header and tally.max() == 1 else int(tally.argmax())
    fields = int(cells.widths[0]) if header else usual
    width = int(cells.extents[cells.extents <= fields].max(initial=0))
    _check_fields(body, width, usual, fields, job)
    even = (body.widths == body.widths[0]).all()
    codes = (
        body.codes.reshape(len(body), -1)[:, :width]
        if even
        else body.padded(np.arange(len(body)), width)
    )
    used = np.asarray(codes.any(axis=0))
    places = [at for at in range(width) if used[at] or (header and names[at])]
    if len(places) < width:
        job.notes.append(f"{plural(width - len(places), 'nameless empty column')} skipped")
        codes = codes[:, places]
    names = [names[at] if header else f"column {at + 1}" for at in places]
    job.headings, job.numbers = names, [at + 1 for at in places]
    grid = Grid(Headings(names, job.numbers), cells.words, codes, body.lines)
    starts = np.arange(min(len(body), 100) + 1) * len(places)
    Cells(cells.words, codes[:100].ravel(), starts, body.lines[:100]).show(job)
    if header and len(places) > 1:
        again = np.flatnonzero(codes[:, -1] == cells.row_codes(0)[places[-1]])
        again = again[(codes[again] == cells.row_codes(0)[places]).all(axis=1)]
        if len(again):
            raise job.refusal(
                "the header occurs again",
                f"Delete this {job.unit}, or give --no-header if both are data",
                body.lines[again[0]],
            )
    return grid


def _check_fields(body: Cells, width: int, usual: int, fields: int, job: Job) -> None:
    wrong = (body.widths < width) | (body.extents > width)
    # Spare separators at the end are harmless, unless a stray one may have shifted the cells.
    spare = np.flatnonzero((body.widths != usual) & (body.widths != fields) & ~wrong)
    wrong[spare] = (body.padded(spare, width) == EMPTY).any(axis=1)
    if not wrong.any():
        return
    row = int(wrong.argmax())
    model = "the header has" if job.header else "the others have"
    remedy = "Add the missing fields" if body.widths[row] < width else "Quote or remove the extra"
    hint = "" if job.options.layout else "; for lists of items, give --layout baskets"
    raise job.refusal(
        f"{plural(int(body.widths[row]), 'field')} where {model} {fields}",
        remedy + hint,
        body.lines[row],
    )
