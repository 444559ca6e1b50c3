"""Typed columns, from a pandas or polars frame or an array, read as a file with a header is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from vrviz_engine.context import Context, Indices, TriadicContext
from vrviz_engine.readers import limits
from vrviz_engine.readers.arrange import arrange
from vrviz_engine.readers.cells import Cells, Vocabulary, paced, text_of
from vrviz_engine.readers.job import Job


def read_columns(
    names: Sequence[str],
    columns: Iterable[Any],
    height: int,
    job: Job,
    objects: Sequence[str] | None = None,
) -> Context | TriadicContext:
    """Each of `columns` is a numpy array, or a pandas or polars series."""
    job.forbid("separator encoding sheet" + " header" * (not job.options.header), "typed columns")
    job.limit(height * len(names), limits.CELLS, "cells")
    if not height or not any(names):
        raise job.refusal("it has no rows or no named columns", "Check how it was made")
    job.unit = "row"
    vocabulary = Vocabulary()
    codes = np.empty((height + 1, len(names)), np.int32)
    codes[0] = vocabulary.encode(names)
    for place, column in enumerate(columns):
        job.progress.report("Reading", place / len(names))
        codes[1:, place] = _encode(column, vocabulary, job)
    words, settled = vocabulary.settle(codes.ravel(), job)
    cells = Cells(words, settled, np.arange(height + 2) * len(names), np.arange(height + 1))
    options = job.options
    job.options = replace(options, header=True)
    context = arrange(cells, job, objects=objects)
    job.options, job.header = options, None
    return context


def _encode(column: Any, vocabulary: Vocabulary, job: Job) -> Indices:
    kind = str(column.dtype).lower()
    if kind.startswith(("bool", "int", "uint", "float")):
        array = np.asarray(column)
        # Whole numbers with gaps would come as floats, which round long identifiers.
        if array.ndim == 1 and array.dtype.kind in ("f" if kind.startswith("float") else "biu"):
            distinct, places = np.unique(array, return_inverse=True)
            return vocabulary.encode(map(text_of, paced(distinct, job)))[places]
    cells = column if isinstance(column, np.ndarray) else column.to_list()
    return vocabulary.encode(map(text_of, paced(cells, job)))
