"""A list of results by name, which is also a table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from html import escape
from typing import TYPE_CHECKING, Any, overload

if TYPE_CHECKING:
    import polars
    from _typeshed import DataclassInstance


_SHOWN_ROWS = 15
_SHOWN_NAMES = 6


class Listing[Record: DataclassInstance](Sequence[Record]):
    """Records that are made as they are read, so that a list of millions costs little."""

    def __init__(
        self,
        title: str,
        kind: type[Record],
        count: int,
        make: Callable[[range], Iterator[Record]],
        omit: Sequence[str] = (),
    ) -> None:
        """`make` gives the records at some places; `omit` names fields that are no columns."""
        self.title = title
        self.columns = tuple(field.name for field in fields(kind) if field.name not in omit)
        self._kind, self._places, self._make, self._omit = kind, range(count), make, omit

    @classmethod
    def of(
        cls, title: str, kind: type[Record], records: Sequence[Record], omit: Sequence[str] = ()
    ) -> Listing[Record]:
        return cls(title, kind, len(records), lambda places: map(records.__getitem__, places), omit)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Record]:
        return self._make(self._places)

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> Listing[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | Listing[Record]:
        if isinstance(index, slice):
            part = Listing(self.title, self._kind, 0, self._make, self._omit)
            part._places = self._places[index]
            return part
        if not -len(self) <= index < len(self):
            raise IndexError(f"there are {len(self):,} {self.title}, and none at {index}")
        place = self._places[index]
        return next(self._make(range(place, place + 1)))

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each record as a dictionary of the columns."""
        if not self._omit:
            return (vars(record).copy() for record in self)
        return ({name: getattr(record, name) for name in self.columns} for record in self)

    def _by_column(self) -> dict[str, list[Any]]:
        records = list(self)
        return {name: [getattr(record, name) for record in records] for name in self.columns}

    def to_polars(self) -> polars.DataFrame:
        """A data frame, with sets as list columns."""
        import polars

        return polars.DataFrame(self._by_column(), strict=False)

    def to_pandas(self) -> Any:
        """A pandas data frame, with sets as lists. Needs pandas, which vrviz does not install."""
        from importlib import import_module

        return import_module("pandas").DataFrame(self._by_column())

    def _preview(self) -> tuple[list[list[str]], str]:
        """The head of the table, without its empty columns, and a line about the whole."""
        rows = [[brief(value) for value in row.values()] for row in self[:_SHOWN_ROWS].rows()]
        columns = [column for column in zip(self.columns, *rows, strict=True) if any(column[1:])]
        more = f", the first {_SHOWN_ROWS} shown" if len(self) > _SHOWN_ROWS else ""
        lines = [list(line) for line in zip(*columns, strict=True)]
        return lines, f"{self.title}: {len(self):,}{more}"

    def __repr__(self) -> str:
        lines, caption = self._preview()
        lines = [[text if text.isprintable() else repr(text) for text in line] for line in lines]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            [*("  ".join(map(str.ljust, x, widths, strict=True)).rstrip() for x in lines), caption]
        )

    def _repr_html_(self) -> str:
        lines, caption = self._preview()
        rows = (
            "".join(f'<{tag} style="text-align:left">{escape(text)}</{tag}>' for text in line)
            for tag, line in zip(["th", *["td"] * len(lines)], lines, strict=False)
        )
        # The classes keep a notebook from reading $...$ in a name as mathematics.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"{''.join(f'<tr>{row}</tr>' for row in rows)}</table><small>{caption}</small>"
        )


def brief(value: object) -> str:
    """A cell at a glance.

    >>> brief(list("abcdefgh")), brief(0.123456), brief(None), brief(False)
    ('a, b, c, d, e, f +2', '0.1235', '', '')
    """
    if isinstance(value, list):
        more = len(value) - _SHOWN_NAMES
        return ", ".join(value[:_SHOWN_NAMES]) + f" +{more:,}" * (more > 0)
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    return f"{value:.4g}" if isinstance(value, float) else str(value)
