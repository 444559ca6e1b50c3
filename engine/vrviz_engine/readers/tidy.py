"""Remove what people put around their data: blank rows, titles and footnotes."""

import re

import numpy as np

from vrviz_engine.readers.cells import EMPTY, Cells
from vrviz_engine.readers.job import Job
from vrviz_engine.readers.names import plural, quoted
from vrviz_engine.readers.values import Kind, kind_of

_TITLE_ROWS = 10
_FOOTNOTE = re.compile(r"(sources?|notes?) ?:|[*†]+ ?\w+ ", re.IGNORECASE)


def tidy(cells: Cells, job: Job) -> Cells:
    blank = cells.extents == 0
    if blank.all():
        raise job.refusal("it holds no data", "Check that it was saved in full")
    if inner := int(np.trim_zeros(~blank).size - np.count_nonzero(~blank)):
        job.notes.append(f"{plural(inner, f'blank {job.unit}')} skipped")
    if blank.any():
        cells = cells.keep(~blank)
    if job.options.header is not False and (titles := _titles(cells, job)):
        title = quoted(next(filter(None, cells.row(0))))
        job.notes.append(f"title {title} above {job.unit} {cells.lines[titles]} skipped")
        cells = cells.after(titles)
    if job.options.layout != "baskets" and (end := _above_footnotes(cells)) < len(cells):
        footnote = quoted(next(filter(None, cells.row(end))))
        more = f" and {len(cells) - end - 1} more" * (len(cells) - end > 1)
        job.notes.append(f"footnote {footnote}{more} from {job.unit} {cells.lines[end]} skipped")
        cells = cells.keep(np.arange(len(cells)) < end)
    return _with_corner(cells, job)


def _titles(cells: Cells, job: Job) -> int:
    """How many rows stand above the data: short ones, of text that occurs nowhere else."""
    count = 0
    for row in range(min(_TITLE_ROWS, len(cells) - 2)):
        places = np.flatnonzero(cells.row_codes(row))
        codes = cells.row_codes(row)[places]
        words = [cells.words[code] for code in codes.tolist()]
        apart = cells.lines[row + 1] > cells.lines[row] + 1
        if (cells.counts[codes] > 1).any() or all(kind_of(word) != Kind.TEXT for word in words):
            break
        below = cells.after(row + 1)
        rectangular = np.mean(below.widths == below.widths[-1]) > 0.8
        if rectangular and job.options.layout != "baskets":
            filled = cells.padded(np.arange(row + 1, min(row + 21, len(cells))), 50).any(axis=0)
            if len(words) == 1:
                # ",flies" is the header of a table of two columns.
                title = filled.sum() > 2 or (filled.sum() == 2 and places[0] <= filled.argmax())
            else:
                title = apart and places[-1] + 1 < below.extents[0] - (cells.widths[row] > 2)
                title |= apart and job.separator == " " and len(words) > below.extents.max()
            # A basket of one item is no title: a header, or a row of names, follows a title.
            top = below.row_codes(0)
            full = len(top[top != EMPTY]) == 1 or below.extents[0] == below.extents.max()
            headed = (cells.counts[top[top != EMPTY]] == 1).all()
            title &= apart or (full and (headed or " " in words[0] or below.extents[0] > 2))
        else:
            phrase = " ".join(words)
            title = apart and (" " in phrase) and (len(words) == 1 or job.separator == " ")
            title &= job.separator != " " or all(word.isdecimal() for word in below.row(0))
            title |= row == 0 and len(words) == 1 and _is_wordiest(phrase, cells)
        if title:
            count = row + 1
        elif len(words) > 2:
            break
    return count


def _is_wordiest(phrase: str, cells: Cells) -> bool:
    """Whether a lone cell has more words than any item, and so is none."""
    blanks = phrase.count(" ")
    return blanks > 1 and all(word.count(" ") < blanks for word in cells.words if word != phrase)


def _above_footnotes(cells: Cells) -> int:
    """How many rows stand above the lone remarks at the foot of a table."""
    end = len(cells)
    for row in range(len(cells) - 1, max(len(cells) - _TITLE_ROWS, 2), -1):
        codes = cells.row_codes(row)[cells.row_codes(row) != EMPTY]
        # A name with no crosses is an object, unless it is marked as a remark.
        if len(codes) > 1 or not _FOOTNOTE.match(cells.words[codes[0]]):
            break
        end = row
    if end < len(cells) and any(map(_FOOTNOTE.match, cells.row(end - 1)[:1])):
        return len(cells)  # The objects' own names begin so.
    rectangular = end < len(cells) and np.mean(cells.widths[:end] == cells.widths[0]) > 0.8
    return end if rectangular and cells.extents[0] > 1 else len(cells)


def _with_corner(cells: Cells, job: Job) -> Cells:
    """R writes no heading over its row names, so its header is one field short."""
    if len(cells) < 3 or job.options.layout not in (None, "table") or job.options.header is False:
        return cells
    body = cells.after(1)
    width = cells.extents[0] + 1
    if (
        cells.widths[0] != width - 1
        or (body.widths != width).any()
        or body.extents.max() != width
        or np.bincount(body.column(0)).max() > 1
        or (cells.counts[cells.row_codes(0)] > 1).any()
        or any(kind_of(word) in (Kind.INTEGER, Kind.DECIMAL) for word in cells.row(0))
    ):
        return cells
    job.notes.append("the header is one field short, so it starts at column 2")
    starts = np.append(0, cells.starts[1:] + 1)
    return Cells(cells.words, np.insert(cells.codes, 0, EMPTY), starts, cells.lines)
