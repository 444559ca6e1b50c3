"""Rows of a table that are not objects: a second header on top, totals at the foot."""

import math
import re
from dataclasses import replace

import numpy as np

from vrviz_engine.readers import values
from vrviz_engine.readers.grid import Grid
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import listed, quoted
from vrviz_engine.readers.values import Kind, kind_of

_STATISTIC = re.compile(
    r"(?:(?P<sum>(?:grand )?total(?:s|e|es)?|sum(?:me)?|all|gesamt|итого|合计|合計)"
    r"|(?P<mean>averages?|avg\.?|mean|mittelwert|durchschnitt|moyenne|promedio|среднее|平均)):?",
    re.IGNORECASE,
)
_MOST = 3


def refuse_second_header(grid: Grid, job: Job) -> None:
    """Units or names under the header would turn every column of numbers into text."""
    if job.options.header is not None or len(grid.codes) < 3:
        return
    odd = []
    for column in grid.codes[:200, :200].T:
        top = grid.words[column[0]]
        kinds = {kind_of(grid.words[code]) for code in set(column[1:].tolist())}
        if Kind.TEXT not in kinds and max(kinds) > Kind.MISSING and top:
            if kind_of(top) != Kind.TEXT and not values.is_gap(top):
                return
            if not values.is_gap(top) and top not in job.options.missing:
                odd.append(top)
    if odd:
        raise job.refusal(
            f"text such as {quoted(odd[0])} stands above numbers, like units or a second header",
            f"Keep one header {job.unit}, or give --header if this one is data",
            grid.lines[0],
        )


def without_totals(grid: Grid, job: Job) -> Grid:
    """Leave out last rows that are called totals or averages, and are."""
    end = len(grid.codes)
    while end > max(len(grid.codes) - _MOST, 2) and _statistic(grid, end - 1):
        end -= 1
    for start in range(end, len(grid.codes)):
        if all(_sums_up(grid, row, start) for row in range(start, len(grid.codes))):
            rows = listed(map(str, grid.lines[start:].tolist()))
            job.notes.append(f"totals in {job.unit} {rows} skipped")
            return replace(grid, codes=grid.codes[:start], lines=grid.lines[:start])
    return grid


def _statistic(grid: Grid, row: int) -> str | None:
    match = _STATISTIC.fullmatch(grid.words[grid.codes[row, 0]])
    return match.lastgroup if match else None


def _sums_up(grid: Grid, row: int, height: int) -> bool:
    """Whether half the numbers of `row` are its statistic of the first `height` rows."""
    words = [grid.words[code] for code in grid.codes[row].tolist()]
    places = [at for at, word in enumerate(words) if values.is_number(word)]
    if _statistic(grid, row) == "mean":
        # Any row is the mean of a constant column, and a middle class that of two others.
        places = [at for at in places if height > 2 and np.ptp(grid.codes[:height, at])]
    fits = [_fits(grid, row, at, height) for at in places]
    return bool(fits) and sum(fits) * 2 >= len(fits)


def _fits(grid: Grid, row: int, place: int, height: int) -> bool:
    codes, counts = np.unique(grid.codes[:height, place], return_counts=True)
    words, claim = [grid.words[code] for code in codes.tolist()], grid.words[grid.codes[row, place]]
    marks = values.answers(words) or {}
    texts = [str(int(mark)) if (mark := marks.get(word)) is not None else word for word in words]
    counts = counts[list(map(values.is_number, texts))]
    for point in ".,":
        if numbers := values.numbers([*filter(values.is_number, texts), claim], point):
            *parts, claimed = numbers
            found, slack = sum(n * c for n, c in zip(parts, counts.tolist(), strict=True)), 0.0
            if _statistic(grid, row) == "mean":
                found /= max(int(counts.sum()), 1)
                # An average is written rounded. A small whole number would fit by chance.
                decimals = len(claim.partition(point)[2])
                slack = 0.51 * 0.1**decimals if decimals or abs(claimed) >= 100 else 0.0
            if math.isclose(found, claimed, abs_tol=slack):
                return True
    return False
