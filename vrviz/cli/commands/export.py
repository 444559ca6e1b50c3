"""`vrviz export`: results as tables, figures, a report or a saved exploration."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vrviz.cli.options import AllSettings, File, Finish, PlaneName, Reading, RuleFilters
from vrviz.cli.output import note, plain
from vrviz.cli.registry import command
from vrviz.cli.work import complete, open_file, working
from vrviz_engine.errors import InputError
from vrviz_engine.exports.contents import (
    CONTENTS,
    HOLDS,
    PICTURES,
    ExistsError,
    check_free,
    content,
    targets,
)

if TYPE_CHECKING:
    from vrviz_engine.exploration import Exploration

_TO = f"The file to write. Its ending sets the format: {', '.join(HOLDS)}."
_WHAT = f"One of {', '.join(CONTENTS)}. Default: concepts for a table, blocks for a figure."
_USER = "Recommend for this user only. Repeatable."
_NO_COVER = "biclusters", "triclusters", "triconcepts", "recommendations", "map", "context"


@command
def export(
    file: File,
    to: Annotated[str, typer.Option(metavar="OUT", help=_TO, show_default=False)],
    settings: AllSettings,
    filters: RuleFilters,
    reading: Reading,
    what: Annotated[str | None, typer.Option(metavar="CONTENT", help=_WHAT)] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    user: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_USER)] = None,
    plane: PlaneName = None,
    finish: Finish = False,
) -> None:
    """Write results as a table, a figure, a report or a saved exploration."""
    from vrviz.examples import resolve
    from vrviz_engine.saving import is_saved

    paths = targets(to, what)
    source = resolve(file)
    if not is_saved(source) and any(path.exists() and path.samefile(source) for path in paths):
        raise InputError(f"{to}: that is the data itself. Export under another name.")
    try:
        check_free([] if force else paths)
    except ExistsError as error:
        question = plain(f"Replace {', '.join(map(str, error.paths))}?")
        force = sys.stdin.isatty() and sys.stderr.isatty() and typer.confirm(question, err=True)
        if not force:
            raise
    with working() as progress:
        from vrviz.api.covers import rule_filter
        from vrviz.api.wording import axis_left_out, cautions, summary
        from vrviz_engine import exports
        from vrviz_engine.exploration import TRICLUSTERS
        from vrviz_engine.exports.results import Results

        exploration = open_file(file, reading, settings, plane, progress)
        # Roles that grant in every system what was held in one must not come unasked.
        unasked = what == "roles" and plane is None and not is_saved(source)
        if unasked and (cause := axis_left_out(exploration.dataset, exploration.subject.plane)):
            raise InputError(f"{file}: {cause} For roles that do ignore them, give --plane.")
        results = Results(exploration, progress)
        wanted = rule_filter(results.context.attributes, **filters)
        # A saved cover by triclusters is written as it stands, unless something else is named.
        by_triclusters = exploration.subject == TRICLUSTERS and what in (None, "decisions")
        if content(paths[0], what) not in _NO_COVER and not by_triclusters:
            complete(exploration, settings, finish, progress)
            progress.check()
            for line in summary(results), *cautions(results):
                note(line)
        exports.export(
            exploration,
            to,
            what,
            force,
            progress,
            rules=wanted,
            users=user or (),
            fonts=_fonts(exploration) if paths[0].suffix.lower() in (*PICTURES, ".html") else (),
            caution=note,
        )
    if what == "roles" and len(exploration.dataset.context.axes) == 2:
        note("Checked against the input: nothing granted, nothing lost.")
    for path in paths:
        print(plain(str(path)))


def _fonts(exploration: Exploration) -> list[Path]:
    from vrviz import preferences
    from vrviz.glyphs import lacking
    from vrviz.text import font_files

    own = preferences.load().font
    if advice := lacking(exploration.dataset.context.axes, own):
        note(advice)
    return font_files(own, bold=False)
