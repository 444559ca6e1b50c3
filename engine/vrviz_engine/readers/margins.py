"""Rows of a table that are not objects: a second header on top, totals at the foot."""

from __future__ import annotations

import math
import re
from dataclasses import replace

import numpy as np

from vrviz_engine.readers import values
from vrviz_engine.readers.grid import Grid
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import quoted
from vrviz_engine.readers.values import Kind, kind_of

_TOTAL = re.compile(
    r"((grand )?total(s|e|es)?|sum(me)?|all|gesamt|итого|合计|合計):?", re.IGNORECASE
)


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
    """Leave out a last row that is called a total, and is one."""
    last = [grid.words[code] for code in grid.codes[-1].tolist()]
    if len(grid.codes) < 3 or not _TOTAL.fullmatch(last[0]):
        return grid
    sums = [_adds_up(grid, place) for place, word in enumerate(last) if values.is_number(word)]
    if not sums or sum(sums) * 2 < len(sums):
        return grid
    job.notes.append(f"totals in {job.unit} {grid.lines[-1]} skipped")
    return replace(grid, codes=grid.codes[:-1], lines=grid.lines[:-1])


def _adds_up(grid: Grid, place: int) -> bool:
    codes, counts = np.unique(grid.codes[:-1, place], return_counts=True)
    words = [grid.words[code] for code in (*codes.tolist(), grid.codes[-1, place])]
    marks = values.answers(words[:-1]) or {}
    texts = ["1" if marks.get(word) else word if values.is_number(word) else "0" for word in words]
    readings = filter(None, (values.numbers(texts, point) for point in ".,"))
    return any(
        math.isclose(sum(n * c for n, c in zip(parts, counts.tolist(), strict=True)), total)
        for *parts, total in readings
    )
