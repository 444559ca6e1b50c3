"""Formal Concept Analysis by brute force, over Python sets. It imports nothing from the engine.

A concept is named by its intent, a sorted tuple.
"""

import math
import random
from fractions import Fraction
from functools import cached_property, cmp_to_key
from itertools import combinations, product
from statistics import median

import numpy as np
from scipy.optimize import LinearConstraint, milp

SHARES = ("bond", "all-confidence", "any-confidence", "confidence")


class Truth:
    def __init__(self, rows, width):
        self.rows, self.width = [frozenset(row) for row in rows], width
        columns = [set() for _ in range(width)]
        for g, row in enumerate(self.rows):
            for m in row:
                columns[m].add(g)
        self.columns = [frozenset(column) for column in columns]
        self.couples = frozenset((g, m) for g, row in enumerate(self.rows) for m in row)

    def extent(self, attributes):
        return frozenset.intersection(*sorted((self.columns[m] for m in attributes), key=len))

    def intent(self, objects):
        return tuple(sorted(frozenset.intersection(*(self.rows[g] for g in objects))))

    def cells(self, intent):
        return frozenset(product(self.extent(intent), intent))

    @cached_property
    def concepts(self):
        """Each concept's cells. The intents are all the intersections of rows."""
        intents = set()
        for row in set(self.rows):
            intents |= {row} | {row & other for other in intents}
        return {b: self.cells(b) for b in sorted(tuple(sorted(b)) for b in intents if b)}

    def allowed(self, rejected=(), min_objects=1, min_attributes=1):
        return [
            b
            for b, cells in self.concepts.items()
            if b not in rejected and len(b) >= min_attributes and len(cells) >= min_objects * len(b)
        ]

    def measured(self, attributes):
        return [m for m in attributes if len(self.columns[m]) < len(self.rows)]

    def correlation(self, measure, attributes):
        n, size = len(self.rows), len(self.extent(attributes))
        columns = [self.columns[m] for m in attributes]
        supports = [len(column) for column in columns]
        if measure == "bond":
            return Fraction(size, len(frozenset.union(*columns)))
        if measure == "all-confidence":
            return Fraction(size, max(supports))
        if measure == "any-confidence":
            return Fraction(size, min(supports))
        if measure == "confidence":
            return sum(Fraction(size, support) for support in supports) / len(supports)
        return math.log(size * n ** (len(supports) - 1)) - math.log(math.prod(supports))

    def auto_threshold(self, measure):
        if measure not in SHARES:
            return 1.0 if measure == "lift" else None
        telling = [m for m in self.measured(range(self.width)) if self.columns[m]]
        values = []
        for m in telling:
            pairs = (self.correlation(measure, (m, other)) for other in telling if other != m)
            values += [max(pairs, default=0)] * len(self.columns[m])
        return min(0.5, float(median(values))) if values else 0.5

    def pertinence(self, measure, threshold, intent, uncovered):
        """The pertinence, and whether it is the concept's own score."""
        size = len(self.concepts[intent]) // len(intent)
        if measure == "gain":
            return size * len(intent) - size - len(intent), True
        if measure == "coverage":
            return len(self.concepts[intent] & uncovered), True
        if len(self.measured(intent)) < 2:
            return math.log(threshold) if measure == "lift" else threshold, False
        return float(self.correlation(measure, self.measured(intent))), True

    def ranking(self, intents, measure, threshold, uncovered):
        """Rows of intent, pertinence, whether it is scored, and new couples; best first."""

        def order(a, b):
            slack = 1e-9 * (1 if measure == "lift" else max(abs(a[1]), abs(b[1])))
            if abs(a[1] - b[1]) > slack:
                return b[1] - a[1]
            return b[3] - a[3] or (-1 if a[0] < b[0] else 1)

        rows = [
            (
                b,
                *self.pertinence(measure, threshold, b, uncovered),
                len(self.concepts[b] & uncovered),
            )
            for b in intents
        ]
        return sorted(rows, key=cmp_to_key(order))

    @cached_property
    def orders(self):
        def crosses(couple):
            g, m = couple
            return sum(len(self.rows[h] & self.rows[g]) for h in self.columns[m])

        by_rows = sorted(self.couples)
        return {"rows": by_rows, "support": sorted(by_rows, key=lambda couple: -crosses(couple))}

    def grecond(self, uncovered):
        """The intent that GreConD grows."""
        intent, gain = (), 0
        while True:
            best = intent
            for m in range(self.width):
                if m not in intent and (extent := self.extent((*intent, m))):
                    closure = self.intent(extent)
                    if (new := len(self.cells(closure) & uncovered)) > gain:
                        best, gain = closure, new
            if best == intent:
                return intent
            intent = best

    def fewest(self, wanted, intents):
        """The fewest of `intents` that cover all that they can of `wanted`."""
        rows = [[couple in self.concepts[b] for b in intents] for couple in wanted]
        rows = [row for row in rows if any(row)]
        if not rows:
            return 0
        ones = np.ones(len(intents))
        result = milp(ones, integrality=ones, constraints=LinearConstraint(np.array(rows), 1))
        assert result.success
        return round(result.fun)

    def is_concept(self, extent, intent):
        return self.extent(intent) == frozenset(extent) and self.intent(extent) == tuple(intent)

    def are_isolated(self, couples):
        """Whether these are couples of the table, no two of which fit in one concept."""
        return self.couples.issuperset(couples) and not any(
            a in self.rows[h] and b in self.rows[g] for (g, a), (h, b) in combinations(couples, 2)
        )


def random_table(seed):
    """A small table of one of several shapes, with the oddities that real ones have."""
    rng = random.Random(seed)
    shape = seed % 5
    if shape == 0:  # wider than a word
        height, chances = rng.randint(1, 6), [rng.uniform(0.5, 0.95)] * rng.randint(65, 90)
    elif shape == 1:  # taller than a word, with columns too rare to be kept as bits
        height = rng.randint(100, 200)
        chances = [rng.choice([0.015, 0.025, 0.3, 0.7]) for _ in range(rng.randint(4, 9))]
    else:
        height = rng.randint(2, 12)
        chances = [rng.uniform(0.2, 0.85)] * rng.randint(2, 10)
    columns = [[rng.random() < chance for _ in range(height)] for chance in chances]
    for odd in [True] * height, [False] * height, rng.choice(columns), rng.choice(columns):
        if rng.random() < 0.3:
            columns.insert(rng.randint(0, len(columns)), odd)
    rows = [[m for m, column in enumerate(columns) if column[g]] for g in range(height)]
    for odd in [], rng.choice(rows):
        if rng.random() < 0.25:
            rows.insert(rng.randint(0, len(rows)), odd)
    return Truth(rows, len(columns))


def dense_table(seed, height, width, chance):
    rng = random.Random(seed)
    return Truth([[m for m in range(width) if rng.random() < chance] for _ in range(height)], width)


EDGES = {
    "no objects": Truth([], 3),
    "no attributes": Truth([[], []], 0),
    "nothing at all": Truth([], 0),
    "no crosses": Truth([[], []], 2),
    "one cross": Truth([[0]], 1),
    "one row": Truth([[0, 2, 3]], 5),
    "one column": Truth([[0], [], [0]], 1),
    "full": Truth([range(70)] * 130, 70),
    "diagonal": Truth([[g] for g in range(70)], 70),
    "all but the diagonal": Truth([set(range(6)) - {g} for g in range(6)], 6),
    "stairs": Truth([range(g + 1) for g in range(0, 66, 5)], 66),
    "exactly a word each way": Truth([range(g % 3, 64, g % 2 + 1) for g in range(64)], 64),
}
