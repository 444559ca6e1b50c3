"""Brief animation between two sketches."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]


def ease(share: float) -> float:
    return 1 - (1 - min(max(share, 0.0), 1.0)) ** 3


class Tween:
    """Keyed rows of numbers that glide to new values.

    A row is born, and dies, with the columns `absent` at zero: flat, or clear.
    """

    def __init__(self, width: int, absent: Sequence[int], seconds: float) -> None:
        self.start = self.end = np.zeros((0, width), np.float32)
        self.keys: list[Hashable] = []
        #: The share of the way that is still to go.
        self.left = 0.0
        #: Counts changes to `start`, `end` and `keys`.
        self.version = 0
        self._absent = np.ones(width, np.float32)
        self._absent[list(absent)] = 0
        self._seconds = max(seconds, 1e-6)
        self._goal: Mapping[Hashable, Sequence[float]] = {}
        self._elapsed = 0.0

    @property
    def rows(self) -> Rows:
        return self.end + (self.start - self.end) * np.float32(self.left) if self.left else self.end

    def aim(self, goal: Mapping[Hashable, Sequence[float]], at_once: bool = False) -> None:
        """`at_once` skips the glide, unless one is under way."""
        if goal == self._goal:
            return
        self._elapsed = self._seconds if at_once and not self.left else 0.0
        end = np.array(list(goal.values()), np.float32).reshape(-1, self._absent.size)
        keys, start = list(goal), end
        if self._elapsed < self._seconds:
            rows, before = self.rows, {key: i for i, key in enumerate(self.keys)}
            # What was dying already goes at once, so that quick changes do not pile up.
            keys += [key for key in self._goal if key not in goal]
            sources = np.array([before.get(key, -1) for key in keys], np.int64)
            end = np.concatenate([end, rows[sources[len(goal) :]] * self._absent])
            start = end * self._absent
            start[sources >= 0] = rows[sources[sources >= 0]]
        self.start, self.end, self.keys, self._goal, self.left = start, end, keys, goal, 1.0
        self.version += 1

    def step(self, seconds: float) -> bool:
        """Move on, and say whether `rows` has changed."""
        if not self.left:
            return False
        self._elapsed += seconds
        self.left = 1 - ease(self._elapsed / self._seconds)
        if not self.left and len(self.keys) > (kept := len(self._goal)):
            self.start = self.end = self.end[:kept]
            self.keys, self.version = self.keys[:kept], self.version + 1
        return True
