"""Split a large text as an array of code points, with no Python object for a cell."""

import re

import numpy as np

from vrviz_engine.context import Indices, Offsets
from vrviz_engine.readers import limits
from vrviz_engine.readers.cells import Cells, Vocabulary, offsets, paced
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import clean
from vrviz_engine.readers.text import blocks_of
from vrviz_engine.triadic.sets import Lists, distinct

#: Large enough that most of its words repeat, for each block's distinct ones are all kept.
_BLOCK = 1 << 22
_WORDS = 10_000
_END = ord("\n")
_WRAPPED = re.compile(' *"[^"]*" *')
#: By code point, up to the one after the last blank.
_BLANK = np.array([chr(point).isspace() for point in range(0x3002)])


def split_in_bulk(text: str, separator: str, first: int, job: Job) -> Cells | None:
    """None if quotes do more than wrap plain cells: that takes a CSV reader."""
    # Each block's distinct words, after the empty word, whose code must be 0.
    found = [Lists(np.arange(2), np.array([_END], np.int32))]
    parts, widths, total = [], [], 0
    for block in blocks_of(text, job, _BLOCK):
        words, codes, lengths = _split(block.removesuffix("\n") + "\n", separator)
        total += int(np.maximum(lengths, 1).sum())
        job.limit(total, limits.CELLS, "cells")
        found.append(words)
        parts.append(codes)
        widths.append(lengths)
    sizes = [np.diff(each.starts) for each in found]
    points = np.concatenate([each.items for each in found])
    del found
    spelt, numbers = distinct(Lists(offsets(np.concatenate(sizes)), points))
    if (settled := _settle(spelt, numbers, job)) is None:
        return None
    known, numbers = settled
    for codes, start in zip(parts, np.cumsum(list(map(len, sizes))), strict=False):
        codes[:] = numbers[start:][codes]
    starts = offsets(np.concatenate(widths))
    return Cells(known, np.concatenate(parts), starts, np.arange(first, first + len(starts) - 1))


def _split(block: str, separator: str) -> tuple[Lists, Indices, Offsets]:
    """The distinct cells, each ending in a line break; every cell's number; each line's cells."""
    points = np.frombuffer(block.encode("utf-32-le", "surrogatepass"), np.int32).copy()
    breaks = points == _END
    blanks = separator == " "
    ends = np.flatnonzero(
        _BLANK.take(points, mode="clip") if blanks else breaks | (points == ord(separator))
    )
    points[ends] = _END
    starts, last = np.append(0, ends + 1), np.flatnonzero(breaks[ends])
    words, codes = distinct(Lists(starts, points))
    if blanks:
        filled = np.diff(starts) > 1
        return words, codes[filled], np.diff(filled.cumsum()[last], prepend=0)
    return words, codes, np.diff(last, prepend=-1)


def _settle(spelt: Lists, codes: Indices, job: Job) -> tuple[list[str], Indices] | None:
    """The words without their quotes and outer blanks, and `codes` in terms of them."""
    words, changed = list[str](), False
    for start in range(0, spelt.starts.size - 1, _WORDS):
        job.progress.check()
        span = spelt.starts[start : start + _WORDS + 1]
        text = spelt.items[span[0] : span[-1] - 1].tobytes().decode("utf-32-le", "surrogatepass")
        raw = text.split("\n")
        if '"' in text and not all(_WRAPPED.fullmatch(word) for word in raw if '"' in word):
            return None
        cleaned = list(map(clean, text.replace('"', "").split("\n")))
        changed |= cleaned != raw
        words += cleaned
    if not changed:
        return words, codes
    vocabulary = Vocabulary()
    codes = vocabulary.encode(paced(words, job))[codes]
    return vocabulary.words(), codes
