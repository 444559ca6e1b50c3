"""Tell tables, baskets, pairs and triples apart, or say that the content does not."""

import math
import re

import numpy as np

from vrviz_engine.readers.grid import Headings
from vrviz_engine.readers.header import basket_header, stated_header, table_header, tuple_header
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import quoted
from vrviz_engine.readers.options import Layout
from vrviz_engine.readers.sample import Sample
from vrviz_engine.readers.values import MOST_VALUES, Kind

IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id)|.*[a-z](Id|ID)")
_ACTOR = re.compile(r"(user|object|subject|head)s?[ _]?(id|name)?", re.IGNORECASE)
_SALE = re.compile(
    r"(order|invoice|transaction|basket|cart|receipt|customer|member)[ _]?(no|nr|number)?\.?",
    re.IGNORECASE,
)
_REMEDIES = {
    "table": "--layout table (a row is an object, a column a property)",
    "baskets": "--layout baskets (a row lists an object's items)",
    "pairs": "--layout pairs --columns 1,2 (a row is an object and one attribute; "
    "1,2+3 makes that attribute of two columns)",
    "triples": "--layout triples --columns 1,2,3 (an object, an attribute and a condition)",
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
        first = Headings(sample.first, (sample.places + 1).tolist()).place_of(options.columns[0])
        # Yes and no are not the names of objects.
        if options.names or (first is not None and sample.is_yes_no(first)):
            return "table"
        return long.get(len(options.columns), "table")
    if options.quantities:
        itemised = sample.width == 3 and sample.below(Kind.TEXT)[1] and sample.variety(0, 1) < 1
        return "pairs" if itemised else "table"
    layouts = _candidates(sample, fimi, job)
    if options.names or options.drop:
        return "baskets" if layouts[0] == "baskets" else "table"
    if len(layouts) > 1:
        raise job.refusal(
            f"the layout is ambiguous: it could be {' or '.join(layouts)}",
            "Give " + " or ".join(_REMEDIES[layout] for layout in layouts),
        )
    return layouts[0]


def _candidates(sample: Sample, fimi: bool, job: Job) -> list[Layout]:
    cells = sample.cells
    width = int(cells.extents.max())
    tally = np.bincount(np.minimum(cells.widths, width))
    usual = len(tally) - 1 - int(tally[::-1].argmax())
    share = int(tally[usual]) / len(cells)
    ragged = tally[width] < len(cells)
    body = sample.kinds[min(1, len(cells) - 1) :, 1:]
    marks = int((body == Kind.MARK).sum()) / max(int((body > Kind.MISSING).sum()), 1)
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
    variety = sample.variety(0, int(header))
    answers = [sample.is_yes_no(column) for column in (0, 1)]
    ticked = answers[1] and (sample.kinds[1:, 1] == Kind.EMPTY).any()
    if all(answers) or ticked or (answers[1] and variety >= 0.8 and not sample.first_is_numbers):
        return ["table"]
    decimals = (sample.kinds[1:] == Kind.DECIMAL).any(axis=0)
    for column in np.flatnonzero(decimals & sample.below(Kind.MARK, Kind.INTEGER, Kind.DECIMAL)):
        if variety >= 0.8 or len(np.unique(sample.codes[:, column])) > MOST_VALUES:
            return ["table"]  # Measurements.
    if variety < 1:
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
    headed = stated or (numeric.all() and not sample.first_is_numbers)
    if listlike and not mixed and not headed and sample.wandering > 0.3:
        if whole:
            return (
                ["triples", "baskets", "table"] if sample.variety(0) < 1 else ["table", "baskets"]
            )
        if sample.cells.counts[sample.codes[0]].max() > 1:
            return ["baskets"] if sample.repeating_rows < 0.05 else ["table", "baskets"]
    if sample.variety(0, int(bool(header))) >= 0.8 or sample.below(Kind.MARK)[0]:
        return ["table"]
    # The first column repeats, so a row may be a cross and not an object.
    if sample.width == 3 and not numeric[2] and _are_triples(sample, bool(header)):
        return ["triples"]
    if header and any(key.fullmatch(sample.first[0]) for key in (IDENTIFIER, _ACTOR, _SALE)):
        return ["pairs", "triples", "table"]
    if sample.width > 3 or decimals or sample.below(Kind.MARK).any():
        return ["table"]
    once = len(np.unique(sample.codes, axis=0)) / len(sample.codes)
    if once < 0.5:
        return ["table"]
    if not tuple_header(sample) and not numeric.any() and sample.codes.all() and once >= 0.9:
        return ["triples"]
    return ["triples", "pairs", "table"] if numeric[2] else ["triples", "table"]


def _are_triples(sample: Sample, header: bool) -> bool:
    """Three columns, called what triples are called or with too few repeats for a table."""
    if not sample.codes.all() or sample.below(Kind.MARK).any():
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
