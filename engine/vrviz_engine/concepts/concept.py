"""A formal concept, and its value under each measure."""

import numpy as np

from vrviz_engine.concepts.pseudo import weights
from vrviz_engine.concepts.search import union_size, value
from vrviz_engine.concepts.table import Table, extent_of, intent_of
from vrviz_engine.context import Indices
from vrviz_engine.measures import Measure
from vrviz_engine.session.boxes import Box


class Concept(Box):
    """Keeps only its intent: a long history holds thousands of rivals that nobody opens."""

    __slots__ = ("_table", "intent")

    def __init__(self, table: Table, intent: Indices, size: int) -> None:
        self._table = table
        self.intent = intent
        self.key = intent.tobytes()
        self.sizes = (size, intent.size)

    @classmethod
    def closing(cls, table: Table, attributes: Indices) -> Concept:
        """The closure of `attributes`, which at least one object has all of."""
        extent = extent_of(table, attributes)
        return cls(table, intent_of(table, extent), extent.size)

    @property
    def extent(self) -> Indices:
        return extent_of(self._table, self.intent)

    @property
    def sets(self) -> tuple[Indices, ...]:
        return self.extent, self.intent

    def members(self, axis: int) -> Indices:
        return self.intent if axis else self.extent


def measure_set(
    table: Table, measure: Measure, attributes: Indices, size: int, new: int = 0
) -> float | None:
    """The value (for lift, its logarithm) of `attributes`, which `size` objects share.

    None where it would say nothing: a correlation among fewer than two attributes, once those
    that every object has are left out.
    """
    n = table.starts.size - 1
    supports = table.column_starts[attributes + 1] - table.column_starts[attributes]
    measured, supports = attributes[supports < n], supports[supports < n]
    if measure.has_threshold and measured.size < 2:
        return None
    union = 0
    if measure is Measure.BOND:
        scratch = np.zeros(table.bits.shape[1], np.uint64)
        union = union_size(table, measured, measured.size, scratch)
    return value(
        measure.code,
        n,
        size,
        attributes.size,
        measured.size,
        int(supports.min(initial=n)),
        int(supports.max(initial=0)),
        float(weights(measure, n, supports).sum()),
        union,
        new,
    )
