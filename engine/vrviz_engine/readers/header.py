"""Whether the first row names the columns."""

import re
from collections.abc import Sequence

import numpy as np

from vrviz_engine.readers.job import Job
from vrviz_engine.readers.sample import Sample
from vrviz_engine.readers.values import Kind, style_of

_SERIAL = re.compile(r"([^0-9]*)([0-9]{1,18})")
_BASKET_WORD = re.compile(
    r"(item|product|article|good|basket|transaction|order|customer|cart|tid|id|name)"
    r"(s|\(s\))?[ _]?(id|no|list|name)?[ _]?[0-9]*|",
    re.IGNORECASE,
)


def serial_stem(words: Sequence[str]) -> str | None:
    """What stands before the numbers, if the words count up by one.

    >>> serial_stem(["item1", "item2"]), serial_stem(["2019", "2020"]), serial_stem(["a1", "a3"])
    ('item', '', None)
    """
    first = _SERIAL.fullmatch(words[0]) if len(words) > 1 else None
    if first is None:
        return None
    for step, word in enumerate(words):
        match = _SERIAL.fullmatch(word)
        if not match or match[1] != first[1] or int(match[2]) != int(first[2]) + step:
            return None
    return first[1]


def stated_header(sample: Sample, job: Job) -> bool | None:
    """What the options say, outright or by calling a column by its name."""
    options = job.options
    if options.header is not None:
        return options.header
    called = {*options.columns, *options.drop, *options.split, options.names or ""}
    called |= {cut.column for cut in options.cut}
    called |= {part.strip() for column in options.columns for part in column.split("+")}
    named = any(word in called - {"", "none"} and not word.isdecimal() for word in sample.first)
    return named or None


def basket_header(sample: Sample) -> bool:
    """Baskets have none, unless it is plainly one: "id, item 1, item 2"."""
    cells, words = sample.cells, [word for word in sample.first if word]
    if len(cells) < 2 or (cells.counts[sample.codes[0][sample.codes[0] > 0]] > 1).any():
        return False
    if all(map(_BASKET_WORD.fullmatch, words)):
        stems = {word.rstrip("0123456789") for word in words}
        below = {cells.words[code].rstrip("0123456789") for code in sample.codes[1].tolist()}
        return not stems & below
    stem = serial_stem(words[1:] if len(words) > 2 else words)
    if stem is None or cells.extents[0] < cells.extents.max():
        return False
    below = {cells.words[code] for code in sample.codes[1:, 1:].ravel().tolist()}
    return not any(word and word.rstrip("0123456789") == stem for word in below)


def tuple_header(sample: Sample) -> bool:
    return len(sample.cells) > 1 and not sample.recurs.any() and not sample.first_is_numbers


def table_header(sample: Sample) -> bool | None:
    """Weigh each column's first cell against those under it. None when they disagree."""
    first, kinds = sample.first, sample.kinds[0]
    if len(sample.cells) == 1:
        return not np.isin(kinds, (Kind.MARK, Kind.DECIMAL)).any()
    marks = sample.below(Kind.MARK) | ~sample.filled[1:].any(axis=0)
    numeric = sample.below(Kind.MARK, Kind.INTEGER, Kind.DECIMAL) & ~marks
    is_number = np.isin(kinds, (Kind.INTEGER, Kind.DECIMAL)) | np.isin(first, ("0", "1"))
    if not first[0] and all(first[1:]) and not marks[0] and sample.variety(0, 1) > 0.5:
        return True  # The empty corner of a cross table.
    if serial_stem(first[1:]) == "" and (
        (marks[1:].all() and int(first[-1]) > 1)
        or (not sample.recurs[1:].any() and 1800 < int(first[-1]) < 2200)
    ):
        return True  # Numbered attributes, or years.
    odd = ((marks | numeric) & (kinds == Kind.TEXT)) | (marks & is_number & (kinds != Kind.MARK))
    odd |= numeric & (kinds == Kind.MARK) & ~is_number
    for column in np.flatnonzero(marks & (kinds == Kind.MARK) & ~sample.recurs).tolist():
        # Over noughts and ones, x is a name.
        codes = np.unique(sample.codes[1:, column][sample.filled[1:, column]])
        styles = {style_of(sample.cells.words[code]) for code in codes.tolist()}
        odd[column] |= bool(styles) and style_of(first[column]) not in styles
    crosses = marks & (kinds == Kind.MARK) & ~odd
    usual = sample.recurs | (numeric & is_number) | (crosses & is_number)
    odd &= ~sample.recurs
    if not usual.any():
        # X and x are one mark, so a row of crosses need not recur to the letter.
        named = {word.lower() for word, cross in zip(first, crosses, strict=True) if not cross}
        lone = crosses.any() and not odd.any() and len(named - {""}) <= 1
        return not (lone and (len(set(first)) < len(first) or named))
    if odd.any():
        return True if odd.sum() > usual.sum() else False if odd.sum() * 3 < usual.sum() else None
    # A value that is the only loner in a column of repeats is likely to be its name.
    loners = sum(
        (np.bincount(sample.codes[1:, column]) != 1).all()
        for column in np.flatnonzero(~usual & (kinds == Kind.TEXT))
    )
    return None if loners >= usual.sum() else False
