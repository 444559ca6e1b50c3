"""Results on standard output, as a table or as JSON; notes on standard error."""

import re
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from vrviz_engine.errors import InputError

Row = Mapping[str, Any]

#: Rows that a terminal is shown unless `--limit` says otherwise. A pipe gets all.
SCREENFUL = 200
_BATCH = 5000
_NARROWEST = 12
#: In a pipe nothing is cut, and a cell wider than this widens only its own row.
_WIDEST = 48
#: Control characters, and the marks that reorder the rest of a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
ERASE_LINE = "\r\x1b[K"


def plain(text: str) -> str:
    r"""`text` with whatever a terminal would act on written out.

    >>> print(plain("red\x1b[31m"))
    red\u001b[31m
    """
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def note(message: str) -> None:
    """Tell the person something on standard error, in place of any progress line."""
    text = "\n".join(map(plain, message.split("\n")))
    sys.stderr.write(ERASE_LINE * sys.stderr.isatty() + text + "\n")


def cell(value: object) -> str:
    """A value as people read it.

    >>> cell(12345), cell(0.25), cell(0.000123), cell(["tea", "jam"]), cell(True), cell(None)
    ('12,345', '0.250', '0.00012', 'tea, jam', 'yes', '–')
    """
    match value:
        case None:
            return "–"
        case bool():
            return "yes" * value
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.3f}" if 0.01 <= abs(value) < 1e6 or not value else f"{value:.2g}"
        case list() | tuple():
            return ", ".join(value)
    return str(value)


@dataclass(frozen=True)
class Column:
    """A column of a table: a key of each row, or a function of it. Numbers align right."""

    title: str
    value: str | Callable[[Row], object]

    def of(self, row: Row) -> object:
        return row[self.value] if isinstance(self.value, str) else self.value(row)


@dataclass(frozen=True)
class Printer:
    json: bool = False
    limit: int | None = None

    def __post_init__(self) -> None:
        if self.limit is not None and self.limit < 0:
            raise InputError(f"--limit must be 0 or more, not {self.limit}")

    def print(
        self,
        facts: Row,
        key: str | None = None,
        rows: Iterable[Row] = (),
        columns: Sequence[Column] = (),
        *,
        count: int | None = None,
        summary: str | None = None,
    ) -> None:
        """Print a result: as JSON, `facts` and under `key` the `rows`; else `columns` of `rows`.

        Only the rows that are printed are drawn from `rows`, so pass a generator and its `count`.
        The table is followed by `summary`, or by the facts if there is none.
        """
        limit = self.limit
        if limit is None and not self.json and sys.stdout.isatty():
            limit = SCREENFUL
        rows = islice(rows, None if limit is None else min(limit, sys.maxsize))
        # A batch at a time, so that a list of millions is never held as text.
        batches = iter(lambda: list(islice(rows, _BATCH)), [])
        if self.json:
            _print_json(facts, key, batches)
            return
        shown, lines = 0, []
        for batch in batches:
            print("\n".join(table(columns, batch)[bool(shown) :]))
            shown += len(batch)
        if count is not None and 0 < shown < count:
            lines.append(f"… and {count - shown:,} more; --limit sets how many are printed")
        if summary is None:
            lines += [plain(f"{name}: {cell(value)}") for name, value in facts.items()]
        else:
            lines += [""] * bool(shown) + [plain(line) for line in summary.split("\n")]
        print("\n".join(lines))


def _print_json(facts: Row, key: str | None, batches: Iterable[list[Row]]) -> None:
    from msgspec.json import encode

    def write(part: bytes) -> None:
        sys.stdout.buffer.write(plain(part.decode()).encode() if sys.stdout.isatty() else part)

    sys.stdout.flush()
    if key is None:
        write(encode(facts))
    else:
        write(encode({**facts, key: []})[:-2])
        for later, batch in enumerate(batches):
            write(b"," * bool(later) + encode(batch)[1:-1])
        write(b"]}")
    sys.stdout.buffer.write(b"\n")


def table(columns: Sequence[Column], rows: Sequence[Row]) -> list[str]:
    """Aligned lines. On a terminal the widest text columns are cut to fit."""
    from rich.cells import cell_len, set_cell_size

    texts, numeric = [], []
    for column in columns:
        values = [column.of(row) for row in rows]
        numeric.append(any(type(value) in (int, float) for value in values))
        texts.append([column.title, *(plain(cell(value)) for value in values)])
    sizes = [[len(t) if t.isascii() else cell_len(t) for t in column] for column in texts]
    widths = [max(column) for column in sizes]
    fit = sys.stdout.isatty()
    most = _WIDEST
    if fit:
        room = shutil.get_terminal_size().columns - 2 * (len(columns) - 1)
        most = max(room, _NARROWEST)
        while most > _NARROWEST and sum(min(width, most) for width in widths) > room:
            most -= 1
    for column_texts, column_sizes, widest, right in zip(
        texts, sizes, widths, numeric, strict=True
    ):
        width = widest if right else min(widest, most)
        for i, (text, size) in enumerate(zip(column_texts, column_sizes, strict=True)):
            if fit and size > width:
                column_texts[i] = set_cell_size(text[: 2 * width], width - 1) + "…"
            else:
                padding = " " * (width - size)
                column_texts[i] = padding + text if right else text + padding
    return ["  ".join(line).rstrip() for line in zip(*texts, strict=True)]
