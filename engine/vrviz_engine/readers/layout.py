"""Tell tables, baskets, pairs and triples apart, or say that the content does not."""

from __future__ import annotations

import math
import re

import numpy as np

from vrviz_engine.errors import InputError
from vrviz_engine.readers.header import basket_header, stated_header, table_header, tuple_header
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import quoted
from vrviz_engine.readers.options import Layout
from vrviz_engine.readers.sample import Sample
from vrviz_engine.readers.values import Kind

IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id)|.*[a-z](Id|ID)")
_ACTOR = re.compile(r"(user|object|subject|head)s?[ _]?(id|name)?", re.IGNORECASE)
_REMEDIES = {
    "table": "--layout table (a row is an object, a column a property)",
    "baskets": "--layout baskets (a row lists an object's items)",
    "pairs": "--layout pairs --columns 1,2 (a row is an object and one attribute)",
    "triples": "--layout triples (a row is an object, an attribute and a condition)",
}


def choose_layout(sample: Sample, fimi: bool, job: Job) -> Layout:
    """`fimi` says that the file's ending promises baskets."""
    options = job.options
    if options.layout:
        return options.layout
    if options.cut or options.split:
        return "table"
    if options.columns:
        long: dict[int, Layout] = {2: "pairs", 3: "triples"}
        return "table" if options.names else long.get(len(options.columns), "table")
    if options.quantities:
        itemised = sample.width == 3 and sample.below(Kind.TEXT)[1] and sample.variety(0, 1) < 1
        return "pairs" if itemised else "table"
    layouts = _candidates(sample, fimi, job)
    if options.names or options.drop:
        layouts = [each for each in layouts if each in ("table", "baskets")][:1] or ["table"]
    if len(layouts) > 1:
        raise _ambiguous(layouts, job)
    return layouts[0]


def _ambiguous(layouts: list[Layout], job: Job) -> InputError:
    return job.refusal(
        f"the layout is ambiguous: it could be {' or '.join(layouts)}",
        "Give " + " or ".join(_REMEDIES[layout] for layout in layouts),
    )


def _candidates(sample: Sample, fimi: bool, job: Job) -> list[Layout]:
    cells = sample.cells
    width = int(cells.extents.max())
    tally = np.bincount(np.minimum(cells.widths, width))
    usual = len(tally) - 1 - int(tally[::-1].argmax())
    share = tally[usual] / len(cells)
    ragged = tally[width] < len(cells)
    body = sample.kinds[min(1, len(cells) - 1) :, 1:]
    marks = np.count_nonzero(body == Kind.MARK) / max(np.count_nonzero(body > Kind.MISSING), 1)
    stated = stated_header(sample, job)
    whole = all(cells.words[code].isdecimal() for code in np.unique(sample.codes).tolist() if code)

    if whole and (fimi or job.separator == " ") and not stated:
        if usual == 2 and share >= 0.9 and sample.variety(0) < 1:
            return ["pairs"]
        if marks == 1 and usual > 2 and share > 0.5:
            return ["table"]
        if fimi or (ragged and not (sample.repeating_rows > 0.5 and share >= 0.9)):
            return ["baskets"]
    if sample.width == 1:
        raise job.refusal(
            f"every {job.unit} is a single field, such as {quoted(sample.first[0])}",
            "Give --separator if there are more, or --layout table or --layout baskets",
        )
    if basket_header(sample) and marks < 0.5 and sample.repeating_rows < 0.3:
        uneven = sample.filled[1:].sum(axis=1).min() < sample.width
        if (uneven and sample.wandering > 0) or ragged:
            return ["baskets"]
    if ragged:
        named = tuple_header(sample) and cells.extents[0] == usual
        columnar = named or sample.repeating_rows > 0.3 or sample.wandering == 0
        # One bad line must not turn a table into baskets: it is refused as what it mostly is.
        damaged = usual > 1 and share >= 0.5 and (share >= 0.9 or (columnar and share > 0.5))
        if not (damaged or (marks > 0.5 and not whole) or stated):
            return ["baskets"]
        if usual != 2:
            return ["table"]
    if sample.width == 2 or (ragged and usual == 2):
        return _two_columns(sample, stated)
    return _rectangle(sample, marks, whole, stated, job)


