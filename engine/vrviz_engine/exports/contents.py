"""What can be exported, and which kind of file holds what."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from vrviz_engine.errors import InputError

CONTENTS = {
    "concepts": "The concepts of the cover",
    "rules": "Their rules; as a figure, the rule matrix",
    "basis": "The rule basis; as a figure, its matrix",
    "roles": "Roles, assignments and exceptions, with a check",
    "factors": "The two factor matrices",
    "decisions": "The log of decisions",
    "biclusters": "OA-biclusters",
    "triclusters": "Triclusters, with their verdicts",
    "triconcepts": "Triconcepts",
    "recommendations": "Recommendations for each user",
    "blocks": "The ordered table with its concept blocks",
    "diagram": "The order diagram of the concepts",
    "coverage": "Coverage curves",
    "map": "The cluster map",
    "report": "A report with figures, settings and tables",
    "context": "The cross table, for other FCA tools",
    "exploration": "Everything, to open again",
}
_TABLES = (
    "concepts",
    "rules",
    "basis",
    "roles",
    "factors",
    "decisions",
    "biclusters",
    "triclusters",
    "triconcepts",
    "recommendations",
)
_FIGURES = "blocks", "diagram", "coverage", "rules", "basis", "map"
PICTURES = ".svg", ".pdf", ".png"
#: The contents that each suffix can hold, the default first.
HOLDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((".csv", ".xlsx", ".json"), _TABLES),
    **dict.fromkeys(PICTURES, _FIGURES),
    ".html": ("report",),
    ".cxt": ("context",),
    ".vrviz": ("exploration",),
}
#: Contents of several tables. As CSV, each is a file of its own.
PARTS = {
    "roles": ("roles", "assignments", "exceptions", "check"),
    "factors": ("objects", "attributes"),
}


class ExistsError(InputError):
    """Nothing was written, because these files would have been replaced."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = list(paths)
        super().__init__(
            f"{', '.join(map(str, paths))}: already there. Choose another name, or give --force."
        )


def offered(suffix: str, triples: bool) -> list[str]:
    """The contents that a suffix can hold for a table, or for triples."""
    return [what for what in HOLDS[suffix] if triples or not what.startswith("tric")]


def content(path: Path, what: str | None) -> str:
    """`what`, or the default of the path's suffix; an error if that cannot hold it."""
    suffix = path.suffix.lower()
    if what is not None and what not in CONTENTS:
        raise InputError(f"--what {what}: choose one of {', '.join(CONTENTS)}")
    if suffix not in HOLDS or (what is not None and what not in HOLDS[suffix]):
        able = ", ".join(other for other, held in HOLDS.items() if what is None or what in held)
        raise InputError(
            f"{path}: the ending sets the format, and for {what or 'an export'} must be {able}"
        )
    return what or HOLDS[suffix][0]


def targets(path: str | Path, what: str | None = None) -> list[Path]:
    """The files that an export writes.

    >>> [file.name for file in targets("out.csv", "factors")]
    ['out-objects.csv', 'out-attributes.csv']
    """
    path = Path(path).expanduser()
    parts = PARTS.get(content(path, what))
    if parts and path.suffix.lower() == ".csv":
        return [path.with_stem(f"{path.stem}-{part}") for part in parts]
    return [path]


def check_free(paths: Sequence[Path]) -> None:
    # A path that cannot even be looked at gets its message when it is written.
    with suppress(OSError):
        if taken := [path for path in paths if path.is_file()]:
            raise ExistsError(taken)
