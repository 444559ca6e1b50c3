"""The radial menu of every action, and what can be asked of a cell or a cone."""

from functools import partial

from vrviz.actions import Action, Group
from vrviz.control import clusters
from vrviz.control.controller import Controller
from vrviz.control.menu import Entry, Menu
from vrviz.inputs.events import Cue
from vrviz.model.clusters import Ask
from vrviz.model.targets import Cell, Cone, Target


def open_main(controller: Controller) -> None:
    def ring(group: Group) -> tuple[Entry, ...]:
        own = (a for a in Action if a.group is group and a in controller.handlers)
        return tuple(_entry(controller, action) for action in own if action is not Action.MENU)

    def enter(group: Group) -> None:
        controller.menu = Menu(group, ring(group), parent=main)

    entries = tuple(Entry(group, partial(enter, group)) for group in Group if ring(group))
    main = controller.menu = Menu("Menu", entries)


def open_cell(controller: Controller, cell: Cell) -> None:
    controller.menu = Menu("This cell", about(controller, cell))


def choose(controller: Controller) -> None:
    """Do what is lit."""
    if (menu := controller.menu) is None:
        return
    controller.cue(Cue.SELECT)
    controller.menu = menu.parent if menu.index is None else None
    if menu.index is not None:
        controller.attempt(menu.entries[menu.index].run)


def about(controller: Controller, target: Target) -> tuple[Entry, ...]:
    study = controller.study
    board, noun = study.board, study.map.noun
    if isinstance(target, Cell):
        ask = partial(clusters.ask, controller)
        entries = [
            Entry(f"Its {noun}s", partial(ask, Ask.HOLDING, target)),
            Entry("Its triconcepts", partial(ask, Ask.TRICONCEPTS, target)),
            Entry("Show the biggest", partial(clusters.biggest, controller, target)),
            Entry("All by density", partial(ask, Ask.ALL, None)),
            Entry("Recommend for this row", partial(clusters.recommend, controller, target.row)),
        ]
        offered = True, board.triples is not None, True, True, board.plane[0] == 0
        return tuple(entry for entry, wanted in zip(entries, offered, strict=True) if wanted)
    if not isinstance(target, Cone):
        return ()
    actions = [Action.RULES] if study.is_concept(target.box) else []
    if len(target.box.sizes) == 3:
        actions += [Action.MEANINGFUL, Action.MEANINGLESS]
    if study.return_step(target) is not None:
        actions.append(Action.RETURN)
    return tuple(_entry(controller, action) for action in actions if action in controller.handlers)


def _entry(controller: Controller, action: Action) -> Entry:
    return Entry(action.caption, partial(controller.perform, action), controller.hint(action))
