"""Whose rules a concept shows: its own or, having a single attribute, its best rival's."""

from collections.abc import Iterable
from itertools import pairwise

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.progress import Progress
from vrviz_engine.rules.rule import telling
from vrviz_engine.session.boxes import Box, Candidate, Strategy
from vrviz_engine.session.history import Accepted, Configured, Proposed
from vrviz_engine.session.session import CANDIDATES
from vrviz_engine.session.snapshot import Snapshot
from vrviz_engine.session.state import State
from vrviz_engine.settings import Method


def rule_source(ground: ConceptGround, concept: Box, rivals: Iterable[Candidate]) -> Box | None:
    """`concept` if it has rules, else the first of its lane's candidates that has; or None."""
    boxes = concept, *(rival.box for rival in rivals)
    wide = (box for box in boxes if box.sizes[1] > 1)
    return next((box for box in wide if telling(ground, box).size > 1), None)


def rule_sources(
    ground: ConceptGround, snapshot: Snapshot, progress: Progress | None = None
) -> list[Box]:
    """For each member of a cover, the concept whose rules it shows; itself if none has any.

    A run ranks no rivals, so the cover is replayed on a state of its own to find them.
    """
    progress = progress or Progress()
    members = {member.step for member in snapshot.members()}
    state, sources = State(ground.addresses), []
    strategy: Strategy | None = None
    cursor = 0
    steps = list(snapshot.here.lineage())[::-1]
    for before, step in pairwise(steps):
        progress.report("Ranking rivals", step.depth / len(steps))
        if isinstance(step.decision, Accepted) and before.number in members:
            box, element = step.decision.candidate.box, step.decision.element
            source = rule_source(ground, box, before.offer.candidates if before.offer else ())
            # The fewest concepts are found all at once, so none of them had rivals.
            if source is None and before.settings.strategy is not Method.MINIMUM:
                if strategy is None:
                    strategy = ground.strategy(before.settings, state.ledger.uncovered, progress)
                # A couple is in one such concept only, unless every object has its attribute.
                count = 2 if element and not ground.universal[element[1]] else CANDIDATES
                if offer := strategy.offer(cursor, count, *state.refused(), progress):
                    source, cursor = rule_source(ground, box, offer.candidates), offer.cursor
            sources.append(source or box)
        elif isinstance(step.decision, Configured | Proposed):
            strategy, cursor = None, 0
        state.enter(step)
    return sources
