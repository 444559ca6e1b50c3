"""What the table panel lists: its tab, search and sort, and the rows that come of them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import compress

from vrviz.model import listings
from vrviz.model.jobs import Derived, Jobs
from vrviz.model.listings import Listing, arrange
from vrviz.model.study import Study
from vrviz_engine.context import Indices


class Tab(StrEnum):
    LANE = "Lane"
    COVER = "Cover"
    RULES = "Rules"
    CLUSTERS = "Clusters"
    SUGGESTED = "Suggested"
    NAMES = "Names"


@dataclass(frozen=True, eq=False)
class Rows:
    tab: Tab
    listing: Listing
    order: Indices


@cache
def _tabs(lane: bool, rules: bool, clusters: bool, suggested: bool) -> tuple[Tab, ...]:
    return tuple(compress(Tab, (lane, True, rules, clusters, suggested, True)))


class Table:
    def __init__(self, study: Study, jobs: Jobs) -> None:
        self.tab = Tab.LANE
        self.query = ""
        #: The column to sort by, and whether downwards. None keeps the listing's own order.
        self.sort: tuple[int | None, bool] = None, False
        self.rows = Derived[Rows](jobs, hasty=True)
        self._study = study
        self._listing = Derived[tuple[Tab, Listing]](jobs)
        self._finished = False

    @property
    def tabs(self) -> tuple[Tab, ...]:
        study = self._study
        return _tabs(
            not study.finished,
            study.board.of_concepts,
            study.map.asked is not None,
            study.advice.user is not None,
        )

    def show(self, tab: Tab) -> None:
        if tab is not self.tab:
            self.tab, self.query, self.sort = tab, "", (None, False)

    def update(self) -> None:
        study = self._study
        if self._finished and not study.finished and self.tab is Tab.COVER:
            self.show(Tab.LANE)
        self._finished = study.finished
        if self.tab not in (tabs := self.tabs):
            self.show(tabs[0])
        tab = self.tab
        if source := self._source():
            key, build = source
            self._listing.want((tab, key), lambda _: (tab, build()))
        if (listed := self._listing.value) is not None:
            query, sort = self.query, self.sort
            self.rows.want(
                (listed[1], query, sort),
                lambda job: Rows(*listed, arrange(study.board, listed[1], query, *sort, job)),
            )

    def _source(self) -> tuple[object, Callable[[], Listing]] | None:
        """What the tab's listing depends on, and how to build it; None until that is ready."""
        study, board, cover = self._study, self._study.board, self._study.cover.value
        match self.tab:
            case Tab.LANE:
                lane = (study.cone and study.lane_of(study.cone)) or study.snapshot.lane
                return (study.snapshot, lane.iteration), lambda: listings.of_lane(board, lane)
            case Tab.COVER if cover:
                return cover, lambda: listings.of_cover(board, cover)
            case Tab.RULES:
                charts, boxes = study.charts.shown, cover.boxes if cover else ()
                return charts, lambda: listings.of_rules(board, charts, boxes)
            case Tab.CLUSTERS if kept := study.map.listed.value:
                guesses = study.advice.guesses.value
                return (kept, guesses), lambda: listings.of_clusters(board, kept, guesses)
            case Tab.SUGGESTED if suggestions := study.advice.suggestions.value:
                return suggestions, lambda: listings.of_suggestions(board, suggestions)
            case Tab.NAMES:
                proposing = study.proposal is not None
                return proposing, lambda: listings.of_names(board, proposing)
        return None
