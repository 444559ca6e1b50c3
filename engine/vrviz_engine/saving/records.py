"""The lines of a .vrviz file, as docs/file-format.md describes them.

A field may be added with a default. Anything else needs a new `VERSION`, and a way to read the
old one.
"""

from typing import Annotated

from msgspec import Meta, Struct

from vrviz_engine.readers.dataset import Reading
from vrviz_engine.readers.options import ReadOptions
from vrviz_engine.settings import Settings

VERSION = 1

Position = Annotated[int, Meta(ge=0, lt=2**31)]
Positions = list[Position]
#: One list an axis: the first position, then the distance from each to the next.
Sets = list[Positions]


class Header(Struct):
    format: str
    version: int


class Line(Struct, tag=str.lower, omit_defaults=True):
    pass


class Data(Line):
    name: str
    #: The length of each axis, then the number of crosses.
    shape: Positions
    options: ReadOptions
    reading: Reading


class Names(Line):
    axis: Position
    names: list[str]


class Crosses(Line):
    """A run of crosses in sorted order. Only `objects` is given as distances."""

    objects: Positions
    attributes: Positions
    conditions: Positions | None = None


class Session(Line):
    """Begins the session of a subject. Sessions are numbered from 0 as they are begun."""

    kind: str
    plane: tuple[int, int]
    settings: Settings


class Step(Line):
    """A session's steps are numbered from 1 as they come; step 0 is its start."""

    session: Position
    parent: Position


class Reject(Step):
    sets: Sets
    pertinence: float
    scored: bool
    new: Annotated[int, Meta(ge=0)]


class Bound(Struct):
    """What `minimum` proved of the cover that a step finishes."""

    lower_bound: Position
    kept: Position
    witness: list[Positions]


class Accept(Reject):
    element: Positions | None = None
    proved: bool = True
    automatic: bool = False
    bound: Bound | None = None


class Skip(Step):
    element: Positions


class Propose(Step):
    sets: Sets


class Judge(Step):
    sets: Sets
    meaningful: bool | None


class Configure(Step):
    settings: Settings


class Link(Line):
    """Where back and redo lead from a step, if not to its parent and nowhere."""

    session: Position
    step: Position
    back: Position | None
    redo: Position | None


class Note(Line):
    """With no name and no text, it removes the note."""

    kind: str
    plane: tuple[int, int]
    sets: Sets
    name: str
    text: str


class State(Line):
    """Ends a file, and each addition to a journal."""

    kind: str
    plane: tuple[int, int]
    #: The present step of each session.
    present: Positions
    settings: Settings
    view: dict[str, list[float]]


class Mark(Line):
    """What the offer to recover a journal says."""

    name: str
    decisions: int
    saved_as: str | None
    checksum: str | None


Decision = Accept | Reject | Skip | Propose | Judge | Configure
Record = Data | Names | Crosses | Session | Decision | Link | Note | State | Mark
