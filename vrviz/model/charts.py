"""The rule histograms that are open: which rules each shows, and where."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from vrviz.model.board import Board
from vrviz.model.jobs import Derived, Jobs
from vrviz.model.targets import Bar
from vrviz_engine.bits import Floats
from vrviz_engine.measures import Measure
from vrviz_engine.progress import Progress
from vrviz_engine.rules import FIGURES, RuleFilter, Rules, basis, rules_of
from vrviz_engine.rules.rule import REST
from vrviz_engine.session.boxes import Box

#: Blocks side by side; one more closes the oldest.
MOST = 3
PREMISES, CONCLUSIONS = 14, 7
#: What a bar's height or colour can show: a rule's figure, or the concept measure of X ∪ Y.
SCALES = (
    *(name for name in FIGURES if "_" not in name),
    *(f"{measure} of X ∪ Y" for measure in Measure),
)

Side = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Chart:
    """One block of bars. The cover's basis has no concept of its own."""

    concept: Box | None
    rules: Rules
    premises: tuple[Side, ...]
    #: Single attributes, or `(REST,)`.
    conclusions: tuple[Side, ...]
    #: For each bar on show: its target, premise and conclusion.
    bars: tuple[tuple[Bar, int, int], ...]
    heights: Floats
    colours: Floats


class Charts:
    def __init__(self, board: Board, jobs: Jobs) -> None:
        self.concepts: tuple[Box, ...] = ()
        self.show_basis = False
        self.filter = RuleFilter()
        self.height, self.colour = "confidence", "lift"
        self._board = board
        self.found = Derived[tuple[Chart, ...]](jobs, hasty=True)

    @property
    def shown(self) -> tuple[Chart, ...]:
        return self.found.value or ()

    def toggle(self, concept: Box) -> None:
        others = tuple(box for box in self.concepts if box != concept)
        self.concepts = others if concept in self.concepts else (*others, concept)[-MOST:]
        self.show_basis = False

    def clear(self) -> None:
        self.concepts, self.show_basis = (), False

    def update(self, cover: tuple[Box, ...]) -> None:
        concepts = cover if self.show_basis else self.concepts
        key = concepts, self.show_basis, self.filter, self.height, self.colour
        if concepts:
            self.found.want(key, partial(self._chart_all, *key))
        else:
            self.found.drop()

    def _chart_all(
        self,
        concepts: tuple[Box, ...],
        as_basis: bool,
        wanted: RuleFilter,
        height: str,
        colour: str,
        progress: Progress,
    ) -> tuple[Chart, ...]:
        table = self._board.table
        if as_basis:
            rules = basis(table, concepts, progress, wanted)
            return (self._chart(None, rules, concepts, height, colour),)
        return tuple(
            self._chart(box, rules_of(table, [box], wanted, progress), (box,), height, colour)
            for box in concepts
        )

    def _chart(
        self, concept: Box | None, rules: Rules, owners: tuple[Box, ...], height: str, colour: str
    ) -> Chart:
        """Rules claim rows and columns, most confident first, until the block is full."""
        rules = rules.ranked("confidence")
        premises: dict[Side, int] = {}
        conclusions: dict[Side, int] = {}
        chosen, bars = [], []
        first = rules.take(slice(4096))
        for i, (rule, last) in enumerate(zip(first, first.conclusions.tolist(), strict=True)):
            side = (
                (REST,)
                if last == REST and len(rule.conclusion) > 1 and concept
                else rule.conclusion
            )
            fits = rule.premise in premises or len(premises) < PREMISES
            if fits and (side in conclusions or len(conclusions) < CONCLUSIONS):
                x = premises.setdefault(rule.premise, len(premises))
                y = conclusions.setdefault(side, len(conclusions))
                chosen.append(i)
                bars.append((Bar(owners[rules.concept[i]], rule), x, y))
        shown = rules.take(np.array(chosen, np.int64))
        heights, colours = (self._figure(shown, name) for name in (height, colour))
        return Chart(
            concept, rules, tuple(premises), tuple(conclusions), tuple(bars), heights, colours
        )

    def _figure(self, rules: Rules, name: str) -> Floats:
        if name in FIGURES:
            return rules.figure(name)
        measure = Measure(name.split()[0])
        values = rules.measure(self._board.table, measure)
        return np.exp(np.minimum(values, 700)) if measure is Measure.LIFT else values
