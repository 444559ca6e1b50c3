"""What a person can ask of a session. Every device, script and replay sends these values."""

from dataclasses import dataclass

from vrviz_engine.session.boxes import Box
from vrviz_engine.settings import Settings


@dataclass(frozen=True, slots=True)
class Accept:
    """Add a candidate to the cover; by default the recommended one."""

    box: Box | None = None
    #: True when a timer sends it: the box joins the cover, but nobody has judged it.
    automatic: bool = False


@dataclass(frozen=True, slots=True)
class Reject:
    """Never offer a candidate again; by default the recommended one."""

    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Skip:
    """Leave this iteration's element out, as an exception."""


@dataclass(frozen=True, slots=True)
class Propose:
    """Make the closure of some attributes a candidate of this iteration."""

    attributes: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Judge:
    """Mark any box meaningful or not, or clear the mark. The cover stays as it is."""

    box: Box
    meaningful: bool | None


@dataclass(frozen=True, slots=True)
class Configure:
    """Keep what is accepted and rank from here on by other settings."""

    settings: Settings


@dataclass(frozen=True, slots=True)
class RunToEnd:
    """Accept recommendations until the cover ends or the run is cancelled."""


@dataclass(frozen=True, slots=True)
class FinishFewest:
    """Switch to the `minimum` strategy and finish the cover; if cancelled, with the best found."""


@dataclass(frozen=True, slots=True)
class Back:
    """Undo the last command; a run counts as one."""


@dataclass(frozen=True, slots=True)
class Redo:
    """Undo a `Back`."""


@dataclass(frozen=True, slots=True)
class GoTo:
    """Return to any step: an earlier iteration, or the tip of an abandoned branch."""

    step: int


@dataclass(frozen=True, slots=True)
class Show:
    """Offer this many candidates an iteration. It decides nothing, so `Back` passes it by."""

    candidates: int


Command = (
    Accept
    | Reject
    | Skip
    | Propose
    | Judge
    | Configure
    | RunToEnd
    | FinishFewest
    | Back
    | Redo
    | GoTo
    | Show
)
#: Those that go on until the cover is finished. Cancelled, they keep what they have accepted.
RUNS = (RunToEnd, FinishFewest)
