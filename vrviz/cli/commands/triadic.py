"""`vrviz biclusters`, `triclusters`, `triconcepts` and `recommend`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vrviz.cli.options import ClusterSettings, File, Output, PlaneName, Reading
from vrviz.cli.output import Column, Printer, Row, note
from vrviz.cli.registry import Group, command, option
from vrviz.cli.work import Stopwatch, open_file, working

if TYPE_CHECKING:
    from vrviz_engine.context import Offsets
    from vrviz_engine.exports.clusters import Found
    from vrviz_engine.exports.listing import Listing
    from vrviz_engine.exports.records import Advice, NamedCluster

_SETS = ("extent", "intent", "modus")
_held = partial(option, section="what to keep")
_HELD = {
    member: _held(str, "NAME", f"Only those that hold this {member}.")
    for member in ("object", "attribute", "condition")
}
Held = Annotated[dict[str, Any], Group(dict, _HELD)]

_BY_VERDICTS = "List the unjudged ones, ranked by the verdicts saved in a .vrviz FILE."
_MOST = "Stop the search after this many. Default: 1,000,000."
_USER = "The object to recommend for. Default: all."
_LITERAL = "The paper's rule: all that the one most similar cluster adds."


def _list(
    found: Found, seconds: float, output: Printer, ranked: Listing[NamedCluster] | None = None
) -> None:
    from vrviz.api.triadic import Clustering

    listing = Clustering(found) if ranked is None else ranked
    figures = ["probability"] * (ranked is not None) + ["density", "volume"]
    titles = figures + list(_SETS[: len(found.context.axes)])
    rows: Iterable[Row] = map(vars, listing)
    if ranked is None:
        rows = ({key: row[key] for key in row if key != "probability"} for row in rows)
    output.print(
        {"count": len(listing), "partial": found.clusters.partial, "seconds": seconds},
        "clusters",
        rows,
        [Column("#", "number"), *(Column(title, title) for title in titles)],
        count=len(listing),
        summary=found.summary,
    )
    if found.emptied:
        note(found.emptied)


@command
def biclusters(
    file: File,
    settings: ClusterSettings,
    held: Held,
    reading: Reading,
    output: Output,
    plane: PlaneName = None,
) -> None:
    """List the OA-biclusters of a table, densest first."""
    with working() as progress:
        from vrviz.api.triadic import find_primes, table_of

        exploration = open_file(file, reading, progress=progress)
        with Stopwatch() as watch:
            table = table_of(exploration, plane)
            found = find_primes(exploration, table, settings | held, progress)
    _list(found, watch.seconds, output)


@command
def triclusters(
    file: File,
    settings: ClusterSettings,
    held: Held,
    reading: Reading,
    output: Output,
    by_verdicts: Annotated[bool, typer.Option("--by-verdicts", help=_BY_VERDICTS)] = False,
) -> None:
    """List the OAC-prime triclusters of triples, densest first."""
    with working() as progress:
        from vrviz.api.triadic import find_primes, triples_of

        exploration = open_file(file, reading, progress=progress)
        with Stopwatch() as watch:
            found = find_primes(exploration, triples_of(exploration), settings | held, progress)
            ranked = found.ranked(found.verdicts, progress) if by_verdicts else None
    _list(found, watch.seconds, output, ranked)


@command
def triconcepts(
    file: File,
    settings: ClusterSettings,
    held: Held,
    reading: Reading,
    output: Output,
    max_concepts: Annotated[int | None, typer.Option(metavar="N", help=_MOST)] = None,
) -> None:
    """List the triconcepts of triples, largest first.

    They can be very many. Ctrl-C prints those found so far.
    """
    with working(partial=True) as progress:
        from vrviz.api.triadic import find_triconcepts, triples_of
        from vrviz_engine.triadic.triconcepts import LIMIT

        context = triples_of(open_file(file, reading, progress=progress))
        most = LIMIT if max_concepts is None else max_concepts
        with Stopwatch() as watch:
            found = find_triconcepts(context, settings | held, most, progress)
    _list(found, watch.seconds, output)
    if found.clusters.partial:
        note(
            "The list is partial, and may lack the largest. Narrow the search with --min-objects, "
            "--min-attributes, --min-conditions or --object, or raise --max-concepts."
        )
    progress.check()


def _by_kind(advice: list[Advice], sets: bool) -> Row:
    left_out = ("user",) if sets else ("user", *_SETS)
    return {
        "attributes": [each.suggestion for each in advice if each.kind == "attribute"],
        "conditions": [each.suggestion for each in advice if each.kind == "condition"],
        "reasons": [{k: v for k, v in vars(each).items() if k not in left_out} for each in advice],
    }


def _by_user(names: Iterable[str], starts: Offsets, advice: Listing[Advice]) -> Iterator[Row]:
    rest = iter(advice)
    for name, count in zip(names, starts[1:] - starts[:-1], strict=True):
        yield {"user": name, **_by_kind(list(islice(rest, count)), sets=False)}


def _glance(key: str) -> Callable[[Row], str]:
    from vrviz_engine.exports.listing import brief

    return lambda row: brief(row[key])


@command
def recommend(
    file: File,
    settings: ClusterSettings,
    reading: Reading,
    output: Output,
    user: Annotated[str | None, typer.Option(metavar="NAME", help=_USER)] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many of each kind.")] = 10,
    literal: Annotated[bool, typer.Option("--literal", help=_LITERAL)] = False,
) -> None:
    """Recommend new attributes and conditions, from the clusters most like a user."""
    with working() as progress:
        from vrviz.api.triadic import find_primes
        from vrviz_engine.triadic.names import find_name

        exploration = open_file(file, reading, progress=progress)
        context = exploration.dataset.context
        names, rank = context.objects, len(context.axes)
        everyone = range(len(names))[: output.limit]
        users = everyone if user is None else [find_name(names, user, "user")]
        with Stopwatch() as watch:
            found = find_primes(exploration, context, settings, progress)
            suggestions = found.recommend(users, top, literal, progress)
    advice = found.advice(suggestions)
    facts, summary = {"seconds": watch.seconds}, f"Suggestions, from {found.summary}"
    if user is None:
        rows = _by_user(names[: len(users)], suggestions.starts, advice)
        columns = [Column(title, title) for title in ("user", "attributes", "conditions")[:rank]]
        count = len(names)
        output.print({"count": count} | facts, "users", rows, columns, count=count, summary=summary)
    elif output.json:
        shown = [each for each in advice if output.limit is None or each.rank <= output.limit]
        output.print({"user": names[users[0]], **_by_kind(shown, sets=True), **facts})
    else:
        columns = [Column(title, title) for title in ("kind", "suggestion", "score", "reason")]
        columns += [Column(title, _glance(title)) for title in ("density", *_SETS[:rank])]
        output.print(facts, None, advice.rows(), columns, count=len(advice), summary=summary)
    if found.emptied:
        note(found.emptied)
    elif len(users) and not len(advice):
        note(
            f"The most similar {found.noun} adds nothing, as is usual: try without --literal."
            if literal
            else f"No similar {found.noun} adds anything new."
        )
