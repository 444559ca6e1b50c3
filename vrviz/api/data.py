"""Data to mine, from a file, an example or Python."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from os import PathLike, fspath
from typing import Any, TypedDict, Unpack

from vrviz.api.interrupts import stoppable
from vrviz.api.opening import open_source
from vrviz_engine import readers
from vrviz_engine.errors import InputError
from vrviz_engine.exploration import Exploration
from vrviz_engine.readers import Dataset, Layout, ReadOptions
from vrviz_engine.triadic.names import find_name

#: A path, an example's name, `Data`, a data frame, a matrix, or a list of baskets.
Source = Any
Names = str | Iterable[str]


class Reading(TypedDict, total=False):
    """The command line's reading options. A column is a name, or a number from 1."""

    layout: Layout
    columns: Sequence[str | int]
    names: str
    header: bool
    drop: Names
    #: `{"depth": [5, 20]}`, or `"depth=5,20"`.
    cut: Mapping[str, Iterable[float]] | Names
    split: Names
    quantities: bool
    missing: Names
    separator: str
    encoding: str
    sheet: str


class Data:
    """A cross table or a set of triples, and how it was read."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    @property
    def objects(self) -> Sequence[str]:
        return self.dataset.context.objects

    @property
    def attributes(self) -> Sequence[str]:
        return self.dataset.context.attributes

    @property
    def conditions(self) -> Sequence[str]:
        """The third axis of triples; empty for a table."""
        return (*self.dataset.context.axes, ())[2]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.dataset.context.axes))

    @property
    def incidences(self) -> int:
        return self.dataset.context.incidences

    @property
    def reading(self) -> str:
        """How the data were read, in one line."""
        return self.dataset.reading.summary

    def __repr__(self) -> str:
        return f"<Data {self.dataset.name!r}: {self.reading}>"


def load(
    source: Source,
    *,
    objects: Iterable[object] | None = None,
    attributes: Iterable[object] | None = None,
    **reading: Unpack[Reading],
) -> Data:
    """Read a file, an example, a pandas or polars frame, a matrix, or a list of baskets.

    `objects` and `attributes` name the rows and columns of a matrix.

    >>> load("zoo").shape, load([["tea", "jam"], ["tea"]]).attributes
    ((101, 28), ['jam', 'tea'])
    """
    options = _options(dict(reading))
    if not isinstance(source, str | PathLike | Data):
        return Data(readers.from_data(source, options, objects, attributes))
    if objects is not None or attributes is not None:
        raise InputError("objects and attributes name a matrix; a file brings its own names")
    if isinstance(source, Data):
        if reading:
            raise InputError("these data are already read; give reading options with their source")
        return source
    with stoppable() as progress:
        return Data(open_source(fspath(source), options, progress).dataset)


def exploration_of(source: Source) -> Exploration:
    """A saved exploration as it was left, or a new one of any other source."""
    if isinstance(source, str | PathLike):
        with stoppable() as progress:
            return open_source(fspath(source), ReadOptions(), progress)
    return Exploration(load(source).dataset)


def _options(given: dict[str, Any]) -> ReadOptions:
    known = [field.name for field in fields(ReadOptions)]
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"there is no reading option {unknown[0]}; there are {', '.join(known)}")
    if isinstance(cuts := given.get("cut"), Mapping):
        given["cut"] = [f"{column}={','.join(map(str, at))}" for column, at in cuts.items()]
    return ReadOptions(**given)


def positions(attributes: Sequence[str], wanted: Names) -> tuple[int, ...]:
    """Where each wanted attribute is, or an error with the nearest names."""
    names = [wanted] if isinstance(wanted, str | int) else wanted
    return tuple(find_name(attributes, str(name), "attribute") for name in names)
