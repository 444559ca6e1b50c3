"""The shots of the tour. Each drives the model as a person would, and says what it finds there.

A shot is a generator. It yields how long to wait, as a share of a shot's time, and goes on once
that has passed and the model has caught up. One with nothing to show ends at once.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from vrviz import text
from vrviz.demo import moves
from vrviz.demo.library import Piece
from vrviz.demo.moves import Move
from vrviz.demo.playlist import ShotName
from vrviz.demo.wording import SILENCE, Wording
from vrviz.inputs.events import Cue
from vrviz.model.board import Board
from vrviz.model.clusters import Kept
from vrviz.model.model import Model
from vrviz.model.targets import LOOSE, Bar, Cone
from vrviz.model.work import Work
from vrviz.scene.layout.lanes import slots
from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress
from vrviz_engine.rules import Rule, RuleFilter, breakers
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Box
from vrviz_engine.triadic.recommender import recommend_all

Waits = Iterator[float]

FOR_TABLES: tuple[ShotName, ...] = ("table", "concept", "concept", "rule", "exception", "fill")
FOR_TRIPLES: tuple[ShotName, ...] = ("map", "tricluster", "tricluster", "recommend")
#: Cones taken at each beat of `fill`. It quickens, and stops there even if the floor is not full.
_BEATS = (*[1] * 10, *[2] * 8, *[4] * 6, *[12] * 8)
#: With names longer than this on average, only so many cones stand, or their labels would crowd.
_LONG_NAME, _FEW_CONES = 12, 7
#: Objects among which the one with the clearest suggestion is sought.
_USERS = 100


def group(wording: Wording, board: Board, box: Box, members: int) -> dict[str, str | int]:
    """The placeholders that describe a box, naming up to `members` of its objects."""
    objects, attributes = (box.members(side).tolist() for side in (0, 1))
    if len(box.sizes) == 2:
        # The rarest traits say most about a group.
        attributes.sort(key=board.table.table.supports.__getitem__)
    return {
        "count": len(objects),
        "members": wording.listed(board.names(box, 0), objects, members),
        "traits": wording.listed(board.names(box, 1), attributes, rest="more-traits"),
    }


def show_fewest(work: Work) -> None:
    """Clear the floor, and cover it with as few cones as the machine can."""

    def search(progress: Progress) -> None:
        for command in commands.GoTo(0), commands.FinishFewest():
            work.keeper.execute(command, progress)

    work.submit(search, long=True)


class Shots:
    """Those of one entry, which is open in `model`."""

    def __init__(
        self,
        model: Model,
        piece: Piece,
        cue: Callable[[Cue], None],
    ) -> None:
        assert model.study is not None
        self._model, self._study, self._board = model, model.study, model.study.board
        self._piece, self._wording, self._cue = piece, piece.wording, cue
        #: Nothing is said between two shots, for the last words no longer fit the picture.
        self.caption = SILENCE
        #: The last move asked for, and how many shots' time it takes.
        self.move: tuple[Move, float] | None = None
        self._told: set[object] = set()

    def all(self) -> Waits:
        usual = FOR_TABLES if self._board.triples is None else FOR_TRIPLES
        names = self._piece.item.entry.shots or usual
        if "tricluster" in names and self._board.triples is None:
            raise InputError("the shot `tricluster` needs triples, and these data are a table.")
        shots: dict[ShotName, Callable[[int], Waits]] = {
            "table": self._table,
            "rivals": self._rivals,
            "concept": self._concept,
            "rule": partial(self._rule, True),
            "exception": partial(self._rule, False),
            "fill": self._fill,
            "fewest": self._fewest,
            "map": self._map,
            "tricluster": self._tricluster,
            "recommend": self._recommend,
        }
        study = self._study
        if np.mean([len(name) for name in self._board.columns.names[:100]]) > _LONG_NAME:
            self._model.work.send(commands.Show(_FEW_CONES))
        for i, name in enumerate(names):
            self.caption = SILENCE
            study.bare = name not in ("rivals", "concept", "fill", "fewest")
            study.floor.as_map = name in ("map", "tricluster", "recommend")
            if name not in ("rule", "exception"):
                study.charts.clear()
            study.hovered = study.advice.user = None
            if name != "tricluster":
                study.select(None)
            yield 0
            yield from shots[name](names[:i].count(name))

    def _say(self, name: str, move: Move, length: float = 1, /, **values: str | int) -> None:
        self.caption, self.move = self._wording.caption(name, **values), (move, length)

    def _table(self, _: int) -> Waits:
        self._say("table", moves.OVER_THE_FLOOR)
        yield 1

    def _rivals(self, _: int) -> Waits:
        study, lane = self._study, self._study.snapshot.lane
        if study.finished or len(lane.candidates) < 2:
            return
        self._say("rivals", moves.ALONG_THE_LANE, 1.2, cones=len(lane.candidates))
        yield 0.2
        for slot in slots(lane):
            study.select(Cone(lane.iteration, slot.candidate.box, lane.step))
            yield 1 / len(lane.candidates)

    def _concept(self, turn: int) -> Waits:
        study = self._study
        if study.finished:
            return
        values = group(self._wording, self._board, study.snapshot.lane.candidates[0].box, 8)
        self._say("concept", moves.AT_THE_LEADER[turn % 2], **values)
        yield 1
        self._accept(1)
        self._cue(Cue.ACCEPT)

    def _accept(self, count: int) -> None:
        keeper = self._model.work.keeper

        def accept(progress: Progress) -> None:
            for _ in range(count):
                if keeper.shown is not None and keeper.shown.snapshot.lane.candidates:
                    keeper.execute(commands.Accept(automatic=True), progress)

        self._model.work.submit(accept)

    def _rule(self, exact: bool, turn: int) -> Waits:
        study = self._study
        if not study.charts.concepts:
            taken = study.cover.value.boxes if study.cover.value else ()
            offered = (candidate.box for candidate in study.snapshot.lane.candidates)
            # A premise of one attribute makes a rule that can be said in a breath.
            study.charts.filter = RuleFilter(max_premise=1)
            for box in [box for box in (*taken, *offered) if box.sizes[1] > 1][:2]:
                study.charts.toggle(box)
            yield 0
        bars = [bar for chart in study.charts.shown for bar, _, _ in chart.bars]
        if (bar := self._telling(bars, exact)) is None:
            return
        rule, board, wording = bar.rule, self._board, self._wording
        self._told.add(frozenset(rule.premise + rule.conclusion))
        broken = breakers(board.table, rule).tolist()
        self._say(
            "rule" if exact else "exception",
            moves.at_the_bars(
                sum(len(chart.premises) for chart in study.charts.shown), turn + exact
            ),
            1.15,
            count=rule.premise_count,
            premise=wording.listed(board.columns.names, rule.premise),
            conclusion=wording.listed(board.columns.names, rule.conclusion),
            kept=rule.count,
            broken=len(broken),
            exceptions=wording.listed(board.rows.names, broken, 8),
        )
        study.select(bar)
        yield 1.15

    def _telling(self, bars: Sequence[Bar], exact: bool) -> Bar | None:
        """The rule that departs most from chance. One that is only a synonym tells nothing."""

        def fits(rule: Rule) -> bool:
            sure = rule.count == rule.premise_count
            fresh = frozenset(rule.premise + rule.conclusion) not in self._told
            synonym = sure and rule.count == rule.conclusion_count
            wanted = sure == exact and rule.confidence >= 0.75 and len(rule.conclusion) == 1
            return wanted and fresh and not synonym

        fitting = (bar for bar in bars if fits(bar.rule))
        return max(fitting, key=lambda bar: bar.rule.leverage, default=None)

    def _fill(self, _: int) -> Waits:
        study = self._study
        for beat, count in enumerate(_BEATS):
            if study.finished:
                break
            self._accept(count)
            yield 0
            self._tally()
            yield max(0.12 * 0.85**beat, 0.035)
        if study.snapshot.acceptances:
            self._tally()
            self._cue(Cue.COMPLETE)
            yield 0.6

    def _tally(self) -> None:
        snapshot = self._study.snapshot
        cones, share = len(snapshot.acceptances), text.percent(snapshot.share)
        self._say("fill", moves.RISING, 2, cones=cones, share=share, facts=snapshot.total)

    def _fewest(self, _: int) -> Waits:
        show_fewest(self._model.work)
        yield 0
        if (bound := self._study.snapshot.bound) is not None:
            self._say("fewest", moves.SETTLING, best=bound.size, bound=bound.lower_bound)
            yield 1

    def _kept(self) -> Kept:
        kept = self._study.map.kept.value
        if kept is None or not kept.indices.size:
            raise InputError(kept.summary if kept else "its clusters could not be mined.")
        return kept

    def _map(self, _: int) -> Waits:
        self._say("map", moves.OVER_THE_FLOOR, clusters=self._kept().indices.size)
        yield 1

    def _tricluster(self, turn: int) -> Waits:
        kept = self._kept()
        # Unfiltered, the densest are single rows, which make no group.
        solid = kept.indices[kept.clusters.sizes[kept.indices].min(axis=1) > 1]
        ranked = solid if solid.size else kept.indices
        if turn >= ranked.size:
            return
        box = kept.clusters[ranked[turn]]
        self._study.select(Cone(LOOSE, box))
        self._say(
            "tricluster",
            moves.ROUND_THE_CUBE[turn % 2],
            1.3,
            kinds=box.sizes[1],
            conditions=self._wording.listed(self._board.names(box, 2), box.members(2).tolist()),
            places=box.sizes[2],
            present=box.count,
            possible=box.volume,
            **group(self._wording, self._board, box, 4),
        )
        self._cue(Cue.SELECT)
        yield 1.3

    def _recommend(self, turn: int) -> Waits:
        study, kept, context = self._study, self._kept(), self._board.dataset.context
        ranked: list[int] = []

        def rank(progress: Progress) -> list[int]:
            users = range(min(len(context.objects), _USERS))
            found = recommend_all(
                context, kept.clusters, kept.indices, 1, False, progress, users=users
            )
            scores = np.array([own.attributes[0].score if own.attributes else 0 for own in found])
            return [user for user in np.argsort(-scores, kind="stable").tolist() if scores[user]]

        self._model.jobs.run(rank, ranked.extend)
        yield 0
        if turn >= len(ranked):
            return
        study.advice.user = ranked[turn]
        yield 0
        if (found := study.advice.suggestions.fresh) is not None:
            self._say(
                "recommend",
                moves.DOWN_ON_THE_FLOOR,
                1.2,
                user=self._wording.name(context.objects[found.user]),
                suggestion=self._wording.name(context.attributes[found.items[0].member]),
            )
            yield 1.2
