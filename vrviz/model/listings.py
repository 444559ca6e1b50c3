"""The rows of the table panel. Only those in view are ever turned into text."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrviz import palette, text
from vrviz.model.advice import Guesses, Suggestions
from vrviz.model.board import Board
from vrviz.model.charts import Chart
from vrviz.model.clusters import Kept
from vrviz.model.cover import Cover
from vrviz.model.facts import rule_text
from vrviz.model.targets import LOOSE, Bar, Cell, Cone, Target
from vrviz.palette import Colour
from vrviz_engine.bits import Floats
from vrviz_engine.context import Indices
from vrviz_engine.progress import Progress, giving_way
from vrviz_engine.session.boxes import Box
from vrviz_engine.session.snapshot import Lane

Mask = NDArray[np.bool_]


class Row(NamedTuple):
    name: str
    target: Target | None
    colour: Colour = palette.TEXT
    #: The attribute that the row stands for, if it can be chosen for a proposal.
    attribute: int | None = None


@dataclass(eq=False)
class Figure:
    title: str
    values: Floats
    text: Callable[[float], str] = "{:,.0f}".format

    def __post_init__(self) -> None:
        #: The column is as wide as this needs.
        self.largest = float(self.values.max(initial=0))


@dataclass(eq=False)
class Listing:
    heading: str
    summary: str
    figures: tuple[Figure, ...]
    row: Callable[[int], Row]
    #: Which rows hold any of some names, given as a mask over each of the data's axes.
    holding: Callable[[Sequence[Mask]], Mask]

    def __post_init__(self) -> None:
        # The same few rows are drawn again at every move of the pointer.
        self.row = lru_cache(256)(self.row)

    def __len__(self) -> int:
        return self.figures[0].values.size


def arrange(
    board: Board, listing: Listing, query: str, column: int | None, down: bool, progress: Progress
) -> Indices:
    """The rows that hold a name with each word of `query`, sorted by `column` (0 is the name)."""
    kept = np.ones(len(listing), np.bool_)
    for word in query.casefold().split():
        axes = board.dataset.context.axes
        masks = [np.array([word in name.casefold() for name in giving_way(own)]) for own in axes]
        kept &= listing.holding(masks)
        progress.check()
    rows = np.flatnonzero(kept).astype(np.int32)
    if column == 0:

        def name(i: int) -> str:
            progress.check()
            return listing.row(i).name.casefold()

        return np.array(sorted(rows.tolist(), key=name, reverse=down), np.int32)
    if column is not None and column <= len(listing.figures):
        values = listing.figures[column - 1].values[rows]
        return rows[np.argsort(-values if down else values, kind="stable")]
    return rows


def _floats(values: Sequence[float]) -> Floats:
    return np.array(values, np.float64)


def _among(board: Board, boxes: Sequence[Box]) -> Callable[[Sequence[Mask]], Mask]:
    def holds(box: Box, masks: Sequence[Mask], axes: list[int]) -> bool:
        own = board.axes_of(box)
        return any(masks[a][box.members(own.index(a))].any() for a in axes[::-1] if a in own)

    def holding(masks: Sequence[Mask]) -> Mask:
        axes = [axis for axis, mask in enumerate(masks) if mask.any()]
        return np.array([holds(box, masks, axes) for box in giving_way(boxes)], np.bool_)

    return holding


def of_lane(board: Board, lane: Lane) -> Listing:
    candidates = (*lane.candidates, *lane.rejected)
    boxes = [candidate.box for candidate in candidates]
    title, measure = board.measure(lane)
    shared = Counter(m for box in boxes for m in box.members(1).tolist())

    def name(box: Box) -> str:
        """What tells a concept from its rivals comes first, where there is room for it."""
        if not board.of_concepts:
            return board.describe(box, 4)
        intent = sorted(box.members(1).tolist(), key=shared.__getitem__)
        return text.listed(board.columns.names, intent, len(intent), 12)

    def row(i: int) -> Row:
        colour = palette.TEXT if i < len(lane.candidates) else palette.REJECTED
        if boxes[i] == lane.accepted or (i == 0 < len(lane.candidates) and lane.accepted is None):
            colour = palette.TEAL if lane.accepted else palette.GOLD
        return Row(name(boxes[i]), Cone(lane.iteration, boxes[i], lane.step), colour)

    figures = (
        Figure(title.capitalize()[:8], _floats([c.pertinence for c in candidates]), measure.text),
        Figure("Rows", _floats([box.sizes[board.sides(box)[0]] for box in boxes])),
        Figure("New", _floats([c.new for c in candidates])),
    )
    summary = "" if candidates else "Nothing is left to decide."
    return Listing(board.noun.capitalize(), summary, figures, row, _among(board, boxes))


def of_cover(board: Board, cover: Cover) -> Listing:
    members = cover.members

    def row(i: int) -> Row:
        colour = palette.FAINT if members[i].redundant else palette.TEXT
        return Row(board.describe(cover.boxes[i]), cover.cones[i], colour)

    figures = (
        Figure("Step", _floats([member.iteration for member in members])),
        Figure(
            "Rows", _floats([box.sizes[board.sides(box)[0]] for box in giving_way(cover.boxes)])
        ),
        Figure("New", _floats([member.new for member in members])),
    )
    spare = sum(member.redundant for member in members)
    summary = text.counted(len(members), board.noun) + f", {spare:,} redundant (dim)" * (spare > 0)
    return Listing(board.noun.capitalize(), summary, figures, row, _among(board, cover.boxes))


def of_rules(board: Board, charts: Sequence[Chart], cover: Sequence[Box]) -> Listing:
    ends = np.cumsum([len(chart.rules) for chart in charts])

    def row(i: int) -> Row:
        block = int(ends.searchsorted(i, "right"))
        chart = charts[block]
        own = i - int(ends[block]) + len(chart.rules)
        rule, concept = chart.rules[own], chart.concept or cover[chart.rules.concept[own]]
        return Row(rule_text(board, rule.premise, rule.conclusion), Bar(concept, rule))

    def holding(masks: Sequence[Mask]) -> Mask:
        mask, rules = masks[board.plane[1]], (rule for chart in charts for rule in chart.rules)
        return np.array([mask[[*r.premise, *r.conclusion]].any() for r in rules], np.bool_)

    def column(name: str) -> Floats:
        return np.concatenate([np.zeros(0), *(chart.rules.figure(name) for chart in charts)])

    figures = (
        Figure("Conf.", column("confidence"), text.figure),
        Figure("Lift", column("lift"), text.figure),
    )
    cut = "; some premises were not tried" * any(chart.rules.cut for chart in charts)
    summary = text.counted(figures[0].values.size, "rule") + cut
    return Listing(
        "Rule",
        summary if charts else "Double-click a cone to see its rules.",
        figures,
        row,
        holding,
    )


def of_clusters(board: Board, kept: Kept, guesses: Guesses | None) -> Listing:
    clusters, indices = kept.clusters, kept.indices
    chances: tuple[Figure, ...] = ()
    if guesses is not None and guesses.kept.clusters is clusters:
        known = np.zeros(len(clusters))
        known[guesses.kept.indices] = guesses.chances
        chances = (Figure("Likely", known[indices], text.percent),)

    def row(i: int) -> Row:
        box = clusters[indices[i]]
        return Row(board.describe(box, 4), Cone(LOOSE, box))

    def holding(masks: Sequence[Mask]) -> Mask:
        held = np.zeros(indices.size, np.bool_)
        for pool, numbers, mask in zip(clusters.pools, clusters.numbers, masks, strict=False):
            held |= pool.overlaps(np.flatnonzero(mask).astype(np.int32))[numbers[indices]] > 0
        return held

    figures = (
        Figure("Density", clusters.density[indices], text.figure),
        Figure("Volume", clusters.volume[indices].astype(np.float64)),
    )
    return Listing("Cluster", kept.summary, figures + chances, row, holding)


def of_suggestions(board: Board, suggestions: Suggestions) -> Listing:
    axes, items = board.dataset.context.axes, suggestions.items

    def row(i: int) -> Row:
        item = items[i]
        kind = f" ({board.titles[item.axis]})" * (len(axes) > 2)
        return Row(axes[item.axis][item.member] + kind, Cone(LOOSE, item.reason), palette.SUGGESTED)

    user = axes[0][suggestions.user]
    summary = f"For {user}; select one for the cluster behind it."
    return Listing(
        "Suggestion",
        summary if items else f"No kept cluster adds anything for {user}.",
        (Figure("Score", _floats([item.score for item in items]), text.figure),),
        row,
        lambda masks: np.array([masks[item.axis][item.member] for item in items], np.bool_),
    )


def of_names(board: Board, proposing: bool) -> Listing:
    """Every name on every axis, with a cell where it occurs; for a proposal, only the columns."""
    down, across = board.plane
    names = board.dataset.context.axes
    elements = tuple(board.triples.context.triples.T) if board.triples else board.cells
    axes = [across] if proposing else [across, down, *({*range(len(names))} - {down, across})]
    starts = np.cumsum([0, *(len(names[axis]) for axis in axes)])
    counts, firsts = [], []
    for axis in axes:
        counts.append(np.bincount(elements[axis], minlength=len(names[axis])))
        firsts.append(np.full(len(names[axis]), -1))
        firsts[-1][elements[axis]] = np.arange(elements[axis].size)

    def row(i: int) -> Row:
        part = int(starts.searchsorted(i, "right")) - 1
        axis, member = axes[part], i - int(starts[part])
        element = firsts[part][member]
        spot = [member if a == axis else int(elements[a][element]) for a in board.plane]
        colour = palette.TEXT if axis == across else palette.MUTED
        return Row(names[axis][member], Cell(*spot), colour, member if axis == across else None)

    return Listing(
        "Name",
        ", ".join(f"{board.titles[axis]} ({len(names[axis]):,})" for axis in axes),
        (
            Figure(
                "Triples" if board.triples else "Crosses", np.concatenate(counts).astype(np.float64)
            ),
        ),
        row,
        lambda masks: np.concatenate([masks[axis] for axis in axes]),
    )
