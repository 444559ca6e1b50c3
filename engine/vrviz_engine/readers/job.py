"""One reading in progress: its options, and what has been found so far."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from vrviz_engine.context import AXES, MEMBERS, Context, TriadicContext
from vrviz_engine.errors import InputError, VrvizError
from vrviz_engine.progress import Progress
from vrviz_engine.readers.dataset import ColumnUse, Dataset, Reading
from vrviz_engine.readers.names import clean, distinct, listed, lookalikes, plural, quoted
from vrviz_engine.readers.options import Layout, ReadOptions

SHOWN_ROWS = 30
SHOWN_COLUMNS = 200
_SEPARATORS = {"\t": "tabs", " ": "blanks", ";": "semicolons"}


@dataclass
class Job:
    """Findings are kept here as they are made, so that a preview has them after a refusal."""

    source: str
    options: ReadOptions
    progress: Progress = field(default_factory=Progress)
    unit: str = "line"
    layout: Layout | None = None
    header: bool | None = None
    header_line: int | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    headings: Sequence[str] = ()
    #: The file's number for each heading, where empty columns were left out.
    numbers: Sequence[int] = ()
    first_rows: list[list[str]] = field(default_factory=list)
    uses: list[ColumnUse] = field(default_factory=list)
    repeats: int = 0
    notes: list[str] = field(default_factory=list)
    #: Where the reading may not be what was meant, with the option to give.
    advice: list[str] = field(default_factory=list)

    def refusal(self, cause: str, remedy: str, line: int | None = None) -> InputError:
        place = [self.source]
        if self.sheet is not None:
            place.append(f"sheet {self.sheet!r}")
        if line is not None:
            place.append(f"{self.unit} {line}")
        return InputError(f"{', '.join(place)}: {cause}. {remedy}.")

    def limit(self, size: int, most: int, what: str, line: int | None = None) -> None:
        if size > most:
            raise self.refusal(
                f"it is over the limit of {most:,} {what}", "Read a part of the data", line
            )

    def forbid(self, options: str, subject: str) -> None:
        """Refuse those of `options` that are set, sooner than ignore them."""
        for name in self.options.given():
            if name in options.split():
                raise self.refusal(f"--{name} does not apply to {subject}", "Leave it out")

    @contextmanager
    def library(self, kind: str, remedy: str) -> Iterator[None]:
        """Refuse a file on which a library gives up. A panic in Rust is no `Exception`."""
        try:
            yield
        except VrvizError, KeyboardInterrupt, SystemExit:
            raise
        except BaseException as error:
            detail = str(error).partition("\n")[0][:120]
            raise self.refusal(f"it cannot be read as {kind} ({detail})", remedy) from None

    def numbered(self, names: Sequence[str], noun: str) -> list[str]:
        """Make `names` distinct, and say so if they were not."""
        result, repeats = distinct(names)
        if repeats:
            self.notes.append(f"{plural(repeats, f'repeated {noun} name')} numbered")
        return result

    def finish(self, name: str, context: Context | TriadicContext) -> Dataset:
        layout = self.layout or "table"
        shape = " × ".join(map(plural, map(len, context.axes), MEMBERS, strict=False))
        count = plural(context.incidences, "cross" if isinstance(context, Context) else "triple")
        parts = [f"{layout}, {shape}, {count}", *self._form(), *self._columns(), *self.notes]
        if self.repeats:
            parts.append(f"{plural(self.repeats, 'repeat')} counted once")
        if alike := [pair for axis in context.axes[1:] for pair in lookalikes(axis)]:
            pairs = (f"{quoted(one)} / {quoted(other)}" for one, other in alike)
            parts.append(f"alike but kept apart: {listed(pairs, 2)}")
        words = " ".join("; ".join(parts + self.advice).split())
        summary = "".join(c if c.isprintable() else repr(c)[1:-1] for c in words)
        form = self.header, self.encoding, self.separator, self.sheet
        reading = Reading(layout, summary, *form, tuple(self.uses), self.repeats)
        return Dataset(clean(name), context, self.options, reading)

    def _form(self) -> list[str]:
        parts = []
        if self.sheet is not None:
            others = f" of {len(self.sheets)}" * (len(self.sheets) > 1)
            parts.append(f"sheet {self.sheet!r}{others}")
        if self.header is not None:
            parts.append("header" if self.header else "no header")
        if self.encoding not in (None, "utf-8"):
            parts.append(f"encoding {self.encoding}")
        if self.separator not in (None, ","):
            parts.append(f"separated by {_SEPARATORS.get(self.separator, self.separator)}")
        return parts

    def _columns(self) -> list[str]:
        sources: dict[str, list[str]] = {}
        for use in self.uses:
            if use.role in ("names", *AXES):
                sources.setdefault(use.role, []).append(use.name)
        parts = [f"{role} from {' and '.join(names)}" for role, names in sources.items()]
        scaled = [use for use in self.uses if use.role in ("values", "cut", "split")]
        groups = {
            "scaled": [f"{use.name} ({use})" for use in scaled],
            "above 0 is a cross in": [use.name for use in self.uses if use.role == "quantity"],
            "yes and no apart in": [
                use.name for use in self.uses if use.role == "yes/no" and use.attributes == 2
            ],
            "dropped": [use.name for use in self.uses if use.role == "dropped"],
        }
        return parts + [f"{label} {listed(names)}" for label, names in groups.items() if names]
