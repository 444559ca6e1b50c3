"""A pool of distinct sets on one axis. Boxes name their sets by number, and so share them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import SPREAD, Flags, Words, kernel, prefetch
from vrviz_engine.context import Indices, Offsets
from vrviz_engine.progress import Progress

#: Kernels cast their numbers, so that a callee is compiled for one type only.
Whole = int | np.integer[Any]


class Lists(NamedTuple):
    """List `i` is `items[starts[i]:starts[i + 1]]`."""

    starts: Offsets
    items: Indices


class Sets:
    """Distinct, non-empty, ascending lists of positions on an axis of `width` names."""

    def __init__(self, lists: Lists, width: int) -> None:
        self.lists, self.width = lists, width
        self.sizes = np.diff(lists.starts)
        self._packed: dict[int, bytes] = {}

    @classmethod
    def joined(
        cls, pools: Sequence[Sets], numbers: Sequence[Indices]
    ) -> tuple[Sets, NDArray[np.uint32]]:
        """One pool for all axes, laid end to end, and a row of its sets for each box."""
        first_names = np.cumsum([0, *(pool.width for pool in pools)], dtype=np.int32)
        first_sets = np.cumsum([0, *map(len, pools)], dtype=np.int32)
        items = np.concatenate([pool.lists.items + first_names[a] for a, pool in enumerate(pools)])
        starts = np.append(0, np.concatenate([pool.sizes for pool in pools]).cumsum())
        boxes = (np.column_stack(numbers) + first_sets[:-1]).astype(np.uint32)
        return cls(Lists(starts, items), int(first_names[-1])), boxes

    def __len__(self) -> int:
        return self.sizes.size

    def __getitem__(self, number: int) -> Indices:
        starts, items = self.lists
        return items[starts[number] : starts[number + 1]]

    def packed(self, number: int) -> bytes:
        """One set, as the same `bytes` for every box that has it."""
        packed = self._packed.get(number)
        if packed is None:
            packed = self._packed[number] = self[number].tobytes()
        return packed

    @cached_property
    def owners(self) -> Indices:
        """The set that each entry of `lists.items` belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @cached_property
    def holders(self) -> Lists:
        """For each position, the sets that hold it."""
        return group(self.lists.items, self.width, self.owners)

    def overlaps(self, members: Indices) -> Indices:
        """How many of `members` each set holds."""
        counts = np.zeros(len(self), np.int32)
        _tally(*self.holders, np.array(members, np.int32), counts)
        return counts

    def totals(self, values: Offsets) -> Offsets:
        """For each set, the sum of one value for each of its positions."""
        return sums(self.lists.starts, values[self.lists.items])

    def narrowed(self, numbers: Indices) -> tuple[Sets, Indices]:
        """A pool of only the sets in `numbers`, and their numbers in it.

        It goes by size, so that the processor foresees where each loop over a set will end.
        """
        used = np.flatnonzero(np.bincount(numbers, minlength=len(self))).astype(np.int32)
        used = group(self.sizes[used].astype(np.int32), self.width + 1, used).items
        renumbered = np.empty(len(self), np.int32)
        renumbered[used] = np.arange(used.size)
        starts, places = gather(self.lists.starts, used)
        return Sets(Lists(starts, self.lists.items[places]), self.width), renumbered[numbers]


def sums(starts: Offsets, values: NDArray[Any]) -> Offsets:
    """For each list, the sum of one whole value for each of its items."""
    return np.diff(np.append(0, values.cumsum())[starts])


def group(keys: Indices, width: int, values: Indices | None = None) -> Lists:
    """For each key below `width`, the `values` (or places) that have it, in their given order.

    >>> group(np.array([2, 0, 2], np.int32), 3)
    Lists(starts=array([0, 1, 1, 3]), items=array([1, 0, 2], dtype=int32))
    """
    values = np.arange(keys.size, dtype=np.int32) if values is None else values
    lists = Lists(np.zeros(width + 2, np.int64), np.empty(keys.size, np.int32))
    _deal(np.ascontiguousarray(keys), values, *lists)
    return Lists(lists.starts[:-1], lists.items)


