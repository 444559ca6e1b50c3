"""Pairs and triples: each row is one cross."""

from typing import cast

import numpy as np

from vrviz_engine.context import AXES, Context, Indices, TriadicContext
from vrviz_engine.readers.axes import in_file_order, in_natural_order
from vrviz_engine.readers.cells import EMPTY, Mask, paced, shown
from vrviz_engine.readers.column import Column
from vrviz_engine.readers.dataset import ColumnUse, Role
from vrviz_engine.readers.grid import Grid
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import listed, plural, quoted
from vrviz_engine.readers.scaling import quantity_scale

_JOINT = ": "
_EXAMINED = 20_000


def read_tuples(grid: Grid, absent: Mask, job: Job) -> Context | TriadicContext:
    job.forbid("names cut split", str(job.layout))
    job.progress.report("Listing names")
    roles = cast(tuple[Role, ...], AXES[: 2 if job.layout == "pairs" else 3])
    if job.options.quantities:
        roles += ("quantity",)
    headings = grid.headings
    names = [
        name or f"column {n}" for name, n in zip(headings.names, headings.numbers, strict=True)
    ]
    groups = headings.groups(job)
    if len(groups) != len(roles):
        example = ",".join(str(number + 1) for number in range(len(roles)))
        choose = f"Choose them with --columns, such as {example}, from {listed(map(quoted, names))}"
        raise job.refusal(
            f"{job.layout} need {len(roles)} columns ({', '.join(roles)}), not {len(groups)}",
            choose if len(names) >= len(roles) else "Check --layout and --separator",
        )
    role_of = {at: role for group, role in zip(groups, roles, strict=True) for at in group}
    job.uses = [ColumnUse(name, role_of.get(at, "dropped")) for at, name in enumerate(names)]

    counted: Mask | slice = slice(None)
    if job.options.quantities:
        place, *others = groups.pop()
        if others:
            raise job.refusal("the quantity cannot be joined with +", "Give it one column")
        amounts = Column.of(names[place], grid.words, grid.codes[:, place], grid.lines)
        counted = quantity_scale(amounts, job).targets[amounts.codes] == 0
    lacking = np.column_stack([absent[grid.codes[:, group]].all(axis=1) for group in groups])
    if lacking.any():
        row, axis = divmod(int(lacking.argmax()), len(groups))
        raise job.refusal(
            f"{quoted(names[groups[axis][0]])} has no value",
            f"Fill it in, or delete the {job.unit}",
            grid.lines[row],
        )
    first, *rest = (_joined(grid, group, absent, job) for group in groups)
    axes = [in_file_order(*first), *(in_natural_order(*keys, job) for keys in rest)]
    positions = [codes[counted] for _, codes in axes]
    if unsold := len(grid.codes) - len(positions[0]):
        job.notes.append(f"{plural(unsold, job.unit)} with no quantity above 0")
    job.progress.check()
    context: Context | TriadicContext
    if job.layout == "pairs":
        context = Context.from_couples(axes[0][0], axes[1][0], positions[0], positions[1])
    else:
        context = TriadicContext(axes[0][0], axes[1][0], axes[2][0], _distinct(positions))
    job.repeats = len(positions[0]) - context.incidences
    if job.repeats and not job.options.quantities:
        _advise_joining(grid, groups, job)
    return context


def _joined(grid: Grid, places: list[int], absent: Mask, job: Job) -> tuple[list[str], Indices]:
    """The words and codes of one column, or of several as one: `SAP: read`."""
    if len(places) == 1:
        return grid.words, grid.codes[:, places[0]]
    parts = grid.codes[:, places]
    parts[absent[parts]] = EMPTY
    if gaps := int(np.count_nonzero(~parts.all(axis=1))):
        job.notes.append(f"{plural(gaps, job.unit)} with an empty part of a joined name")
    keys = np.zeros(len(parts), np.int64)
    for part in parts.T:
        job.progress.check()
        _, rows, keys = np.unique(keys * len(grid.words) + part, True, True)
    words = [
        _JOINT.join(shown(grid.words[code]) for code in row if code != EMPTY)
        for row in paced(parts[rows].tolist(), job)
    ]
    # Different cells may read alike once they are joined, and must stay apart.
    return job.numbered(words, "joined"), keys.astype(np.int32)


def _advise_joining(grid: Grid, groups: list[list[int]], job: Job) -> None:
    """Reading in one system is not reading in another, but without that column they are one."""
    used = [at for group in groups for at in group]
    rows, headings = grid.codes[:_EXAMINED], grid.headings

    def variety(places: list[int]) -> int:
        return len(np.unique(rows[:, places], axis=0))

    spare = [at for at in range(min(len(headings.names), 20)) if at not in used]
    # Dates and amounts tell of an event, and are no part of a name.
    spare = [at for at in spare if grid.words[rows[0, at]][:1].isalpha()]
    merged = variety(used) if spare else 0
    if (telling := next((at for at in spare if variety([*used, at]) > merged), None)) is not None:
        wanted = [groups[0], [telling, *groups[1]], *groups[2:]]
        job.advice.append(
            f"{job.unit}s that differ in {headings.names[telling]} count as one, unless you give "
            f"--columns {headings.spelt(wanted)}"
        )


def _distinct(positions: list[Indices]) -> Indices:
    triples = np.column_stack(positions)[np.lexsort(positions[::-1])]
    new = np.ones(len(triples), bool)
    new[1:] = (triples[1:] != triples[:-1]).any(axis=1)
    return triples[new]
