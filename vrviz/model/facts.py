"""Everything there is to say about a selected cone, bar or cell."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrviz import text
from vrviz.model.board import Board
from vrviz.model.targets import Bar, Cell, Cone, Target
from vrviz_engine.concepts.concept import measure_set
from vrviz_engine.context import Indices
from vrviz_engine.measures import Measure
from vrviz_engine.rules import breakers
from vrviz_engine.session.boxes import Box
from vrviz_engine.session.ledger import read_bits
from vrviz_engine.session.snapshot import Snapshot
from vrviz_engine.triadic.clusters import Cluster


@dataclass(frozen=True, eq=False)
class NameList:
    title: str
    names: Sequence[str]
    members: Indices
    #: A number to show beside each name.
    counts: Sequence[int] | None = None


@dataclass(frozen=True, eq=False)
class Facts:
    target: Target
    title: str
    summary: str
    figures: tuple[tuple[str, str], ...]
    lists: tuple[NameList, ...]
    #: For a cell, the accepted boxes that hold it.
    holders: tuple[Cone, ...] = ()


def gather(board: Board, snapshot: Snapshot, cover: Sequence[Cone], target: Target) -> Facts:
    match target:
        case Cone():
            return _of_box(board, snapshot, target)
        case Bar():
            return _of_bar(board, target)
        case Cell():
            return _of_cell(board, snapshot, cover, target)


def rule_text(board: Board, premise: Sequence[int], conclusion: Sequence[int]) -> str:
    names = board.columns.names
    return " → ".join(text.listed(names, side, len(side), 4) for side in (premise, conclusion))


def elements_in(board: Board, box: Box) -> Indices:
    """The numbers of the ground's elements that a box of its own kind holds."""
    own = (
        board.cells
        if board.triples is None or board.of_concepts
        else board.triples.context.triples.T
    )
    inside = np.ones(board.cells[0].size, np.bool_)
    for names, members, positions in zip(board.ground.axes, box.sets, own, strict=True):
        wanted = np.zeros(len(names), np.bool_)
        wanted[members] = True
        inside &= wanted[positions]
    return np.flatnonzero(inside).astype(np.int32)


def _of_box(board: Board, snapshot: Snapshot, cone: Cone) -> Facts:
    box = cone.box
    lists = [
        NameList(
            f"{text.sentence(board.titles[axis])} ({size:,})",
            board.names(box, side),
            box.members(side),
        )
        for side, (axis, size) in enumerate(zip(board.axes_of(box), box.sizes, strict=True))
    ]
    lists.append(lists.pop(0))
    shape = " × ".join(f"{size:,}" for size in box.sizes)
    new = 0
    if isinstance(box, Cluster):
        summary = f"{shape} cells, of which {box.count:,} are in the data."
    else:
        summary = f"{shape} = {text.counted(box.volume, 'cross')}."
    if isinstance(box, Cluster) != board.of_concepts:
        elements = elements_in(board, box)
        fresh = elements[read_bits(snapshot.uncovered, board.ground.addresses[elements])]
        new = fresh.size
        summary += f" It would newly cover {new:,}." if new else " All are covered."
        if new:
            columns, counts = np.unique(board.cells[1][fresh], return_counts=True)
            title = "Newly covers, by column"
            lists.insert(-1, NameList(title, board.columns.names, columns, counts.tolist()))
    if isinstance(box, Cluster):
        figures = [("density", text.figure(box.density)), ("volume", f"{box.volume:,}")]
    else:
        figures = []
        for measure in Measure:
            value = measure_set(board.table.table, measure, box.members(1), box.sizes[0], new)
            figures.append((measure.value, "–" if value is None else measure.text(value)))
        figures.append(("support", text.figure(box.sizes[0] / len(board.rows.names))))
    return Facts(cone, board.describe(box, 4), summary, tuple(figures), tuple(lists))


def _of_bar(board: Board, bar: Bar) -> Facts:
    rule, broken = bar.rule, breakers(board.table, bar.rule)
    summary = (
        f"{rule.count:,} of the {rule.premise_count:,} with the premise have the conclusion; "
        f"{rule.conclusion_count:,} have it in all."
    )
    names = ("confidence", "lift", "support", "leverage", "conviction")
    figures = tuple((name, text.figure(getattr(rule, name))) for name in names)
    lists = [NameList(f"Break the rule ({broken.size:,})", board.rows.names, broken)]
    if len(rule.conclusion) > 4:
        lists.append(NameList("Conclusion", board.columns.names, np.array(rule.conclusion)))
    title = rule_text(board, rule.premise, rule.conclusion)
    return Facts(bar, title, summary, figures, tuple(lists))


def _of_cell(board: Board, snapshot: Snapshot, cover: Sequence[Cone], cell: Cell) -> Facts:
    elements = np.flatnonzero((board.cells[0] == cell.row) & (board.cells[1] == cell.column))
    left = int(read_bits(snapshot.uncovered, board.ground.addresses[elements]).sum())
    holders = tuple(cone for cone in cover if board.holds(cone.box, cell.row, cell.column))
    if not elements.size:
        summary = "Not in the data."
    elif board.of_concepts:
        held = f"covered by {text.counted(len(holders), 'concept')}"
        summary = f"A cross, {'not yet covered' if left else held}."
    else:
        summary = f"{text.counted(elements.size, 'triple')}, {elements.size - left:,} covered."
    lists = []
    if board.triples is not None:
        triples, (down, across) = board.triples.context.triples, board.plane
        third = 3 - down - across
        along = triples[(triples[:, down] == cell.row) & (triples[:, across] == cell.column), third]
        title = f"{text.sentence(board.titles[third])} here ({along.size:,})"
        lists.append(NameList(title, board.triples.axes[third], along))
    own = board.table.context.row(cell.row)
    lists.append(NameList(f"In this row ({own.size:,})", board.columns.names, own))
    title = f"{board.rows.names[cell.row]}  ×  {board.columns.names[cell.column]}"
    return Facts(cell, title, summary, (), tuple(lists), holders)
