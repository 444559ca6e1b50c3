"""Baskets: each row lists the attributes of one object."""

import numpy as np

from vrviz_engine.context import Context
from vrviz_engine.readers.axes import in_natural_order
from vrviz_engine.readers.cells import Cells, Mask
from vrviz_engine.readers.dataset import ColumnUse, Role
from vrviz_engine.readers.grid import Headings
from vrviz_engine.readers.header import serial_stem
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import counted, plural


def read_baskets(cells: Cells, header: bool, may_be_named: bool, job: Job) -> Context:
    """`may_be_named` lets a first column that is plainly no item name the objects."""
    job.forbid("cut split quantities", "baskets")
    job.progress.report("Listing items")
    options, job.header = job.options, header
    given = cells.row(0) if header else []
    cells = cells.after(int(header))
    width = max(len(given), int(cells.widths.max(initial=0)))
    names = [*given, *[""] * (width - len(given))]
    names = [name or f"column {at}" for at, name in enumerate(names, 1)]
    headings = Headings(names, range(1, width + 1))
    job.headings = names
    cells.show(job)

    absent = cells.absent(job)
    naming = None
    if options.names is not None and options.names.lower() != "none":
        naming = headings.find(options.names, "names", job)
    places = set(headings.chosen(job))
    if options.names is None and may_be_named and 0 in places and _has_keys(cells, absent):
        naming = 0
    keep = ~absent[cells.codes]
    objects = counted(len(cells))
    for place, name in enumerate(names):
        if place == naming or place not in places:
            keep[cells.starts[:-1][cells.widths > place] + place] = False
        role: Role = "names" if place == naming else "items" if place in places else "dropped"
        job.uses.append(ColumnUse(name, role))
    if naming is not None:
        keys = cells.column(naming)
        if absent[keys].any():
            line = cells.lines[absent[keys].argmax()]
            raise job.refusal(f"no name in {names[naming]}", "Fill it in", line)
        objects = job.numbered([cells.words[code] for code in keys.tolist()], "object")

    attributes, columns = in_natural_order(cells.words, cells.codes[keep], job)
    rows = np.repeat(np.arange(len(cells), dtype=np.int32), cells.widths)[keep]
    job.progress.check()
    context = Context.from_couples(objects, attributes, rows, columns)
    job.repeats = len(rows) - context.incidences
    if options.missing:
        left = int(cells.counts[1:][absent[1:]].sum())
        job.notes.append(f"{plural(left, 'missing value')} skipped")
    return context


def _has_keys(cells: Cells, absent: Mask) -> bool:
    """Whether every row starts with a word of its own, beyond what chance would give."""
    if len(cells) < 2:
        return False
    first = cells.column(0)
    if absent[first].any() or (cells.counts[first] > 1).any():
        return False
    others = ~absent & (cells.counts > 0)
    others[first] = False
    if not others.any():
        return False
    stem = serial_stem([cells.words[code] for code in first[:1000].tolist()])
    if stem is not None and len(cells) > 2:
        stems = {cells.words[code].rstrip("0123456789") for code in np.flatnonzero(others).tolist()}
        if stem not in stems:
            return True
    counts = cells.counts[others]
    lone = (np.count_nonzero(counts == 1) + 1) / (counts.sum() + 2)
    return bool(len(cells) * np.log10(lone) < -4)
