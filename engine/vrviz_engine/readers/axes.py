"""Turn a column of word codes into an axis: its names in order, and each cell's position."""

import heapq
from itertools import islice

import numpy as np

from vrviz_engine.context import Indices
from vrviz_engine.readers.cells import JOINT, paced, shown
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import natural

#: Names are sorted in runs of this many, as a sort lets no other thread run and sees no cancel.
_RUN = 16_384


def in_file_order(words: list[str], codes: Indices) -> tuple[list[str], Indices]:
    first = np.full(len(words), len(codes))
    np.minimum.at(first, codes, np.arange(len(codes)))
    order = np.argsort(first, kind="stable")[: np.count_nonzero(first < len(codes))]
    return _axis(words, order.tolist(), codes)


def in_natural_order(words: list[str], codes: Indices, job: Job) -> tuple[list[str], Indices]:
    used = np.zeros(len(words), bool)
    used[codes] = True
    keyed = ((*natural(words[code]), code) for code in paced(np.flatnonzero(used).tolist(), job))
    runs = list(iter(lambda: sorted(islice(keyed, _RUN)), []))
    return _axis(words, [code for _, _, code in paced(heapq.merge(*runs), job)], codes)


def _axis(words: list[str], order: list[int], codes: Indices) -> tuple[list[str], Indices]:
    positions = np.zeros(len(words), np.int32)
    positions[order] = np.arange(len(order))
    names = [words[code] for code in order]
    return [shown(name) if JOINT in name else name for name in names], positions[codes]
