"""The clusters behind the floor's map, and the lists that a person asks of them."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

import numpy as np

from vrviz import text
from vrviz.model.board import Board
from vrviz.model.jobs import Derived, Jobs
from vrviz.model.targets import Cell
from vrviz_engine.context import Indices
from vrviz_engine.progress import Progress
from vrviz_engine.settings import Settings
from vrviz_engine.triadic.clusters import Clusters
from vrviz_engine.triadic.filters import keep, why_empty
from vrviz_engine.triadic.maps import holding
from vrviz_engine.triadic.primes import biclusters
from vrviz_engine.triadic.triconcepts import triconcepts

#: A cell's triconcepts beyond this many are no list that anyone reads.
MOST_TRICONCEPTS = 100_000


class Ask(Enum):
    ALL = auto()
    HOLDING = auto()
    TRICONCEPTS = auto()


@dataclass(frozen=True, eq=False)
class Kept:
    """Some of a collection, best first."""

    clusters: Clusters
    indices: Indices
    #: What they are, or why there are none.
    summary: str

    def biggest(self) -> int | None:
        if not self.indices.size:
            return None
        return int(self.indices[self.clusters.volume[self.indices].argmax()])


class ClusterMap:
    def __init__(self, board: Board, jobs: Jobs) -> None:
        self.noun = "bicluster" if board.triples is None else "tricluster"
        #: The least density while its slider is held; it becomes a setting on release.
        self.trial: float | None = None
        self.asked: tuple[Ask, Cell | None] | None = (Ask.ALL, None) if board.triples else None
        #: Whether to select the biggest of the list once it is there.
        self.highlight = False
        self.all = Derived[Clusters](jobs)
        self.kept = Derived[Kept](jobs)
        self.listed = Derived[Kept](jobs, hasty=True)
        self._board = board

    def update(self, settings: Settings, needed: bool) -> None:
        if not needed and self.asked is None:
            return
        self.all.want(None, self._mine)
        if (clusters := self.all.value) is None:
            return
        density = settings.min_density if self.trial is None else self.trial
        sizes = settings.min_objects, settings.min_attributes, settings.min_conditions
        self.kept.want(
            (density, sizes, settings.merge),
            lambda progress: self._keep(clusters, replace(settings, min_density=density), progress),
        )
        if (kept := self.kept.value) is not None and self.asked is not None:
            ask, cell = self.asked
            key = ask, cell, None if ask is Ask.TRICONCEPTS else kept
            self.listed.want(key, partial(self.answer, kept, ask, cell))

    def _mine(self, progress: Progress) -> Clusters:
        board = self._board
        if board.triples is None:
            return biclusters(board.table.context, progress)
        return board.triples.mine(progress)

    def _keep(self, clusters: Clusters, settings: Settings, progress: Progress) -> Kept:
        indices = keep(clusters, settings, progress)
        summary = f"{indices.size:,} of {text.counted(len(clusters), self.noun)}"
        return Kept(
            clusters, indices, summary if indices.size else why_empty(clusters, settings) or ""
        )

    def answer(self, kept: Kept, ask: Ask, cell: Cell | None, progress: Progress) -> Kept:
        board = self._board
        if cell is None:
            return kept
        where = f"{board.rows.names[cell.row]} × {board.columns.names[cell.column]}"
        if ask is Ask.TRICONCEPTS and board.triples is not None:
            spot, context = (cell.row, cell.column), board.triples.context
            found = triconcepts(context, progress, MOST_TRICONCEPTS, plane=board.plane, cell=spot)
            summary = f"{text.counted(len(found), 'triconcept')} at {where}"
            partial_note = "; the search was cut short, so there may be more" * found.partial
            return Kept(found, np.arange(len(found), dtype=np.int32), summary + partial_note)
        indices = holding(kept.clusters, kept.indices, board.plane, cell.row, cell.column)
        return Kept(kept.clusters, indices, f"{text.counted(indices.size, self.noun)} at {where}")
