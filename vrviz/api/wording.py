"""What the command line and Python say about a result."""

import shlex

from vrviz.text import counted, percent
from vrviz_engine.context import AXES, Context
from vrviz_engine.exploration import Plane
from vrviz_engine.exports.results import Results
from vrviz_engine.measures import Measure
from vrviz_engine.readers import Dataset
from vrviz_engine.session.snapshot import Status
from vrviz_engine.settings import Method

_ENDS = {Status.EXHAUSTED: "; the rest are left out", Status.OPEN: " so far"}


def summary(results: Results) -> str:
    snapshot, count = results.snapshot, len(results.members)
    lane, settings = snapshot.lane, snapshot.settings
    crosses = counted(snapshot.total, "cross")
    share = f"all {crosses}"
    if snapshot.status is not Status.COMPLETE:
        share = f"{snapshot.covered:,} of {crosses} ({percent(snapshot.share)})"
    how = str(settings.strategy if settings.strategy is not Method.OPTCOVER else lane.measure)
    if lane.threshold is not None:
        how += f", threshold {lane.threshold:.3g}" + " (auto)" * (settings.threshold is None)
    if bound := snapshot.bound:
        how += ", proved optimal" if bound.optimal else f", lower bound {bound.lower_bound:,}"
        how += f" given the first {bound.kept:,}" * bool(bound.kept)
    end = _ENDS.get(snapshot.status, "")
    return f"{counted(count, 'concept')} cover{'s' * (count == 1)} {share}{end} · {how}"


def cautions(results: Results) -> list[str]:
    """What a reader of the cover should know, and what to do about it."""
    members, lines = results.members, []
    if line := axis_left_out(results.exploration.dataset, results.subject.plane):
        lines.append(line)
    single = sum(m.measure is Measure.LIFT and m.candidate.box.sizes[0] == 1 for m in members)
    if single and 4 * single >= len(members):
        lines.append(
            f"Lift favours rare combinations: {single:,} of {len(members):,} concepts are single "
            "rows. Ask for larger ones with --min-objects 2 or more."
        )
    if unproved := sum(not member.proved for member in members):
        lines.append(
            f"The search for {counted(unproved, 'concept')} reached its budget, so better ones "
            "may exist. The cover is valid all the same."
        )
    return lines


def axis_left_out(dataset: Dataset, plane: Plane) -> str | None:
    """A plane of triples merges the third axis: as roles, it would grant in every system."""
    if isinstance(dataset.context, Context):
        return None
    (third,) = {0, 1, 2} - set(plane)
    line = f"This covers {' × '.join(AXES[axis] for axis in plane)}, and ignores the {AXES[third]}."
    uses = dataset.reading.columns
    rows, columns, rest = (
        "+".join(use.name for use in uses if use.role == AXES[axis]) for axis in (*plane, third)
    )
    wanted = shlex.quote(f"{rows},{rest}+{columns}")
    advice = f" To keep them, read the data with --layout pairs --columns {wanted}."
    return line + advice * bool(rows and not dataset.options.quantities)
