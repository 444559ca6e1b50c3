"""`vrviz concepts` and `vrviz compare`: all the concepts of a table, and all its covers."""

from contextlib import suppress
from typing import Annotated

import typer

from vrviz.cli.options import File, Output, PlaneName, Reading, SharedSettings
from vrviz.cli.output import Column
from vrviz.cli.registry import command
from vrviz.cli.work import Stopwatch, open_file, working
from vrviz_engine.errors import CancelledError

_SUPPORT = "At least this share of the objects, from 0 to 1."


@command
def concepts(
    file: File,
    reading: Reading,
    output: Output,
    min_support: Annotated[float, typer.Option(metavar="SHARE", help=_SUPPORT)] = 0.0,
    min_objects: Annotated[int, typer.Option(metavar="N", help="At least this many.")] = 1,
    count: Annotated[bool, typer.Option("--count", help="Only count them.")] = False,
    plane: PlaneName = None,
) -> None:
    """List or count all concepts, largest extent first."""
    with working() as progress:
        from vrviz.api.lattices import count_all, least_objects, list_all
        from vrviz.text import counted
        from vrviz_engine.exports.results import Results

        exploration = open_file(file, reading, plane=plane, progress=progress)
        with Stopwatch() as watch:
            results = Results(exploration)
            least = least_objects(len(results.context.objects), min_support, min_objects)
            listed = not count and output.limit != 0
            listing = list_all(results, least, progress, output.json) if listed else None
            total = count_all(results, least, progress) if listing is None else len(listing)
    output.print(
        {"count": total, "seconds": watch.seconds},
        "concepts",
        listing.rows() if listing else (),
        [Column(title, title) for title in ("objects", "support", "intent")],
        count=total,
        summary=counted(total, "concept") + f" of {least:,} objects or more" * (least > 1),
    )


@command
def compare(
    file: File, settings: SharedSettings, reading: Reading, output: Output, plane: PlaneName = None
) -> None:
    """Cover a table by every measure and strategy, and compare the results.

    Ctrl-C prints the rows that are finished.
    """
    with working(partial=True) as progress:
        from vrviz.api.lattices import method_listing
        from vrviz_engine.concepts.compare import LIMIT, Row, covers
        from vrviz_engine.concepts.lattice import count_concepts
        from vrviz_engine.exports.results import Results

        exploration = open_file(file, reading, settings, plane, progress)
        context = Results(exploration).context
        count, rows = count_concepts(context, 1, LIMIT, progress), list[Row]()
        with suppress(CancelledError):
            for row in covers(context, exploration.settings, progress):
                rows.append(row)
    titles = "method threshold concepts correlated mean_bond covered lower_bound seconds"
    output.print(
        {
            "objects": len(context.objects),
            "attributes": len(context.attributes),
            "incidences": context.incidences,
            "concepts": count,
            "more_than": LIMIT if count is None else None,
        },
        "rows",
        method_listing(rows).rows(),
        [Column(title.replace("_", " "), title) for title in titles.split()],
        count=len(rows),
        summary="Concepts in all: " + (f"more than {LIMIT:,}" if count is None else f"{count:,}"),
    )
    progress.check()
