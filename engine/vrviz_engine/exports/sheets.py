"""Tables as CSV, Excel and JSON, and back. A name stays text in each."""

import codecs
import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from operator import attrgetter
from typing import Any, BinaryIO

from vrviz_engine.errors import InputError
from vrviz_engine.exports.listing import Listing
from vrviz_engine.progress import Progress

Row = Sequence[Any]

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
_EXCEL_CELL = 32_767
#: Cells whose spelling is remembered, as names come again and again.
_REMEMBERED = 1 << 17
#: Shared sets that are remembered. Freeing more at the end would hold a frame of the viewer.
SHARED = 1 << 14
#: What a spreadsheet would run, unless it is a plain number; also behind the guarding quote.
_FORMULA = re.compile(r"'*(?![-+][0-9]+(\.[0-9]+)?\Z)(\s*[-=+@＝＋－＠]|[\t\r])")


@dataclass(frozen=True)
class Sheet:
    title: str
    columns: Sequence[str]
    count: int
    rows: Callable[[], Iterable[Row]]
    #: Whether rows with the same set share one list, so that it is worth spelling only once.
    shares: bool = False

    @classmethod
    def of(cls, listing: Listing[Any]) -> Sheet:
        def rows() -> Iterator[Row]:
            return map(attrgetter(*listing.columns), listing)

        return cls(listing.title, listing.columns, len(listing), rows)

    def batches(self, progress: Progress) -> Iterator[list[Row]]:
        rows, done = iter(self.rows()), 0
        while batch := list(islice(rows, max(2000 // len(self.columns), 1))):
            progress.report(f"Writing {self.title}", done / self.count)
            done += len(batch)
            yield batch

    def once[Cell](self, spell: Callable[[list[str]], Cell]) -> Callable[[list[str]], Cell]:
        """`spell`, which remembers its answer for each list if they are shared."""
        # A list is kept beside its answer, so that no other takes over its identity.
        known: dict[int, tuple[Cell, list[str]]] = {}

        def recall(names: list[str]) -> Cell:
            if id(names) not in known:
                if len(known) > SHARED:
                    known.clear()
                known[id(names)] = spell(names), names
            return known[id(names)][0]

        return recall if self.shares else spell


def joined(names: Sequence[str]) -> str:
    """A set in one cell, such that a CSV reader can split it again.

    >>> print(joined(["tea", "jam, red"]))
    tea, "jam, red"
    """
    text = ", ".join(names)
    if text.count(",") < len(names) and not any(mark in text for mark in '"\r\n'):
        return text
    return ", ".join(map(_quoted, names))


def _quoted(text: str) -> str:
    special = "," in text or '"' in text or "\r" in text or "\n" in text
    return '"' + text.replace('"', '""') + '"' if special else text


def _guarded(value: object) -> str:
    """A CSV cell. A quote in front makes a spreadsheet take a would-be formula as text."""
    if isinstance(value, list):
        value = joined(value)
    if isinstance(value, str):
        return _quoted("'" + value if _FORMULA.match(value) else value)
    return "" if value is None else str(value)


def write_csv(sheet: Sheet, stream: BinaryIO, progress: Progress, mark: bool) -> None:
    """`mark` adds the byte-order mark without which Excel misreads anything beyond ASCII.

    The csv module is not used, since it copies a long cell a character at a time.
    """
    other = lru_cache(_REMEMBERED, typed=True)(_guarded)
    spell: dict[type, Callable[[Any], str]] = {int: str, float: str, list: sheet.once(_guarded)}

    def spelt(cells: Row) -> Iterable[str]:
        if len(kinds := set(map(type, cells))) == 1:
            return map(spell.get(kinds.pop(), other), cells)
        return [spell.get(type(x), other)(x) for x in cells]

    stream.write(codecs.BOM_UTF8 * mark)
    for batch in chain([[sheet.columns]], sheet.batches(progress)):
        rows: Iterable[Iterable[str]] = map(spelt, batch)
        if len(batch) > len(sheet.columns):
            # A column is mostly of one type, and then needs no loop in Python.
            rows = zip(*map(spelt, zip(*batch, strict=True)), strict=True)
        for line in map(",".join, rows):
            stream.write(f"{line}\r\n".encode(errors="replace"))


def read_csv(data: bytes) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), min(len(data), 2**31 - 1)))
    rows = islice(csv.reader(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline="")), 1, None)
    if b"'" not in data:
        return rows
    return ([c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in row] for row in rows)


