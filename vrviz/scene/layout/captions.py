"""Short labels for a lane's boxes that still tell the rivals apart."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from vrviz import text
from vrviz.model.board import Board
from vrviz_engine.session.boxes import Box

#: A member of a box: which of its sets, and which position.
_Member = tuple[int, int]
#: Of a huge set only so many members are weighed.
_WEIGHED = 256


class Word(NamedTuple):
    text: str
    #: Whether every object has it, so that it says nothing.
    dim: bool


class Caption(NamedTuple):
    words: tuple[Word, ...]
    #: Members left unsaid.
    more: int


def captions(
    board: Board, boxes: Sequence[Box], widths: Sequence[int], terse: bool
) -> list[Caption]:
    """Two names for each box: those fewest rivals share, and more if two read alike.

    Names are cut to the box's width. If `terse`, only the first box says what all of them share.
    """
    members = [_members(box) for box in boxes]
    shared = Counter(member for own in members for member in own)
    universal = board.table.universal

    def dim(member: _Member) -> bool:
        return board.of_concepts and bool(universal[member[1]])

    ranked = [sorted(own, key=lambda m: (dim(m), m[0] == 0, shared[m])) for own in members]
    chosen = [
        own[:2] if board.of_concepts else [next(m for m in own if m[0] == i) for i in (1, 2)]
        for own in ranked
    ]
    if terse and board.of_concepts:
        chosen[1:] = [[m for m in own if shared[m] < len(boxes)] or own for own in chosen[1:]]
    totals = [sum(box.sizes[1:]) for box in boxes]
    seen: dict[tuple[frozenset[_Member], int], int] = {}
    for i, own in enumerate(ranked):
        while (twin := seen.setdefault((frozenset(chosen[i]), totals[i]), i)) != i:
            telling = [m for m in own if m not in chosen[i] and m not in members[twin]]
            if not telling:
                break
            chosen[i].append(telling[0])

    def name(member: _Member) -> str:
        return board.names(boxes[0], member[0])[member[1]]

    names = {name(member) for own in chosen for member in own}
    short = {width: text.shorten(names, width) for width in set(widths)}
    return [
        Caption(
            tuple(Word("× " * (m[0] == 2) + short[width][name(m)], dim(m)) for m in sorted(own)),
            total - sum(side > 0 for side, _ in own),
        )
        for own, total, width in zip(chosen, totals, widths, strict=True)
    ]


def _members(box: Box) -> dict[_Member, None]:
    """A concept's intent tells its extent; two triclusters may differ in their objects alone."""
    sides = range(3) if len(box.sizes) == 3 else (1,)
    return {(side, m): None for side in sides for m in box.members(side)[:_WEIGHED].tolist()}
