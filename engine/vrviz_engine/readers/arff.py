"""Weka's ARFF: declared columns, then rows in full or sparse as {column value, ...}."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vrviz_engine.context import Context
from vrviz_engine.readers import limits
from vrviz_engine.readers.cells import NULL, Cells, Vocabulary, offsets
from vrviz_engine.readers.column import Column
from vrviz_engine.readers.grid import Headings
from vrviz_engine.readers.job import SHOWN_COLUMNS, SHOWN_ROWS, Job
from vrviz_engine.readers.names import clean, plural, quoted
from vrviz_engine.readers.table import read_table
from vrviz_engine.readers.text import lines_of
from vrviz_engine.readers.values import MISSING, is_number

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_FIELD = re.compile(rf"\s*+((?:[0-9]+\s+)?(?:{_QUOTED})|[^,'\"%][^,%]*+|)\s*+(,|%.*|$)")
_SPECIAL = re.compile(r"['\"%]")
_WEIGHT = re.compile(r",\s*\{[-+.0-9eE]+\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_AGAIN = "Correct it, or save the file again from Weka"


@dataclass(frozen=True)
class _Declaration:
    """`omitted` is what a sparse row means by leaving the column out."""

    name: str
    omitted: str
    numeric: bool = False
    allowed: frozenset[str] | None = None


def read_arff(text: str, job: Job) -> Context:
    stripped = enumerate(map(str.strip, lines_of(text, job)), 1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    declared = _declarations(lines, job)
    job.headings = names = [declaration.name for declaration in declared]
    job.first_rows = []
    vocabulary = Vocabulary()
    places, codes, widths, numbers = array("i"), array("i"), array("q"), array("q")
    for number, line in lines:
        given, fields = _row(line, number, len(declared), job)
        places.extend(given)
        codes.frombytes(vocabulary.encode(fields).tobytes())
        widths.append(len(fields))
        numbers.append(number)
        job.limit(len(codes), limits.CELLS, "cells")
        if len(numbers) <= SHOWN_ROWS:
            cells = dict(zip(given, fields, strict=True))
            shown = (cells.get(at, d.omitted) for at, d in enumerate(declared[:SHOWN_COLUMNS]))
            job.first_rows.append([word.replace(NULL, "?") for word in shown])
    if not numbers:
        raise job.refusal("no rows follow @data", _AGAIN)
    words, settled = vocabulary.settle(np.asarray(codes), job)
    table = Cells(words, settled, offsets(np.asarray(widths)), np.asarray(numbers))
    rows = np.repeat(np.arange(len(table), dtype=np.int32), table.widths)
    order = np.argsort(places, kind="stable")
    starts = offsets(np.bincount(places, minlength=len(declared)))
    columns = []
    for at, declaration in enumerate(declared):
        job.progress.report("Listing values", at / len(declared))
        own = order[starts[at] : starts[at + 1]]
        column = Column.of(declaration.name, words, table.codes[own], table.lines)
        if len(own) < len(table):
            column = _sparse(replace(column, rows=rows[own]), declaration.omitted)
        _check(column, declaration, job)
        columns.append(replace(column, nominal=not declaration.numeric))
    # ARFF has its own mark for a missing value, so NA is a value like any other.
    options = job.options
    job.options = replace(options, missing=(*options.missing, NULL))
    context = read_table(columns, Headings(names, range(1, len(names) + 1)), job)
    job.options = options
    return context


def _sparse(column: Column, omitted: str) -> Column:
    words = list(dict.fromkeys([omitted, *column.words]))
    places = {word: at for at, word in enumerate(words)}
    recoded = np.array([places[word] for word in column.words], np.int32)
    return replace(column, words=words, codes=recoded[column.codes])


def _check(column: Column, declaration: _Declaration, job: Job) -> None:
    for word in column.words:
        if word == NULL or word in job.options.missing:
            continue
        if declaration.allowed is not None and word not in declaration.allowed:
            cause = f"{quoted(word)} is not a declared value of {quoted(column.name)}"
        elif declaration.numeric and not (is_number(word) or word.isdecimal() or word in MISSING):
            cause = f"{quoted(word)} is not a number, as {quoted(column.name)} is declared to be"
        else:
            continue
        raise job.refusal(cause, _AGAIN, column.line_of(word))


def _declarations(lines: Iterator[tuple[int, str]], job: Job) -> list[_Declaration]:
    declared: list[_Declaration] = []
    for number, line in lines:
        keyword = line.split(maxsplit=1)[0].lower()
        if keyword == "@data" and declared:
            return declared
        if keyword in ("@relation", "@inputs", "@outputs"):
            continue
        match = _ATTRIBUTE.fullmatch(line)
        if match is None:
            raise job.refusal("expected @attribute, with a name and a type", _AGAIN, number)
        name, kind = clean(_unquoted(match[1])), match[2]
        if kind.startswith("{"):
            parts = [kind]
            while "}" not in parts[-1] and (more := next(lines, None)):
                parts.append(more[1])
            inner = " ".join(parts)[1:].rpartition("}")[0]
            allowed = [clean(_unquoted(field)) for field in _fields(inner, number, job)]
            declared.append(_Declaration(name, allowed[0], allowed=frozenset(allowed)))
        elif kind.lower().startswith(("numeric", "real", "integer")):
            declared.append(_Declaration(name, "0", numeric=True))
        elif kind.lower().startswith(("string", "date")):
            declared.append(_Declaration(name, ""))
        else:
            raise job.refusal(
                f"the type {quoted(kind)} is not supported",
                "Use numeric, string, date or a list of values in braces",
                number,
            )
    raise job.refusal("there is no @data line", _AGAIN)


def _row(line: str, number: int, width: int, job: Job) -> tuple[range | list[int], list[str]]:
    """The columns that a row gives, and their values."""
    if line.endswith("}") and (weight := _WEIGHT.search(line)):
        line = line[: weight.start()].rstrip()
        if "row weights ignored" not in job.notes:
            job.notes.append("row weights ignored")
    places: range | list[int] = range(width)
    if line.startswith("{"):
        inner, closed, _ = line[1:].rpartition("}")
        entries = [field.split(maxsplit=1) for field in _fields(inner, number, job) if field]
        usable = (e for e in entries if len(e) == 2 and e[0].isdecimal() and len(e[0]) < 10)
        given = {int(place): field for place, field in usable}
        if not closed or len(given) < len(entries) or max(given, default=0) >= width:
            cause = (
                f"a sparse row is {{column value, ...}}, with columns 0 to {width - 1} once each"
            )
            raise job.refusal(cause, _AGAIN, number)
        places, fields = list(given), list(given.values())
    else:
        fields = _fields(line, number, job)
        if len(fields) == 1 < width:
            fields = line.split()
        if len(fields) == width + 1 and not fields[-1]:
            fields.pop()
        if len(fields) != width:
            cause = f"{plural(len(fields), 'value')} for {plural(width, 'declared column')}"
            raise job.refusal(cause, _AGAIN, number)
    return places, [NULL if field == "?" else _unquoted(field) for field in fields]


def _fields(line: str, number: int, job: Job) -> list[str]:
    """Split at commas outside quotes, up to a comment. The quotes stay on."""
    if not _SPECIAL.search(line):
        return [field.strip() for field in line.split(",")]
    fields, start = [], 0
    while match := _FIELD.match(line, start):
        fields.append(match[1].strip())
        if match[2] != ",":
            return fields
        start = match.end()
    raise job.refusal("a quote is left open or misplaced", _AGAIN, number)


def _unquoted(field: str) -> str:
    if len(field) < 2 or field[0] not in "'\"" or field[-1] != field[0]:
        return field
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), field[1:-1])
