"""The cover as a whole. It takes time in proportion to its length, so it is derived aside."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, replace

from vrviz.model.targets import LOOSE, Cone
from vrviz_engine.measures import Measure
from vrviz_engine.progress import giving_way
from vrviz_engine.session.boxes import Box, Candidate
from vrviz_engine.session.session import CANDIDATES
from vrviz_engine.session.snapshot import Lane, Member, Snapshot
from vrviz_engine.settings import Settings

CURVE_POINTS = 48

#: Concepts so far, and the share that they cover.
Curve = tuple[tuple[int, float], ...]


@dataclass(frozen=True, eq=False)
class Cover:
    snapshot: Snapshot
    members: list[Member]
    cones: tuple[Cone, ...]
    boxes: tuple[Box, ...]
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
        tuple(Cone(m.iteration, m.candidate.box, m.step) for m in giving_way(members)),
        tuple(m.candidate.box for m in members),
        best,
    )


def curve_of(snapshot: Snapshot) -> Curve:
    steps = snapshot.acceptances
    return thin(len(steps), lambda i: steps[i].covered / snapshot.total)


def thin(count: int, share: Callable[[int], float]) -> Curve:
    """A curve from the share after each concept. It is steep at first, so most points go there."""
    counts = sorted({round((i / CURVE_POINTS) ** 2 * count) for i in range(CURVE_POINTS + 1)})
    return tuple((n, share(n - 1) if n else 0.0) for n in counts)
