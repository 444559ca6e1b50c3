"""A cross table as something to cover with concepts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vrviz_engine.bits import Words
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.concepts.grecond import GreConD
from vrviz_engine.concepts.minimum.plan import plan
from vrviz_engine.concepts.optcover import OptCover
from vrviz_engine.concepts.survey import Survey, survey
from vrviz_engine.concepts.table import Table, concept_footprint, extent_of, index, intent_of
from vrviz_engine.context import Context, Offsets
from vrviz_engine.errors import CommandError, InputError
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box, Element, Footprint, Plan, Strategy
from vrviz_engine.settings import Method, Order, Settings


class ConceptGround:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.axes = context.axes
        self._survey: Survey | None = None

    @cached_property
    def table(self) -> Table:
        return index(self.context)

    @property
    def addresses(self) -> Offsets:
        return self.table.addresses

    @cached_property
    def universal(self) -> NDArray[np.bool_]:
        """Per attribute, whether every object has it. Those say nothing about any concept."""
        return np.equal(self.table.supports, len(self.context.objects))

    def footprint(self, box: Box) -> Footprint:
        return concept_footprint(self.table, box.members(1))

    def close(self, attributes: Sequence[int]) -> Concept:
        names = self.context.attributes
        if not len(attributes):
            raise CommandError("Choose at least one attribute to propose a concept.")
        if not all(0 <= m < len(names) for m in attributes):
            raise CommandError(f"Attribute positions run from 0 to {len(names) - 1}.")
        chosen = np.array(attributes, np.int32)
        if not extent_of(self.table, chosen).size:
            listed = ", ".join(names[m] for m in attributes)
            raise CommandError(f"No object has all of these: {listed}.")
        return Concept.closing(self.table, chosen)

    def box(self, sets: Sequence[Sequence[int]]) -> Concept:
        intent = extent = np.empty(0, np.int32)
        if (
            len(sets) == 2
            and len(sets[1])
            and 0 <= min(sets[1]) <= max(sets[1]) < len(self.axes[1])
        ):
            intent = np.array(sets[1], np.int32)
            extent = extent_of(self.table, intent)
        closed = extent.size and intent_of(self.table, extent).tobytes() == intent.tobytes()
        if not (closed and extent.tolist() == list(sets[0])):
            raise InputError("these objects and attributes are not a concept of the table")
        return Concept(self.table, intent, extent.size)

    def strategy(self, settings: Settings, uncovered: Words, progress: Progress) -> Strategy:
        if settings.strategy is not Method.OPTCOVER:
            # `minimum` offers from its plan, and needs this only to rate other concepts.
            return GreConD(self.table, settings, uncovered)
        if self._survey is None:
            self._survey = survey(self.table, progress)
        threshold = settings.threshold
        if threshold is None and settings.measure.has_threshold:
            threshold = self._survey.thresholds.get(settings.measure, 1.0)
        order = self._survey.order if settings.order is Order.SUPPORT else None
        return OptCover(self.table, order, threshold, settings, uncovered)

    def plan(
        self,
        settings: Settings,
        uncovered: Words,
        kept: int,
        rejected: frozenset[Box],
        skipped: frozenset[Element],
        progress: Progress,
    ) -> Plan:
        return plan(self.table, settings, uncovered, kept, rejected, skipped, progress)
