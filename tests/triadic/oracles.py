"""The definitions, cell by cell, in plain Python."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np

from vrviz_engine.context import Context, TriadicContext


def from_cube(cube):
    names = [
        [f"{letter}{x}" for x in range(n)] for letter, n in zip("gmb", cube.shape, strict=False)
    ]
    if cube.ndim == 2:
        return Context.from_couples(*names, *np.nonzero(cube))
    return TriadicContext(*names, np.argwhere(cube).astype(np.int32))


def random_case(seed, rank=3, longest=6):
    """A small context and its tuples. Every third one has its names far apart on long axes."""
    random = np.random.default_rng(seed)
    small = random.random(random.integers(1, longest + 1, rank)) < random.uniform(0.1, 0.9)
    small.flat[random.integers(small.size)] = True
    cube = small
    if seed % 3 == 0:
        cube = np.zeros((70, 140, 66)[:rank], bool)
        spots = zip(cube.shape, small.shape, strict=True)
        cube[np.ix_(*(random.choice(n, size, replace=False) for n, size in spots))] = small
    return from_cube(cube), set(map(tuple, np.argwhere(cube).tolist()))


def scattered(shape, count, power, seed=0):
    """A context of random cells and its tuples. With a `power` above 1, a few names have most."""
    spots = np.random.default_rng(seed).random((count, len(shape))) ** power * shape
    cube = np.zeros(shape, bool)
    cube[tuple(spots.astype(int).T)] = True
    return from_cube(cube), set(map(tuple, np.argwhere(cube).tolist()))


def plain(box):
    return tuple(tuple(members.tolist()) for members in box.sets)


def cells(sets):
    return set(product(*sets))


def density(sets, data):
    return Fraction(len(cells(sets) & data), len(cells(sets)))


def prime(element, data):
    def along(axis):
        rest = element[:axis] + element[axis + 1 :]
        return tuple(sorted(t[axis] for t in data if t[:axis] + t[axis + 1 :] == rest))

    return tuple(map(along, range(len(element))))


def maximal_boxes(data):
    used = [sorted({t[axis] for t in data}) for axis in range(3)]

    def subsets(names):
        return [s for size in range(len(names)) for s in combinations(names, size + 1)]

    def widest(sets, axis):
        return tuple(x for x in used[axis] if cells((*sets[:axis], [x], *sets[axis + 1 :])) <= data)

    found = set()
    for extent, intent in product(subsets(used[0]), subsets(used[1])):
        box = extent, intent, widest((extent, intent, ()), 2)
        if box[2] and widest(box, 0) == extent and widest(box, 1) == intent:
            found.add(box)
    return found


def jaccard(a, b):
    return Fraction(len(set(a) & set(b)), len(set(a) | set(b)))


def owned(user, data):
    rank = len(next(iter(data)))
    return [{t[axis] for t in data if t[0] == user} for axis in range(1, rank)]
