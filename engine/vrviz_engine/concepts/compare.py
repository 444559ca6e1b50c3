"""The paper's Tables 3 and 4 for any table: its concepts in all, and a cover by every method."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy as np

from vrviz_engine.concepts.concept import measure_set
from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.concepts.lattice import count_concepts
from vrviz_engine.concepts.warm import warm_up
from vrviz_engine.context import Context, Offsets
from vrviz_engine.errors import CommandError
from vrviz_engine.measures import Measure
from vrviz_engine.progress import Progress
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Bound
from vrviz_engine.session.session import Session
from vrviz_engine.settings import Method, Settings

#: Concepts to count before saying "more than".
LIMIT = 10_000_000


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    """One cover."""

    name: str
    settings: Settings
    #: The threshold in use, automatic or set.
    threshold: float | None
    size: int
    #: The concepts with two or more attributes that some object lacks, and their mean bond.
    #: The others would each count as 1.
    correlated: int
    mean_bond: float | None
    seconds: float
    #: The crosses covered by the first concept, the first two, and so on.
    curve: Offsets = field(repr=False)
    bound: Bound | None = field(repr=False)


@dataclass(frozen=True, slots=True)
class Comparison:
    objects: int
    attributes: int
    incidences: int
    #: Concepts with a non-empty extent and intent; None if there are more than `limit`.
    concepts: int | None
    limit: int
    rows: tuple[Row, ...]


def compare(
    context: Context,
    settings: Settings | None = None,
    limit: int = LIMIT,
    progress: Progress | None = None,
) -> Comparison:
    """`settings` gives what the covers share: all but the strategy, measure and threshold."""
    concepts = count_concepts(context, 1, limit, progress)
    rows = tuple(covers(context, settings, progress))
    shape = len(context.objects), len(context.attributes), context.incidences
    return Comparison(*shape, concepts, limit, rows)


def covers(
    context: Context, settings: Settings | None = None, progress: Progress | None = None
) -> Iterator[Row]:
    """The rows of `compare`, each as soon as it is known."""
    progress = progress or Progress()
    shared = replace(settings or Settings(), strategy=Method.OPTCOVER, threshold=None)
    bond = replace(shared, measure=Measure.BOND)
    methods = {"bond": bond, "bond at threshold 1": replace(bond, threshold=1.0)}
    methods |= {str(measure): replace(shared, measure=measure) for measure in Measure}
    methods |= {str(m): replace(bond, strategy=m) for m in (Method.GRECOND, Method.MINIMUM)}
    # It shares the flag that cancels, but its stages are not shown.
    quiet = Progress()
    quiet.flag = progress.flag
    for done, (name, chosen) in enumerate(methods.items()):
        progress.report(f"Covering by {name}", done / len(methods))
        yield _row(context, name, chosen, quiet)


def _row(context: Context, name: str, settings: Settings, progress: Progress) -> Row:
    warm_up(settings.strategy)
    start = time.perf_counter()
    # A ground of its own, so that no row profits from what an earlier one worked out.
    ground = ConceptGround(context)
    session = Session(ground, settings)
    # A run is refused where nothing can be covered.
    with suppress(CommandError):
        session.execute(commands.RunToEnd(), progress)
    progress.check()
    snapshot = session.snapshot(progress)
    members = snapshot.members()
    seconds = time.perf_counter() - start
    boxes = [member.candidate.box for member in members]
    measured = (measure_set(ground.table, Measure.BOND, b.members(1), b.sizes[0]) for b in boxes)
    bonds = [bond for bond in measured if bond is not None]
    return Row(
        name,
        settings,
        snapshot.lane.threshold,
        len(members),
        len(bonds),
        fmean(bonds) if bonds else None,
        seconds,
        np.cumsum([member.new for member in members], dtype=np.int64),
        snapshot.bound,
    )
