"""Split a large text with polars, which makes no Python object for a cell and frees the GIL."""

from __future__ import annotations

import numpy as np
import polars as pl

from vrviz_engine.readers import limits
from vrviz_engine.readers.cells import Cells, Vocabulary, offsets
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import clean
from vrviz_engine.readers.text import blocks_of

_BLOCK = 1 << 21
_WORDS = 10_000


def split_in_bulk(text: str, separator: str, first: int, job: Job) -> Cells | None:
    """None if quotes do more than wrap plain cells: that takes a CSV reader."""
    kind = pl.Categorical(pl.Categories.random())
    parts, widths, total = [], [], 0
    for block in blocks_of(text, job, _BLOCK):
        lines = pl.Series([block.removesuffix("\n")]).str.split("\n").explode()
        rows = lines.str.extract_all(r"\S+") if separator == " " else lines.str.split(separator)
        widths.append(rows.list.len().to_numpy())
        total += int(np.maximum(widths[-1], 1).sum())
        job.limit(total, limits.CELLS, "cells")
        parts.append(rows.filter(widths[-1] > 0).explode().cast(kind))
    distinct = pl.concat(parts).unique()
    words = distinct.cast(pl.String)
    if (words.str.contains('"') & ~words.str.contains('^ *"[^"]*" *$')).any():
        return None
    words = words.str.replace_all('"', "")
    numbers = distinct.to_physical().to_numpy()
    recoded = np.zeros(int(numbers.max(initial=0)) + 1, np.int32)
    vocabulary = Vocabulary()
    for start in range(0, len(words), _WORDS):
        job.progress.check()
        batch = slice(start, start + _WORDS)
        recoded[numbers[batch]] = vocabulary.encode(map(clean, words[batch].to_list()))
    codes = np.concatenate([recoded[part.to_physical().to_numpy()] for part in parts])
    starts = offsets(np.concatenate(widths))
    return Cells(vocabulary.words(), codes, starts, np.arange(first, first + len(starts) - 1))
