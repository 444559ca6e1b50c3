"""The cover as a whole. It takes time in proportion to its length, so it is derived aside."""

from __future__ import annotations

import heapq
from dataclasses import dataclass, replace

import numpy as np

from vrviz.model.targets import LOOSE, Cone
from vrviz_engine.measures import Measure
from vrviz_engine.session.boxes import Box, Candidate
from vrviz_engine.session.session import CANDIDATES
from vrviz_engine.session.snapshot import Lane, Member, Snapshot
from vrviz_engine.settings import Settings

CURVE_POINTS = 96

#: Concepts so far, and the share that they cover.
Curve = tuple[tuple[int, float], ...]


@dataclass(frozen=True, eq=False)
class Cover:
    snapshot: Snapshot
    members: list[Member]
    cones: tuple[Cone, ...]
    boxes: tuple[Box, ...]
    curve: Curve
    #: The members that added most, to stand in front once nothing is left to decide.
    best: Lane


def cover_of(snapshot: Snapshot) -> Cover:
    members = snapshot.members()
    top = heapq.nlargest(CANDIDATES, members, key=lambda member: member.new)
    best = replace(
        snapshot.lane,
        iteration=LOOSE,
        settings=Settings(measure=Measure.COVERAGE),
        threshold=None,
        candidates=tuple(Candidate(m.candidate.box, m.new, True, m.new) for m in top),
        rejected=(),
        proposed=(),
    )
    return Cover(
        snapshot,
        members,
        tuple(Cone(m.iteration, m.candidate.box, m.step) for m in members),
        tuple(m.candidate.box for m in members),
        thin(np.cumsum([m.new for m in members]) / max(snapshot.total, 1)),
        best,
    )


def thin(shares: np.ndarray) -> Curve:
    """A curve from the share after each concept. It is steep at first, so most points go there."""
    if not shares.size:
        return ((0, 0.0),)
    counts = np.unique((np.linspace(0, 1, CURVE_POINTS) ** 2 * shares.size).round().astype(int))
    return tuple(zip(counts.tolist(), np.append(0, shares)[counts].tolist(), strict=True))
