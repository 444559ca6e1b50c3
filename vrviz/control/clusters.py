"""The actions of the floor: its map, its plane, its clusters and the verdicts on them."""

from collections.abc import Callable
from functools import partial

from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.inputs.events import Cue
from vrviz.model.clusters import Ask
from vrviz.model.table import Tab
from vrviz.model.targets import LOOSE, Cell, Cone
from vrviz_engine.errors import CommandError
from vrviz_engine.exploration import PLANES, Kind
from vrviz_engine.session import commands
from vrviz_engine.triadic.verdicts import FEWEST

DENSITY_STEP = 0.05


def install(controller: Controller) -> None:
    handlers: dict[Action, Callable[[], object]] = {
        Action.MAGNIFY: partial(_magnify, controller, 2),
        Action.REDUCE: partial(_magnify, controller, -2),
        Action.MAP: partial(_toggle_map, controller),
        Action.PLANE: partial(_switch, controller, True),
        Action.CONES: partial(_switch, controller, False),
        Action.DENSER: partial(_nudge, controller, DENSITY_STEP),
        Action.SPARSER: partial(_nudge, controller, -DENSITY_STEP),
        Action.MEANINGFUL: partial(_judge, controller, True),
        Action.MEANINGLESS: partial(_judge, controller, False),
        Action.UNSURE: partial(_next_to_judge, controller),
    }
    controller.handlers |= handlers


def ask(controller: Controller, what: Ask, cell: Cell | None) -> None:
    controller.study.map.asked, controller.study.map.highlight = (what, cell), False
    controller.show(Tab.CLUSTERS)


def biggest(controller: Controller, cell: Cell) -> None:
    ask(controller, Ask.HOLDING, cell)
    controller.study.map.highlight = True


def recommend(controller: Controller, user: int) -> None:
    controller.study.advice.user = user
    controller.show(Tab.SUGGESTED)


def _magnify(controller: Controller, notches: float) -> None:
    study = controller.study
    cell = study.pointed
    down, across = study.floor.place_of(cell) if cell else (0.5, 0.5)
    study.floor.magnify(notches, (min(max(down, 0), 1), min(max(across, 0), 1)))


def _toggle_map(controller: Controller) -> None:
    controller.study.floor.as_map ^= True


def _switch(controller: Controller, next_plane: bool) -> None:
    board, work = controller.study.board, controller.model.work
    if board.triples is None:
        raise CommandError("This is a table: planes and triclusters need triples.")
    plane = PLANES[(PLANES.index(board.plane) + next_plane) % len(PLANES)]
    kind = Kind.CONCEPTS if board.of_concepts == next_plane else Kind.TRICLUSTERS
    work.stop()
    work.submit(partial(work.keeper.switch, kind, plane), long=True)


def _nudge(controller: Controller, by: float) -> None:
    study = controller.study
    study.floor.as_map = True
    density = round(study.snapshot.settings.min_density + by, 4)
    controller.configure(min_density=min(max(density, 0.0), 1.0))


def _judge(controller: Controller, meaningful: bool) -> None:
    """Giving the same verdict again clears it."""
    study = controller.study
    if study.cone is None or len(study.cone.box.sizes) != 3:
        raise CommandError("Select a tricluster first, from the list or among the cones.")
    box = study.cone.box
    verdict = None if study.advice.verdicts.get(box) is meaningful else meaningful
    controller.send(commands.Judge(box, verdict), Cue.ACCEPT if meaningful else Cue.REJECT)


def _next_to_judge(controller: Controller) -> None:
    study = controller.study
    kept, verdicts = study.map.kept.value, study.advice.verdicts
    if study.board.triples is None or kept is None:
        raise CommandError("Only the triclusters of triples can be judged.")
    guesses = study.advice.guesses.value
    box = guesses.doubtful if guesses else None
    if box is None or box in verdicts:
        # Until the model has enough to go on, sample the whole range of densities.
        count, golden = kept.indices.size, 0.618034
        picks = (
            int((i + 1) * golden % 1 * count) for i in range(min(count, len(verdicts) + FEWEST) * 3)
        )
        boxes = (kept.clusters[kept.indices[pick]] for pick in picks)
        box = next((box for box in boxes if box not in verdicts), None)
    if box is None:
        raise CommandError("Every kept tricluster has a verdict.")
    study.select(Cone(LOOSE, box))
    controller.show(Tab.CLUSTERS)
