"""Whose rules a concept shows: its own or, having a single attribute, its best rival's."""

from __future__ import annotations

from collections.abc import Iterable

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.progress import Progress
from vrviz_engine.rules.rule import telling
from vrviz_engine.session.boxes import Box, Candidate, Strategy
from vrviz_engine.session.history import Accepted
from vrviz_engine.session.ledger import Ledger
from vrviz_engine.session.session import CANDIDATES
from vrviz_engine.session.snapshot import Snapshot


def rule_source(ground: ConceptGround, concept: Box, rivals: Iterable[Candidate]) -> Box | None:
    """`concept` if it has rules, else the first of its lane's candidates that has; or None."""
    boxes = concept, *(rival.box for rival in rivals)
    return next((box for box in boxes if telling(ground, box).size > 1), None)


def rule_sources(
    ground: ConceptGround, snapshot: Snapshot, progress: Progress | None = None
) -> list[Box]:
    """For each member of a cover, the concept whose rules it shows; itself if none has any.

    A run ranks no rivals, so the cover is replayed on a ledger of its own to find them.
    """
    progress = progress or Progress()
    members = {member.step for member in snapshot.members()}
    ledger, sources = Ledger(ground.addresses), []
    strategy: Strategy | None = None
    settings, cursor = None, 0
    for done, step in enumerate(snapshot.acceptances):
        progress.report("Ranking rivals", done / len(snapshot.acceptances))
        before, decision = step.parent, step.decision
        assert before and step.footprint and isinstance(decision, Accepted)
        box = decision.candidate.box
        if before.number in members:
            source = rule_source(ground, box, before.offer.candidates if before.offer else ())
            if source is None and decision.element is not None:
                if strategy is None or before.settings != settings:
                    settings, cursor = before.settings, 0
                    strategy = ground.strategy(settings, ledger.uncovered, progress)
                # Only a couple of a universal attribute is in several one-attribute concepts.
                count = CANDIDATES if ground.universal[decision.element[1]] else 2
                start = before.cursor if before.offered else cursor
                if offer := strategy.offer(start, count, before.rejected, before.skipped, progress):
                    source, cursor = rule_source(ground, box, offer.candidates), offer.cursor
            sources.append(source or box)
        ledger.cover(step.footprint)
    return sources
