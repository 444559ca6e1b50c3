"""In words: where the cover stands, and what to press next on the device in hand."""

from vrviz import text
from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.model.study import Study
from vrviz.model.targets import LOOSE, Area
from vrviz_engine.measures import Measure
from vrviz_engine.session.snapshot import Status


def situation(study: Study) -> str:
    board, snapshot = study.board, study.snapshot
    if study.latest is not snapshot:
        return "Running to the end…"
    if study.proposal is not None:
        closure = study.closure.value if study.proposal else None
        if closure is None or isinstance(closure, str):
            return closure or "Propose a concept of your own"
        return f"{board.describe(closure)}: {closure.sizes[0]:,} {board.rows.title}"
    count = text.counted(study.size, board.noun)
    bound = ""
    if (found := snapshot.bound) is not None:
        proved = f"{found.size:,} is the fewest that keeps to your choices"
        gap = f"{found.size:,} found, no fewer than {found.lower_bound:,} can do"
        bound = f"  ·  {proved if found.optimal else gap}"
    if snapshot.status is Status.COMPLETE:
        return f"All {text.counted(snapshot.total, board.unit)} are covered, by {count}{bound}"
    if snapshot.status is Status.STOPPED:
        return f"Stopped at the limit that is set, with {count}"
    if snapshot.status is Status.EXHAUSTED:
        left = text.counted(snapshot.total - snapshot.covered, board.unit)
        return f"Finished with {count}, and {left} left out"
    where = f"Iteration {snapshot.lane.iteration:,}"
    if (element := snapshot.lane.element) is None or bound:
        return where + bound
    first, *rest = (
        text.clip(names[i], 40) for names, i in zip(board.ground.axes, element, strict=True)
    )
    row = "row " * first.isdigit()
    return f"{where}  ·  {row}{first} has {' × '.join(rest)}"


def single_rows(study: Study) -> bool:
    """Whether lift recommends a concept of one object."""
    lane = study.snapshot.lane
    return (
        lane.measure is Measure.LIFT
        and bool(lane.candidates)
        and lane.candidates[0].box.sizes[0] == 1
    )


def advice(controller: Controller, study: Study) -> str:
    steps: dict[Action, str]
    if study.proposal is not None:
        return _worded(
            controller,
            "Choose attributes on the floor or in the list",
            {Action.SELECT: "chooses", Action.ACCEPT: "proposes"},
        )
    if controller.model.area is Area.PANEL:
        return _worded(
            controller,
            "The arrows move",
            {
                Action.SELECT: "presses",
                Action.AREA: "next panel",
                Action.CANCEL: "back to the cones",
            },
        )
    if controller.model.area is Area.FLOOR:
        steps = {
            Action.SELECT: "the cell's menu",
            Action.MAGNIFY: "magnifies",
            Action.MAP: "map or coverage",
            Action.AREA: "moves on",
        }
    elif (
        study.cone is not None and study.cone.iteration == LOOSE and len(study.cone.box.sizes) == 3
    ):
        steps = {Action.MEANINGFUL: "meaningful", Action.MEANINGLESS: "not meaningful"}
        steps |= {Action.UNSURE: "next one to judge", Action.CANCEL: "puts it away"}
    elif study.finished:
        steps = {Action.RULES: "shows rules", Action.EXPORT: "exports", Action.BACK: "goes back"}
    elif study.cone is not None and study.return_step(study.cone) is not None:
        steps = {
            Action.RETURN: "returns to that iteration",
            Action.CANCEL: "comes back to this one",
        }
    elif single_rows(study):
        return "Lift favours single rows: ask for more objects to a concept."
    else:
        which = "the selected cone" if study.picked else "the gold cone"
        steps = {Action.ACCEPT: f"accepts {which}", Action.REJECT: "rejects it"}
        if study.board.of_concepts and controller.hint(Action.RULES):
            steps[Action.RULES] = "shows its rules"
        elif study.board.of_concepts:
            steps[Action.SELECT] = "on a cone shows its rules (twice, if pointing)"
        steps[Action.BACK] = "goes back"
    steps |= {Action.HELP: "help"} if controller.hint(Action.HELP) else {Action.MENU: "menu"}
    return _worded(controller, "", steps)


def _worded(controller: Controller, opening: str, steps: dict[Action, str]) -> str:
    parts = (
        f"{hint} {words}" for action, words in steps.items() if (hint := controller.hint(action))
    )
    return "  ·  ".join(filter(None, (opening, *parts)))
