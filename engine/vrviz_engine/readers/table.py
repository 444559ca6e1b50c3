"""Tables: a row is an object, and each column is scaled to attributes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vrviz_engine.context import Context, Indices
from vrviz_engine.readers import limits, scaling, values
from vrviz_engine.readers.cells import JOINT, NULL, shown, spans
from vrviz_engine.readers.column import Column
from vrviz_engine.readers.dataset import ColumnUse
from vrviz_engine.readers.grid import Headings
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.layout import IDENTIFIER
from vrviz_engine.readers.names import counted, listed, plural, quoted
from vrviz_engine.readers.scaling import Scale

_NAMES = re.compile(r"|names?|objects?", re.IGNORECASE)
_NAMING = re.compile(r"|#|names?|objects?|index|no\.?|nr\.?|unnamed: 0", re.IGNORECASE)


def read_table(
    columns: Sequence[Column], headings: Headings, job: Job, objects: Sequence[str] | None = None
) -> Context:
    """`objects`, if given, names the rows, and no column is looked for to do so."""
    options = job.options
    places = headings.chosen(job)
    cuts = {headings.find(cut.column, "cut", job): cut.points for cut in options.cut}
    splits = {headings.find(column, "split", job) for column in options.split}
    naming = None
    if options.names is not None and options.names.lower() != "none":
        naming = headings.find(options.names, "names", job)
    elif options.names is None and objects is None:
        free = [at for at in places if at not in cuts and at not in splits]
        # --columns chooses attributes: the objects keep their names.
        passed_over = bool(options.columns) and 0 not in places and not options.drop
        naming = _naming(columns, [0] * passed_over + free, job)
        if naming and _is_counter(columns[0]) and places[0] == 0 and 0 not in cuts:
            places.remove(0)
    places = [place for place in places if place != naming]
    if options.names is not None:
        places = [at for at in places if at or columns[0].name]  # A nameless row counter.
    _check_headings(headings, places, job)
    if not places:
        raise job.refusal("no column is left to give attributes", "Check --names and --separator")

    letters = {word.lower() for at in places for word in columns[at].words[:4] if len(word) == 1}
    scales: dict[int, Scale] = {}
    for done, place in enumerate(places):
        job.progress.report("Scaling columns", done / len(places))
        column = columns[place]
        if place in cuts:
            scales[place] = scaling.cut_scale(column, cuts[place], job)
        elif place in splits:
            scales[place] = scaling.split_scale(column, job)
        elif options.quantities and scaling.is_numeric(column, job):
            scales[place] = scaling.quantity_scale(column, job)
        else:
            scales[place] = scaling.default_scale(column, letters, job)
    job.uses = [
        scales[at].use
        if at in scales
        else ColumnUse(
            name or f"column {headings.numbers[at]}", "names" if at == naming else "dropped"
        )
        for at, name in enumerate(headings.names)
    ]
    if len(places) == 1:
        scales[places[0]] = _only_scale(columns[places[0]], scales[places[0]], job)
    if naming is not None:
        objects = _names(columns[naming], job)
    objects = counted(len(columns[0].lines)) if objects is None else job.numbered(objects, "object")
    _note_missing([(columns[at], scale) for at, scale in scales.items()], job)
    _advise_dropping([(columns[at], scale) for at, scale in scales.items()], job)

    attributes: list[str] = []
    rows, targets, total = [], [], 0
    for place, scale in scales.items():
        job.progress.check()
        held, given = _crosses(columns[place], scale)
        total += len(held)
        job.limit(total, limits.CELLS, "crosses")
        rows.append(held)
        targets.append(given + len(attributes))
        attributes += scale.attributes
    attributes = job.numbered(attributes, "attribute")
    return Context.from_couples(objects, attributes, np.concatenate(rows), np.concatenate(targets))


def _crosses(column: Column, scale: Scale) -> tuple[Indices, Indices]:
    sparse = column.rows is not None and scale.targets[0] < 0
    codes = column.codes if sparse else column.dense()
    cells = np.flatnonzero((scale.targets >= 0)[codes]).astype(np.int32)
    rows = column.rows[cells] if sparse and column.rows is not None else cells
    if scale.lists is None:
        return rows, scale.targets[codes[cells]]
    sizes = np.diff(scale.lists.starts)[codes[cells]]
    return np.repeat(rows, sizes), scale.lists.items[spans(scale.lists.starts[codes[cells]], sizes)]


def _check_headings(headings: Headings, places: list[int], job: Job) -> None:
    seen: dict[str, int] = {}
    for place in places:
        name, number = headings.names[place], headings.numbers[place]
        if name in ("", NULL):
            raise job.refusal(
                f"column {number} has values but no name",
                f"Name it in a header of one {job.unit}, or give --drop {number}",
                job.header_line,
            )
        if name in seen:
            raise job.refusal(
                f"columns {seen[name]} and {number} are both named {quoted(name)}",
                f"Rename one, or give --drop {number}",
                job.header_line,
            )
        seen[name] = number


def _is_counter(column: Column) -> bool:
    """Whole numbers that tell the rows apart, and measure nothing."""
    if len(column.words) != len(column.lines) or not all(map(str.isdecimal, column.words)):
        return False
    if _NAMING.fullmatch(column.name) or IDENTIFIER.fullmatch(column.name):
        return True
    start = column.words[column.codes[0]]
    return (
        len(column.lines) > 2
        and start in ("0", "1")
        and all(column.words[code] == str(n) for n, code in enumerate(column.codes, int(start)))
    )


def _naming(columns: Sequence[Column], places: list[int], job: Job) -> int | None:
    """The column that names the objects, if one does."""
    if len(columns) < 2 or not places:
        return None
    height = len(columns[0].lines)
    plain = {at for at in places if scaling.is_yes_no(columns[at], job)}
    if len(columns[0].words) == height and _NAMES.fullmatch(columns[0].name):
        plain.discard(0)  # An object may be called x.
    crosses = len(plain) >= len(places) - 1 > 0 and len(places) == len(columns)

    def is_unique_text(place: int, share: float) -> bool:
        column = columns[place]
        if place in plain or len(column.words) < share * height or column.words[0][:1] == JOINT:
            return False
        words = [word for word in column.words[:1000] if word and not values.is_gap(word)]
        return 2 * sum(map(values.is_number, values.without_unit(words))) <= len(words)

    first, counter = columns[0], _is_counter(columns[0])
    if places[0] == 0:
        if counter and places[1:2] == [1] and len(places) > 2 and is_unique_text(1, 0.95):
            named = _NAMING.fullmatch(columns[1].name) or height >= 20
            if named or len(plain) == len(places) - 2:
                return 1
        called = _NAMING.fullmatch(first.name) or IDENTIFIER.fullmatch(first.name)
        if counter or is_unique_text(0, 0.51 if crosses or called else 0.8):
            return 0
        if not first.name and len(first.words) > height / 2:
            return 0
        if crosses and 0 not in plain and len(first.words) == height and len(places) > 2:
            return (
                0 if all(map(str.isdecimal, first.words)) and not job.options.quantities else None
            )
    for place in places:
        plainly = crosses or height >= 20 or _NAMING.fullmatch(columns[place].name or "-")
        if plainly and height > 2 and is_unique_text(place, 0.95):
            return place
    return None


def _names(column: Column, job: Job) -> list[str]:
    for word in ("", NULL):
        if word in column.words and column.counts[column.words.index(word)]:
            raise job.refusal(
                f"no name in {quoted(column.name) if column.name else 'the first column'}",
                "Fill it in, or give --names none",
                column.line_of(word),
            )
    words = list(map(shown, column.words))
    return [words[code] for code in column.dense().tolist()]


def _only_scale(column: Column, scale: Scale, job: Job) -> Scale:
    """A table's only column may be baskets, each written in one cell."""
    if scale.lists is not None:
        return replace(scale, attributes=list(scale.lists.attributes))
    if (
        scale.use.role == "values"
        and not job.options.layout
        and not scaling.is_numeric(column, job)
    ):
        lists = scaling.listed_items(column, job).values()
        items = Counter(item for parts in lists for item in parts)
        if len({len(parts) for parts in lists}) > 1 and items.total() > 1.2 * len(items):
            raise job.refusal(
                f"the cells of {quoted(column.name)} look like lists",
                f"Give --split {quoted(column.name)}, or --layout table to keep each cell whole",
            )
    return scale


def _note_missing(scaled: list[tuple[Column, Scale]], job: Job) -> None:
    tally: Counter[str] = Counter()
    for column, scale in scaled:
        answers = scale.use.role in ("yes/no", "quantity")
        for code in np.flatnonzero(scale.targets < 0).tolist():
            word = column.words[code]
            marked = word in values.MISSING or word in job.options.missing
            if marked or not answers:
                tally[shown(word) or "empty"] += int(column.counts[code])
    if tally.total():
        tokens = ", ".join(word for word, count in tally.most_common(4) if count)
        job.notes.append(f"{plural(tally.total(), 'missing value')} ({tokens})")


def _advise_dropping(scaled: list[tuple[Column, Scale]], job: Job) -> None:
    """Comments and addresses give an attribute to a row, which swamps every figure."""
    free = [
        quoted(column.name)
        for column, scale in scaled
        if scale.use.role == "values"
        and scale.use.attributes
        > max(values.MOST_VALUES, 0.8 * column.counts[scale.targets >= 0].sum())
    ]
    if free and len(scaled) > len(free):
        job.advice.append(f"few rows share a value of {listed(free)}: consider --drop {free[0]}")
