"""Burmeister's context format (.cxt): B, a title, two counts, the names, then rows of X and ."""

import re

import numpy as np

from vrviz_engine.context import Context
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import clean, plural, quoted
from vrviz_engine.readers.text import lines_of

_COUNT = re.compile(r"[0-9]{1,18}")
_NOT_A_MARK = re.compile(r"[^Xx.10]")
_AGAIN = "Correct the file, or export it again"


def read_burmeister(text: str, job: Job) -> Context:
    lines = [clean(line) for line in lines_of(text, job)]
    while lines and not lines[-1]:
        lines.pop()
    height, width, start = _counts(lines, job)
    filled = [number for number in range(start, len(lines)) if lines[number]]
    needed = height + width + (height if width else 0)
    if len(filled) < needed <= len(lines) - start:
        # Some names are empty, so blank lines count.
        filled = list(range(len(lines) - needed, len(lines)))
        if any(lines[start : filled[0]]) or (width and _NOT_A_MARK.search(lines[filled[-height]])):
            filled = []
    if len(filled) != needed:
        raise job.refusal(
            f"{plural(height, 'object')} and {plural(width, 'attribute')} need {needed:,} lines "
            f"of names and crosses, but {sum(map(bool, lines[start:])):,} follow",
            "Check the two counts, and that the file is complete",
            start - 1,
        )
    names = [lines[number] for number in filled[: height + width]]
    if "" in names:
        job.notes.append(f"{plural(names.count(''), 'empty name')} replaced by its number")
    objects, attributes = (
        job.numbered([name or str(number) for number, name in enumerate(part, 1)], noun)
        for part, noun in ((names[:height], "object"), (names[height:], "attribute"))
    )
    rows = [_row(lines[number], width, number + 1, job) for number in filled[height + width :]]
    marks = np.frombuffer("".join(rows).encode(), np.uint8)
    crosses = np.flatnonzero(marks > ord("0"))
    return Context.from_couples(objects, attributes, *np.divmod(crosses, max(width, 1)))


def _counts(lines: list[str], job: Job) -> tuple[int, int, int]:
    """The numbers of objects and attributes, and the place of the line after them."""
    filled = [number for number, line in enumerate(lines[:20]) if line]
    if not filled or lines[filled[0]].upper() != "B":
        raise job.refusal("a Burmeister context starts with the line B", _AGAIN, 1)
    total = sum(map(bool, lines))
    readings = []
    # The title may be absent, or a number: prefer the counts that fit the file's length.
    for at in (1, 2):
        counts = [lines[number] for number in filled[at : at + 2]]
        if len(counts) == 2 and all(map(_COUNT.fullmatch, counts)):
            height, width = map(int, counts)
            misfit = abs(total - at - 2 - 2 * height - width) if width else total - at - 2 - height
            readings.append((abs(misfit), at, height, width))
    if not readings:
        raise job.refusal(
            "the numbers of objects and attributes should follow B and the title", _AGAIN, 3
        )
    _, at, height, width = min(readings)
    return height, width, filled[at + 1] + 1


def _row(line: str, width: int, number: int, job: Job) -> str:
    job.progress.check()
    row = "".join(line.split())
    if stray := _NOT_A_MARK.search(row):
        raise job.refusal(f"{quoted(stray[0])} stands where X or . should", _AGAIN, number)
    if len(row) != width:
        cause = f"{plural(len(row), 'mark')} for {plural(width, 'attribute')}"
        raise job.refusal(cause, _AGAIN, number)
    return row