def write_json(
    sheets: Sequence[Sheet], stream: BinaryIO, progress: Progress, facts: Mapping[str, Any]
) -> None:
    """One object: the `facts`, and a list for each sheet, with a row a line."""
    from msgspec import Raw
    from msgspec.json import encode

    stream.write(encode(facts)[:-1])
    for number, sheet in enumerate(sheets):
        stream.write(b",\n" * bool(facts or number) + encode(sheet.title) + b":[")
        spell, before = sheet.once(lambda names: Raw(encode(names))), b"\n"
        for row in chain.from_iterable(sheet.batches(progress)):
            cells = [spell(x) if type(x) is list else x for x in row] if sheet.shares else row
            stream.write(before + encode(dict(zip(sheet.columns, cells, strict=True))))
            before = b",\n"
        stream.write(b"\n]")
    stream.write(b"}\n")


def read_json(data: bytes) -> list[Iterable[Row]]:
    from msgspec import Raw
    from msgspec.json import decode

    tables = decode(data, type=dict[str, list[Raw]]).values()
    return [(list(decode(row).values()) for row in rows) for rows in tables]


def write_xlsx(sheets: Sequence[Sheet], stream: BinaryIO, progress: Progress) -> None:
    import xlsxwriter  # type: ignore[import-untyped]

    for sheet in sheets:
        if sheet.count >= EXCEL_ROWS or len(sheet.columns) > EXCEL_COLUMNS:
            raise InputError(
                f"the {sheet.title} table has {sheet.count:,} rows and {len(sheet.columns):,} "
                f"columns, and an Excel sheet holds {EXCEL_ROWS:,} by {EXCEL_COLUMNS:,}. "
                "Write .csv or .json instead."
            )

    class Page(xlsxwriter.worksheet.Worksheet):  # type: ignore[misc]
        """Packing takes longer than filling, and XlsxWriter offers no other word of it."""

        def _write_row(self, row: int, *others: Any, **options: Any) -> None:
            progress.report("Packing the workbook", row / (self.dim_rowmax + 1))
            super()._write_row(row, *others, **options)

    # In memory, so that no copy of the data is left in a temporary folder.
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": True, "use_zip64": True})
    heading = book.add_format({"bold": True, "bottom": 1})
    for sheet in sheets:
        _fill(book.add_worksheet(sheet.title, Page), sheet, heading, progress)
    book.close()
    stream.write(packed.getbuffer())


def _fill(page: Any, sheet: Sheet, heading: Any, progress: Progress) -> None:
    """Text too long for a cell goes on in further columns at the right, headed `extent (2)`."""
    titles, widths = list(sheet.columns), [len(title) + 3 for title in sheet.columns]
    further: dict[tuple[int, int], int] = {}
    spell = sheet.once(joined)
    for r, row in enumerate(chain.from_iterable(sheet.batches(progress)), 1):
        for c, value in enumerate(row):
            if isinstance(value, list):
                value = spell(value)
            if isinstance(value, bool):
                page.write_boolean(r, c, value)
            elif isinstance(value, str):
                widths[c] = max(widths[c], len(value) + 1)
                for part, text in enumerate(_pieces(value)):
                    if part and further.setdefault((c, part), len(titles)) == len(titles):
                        titles.append(f"{titles[c]} ({part + 1})")
                    page.write_string(r, further[c, part] if part else c, text)
            elif value is not None and math.isfinite(value):
                page.write_number(r, c, value)
            elif value is not None:
                page.write_string(r, c, "inf")
    if len(titles) > EXCEL_COLUMNS:
        raise InputError(f"a set in {sheet.title} is too long for Excel. Write .csv or .json.")
    for c, title in enumerate(titles):
        page.write_string(0, c, title, heading)
    for c, width in enumerate(widths):
        page.set_column(c, c, min(max(width, 8), 60))
    page.freeze_panes(1, 0)
    page.autofilter(0, 0, sheet.count, len(titles) - 1)


def _pieces(text: str) -> Iterator[str]:
    """Pieces that each fit a cell, cut between names where that can be."""
    # Excel counts a character beyond the basic plane as two.
    room = _EXCEL_CELL if text.isascii() or max(text) <= "\uffff" else _EXCEL_CELL // 2
    while text:
        end = room if len(text) <= room else text.rfind(", ", 0, room) + 2
        end = end if end > 1 else room
        yield text[:end]
        text = text[end:]


def read_xlsx(data: bytes) -> list[Iterable[Row]]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
    return [page.to_python()[1:] for page in pages]
