"""What an import dialog shows: the first rows, and how they are read or why they are not."""

from dataclasses import dataclass
from pathlib import Path

from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress
from vrviz_engine.readers.dataset import Dataset
from vrviz_engine.readers.files import read_file
from vrviz_engine.readers.job import SHOWN_COLUMNS, Job
from vrviz_engine.readers.options import DEFAULTS, Layout, ReadOptions


@dataclass(frozen=True)
class Preview:
    """Every row, and `uses`, is as long as `columns`. One of `dataset` and `refusal` is set.

    A use is "" where it is not known, and so is the heading of a nameless column.
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    uses: tuple[str, ...]
    sheets: tuple[str, ...]
    layout: Layout | None
    dataset: Dataset | None
    refusal: str | None
    #: What an option must call each column: its number in the file, unless that is some name.
    keys: tuple[str, ...]


def preview(
    path: str | Path, options: ReadOptions = DEFAULTS, progress: Progress | None = None
) -> Preview:
    """Read the whole file as `read` does, but return a refusal with the rows that led to it."""
    job = Job(str(path), options, progress or Progress())
    dataset = refusal = None
    try:
        dataset = read_file(Path(path), job)
    except InputError as error:
        refusal = str(error)
    width = min(max(map(len, [job.headings, *job.first_rows])), SHOWN_COLUMNS)

    def fitted(cells: list[str]) -> tuple[str, ...]:
        return (*cells, *[""] * width)[:width]

    headings = list(job.headings) or [f"column {number + 1}" for number in range(width)]
    numbers = map(str, job.numbers or range(1, width + 1))
    return Preview(
        fitted(headings),
        tuple(map(fitted, job.first_rows)),
        fitted([str(use) for use in job.uses]),
        job.sheets,
        job.layout or ("table" if dataset else None),
        dataset,
        refusal,
        tuple(
            name if number in headings else number
            for name, number in zip(fitted(headings), numbers, strict=False)
        ),
    )
