"""Conceptual scaling: turn a column's values into attributes with readable names."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.context import Context, Indices
from vrviz_engine.errors import InputError
from vrviz_engine.readers import values
from vrviz_engine.readers.cells import JOINT, NULL, paced
from vrviz_engine.readers.column import Column
from vrviz_engine.readers.dataset import ColumnUse, Role
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import clean, natural, quoted
from vrviz_engine.readers.values import MOST_VALUES

_PYTHON_LIST = re.compile(r"[\[({](.*)[\])}]", re.DOTALL)
_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d[\d:.]*)?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Scale:
    """A column's attributes. `targets` gives each word's attribute, or -1 for none.

    Where a word gives several, `lists` has them instead, a row for each word.
    """

    use: ColumnUse
    attributes: list[str]
    targets: Indices
    lists: Context | None = None


def _scale(
    column: Column,
    role: Role,
    attributes: list[str],
    targets: Mapping[str, int],
    cuts: Sequence[float] = (),
) -> Scale:
    use = ColumnUse(column.name, role, len(attributes), tuple(cuts))
    return Scale(use, attributes, np.array([targets.get(w, -1) for w in column.words], np.int32))


def _given(column: Column, job: Job) -> list[str]:
    """The words that occur, less the empty one and those declared missing."""
    absent = {"", NULL, *job.options.missing}
    occurring = zip(column.words, column.counts.tolist(), strict=True)
    return [word for word, count in occurring if count and word not in absent]


def known_words(column: Column, job: Job) -> list[str]:
    """The words of a text column that are values. `--missing` replaces the usual tokens."""
    words = _given(column, job)
    return words if job.options.missing else [w for w in words if w not in values.MISSING]


def is_yes_no(column: Column, job: Job) -> bool:
    return values.answers(_given(column, job)) is not None


def default_scale(column: Column, letters: set[str], job: Job) -> Scale:
    """`letters` are the single letters in the whole table, in lower case."""
    words = _given(column, job)
    if any(word.startswith(JOINT) for word in words):
        return split_scale(column, job)
    marks = values.answers(words)
    # A column of nothing but F is no answer, unless the table has T somewhere.
    lone = {"f": "t", "n": "y"}.get(words[0].lower()) if len(words) == 1 else None
    if marks is not None and (lone is None or lone in letters):
        return _yes_no(column, marks, job)
    measured = [word for word in words if not values.is_gap(word)]
    if not column.nominal:
        many = len(measured) > MOST_VALUES
        if many and all(map(_DATE.fullmatch, measured)):
            return _dated(column, measured)
        numbers = _numbers(
            column, measured, values.without_unit(measured) if many else measured, job
        )
        if numbers is not None:
            return _numeric(column, numbers, job)
        numeric = sum(map(values.is_number, paced(measured, job))) if many else 0
        if numeric > MOST_VALUES and numeric >= 0.9 * len(measured):
            strays = [word for word in measured if not values.is_number(word)]
            # Digits that are no number are codes, such as 01234, and so are their neighbours.
            if not any(word.isdecimal() for word in strays):
                raise _not_a_number(column, measured, job)
    kept = sorted(paced(known_words(column, job), job), key=natural)
    attributes = [f"{column.name}={word}" for word in kept]
    return _scale(column, "values", attributes, {word: at for at, word in enumerate(kept)})


def _yes_no(column: Column, marks: dict[str, bool | None], job: Job) -> Scale:
    declared = {NULL, *job.options.missing} - {""}
    unknown = None in marks.values() or not declared.isdisjoint(column.words)
    if unknown and False in marks.values():
        targets = {word: int(not mark) for word, mark in marks.items() if mark is not None}
        return _scale(column, "yes/no", [f"{column.name}=yes", f"{column.name}=no"], targets)
    return _scale(column, "yes/no", [column.name], {w: 0 for w, mark in marks.items() if mark})


def _label(number: float) -> str:
    short = f"{number + 0.0:.15g}"
    return short if float(short) == number else repr(number)


def _numeric(column: Column, numbers: dict[str, float], job: Job) -> Scale:
    levels = sorted(set(numbers.values()))
    if len(levels) > MOST_VALUES:
        return _binned(column, numbers, _quartiles_of(column, numbers))
    attributes = [f"{column.name}={_label(level)}" for level in levels]
    targets = {word: levels.index(number) for word, number in numbers.items()}
    return _scale(column, "values", attributes, targets)


def _dated(column: Column, dates: list[str]) -> Scale:
    """Written year first, dates sort as text, so their ranks can be cut like numbers."""
    dates = sorted(dates)
    ranks = {date: float(rank) for rank, date in enumerate(dates)}
    scale = _binned(column, ranks, _quartiles_of(column, ranks), lambda rank: dates[int(rank)])
    return replace(scale, use=replace(scale.use, cuts=()))


def _quartiles_of(column: Column, numbers: dict[str, float]) -> list[float]:
    counts = dict(zip(column.words, column.counts.tolist(), strict=True))
    return quartiles(np.array(list(numbers.values())), np.array([counts[w] for w in numbers]))


def quartiles(numbers: NDArray[np.float64], weights: NDArray[np.intp]) -> list[float]:
    """The least values of the upper three quarters. Ties merge bins; none is left empty.

    >>> quartiles(np.arange(1.0, 101), np.ones(100, int))
    [26.0, 51.0, 76.0]
    >>> quartiles(np.array([0.0, 3, 9]), np.array([98, 1, 1]))
    [3.0]
    """
    order = np.argsort(numbers)
    numbers, ends = numbers[order], np.cumsum(weights[order])
    ranks = np.ceil((ends[-1] - 1) * np.array([0.25, 0.5, 0.75]))
    points = numbers[np.searchsorted(ends, ranks, side="right")]
    return sorted(set(np.maximum(points, numbers[numbers > numbers[0]][0]).tolist()))


def cut_scale(column: Column, points: Iterable[float], job: Job) -> Scale:
    return _binned(column, _required_numbers(column, job), sorted(set(points)))


def _binned(
    column: Column,
    numbers: dict[str, float],
    points: list[float],
    label: Callable[[float], str] = _label,
) -> Scale:
    name, labels = column.name, [label(point) for point in points]
    between = (f"{low}≤{name}<{high}" for low, high in pairwise(labels))
    attributes = [f"{name}<{labels[0]}", *between, f"{name}≥{labels[-1]}"]
    bins = np.searchsorted(points, list(numbers.values()), side="right")
    return _scale(column, "cut", attributes, dict(zip(numbers, bins.tolist(), strict=True)), points)


def quantity_scale(column: Column, job: Job) -> Scale:
    positive = {word: 0 for word, number in _required_numbers(column, job).items() if number > 0}
    return _scale(column, "quantity", [column.name], positive)


def is_numeric(column: Column, job: Job) -> bool:
    """Whether most of the values are numbers."""
    words = [word for word in _given(column, job) if not values.is_gap(word)]
    return not column.nominal and 2 * sum(map(values.is_number, words)) > len(words)


def _required_numbers(column: Column, job: Job) -> dict[str, float]:
    words = [word for word in _given(column, job) if not values.is_gap(word)]
    # Asked for as a number, 08 is one.
    plain = [word.lstrip("0") or "0" if word.isdecimal() else word for word in words]
    numbers = _numbers(column, words, values.without_unit(plain), job)
    if numbers is None:
        raise _not_a_number(column, words, job)
    return numbers


def _numbers(
    column: Column, words: list[str], texts: Sequence[str], job: Job
) -> dict[str, float] | None:
    """The number in each word's text, read with the one decimal point that fits them all."""
    job.progress.check()
    point = values.numbers(texts, ".")
    marked = [text for text in texts if "," in text or "." in text]
    comma = values.numbers(texts, ",") if marked else None
    if point is not None and comma is not None:
        # Every mark has three digits after it, as in 1,234. The separator shows the custom.
        has_comma = "," in marked[0]
        doubtful = job.separator != "," if has_comma else job.separator == ";"
        if doubtful and len(marked) < len(texts):
            word = words[texts.index(marked[0])]
            raise job.refusal(
                f"{quoted(word)} in {quoted(column.name)} could have a decimal or a thousands mark",
                "Save the numbers without thousands marks, or with the same decimals in every cell",
                column.line_of(word),
            )
        if has_comma and job.separator != ",":
            point = None
    numbers = comma if point is None else point
    if marked and point is None and numbers and "decimal commas" not in job.notes:
        job.notes.append("decimal commas")
    return None if numbers is None else dict(zip(words, numbers, strict=True))


