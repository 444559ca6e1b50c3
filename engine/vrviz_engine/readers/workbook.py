"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.readers import limits
from vrviz_engine.readers.arrange import arrange
from vrviz_engine.readers.cells import NULL, gather, in_batches, text_of
from vrviz_engine.readers.grid import Headings
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import listed, quoted
from vrviz_engine.readers.tidy import tidy

# The address of a cell that has content: one that is only formatted closes itself.
_FILLED = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]{0,200}?\br=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>/]{0,200}>"""
)


def read_workbook(data: bytes, job: Job) -> Context | TriadicContext:
    job.forbid("separator encoding", "a workbook")
    job.unit = "row"
    job.progress.report("Opening the workbook")
    with job.library("a workbook", "Save it again as .xlsx or CSV, with no password"):
        if data.startswith(b"PK"):
            _check_sizes(data, job)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        job.sheet = _choose_sheet(book, job)
        sheet = book.get_sheet_by_name(job.sheet, load_merged_cells=False)
        if sheet.start is None or sheet.end is None:
            raise job.refusal("it is empty", "Choose another with --sheet")
        job.limit((sheet.end[0] + 1) * (sheet.end[1] + 1), limits.SHEET_CELLS, "cells in a sheet")
        # Rows come from the first on, but columns from the first that is used.
        margin = [""] * sheet.start[1]
        rows = (
            margin + [NULL if isinstance(cell, CellError) else text_of(cell) for cell in row]
            for row in sheet.iter_rows(preserve_errors=True)
        )
        cells = gather(in_batches(rows), job)
    return arrange(tidy(cells, job), job)


def _check_sizes(data: bytes, job: Job) -> None:
    """One stray cell in a far corner would have the library allocate the whole rectangle."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        job.limit(sum(part.file_size for part in parts), limits.UNPACKED_BYTES, "bytes unpacked")
        for part in parts:
            width = height = 0
            with archive.open(part) as stream:
                tail = b""
                while block := stream.read(1 << 18):
                    job.progress.check()
                    found = _FILLED.findall(tail + block)
                    tail = block[-500:]
                    width = max([width, *map(_column_number, {letters for letters, _ in found})])
                    height = max([height, *map(int, {digits for _, digits in found})])
                    job.limit(width * height, limits.SHEET_CELLS, "cells in a sheet")


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _choose_sheet(book: CalamineWorkbook, job: Job) -> str:
    """The sheet asked for, or else the first visible one that has rows and columns."""
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    job.sheets = names = tuple(each.name for each in sheets)
    if (wanted := job.options.sheet) is not None:
        place = Headings(names, range(1, len(names) + 1)).place_of(wanted)
        if place is None:
            raise job.refusal(
                f"there is no sheet {quoted(wanted)}",
                f"Give --sheet a number, or one of {listed(map(quoted, names), 12)}",
            )
        return names[place]
    visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    for name in visible if len(visible) > 1 else ():
        job.progress.check()
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.width > 1 and sheet.height > 1:
            return name
    return (visible or names)[0]
