"""From cells to a context, by way of their layout."""

from collections.abc import Sequence

from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.readers.baskets import read_baskets
from vrviz_engine.readers.cells import Cells
from vrviz_engine.readers.column import Column
from vrviz_engine.readers.grid import rectangle
from vrviz_engine.readers.header import basket_header, stated_header, table_header, tuple_header
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.layout import choose_layout
from vrviz_engine.readers.margins import refuse_second_header, without_totals
from vrviz_engine.readers.sample import Sample
from vrviz_engine.readers.table import read_table
from vrviz_engine.readers.tuples import read_tuples


def arrange(
    cells: Cells, job: Job, fimi: bool = False, objects: Sequence[str] | None = None
) -> Context | TriadicContext:
    """`cells` must not be all empty. `objects` names the rows of a table."""
    job.progress.report("Finding the layout")
    cells.show(job)
    sample = Sample.of(cells, job)
    job.layout = choose_layout(sample, fimi, job)
    header = stated_header(sample, job)
    if job.layout == "baskets":
        header = not fimi and basket_header(sample) if header is None else header
        return read_baskets(cells, header, not fimi, job)
    if header is None:
        header = table_header(sample) if job.layout == "table" else tuple_header(sample)
    if header is None:
        raise job.refusal(
            "it is ambiguous whether this names the columns or is data",
            "Give --header or --no-header",
            cells.lines[0],
        )
    grid = rectangle(cells, header, job)
    if job.layout != "table":
        return read_tuples(grid, cells.absent(job), job)
    if header:
        refuse_second_header(grid, job)
    if objects is None:
        grid = without_totals(grid, job)
    columns = []
    for place, name in enumerate(grid.headings.names):
        job.progress.report("Listing values", place / len(grid.headings.names))
        columns.append(Column.of(name, grid.words, grid.codes[:, place], grid.lines))
    return read_table(columns, grid.headings, job, objects)
