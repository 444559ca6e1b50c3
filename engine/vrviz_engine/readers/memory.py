"""Data that are already in Python: arrays, sparse matrices, frames and lists of baskets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.readers.arrange import arrange
from vrviz_engine.readers.baskets import read_baskets
from vrviz_engine.readers.cells import gather, in_batches, text_of
from vrviz_engine.readers.dataset import Dataset
from vrviz_engine.readers.frames import read_columns
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import clean, counted
from vrviz_engine.readers.options import DEFAULTS, ReadOptions

_KINDS = "Give a 2-D array, a sparse matrix, a pandas or polars frame, or a list of baskets"
Names = Iterable[object] | None


def from_data(
    data: Any, options: ReadOptions = DEFAULTS, objects: Names = None, attributes: Names = None
) -> Dataset:
    """Read data as a file with the same content is read.

    `objects` names the rows and `attributes` the columns. A mapping names its baskets by its keys.

    >>> from_data([["tea", "jam"], ["tea"]]).context
    <Context 2 × 2, 3 crosses>
    >>> from_data(np.eye(3), attributes="abc").context.attributes
    ['a', 'b', 'c']
    """
    job = Job("data", options, unit="row")
    context: Context | TriadicContext
    if hasattr(data, "tocoo"):
        context = _sparse(data, objects, attributes, job)
    elif isinstance(data, np.ndarray) and (data.ndim != 1 or data.dtype != object):
        context = _array(data, objects, attributes, job)
    elif type(data).__name__ == "LazyFrame":
        context = _frame(data.collect(), objects, attributes, job)
    elif hasattr(data, "columns"):
        context = _frame(data, objects, attributes, job)
    else:
        context = _lists(data, objects, attributes, job)
    if not all(map(len, context.axes)):
        raise job.refusal("there are no objects or no attributes", _KINDS)
    return job.finish("data", context)


def _names(given: Names, count: int, what: str, job: Job) -> list[str]:
    names = counted(count) if given is None else [clean(_label(name)) for name in given]
    if len(names) != count:
        raise job.refusal(f"{what} has {len(names)} names, not {count}", "Give one for each")
    return names


def _label(name: object) -> str:
    """A name; that of several index levels is a tuple."""
    return " ".join(map(str, name)) if isinstance(name, tuple) else text_of(name)


def _crosses(
    shape: Sequence[int], places: Sequence[Any], objects: Names, attributes: Names, job: Job
) -> Context:
    if job.options.layout != "table":
        job.forbid("layout", "a cross table")
    job.forbid("columns names header drop cut split missing separator encoding sheet", "a matrix")
    rows = job.numbered(_names(objects, shape[0], "objects", job), "object")
    columns = job.numbered(_names(attributes, shape[1], "attributes", job), "attribute")
    return Context.from_couples(rows, columns, places[0], places[1])


def _sparse(matrix: Any, objects: Names, attributes: Names, job: Job) -> Context:
    if matrix.ndim != 2:
        raise job.refusal("the matrix does not have 2 dimensions", _KINDS)
    entries = matrix.tocsr(copy=True)
    entries.sum_duplicates()
    entries = entries.tocoo()
    if job.options.quantities:
        job.notes.append("above 0 is a cross")
    elif not np.isin(entries.data, (0, 1)).all():
        raise job.refusal(
            "the matrix has values other than 0 and 1",
            "Give ReadOptions(quantities=True) to take every value above 0 as a cross",
        )
    held = entries.data > 0
    return _crosses(matrix.shape, (entries.row[held], entries.col[held]), objects, attributes, job)


def _array(array: Any, objects: Names, attributes: Names, job: Job) -> Context | TriadicContext:
    if array.dtype.names and array.ndim == 1:
        names = _names(attributes or array.dtype.names, len(array.dtype.names), "attributes", job)
        return _columns(
            names, (array[name] for name in array.dtype.names), len(array), objects, job
        )
    if array.ndim != 2:
        raise job.refusal(f"the array has {array.ndim} dimensions, not 2", _KINDS)
    if np.ma.is_masked(array):
        array = np.where(array.mask, None, array.data)
    array = np.asarray(array)
    plain = set(job.options.given()) <= {"quantities"} and array.dtype.kind in "biuf"
    if plain and (array.dtype == bool or ((array == 0) | (array == 1)).all()):
        return _crosses(array.shape, np.nonzero(array), objects, attributes, job)
    names = _names(attributes, array.shape[1], "attributes", job)
    if attributes is None:
        names = [f"column {name}" for name in names]
    if job.options.layout is None and not job.options.columns and array.dtype.kind in "biuf":
        # In a matrix of numbers every column is a property.
        objects = _names(objects, len(array), "objects", job)
    return _columns(names, array.T, len(array), objects, job)


def _frame(frame: Any, objects: Names, attributes: Names, job: Job) -> Context | TriadicContext:
    height, width = frame.shape
    names = _names(frame.columns if attributes is None else attributes, width, "attributes", job)
    if not hasattr(frame, "iloc"):
        return _columns(names, frame.get_columns(), height, objects, job)
    index = frame.index
    if objects is None and (index.name is not None or index.dtype.kind not in "iu"):
        objects = index
    return _columns(names, (frame.iloc[:, at] for at in range(width)), height, objects, job)


def _columns(
    names: list[str], columns: Iterable[Any], height: int, objects: Names, job: Job
) -> Context | TriadicContext:
    if objects is None or job.options.layout in ("pairs", "triples"):
        return read_columns(names, columns, height, job)
    rows, options = _names(objects, height, "objects", job), job.options
    job.options = replace(options, layout=options.layout or "table")
    context = read_columns(names, columns, height, job, rows)
    job.options = options
    if job.layout == "baskets" and options.names is None:
        return replace(context, objects=job.numbered(rows, "object"))
    return context


def _lists(data: Any, objects: Names, attributes: Names, job: Job) -> Context | TriadicContext:
    if isinstance(data, str | bytes) or not isinstance(data, Iterable):
        raise job.refusal(f"a {type(data).__name__} cannot be read", _KINDS)
    job.forbid("separator encoding sheet", "lists")
    if isinstance(data, Mapping):
        objects, data = data.keys() if objects is None else objects, data.values()
    cells = gather(in_batches(_rows(data, job)), job)
    if not cells.codes.any():
        raise job.refusal("the lists are empty", _KINDS)
    layout = job.options.layout
    if layout == "table" or (layout is None and attributes is not None):
        if (cells.widths != cells.widths[0]).any():
            raise job.refusal("the rows of a table differ in length", "Give each the same cells")
        table = np.array(cells.words, object)[cells.codes].reshape(len(cells), -1)
        if not job.options.header:
            return _array(table, objects, attributes, job)
        return _array(table[1:], objects, table[0], job)
    if layout in ("pairs", "triples"):
        options = job.options
        job.options = replace(options, header=bool(options.header))
        context = arrange(cells, job)
        job.options = options
        return context
    if layout is None and cells.widths.min() == cells.widths.max():
        used = {cells.words[code] for code in np.flatnonzero(cells.counts).tolist()}
        if used <= {"0", "1", "true", "false"}:
            return _lists(
                [cells.row(at) for at in range(len(cells))], objects, counted(cells.widths[0]), job
            )
    job.layout = "baskets"
    baskets = read_baskets(cells, bool(job.options.header), False, job)
    job.header = None
    if objects is None:
        return baskets
    rows = _names(objects, len(baskets.objects), "objects", job)
    return replace(baskets, objects=job.numbered(rows, "object"))


def _rows(data: Iterable[Any], job: Job) -> Iterator[list[str]]:
    for number, row in enumerate(data, 1):
        if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
            raise job.refusal(f"a {type(row).__name__} is not a list of items", _KINDS, number)
        yield list(map(text_of, row))
