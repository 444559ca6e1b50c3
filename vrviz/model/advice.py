"""What the triclusters suggest to one user, and what the analyst's verdicts say of the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from vrviz.model.board import Board
from vrviz.model.clusters import Kept
from vrviz.model.jobs import Derived, Jobs
from vrviz_engine.bits import Floats
from vrviz_engine.progress import Progress
from vrviz_engine.session.boxes import Box
from vrviz_engine.session.history import Step
from vrviz_engine.triadic.recommender import recommend
from vrviz_engine.triadic.verdicts import rank_by_verdicts


@dataclass(frozen=True)
class Suggestion:
    #: 1 for an attribute, 2 for a condition.
    axis: int
    member: int
    score: float
    reason: Box


@dataclass(frozen=True, eq=False)
class Suggestions:
    user: int
    items: tuple[Suggestion, ...]


@dataclass(frozen=True, eq=False)
class Guesses:
    kept: Kept
    #: For each kept cluster, how likely the analyst is to find it meaningful.
    chances: Floats
    #: The unjudged one that the model is least sure of.
    doubtful: Box | None


class Advice:
    def __init__(self, board: Board, jobs: Jobs) -> None:
        self.user: int | None = None
        self.suggestions = Derived[Suggestions](jobs, hasty=True)
        self.guesses = Derived[Guesses | None](jobs, hasty=True)
        self._verdicts = Derived[Mapping[Box, bool]](jobs)
        self._board = board

    @property
    def verdicts(self) -> Mapping[Box, bool]:
        return self._verdicts.value or {}

    def update(self, kept: Kept | None, judged: Step | None) -> None:
        if judged is not None:
            self._verdicts.want(judged, lambda _: judged.verdicts())
        if kept is None:
            return
        if self.user is None:
            self.suggestions.drop()
        else:
            self.suggestions.want((kept, self.user), partial(self._suggest, kept, self.user))
        if verdicts := self.verdicts:
            self.guesses.want((kept, verdicts), partial(_guess, kept, verdicts))
        else:
            self.guesses.drop()

    def _suggest(self, kept: Kept, user: int, _: Progress) -> Suggestions:
        found = recommend(self._board.dataset.context, kept.clusters, kept.indices, user)
        items = (
            Suggestion(axis, item.position, item.score, kept.clusters[item.reason])
            for axis, items in enumerate((found.attributes, found.conditions), 1)
            for item in items
        )
        return Suggestions(user, tuple(items))


def _guess(kept: Kept, verdicts: Mapping[Box, bool], progress: Progress) -> Guesses | None:
    ranking = rank_by_verdicts(kept.clusters, kept.indices, verdicts, progress)
    if ranking is None:
        return None
    doubtful = None if ranking.least_sure is None else kept.clusters[ranking.least_sure]
    return Guesses(kept, ranking.probability, doubtful)
