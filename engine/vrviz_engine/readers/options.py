"""What a person can say about how to read a file."""

import math
from dataclasses import dataclass, fields
from typing import Literal, get_args

from vrviz_engine.errors import InputError

Layout = Literal["table", "baskets", "pairs", "triples"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TEXT = (".cxt", ".ctx", ".cex", ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff")
SUFFIXES = (*_TEXT, *WORKBOOK_SUFFIXES, ".parquet", ".gz")

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Cut:
    """Bin a column of numbers. Each point is the least value of the bin above it."""

    column: str
    points: tuple[float, ...]

    def __post_init__(self) -> None:
        if not self.points or not all(map(math.isfinite, self.points)):
            raise InputError(f"--cut {self.column}: give one or more finite numbers, as in 5,20")

    def __str__(self) -> str:
        return f"{self.column}={','.join(f'{point:.15g}' for point in self.points)}"


def parse_cut(text: str) -> Cut:
    """Read the form `COLUMN=5,20`, which `str` writes.

    >>> parse_cut("depth=20, 2.5")
    Cut(column='depth', points=(2.5, 20.0))
    """
    column, _, points = text.rpartition("=")
    try:
        numbers = {float(point) for point in points.split(",")}
    except ValueError:
        numbers = set()
    if not column.strip() or not numbers:
        raise InputError(f"--cut {text}: write a column and its cut points, as in depth=5,20.5")
    return Cut(column.strip(), tuple(sorted(numbers)))


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left out is decided from the content.

    A column is given by its name or its number from 1. `names` may also be "none". One of
    `columns` may join several, as "system+permission".
    """

    layout: Layout | None = None
    columns: tuple[str, ...] = ()
    names: str | None = None
    header: bool | None = None
    drop: tuple[str, ...] = ()
    cut: tuple[Cut, ...] = ()
    split: tuple[str, ...] = ()
    quantities: bool = False
    missing: tuple[str, ...] = ()
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        # An untyped caller's lone string would otherwise be taken letter by letter.
        for name in ("columns", "drop", "split", "missing", "cut"):
            given = getattr(self, name)
            items = [given] if isinstance(given, str | int | Cut) else given
            values = tuple(parse_cut(str(v)) if name == "cut" else str(v) for v in items)
            object.__setattr__(self, name, values)
        if self.layout is not None and self.layout not in LAYOUTS:
            raise InputError(f"--layout {self.layout}: choose one of {', '.join(LAYOUTS)}")
        if self.separator is not None:
            separator = _SEPARATOR_NAMES.get(self.separator.lower(), self.separator)
            if len(separator) != 1 or separator in '"\r\n':
                raise InputError(
                    f"--separator {self.separator!r}: give one character, or tab or space"
                )
            object.__setattr__(self, "separator", separator)

    def given(self) -> list[str]:
        """The names of the options that are set."""
        return [f.name for f in fields(self) if getattr(self, f.name) != f.default]


DEFAULTS = ReadOptions()