def _two_columns(sample: Sample, stated: bool | None) -> list[Layout]:
    header = tuple_header(sample) if stated is None else stated
    marks = sample.below(Kind.MARK) | ~sample.filled[1:].any(axis=0)
    if marks.all() or (marks[1] and not sample.first_is_numbers):
        return ["table"]
    if (sample.kinds[1:] == Kind.DECIMAL).any() and sample.below(*list(Kind)[: Kind.TEXT]).any():
        return ["table"]
    if sample.variety(0, int(header)) < 1:
        return ["pairs"]
    return ["baskets"] if sample.wandering > 0.3 and not header else ["table"]


def _rectangle(
    sample: Sample, marks: float, whole: bool, stated: bool | None, job: Job
) -> list[Layout]:
    """Three or more columns."""
    if marks == 1 or not sample.filled[1:, 1:].any():
        itemised = sample.width == 3 and len(sample.cells) > 4 and sample.variety(0, 1) <= 0.5
        if not itemised or sample.below(Kind.MARK)[0] or not whole:
            return ["table"]
    header = table_header(sample) if stated is None else stated
    filled = sample.filled
    numeric = sample.below(Kind.MARK, Kind.INTEGER, Kind.DECIMAL)
    decimals = bool(((sample.kinds[1:] == Kind.DECIMAL).any(axis=0) & numeric).any())
    padded = not filled.all() and not (filled[:, 1:] & ~filled[:, :-1]).any()
    listlike = sample.repeating_rows < 0.3 and not (decimals and not padded) and marks < 0.5
    mixed = numeric[1:].any() and not numeric[1:].all()
    if listlike and padded and sample.wandering > 0.15 and not mixed:
        heading = stated or (filled[0].all() and sample.cells.counts[sample.codes[0]].max() == 1)
        if heading and numeric[1:].all() and not sample.first_is_numbers:
            return ["table"]
        if heading:
            return ["table", "baskets"]
        _refuse_marked_padding(sample, job)
        return ["baskets"]
    if whole and not stated and filled.all():
        values = np.vectorize(lambda code: float(sample.cells.words[code]))(sample.codes)
        if (np.diff(values, axis=1) > 0).all() and sample.width > 3:
            return ["baskets"]
    if listlike and not mixed and not stated and sample.wandering > 0.3:
        if numeric.all() and not sample.first_is_numbers:
            pass
        elif whole and sample.width == 3 and sample.variety(0) < 1:
            return ["triples", "baskets", "table"]
        elif whole:
            return ["table", "baskets"]
        elif sample.cells.counts[sample.codes[0]].max() > 1:
            return ["baskets"] if sample.repeating_rows < 0.05 else ["table", "baskets"]
    keyed = sample.variety(0, int(bool(header))) < 0.8 and not sample.below(Kind.MARK)[0]
    if keyed and sample.width == 3 and not numeric[2] and _are_triples(sample, bool(header)):
        return ["triples"]
    if keyed and header and IDENTIFIER.fullmatch(sample.first[0]):
        return ["pairs", "triples", "table"]
    if keyed and sample.width == 3 and not decimals and not sample.below(Kind.MARK).any():
        once = len(np.unique(sample.codes, axis=0)) / len(sample.codes)
        if once < 0.5:
            return ["table"]
        if not tuple_header(sample) and not numeric.any() and filled.all() and once >= 0.9:
            return ["triples"]
        return ["triples", "pairs", "table"] if numeric[2] else ["triples", "table"]
    return ["table"]


def _are_triples(sample: Sample, header: bool) -> bool:
    """Three columns, called what triples are called or with too few repeats for a table."""
    if not sample.filled.all() or sample.below(Kind.MARK).any():
        return False
    if header and _ACTOR.fullmatch(sample.first[0]):
        return True
    rows = sample.codes[1:]
    tallies = [np.unique(column, return_counts=True)[1] for column in rows.T]
    # Among the objects of a table, two are alike now and then; a relation lists each once.
    alike = math.prod((tally * (tally - 1)).sum() / len(rows) ** 2 for tally in tallies)
    expected = alike * len(rows) ** 2 / 2
    repeats = len(rows) - len(np.unique(rows, axis=0))
    # A small, full grid is a designed experiment.
    return bool(not repeats and expected > 10 and len(rows) < math.prod(map(len, tallies)) * 0.8)


def _refuse_marked_padding(sample: Sample, job: Job) -> None:
    """In baskets `nan` is a name like any other, so only the person can call it padding."""
    for code in np.unique(sample.codes[sample.kinds == Kind.MISSING]).tolist():
        word = sample.cells.words[code]
        if word.isprintable() and word not in job.options.missing:
            raise job.refusal(
                f"these look like baskets padded with {quoted(word)}",
                f"Give --layout baskets --missing {word}, or --layout table",
            )