def _not_a_number(column: Column, words: list[str], job: Job) -> InputError:
    # The odd one out is whichever misfits the commoner decimal point.
    odd = min(([w for w in words if values.numbers([w], point) is None] for point in ".,"), key=len)
    return job.refusal(
        f"{quoted(odd[0])} is not a number like the others in {quoted(column.name)}",
        f"Correct it, or give --missing {quoted(odd[0])} or --drop {quoted(column.name)}",
        column.line_of(odd[0]),
    )


def listed_items(column: Column, job: Job) -> dict[str, list[str]]:
    """Each word as a list, split at whichever mark the column uses most."""
    words = _given(column, job)
    whole = "".join(words)
    mark = JOINT if JOINT in whole else max(",;|\n", key=whole.count)
    spaced = mark not in whole and whole.replace(" ", "").isdecimal()
    printed = all(map(_PYTHON_LIST.fullmatch, words))
    absent = {"", *job.options.missing}
    lists = {}
    for word in paced(words, job):
        parts = (word[1:-1] if printed else word).split(" " if spaced else mark)
        items = (clean(part.strip(" '\"") if printed else part) for part in parts)
        lists[word] = [item for item in items if item not in absent]
    return lists


def split_scale(column: Column, job: Job) -> Scale:
    lists = listed_items(column, job)
    items = sorted({item for parts in lists.values() for item in parts}, key=natural)
    place = {item: at for at, item in enumerate(items)}
    rows = [at for at, word in enumerate(column.words) for _ in lists.get(word, ())]
    columns = [place[item] for word in column.words for item in lists.get(word, ())]
    table = Context.from_couples(column.words, items, rows, columns)
    attributes = [f"{column.name}={item}" for item in items]
    held = np.where(np.diff(table.starts) > 0, 0, -1).astype(np.int32)
    return Scale(ColumnUse(column.name, "split", len(items)), attributes, held, table)
