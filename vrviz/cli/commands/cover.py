"""`vrviz cover` and `vrviz rules`: a cover without the viewer."""

from typing import Annotated

import typer

from vrviz.cli.options import CoverSettings, File, Finish, Output, PlaneName, Reading, RuleFilters
from vrviz.cli.output import Column, Row, note
from vrviz.cli.registry import command
from vrviz.cli.work import Stopwatch, complete, open_file, working


def _score(row: Row) -> object:
    from vrviz_engine.measures import Measure

    if row["score"] is None:
        return row["log_score"] and Measure.LIFT.text(row["log_score"])
    return row["score"] if Measure(row["measure"]).has_threshold else round(row["score"])


def _intent(row: Row) -> str:
    return f"{row['name']}: " * bool(row["name"]) + ", ".join(row["intent"])


def _remarks(row: Row) -> list[str]:
    return ["redundant"] * row["redundant"] + ["unproved"] * (not row["proved"])


@command
def cover(
    file: File,
    settings: CoverSettings,
    reading: Reading,
    output: Output,
    plane: PlaneName = None,
    finish: Finish = False,
) -> None:
    """Cover a table with concepts, accepting every recommendation.

    Ctrl-C prints the cover so far; under --strategy minimum, the shortest one found.
    """
    with working(partial=True) as progress:
        from vrviz.api.wording import cautions, summary
        from vrviz_engine.exports.results import Results

        exploration = open_file(file, reading, settings, plane, progress)
        with Stopwatch() as watch:
            complete(exploration, settings, finish, progress)
            results = Results(exploration)
            facts = results.facts()
    columns = [
        Column("#", "number"),
        Column("objects", "objects"),
        Column(facts["measure"], _score),
        Column("new", "new"),
        Column("intent", _intent),
        Column("", _remarks),
    ]
    concepts = results.concepts()
    output.print(
        facts | {"seconds": watch.seconds},
        "concepts",
        concepts.rows(),
        columns,
        count=len(concepts),
        summary=summary(results),
    )
    for line in cautions(results):
        note(line)
    progress.check()


_SORT = "By count, support, confidence, lift, leverage or conviction, instead of by concept."
_BASIS = "The basis: from each intent's minimal generators to it, and to the next larger."


@command
def rules(
    file: File,
    filters: RuleFilters,
    settings: CoverSettings,
    reading: Reading,
    output: Output,
    basis: Annotated[bool, typer.Option("--basis", help=_BASIS)] = False,
    sort: Annotated[str | None, typer.Option(metavar="FIGURE", help=_SORT)] = None,
    plane: PlaneName = None,
    finish: Finish = False,
) -> None:
    """List the association rules of a cover's concepts."""
    with working() as progress:
        from vrviz.api.covers import rule_filter
        from vrviz.api.wording import cautions, summary
        from vrviz.text import counted
        from vrviz_engine.exports.results import Results, rule_listing
        from vrviz_engine.rules import CUT

        exploration = open_file(file, reading, settings, plane, progress)
        with Stopwatch() as watch:
            results = Results(exploration, progress)
            wanted = rule_filter(results.context.attributes, **filters)
            complete(exploration, settings, finish, progress)
            found = results.basis(wanted) if basis else results.rules(wanted)
            found = found.ranked(sort) if sort else found
    titles = "premise", "conclusion", "count", "support", "confidence", "lift", "concept"
    output.print(
        {"count": len(found), "cut": found.cut, "seconds": watch.seconds},
        "rules",
        rule_listing(results.context.attributes, found).rows(),
        [Column(title, title) for title in titles],
        count=len(found),
        summary=f"{counted(len(found), 'rule')}; {summary(results)}",
    )
    for line in cautions(results) + [CUT] * found.cut:
        note(line)
    if not len(found) and filters:
        options = ", ".join(f"--{name.replace('_', '-')}" for name in filters)
        note(f"No rule of this cover passes {options}.")
