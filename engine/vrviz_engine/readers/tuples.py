"""Pairs and triples: each row is one cross."""

from __future__ import annotations

from typing import cast

import numpy as np

from vrviz_engine.context import AXES, Context, Indices, TriadicContext
from vrviz_engine.readers.axes import in_file_order, in_natural_order
from vrviz_engine.readers.cells import Mask
from vrviz_engine.readers.column import Column
from vrviz_engine.readers.dataset import ColumnUse, Role
from vrviz_engine.readers.grid import Grid
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import listed, plural, quoted
from vrviz_engine.readers.scaling import quantity_scale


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
    places = headings.chosen(job)
    if len(places) != len(roles):
        example = ",".join(str(number + 1) for number in range(len(roles)))
        choose = f"Choose them with --columns, such as {example}, from {listed(map(quoted, names))}"
        raise job.refusal(
            f"{job.layout} need {len(roles)} columns ({', '.join(roles)}), not {len(places)}",
            choose if len(names) >= len(roles) else "Check --layout and --separator",
        )
    role_of = dict(zip(places, roles, strict=True))
    job.uses = [ColumnUse(name, role_of.get(at, "dropped")) for at, name in enumerate(names)]

    counted: Mask | slice = slice(None)
    if job.options.quantities:
        place = places.pop()
        amounts = Column.of(names[place], grid.words, grid.codes[:, place], grid.lines)
        counted = quantity_scale(amounts, job).targets[amounts.codes] == 0
    keys = grid.codes[:, places]
    if (lacking := absent[keys]).any():
        row, column = divmod(int(lacking.argmax()), len(places))
        raise job.refusal(
            f"{quoted(names[places[column]])} has no value",
            f"Fill it in, or delete the {job.unit}",
            grid.lines[row],
        )
    axes = [in_file_order(grid.words, keys[:, 0])]
    axes += [in_natural_order(grid.words, codes, job) for codes in keys.T[1:]]
    positions = [codes[counted] for _, codes in axes]
    if unsold := len(keys) - len(positions[0]):
        job.notes.append(f"{plural(unsold, job.unit)} with no quantity above 0")
    job.progress.check()
    context: Context | TriadicContext
    if job.layout == "pairs":
        context = Context.from_couples(axes[0][0], axes[1][0], positions[0], positions[1])
    else:
        context = TriadicContext(axes[0][0], axes[1][0], axes[2][0], _distinct(positions))
    job.repeats = len(positions[0]) - context.incidences
    return context


def _distinct(positions: list[Indices]) -> Indices:
    triples = np.column_stack(positions)[np.lexsort(positions[::-1])]
    new = np.ones(len(triples), bool)
    new[1:] = (triples[1:] != triples[:-1]).any(axis=1)
    return triples[new]
