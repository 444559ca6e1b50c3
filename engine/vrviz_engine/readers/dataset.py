"""What a reader returns: a context, and an account of how it was read."""

from dataclasses import dataclass
from typing import Literal

from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.readers.options import ReadOptions

Role = Literal[
    "names",
    "yes/no",
    "values",
    "cut",
    "split",
    "quantity",
    "dropped",
    "objects",
    "attributes",
    "conditions",
    "items",
]


@dataclass(frozen=True)
class ColumnUse:
    """How one column was taken. `str` gives it in words."""

    name: str
    role: Role
    attributes: int = 0
    cuts: tuple[float, ...] = ()

    def __str__(self) -> str:
        if self.role == "cut" and not self.cuts:
            return "cut by date"
        if self.role == "cut":
            return "cut at " + ", ".join(f"{point:.15g}" for point in self.cuts)
        if self.role == "values":
            return f"{self.attributes} value{'s' * (self.attributes != 1)}"
        if self.role == "yes/no" and self.attributes == 2:
            return "yes and no apart"
        return self.role


@dataclass(frozen=True)
class Reading:
    """How the data were read. `summary` says it in one line."""

    layout: str
    summary: str
    header: bool | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    columns: tuple[ColumnUse, ...] = ()
    repeats: int = 0


@dataclass(frozen=True)
class Dataset:
    name: str
    context: Context | TriadicContext
    options: ReadOptions
    reading: Reading
