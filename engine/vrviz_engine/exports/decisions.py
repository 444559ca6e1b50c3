"""The log of what was decided, on the line that leads to the present step."""

from collections.abc import Iterator
from dataclasses import asdict

from vrviz_engine.exports import records
from vrviz_engine.exports.listing import Listing
from vrviz_engine.exports.results import Axes, named, named_element
from vrviz_engine.session import history
from vrviz_engine.session.boxes import Box, Element
from vrviz_engine.session.session import Session

VERDICTS = {True: "meaningful", False: "not meaningful", None: ""}


def decision_listing(session: Session) -> Listing[records.Decision]:
    steps, axes = list(session.step.lineage())[::-1], session.ground.axes

    def make(places: range) -> Iterator[records.Decision]:
        return (_describe(axes, steps[place], steps[place + 1]) for place in places)

    omit = ["modus"] * (len(axes) == 2)
    return Listing("decisions", records.Decision, len(steps) - 1, make, omit)


def _describe(axes: Axes, before: history.Step, step: history.Step) -> records.Decision:
    box: Box | None = None
    element: Element | None = None
    automatic, detail = False, ""
    match step.decision:
        case history.Accepted(candidate, element, _, automatic):
            action, box = "accept", candidate.box
        case history.Rejected(candidate):
            action, box = "reject", candidate.box
        case history.Skipped(element):
            action = "skip"
        case history.Proposed(box):
            action = "propose"
        case history.Judged(box, meaningful):
            action, detail = "judge", VERDICTS[meaningful] or "verdict cleared"
        case _:
            old, new = asdict(before.settings), asdict(step.settings)
            changes = (f"{name}={value}" for name, value in new.items() if value != old[name])
            action, detail = "configure", ", ".join(changes)
    sets = map(named, axes, box.sets, strict=False) if box else ()
    extent, intent, modus = [*sets, None, None, None][:3]
    couple = named_element(axes, element)
    return records.Decision(
        step.depth,
        before.iteration,
        action,
        automatic,
        detail,
        couple,
        int(step.covered),
        intent,
        modus,
        extent,
    )
