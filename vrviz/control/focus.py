"""Select and activate things in the scene, and move among them without a pointer."""

from functools import partial

from vrviz.actions import Action
from vrviz.control import menus
from vrviz.control.controller import Controller
from vrviz.control.menu import Menu
from vrviz.inputs.events import Cue
from vrviz.model.study import Study
from vrviz.model.table import Tab
from vrviz.model.targets import Area, Bar, Cell, Cone, Target
from vrviz.scene.layout.lanes import slots
from vrviz_engine.session.snapshot import Lane

#: Rightwards, and away from the viewer.
MOVES = {Action.LEFT: (-1, 0), Action.RIGHT: (1, 0), Action.UP: (0, 1), Action.DOWN: (0, -1)}
#: A step on the floor crosses at least this share of it, or a million rows would take all day.
_STRIDE = 1 / 120


class Focus:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._model = controller, controller.model
        controller.handlers |= {action: partial(self._move, *by) for action, by in MOVES.items()}
        controller.handlers[Action.SELECT] = lambda: self.activate(controller.study.focus)
        controller.handlers[Action.CANCEL] = self._cancel

    def select(self, target: Target | None) -> None:
        """A click."""
        study = self._controller.study
        study.select(target)
        self._model.area = {Cell: Area.FLOOR, Bar: Area.RULES}.get(type(target), Area.CONES)
        if target is not None:
            self._controller.cue(Cue.SELECT)
        if isinstance(target, Cell) and study.proposal is not None:
            study.toggle_attribute(target.column)

    def activate(self, target: Target | None) -> None:
        """A double click, or select on what has the focus."""
        controller, study = self._controller, self._controller.study
        if isinstance(target, Cell):
            if study.proposal is not None:
                study.toggle_attribute(target.column)
            else:
                menus.open_cell(controller, target)
        elif isinstance(target, Bar):
            controller.show(Tab.RULES)
        elif target is None or study.is_concept(target.box):
            controller.perform(Action.RULES)
        else:
            controller.menu = Menu("This cluster", menus.about(controller, target))

    def areas(self) -> list[Area]:
        study = self._model.study
        bars = study is not None and any(chart.bars for chart in study.charts.shown)
        return [Area.CONES, Area.FLOOR, *([Area.RULES] if bars else [])]

    def enter(self, area: Area) -> None:
        self._model.area = area
        if (study := self._model.study) is not None:
            study.hovered = None
            self._move(0, 0)

    def _move(self, right: int, away: int) -> None:
        study, area = self._controller.study, self._model.area
        study.hovered = None
        if area is Area.FLOOR:
            target: Target | None = _next_cell(study, right, away)
        elif area is Area.RULES and area in self.areas():
            target = _next_bar(study, right, away)
        else:
            target = _next_cone(study, right, away)
        study.select(target)

    def _cancel(self) -> None:
        """Put away the most recent thing: work, a proposal, a selection, and so on outwards."""
        if self._model.stop() or (study := self._model.study) is None:
            return
        if study.proposal is not None:
            study.proposal = None
            self._controller.show(Tab.LANE)
        elif study.selected is not None or study.picked:
            study.select(None)
        elif study.charts.shown:
            self._controller.perform(Action.CLEAR)
        else:
            study.advice.user = None
        self._model.area = Area.CONES


def _next_cone(study: Study, right: int, away: int) -> Cone | None:
    lanes = [lane for lane in study.lanes if lane.candidates or lane.rejected]
    if not lanes:
        return None
    cone = study.cone
    depth = next(
        (i for i, lane in enumerate(lanes) if cone and lane.iteration == cone.iteration), 0
    )
    lane = lanes[min(max(depth + away, 0), len(lanes) - 1)]
    boxes = [slot.candidate.box for slot in slots(lane)]
    if cone is None or lane is not lanes[depth] or cone.box not in boxes:
        return _lead(lane)
    return Cone(lane.iteration, boxes[(boxes.index(cone.box) + right) % len(boxes)], lane.step)


def _lead(lane: Lane) -> Cone:
    return Cone(
        lane.iteration, lane.accepted or (*lane.candidates, *lane.rejected)[0].box, lane.step
    )


def _next_cell(study: Study, right: int, away: int) -> Cell:
    board, floor, cell = study.board, study.floor, study.selected
    if not isinstance(cell, Cell):
        cell = study.element or floor.cell_at(0.5, 0.5)
    else:
        members = []
        moves = (board.rows, cell.row, -away), (board.columns, cell.column, right)
        for (axis, member, by), (low, high) in zip(moves, floor.window, strict=True):
            leap = axis.at(sum(axis.span(member)) / 2 + by * _STRIDE * (high - low))
            members.append(axis.beside(member, by) if leap == member else leap)
        cell = Cell(*members)
    floor.reveal(cell)
    return cell


def _next_bar(study: Study, right: int, away: int) -> Bar:
    places: dict[Bar, tuple[int, int]] = {}
    start = 0
    for chart in study.charts.shown:
        places |= {bar: (start + x, -y) for bar, x, y in chart.bars}
        start += len(chart.premises)
    if not isinstance(study.selected, Bar) or study.selected not in places:
        return next(iter(places))
    x, y = places[study.selected]
    ahead = [bar for bar, (i, j) in places.items() if (i - x) * right + (j - y) * away > 0]
    return min(
        ahead,
        key=lambda bar: (
            abs(places[bar][0] - x) * (1 + abs(away))
            + abs(places[bar][1] - y) * (1 + abs(right) / 2)
        ),
        default=study.selected,
    )