def distinct(lists: Lists, progress: Progress | None = None) -> tuple[Lists, Indices]:
    """Each different list once, in order of first appearance, and the number each was given."""
    count, progress = lists.starts.size - 1, progress or Progress()
    found = Lists(np.zeros(count + 1, np.int64), np.empty(lists.items.size, np.int32))
    numbers = np.empty(count, np.int32)
    slots = np.zeros(1 << (2 * count).bit_length(), np.uint64)
    count = _intern(*lists, slots, *found, numbers, progress.flag)
    progress.check()
    return Lists(
        found.starts[: count + 1].copy(), found.items[: found.starts[count]].copy()
    ), numbers


def side_by_side(rows: Indices) -> Lists:
    """The rows of a matrix as lists."""
    return Lists(np.arange(0, rows.size + 1, rows.shape[1]), rows.ravel())


def firsts(numbers: Indices) -> Offsets:
    """Where each of the numbers that `distinct` gave first appears."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))


def gather(starts: Offsets, chosen: Indices | Offsets) -> tuple[Offsets, Offsets]:
    """The starts of some lists when laid in a row, and the places that their items come from.

    >>> gather(np.array([0, 2, 3]), np.array([1, 0]))
    (array([0, 1, 3]), array([2, 0, 1]))
    """
    sizes = starts[chosen + 1] - starts[chosen]
    new = np.append(0, sizes.cumsum())
    return new, np.arange(new[-1]) + np.repeat(starts[chosen] - new[:-1], sizes)


@kernel
def _deal(keys: Indices, values: Indices, starts: Offsets, items: Indices) -> None:
    # Counts go two places late, so that dealing moves each start into its own place.
    for key in keys:
        starts[key + 2] += 1
    for key in range(2, starts.size):
        starts[key] += starts[key - 1]
    for i in range(keys.size):
        items[starts[keys[i] + 1]] = values[i]
        starts[keys[i] + 1] += 1


@kernel
def _tally(starts: Offsets, items: Indices, chosen: Indices, counts: Indices) -> None:
    for i in chosen:
        for p in range(starts[i], starts[i + 1]):
            counts[items[p]] += 1


@kernel
def _intern(
    starts: Offsets,
    items: Indices,
    slots: Words,
    new_starts: Offsets,
    new_items: Indices,
    numbers: Indices,
    cancelled: Flags,
) -> int:
    """A slot holds half a hash above a list's number plus one. Equal hashes decide nothing."""
    count, half = 0, np.uint64(32)
    for i in range(numbers.size):
        code = np.uint64(starts[i + 1] - starts[i])
        for p in range(starts[i], starts[i + 1]):
            code = ((code ^ code >> half) * SPREAD + np.uint64(items[p])) * SPREAD
        numbers[i] = code >> np.uint64(33)
    for i in range(numbers.size):
        if cancelled[0]:
            break
        prefetch(slots, numbers[min(i + 12, numbers.size - 1)] & (slots.size - 1))
        start, size, code = starts[i], starts[i + 1] - starts[i], np.uint64(numbers[i]) << half
        slot, number = numbers[i] & (slots.size - 1), -1
        while slots[slot] and number < 0:
            if slots[slot] >> half == code >> half:
                other = int(np.int64(slots[slot] << half >> half)) - 1
                same = new_starts[other + 1] - new_starts[other] == size
                for p in range(size if same else 0):
                    same &= items[start + p] == new_items[new_starts[other] + p]
                if same:
                    number = other
            slot = (slot + 1) & (slots.size - 1)
        if number < 0:
            number = count
            count += 1
            slots[slot] = code >> half << half | np.uint64(count)
            for p in range(size):
                new_items[new_starts[number] + p] = items[start + p]
            new_starts[count] = new_starts[number] + size
        numbers[i] = number
    return count
