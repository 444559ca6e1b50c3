"""Brief animation between two sketches."""

from __future__ import annotations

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
        self.rows: Rows = np.zeros((0, width), np.float32)
        self.keys: list[Hashable] = []
        self.moving = False
        self._absent = np.ones(width, np.float32)
        self._absent[list(absent)] = 0
        self._seconds = max(seconds, 1e-6)
        self._start = self._end = self.rows
        self._goal: Mapping[Hashable, Sequence[float]] = {}
        self._elapsed = 0.0

    def aim(self, goal: Mapping[Hashable, Sequence[float]], at_once: bool = False) -> None:
        """`at_once` skips the glide, unless one is under way."""
        if goal == self._goal:
            return
        elapsed = self._seconds if at_once and not self.moving else 0.0
        before = {key: i for i, key in enumerate(self.keys)}
        # What was dying already goes at once, so that quick changes do not pile up.
        dying = [key for key in self._goal if key not in goal]
        self.keys = [*goal, *dying]
        sources = np.array([before.get(key, -1) for key in self.keys], np.int64)
        wanted = np.array(list(goal.values()), np.float32).reshape(-1, self._absent.size)
        self._end = np.concatenate([wanted, self.rows[sources[len(goal) :]] * self._absent])
        self._start = self._end * self._absent
        self._start[sources >= 0] = self.rows[sources[sources >= 0]]
        self.rows, self._goal, self._elapsed, self.moving = self._start, goal, elapsed, True

    def step(self, seconds: float) -> bool:
        """Move on, and say whether `rows` has changed."""
        if not self.moving:
            return False
        self._elapsed += seconds
        if self._elapsed < self._seconds:
            share = np.float32(ease(self._elapsed / self._seconds))
            self.rows = self._start + (self._end - self._start) * share
        else:
            self.rows, self.keys = self._end[: len(self._goal)], self.keys[: len(self._goal)]
            self.moving = False
        return True
