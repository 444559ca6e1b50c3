"""One HTML file with the figures, settings and tables of an exploration. It fetches nothing."""

import io
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any, BinaryIO

import jinja2
from msgspec.json import encode

from vrviz_engine.context import AXES, TriadicContext
from vrviz_engine.exploration import TRICLUSTERS
from vrviz_engine.exports.clusters import judged_listing, to_export
from vrviz_engine.exports.decisions import decision_listing
from vrviz_engine.exports.figures import write_figure
from vrviz_engine.exports.listing import Listing
from vrviz_engine.exports.results import Results, rule_listing
from vrviz_engine.progress import Progress
from vrviz_engine.rules import RuleFilter, Rules
from vrviz_engine.rules.rule import EVERY_RULE
from vrviz_engine.settings import Settings

#: What keeps a page quick to open: the rows of a table, and the names in all its sets.
ROWS = 10_000
NAMES = 400_000
_ABOUT = {
    "blocks": "The table, ordered so that its blocks show. Where coloured concepts overlap, "
    "a cross has the colour of the earlier.",
    "coverage": "How fast the concepts cover the table.",
    "diagram": "Which concepts lie within which, each at the height of its extent.",
    "rules": "A dot is a rule: larger when it is more confident, darker when its lift is higher.",
    "map": "How many triclusters hold each cell.",
}
_SHOWN = {
    "concepts": "number name intent objects score new redundant note extent",
    "rules": "premise conclusion count support confidence lift leverage conviction concept",
    "triclusters": "number name density volume accepted verdict extent intent modus note",
    "decisions": "step iteration action automatic detail couple intent modus covered",
}


@dataclass(frozen=True)
class Section:
    title: str
    #: What each figure shows, and the figure as base64 SVG.
    figures: list[tuple[str, str]]
    table: dict[str, Any] | None = None
    remark: str = ""


def write_report(
    results: Results, wanted: RuleFilter, fonts: Sequence[Path], stream: BinaryIO
) -> None:
    exploration = results.exploration
    supports = dict(
        zip(results.context.attributes, results.ground.table.supports.tolist(), strict=True)
    )

    def figures(*shown: str | Rules) -> list[tuple[str, str]]:
        drawn = []
        for what in shown:
            write_figure(results, what, fonts, "svg", svg := io.BytesIO())
            about = _ABOUT[what if isinstance(what, str) else "rules"]
            drawn.append((about, b64encode(svg.getvalue()).decode()))
        return drawn

    def section(
        listing: Listing[Any], drawn: list[tuple[str, str]], remark: str = "", total: int = 0
    ) -> Section:
        """`total` counts the rows, if `listing` is only their start."""
        results.progress.report(f"Writing {listing.title}")
        if (total := total or len(listing)) > ROWS:
            remark += f" The first {ROWS:,} of {total:,} are here; a table export has all."
        return Section(
            listing.title, drawn, _table(listing[:ROWS], supports, results.progress), remark
        )

    rules = results.rules(wanted)
    partial = " Some intents have too many premises to try them all." * rules.cut
    sections = [
        Section("overview", figures("blocks", "coverage")),
        section(results.concepts(), figures("diagram")),
        section(
            rule_listing(results.context.attributes, rules.best("leverage", ROWS)),
            figures(rules),
            "By leverage: how much more often the two sides meet than by chance." + partial,
            len(rules),
        ),
    ]
    totals = {"concepts": len(results.members), "rules": len(rules)}
    if isinstance(exploration.dataset.context, TriadicContext):
        clusters = judged_listing(results, to_export(results))
        sections.append(section(clusters, figures("map")))
        totals["triclusters"] = len(clusters)
    log = TRICLUSTERS if exploration.subject == TRICLUSTERS else results.subject
    sections.append(section(decision_listing(exploration.session(log)), []))
    stream.write(_render(results, sections, totals, _settings(results, wanted)).encode())


def _table(listing: Listing[Any], supports: dict[str, int], progress: Progress) -> dict[str, Any]:
    """The columns that say anything. A set is its size and as many names as there is room for."""
    columns = [name for name in _SHOWN[listing.title].split() if name in listing.columns]
    most = max(NAMES // max(len(listing), 1), 20)

    def cell(name: str, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        if name == "intent":
            # A long one is folded, and its rarest attributes are what tell it from the others.
            value = sorted(value, key=lambda attribute: supports.get(attribute, 0))
        return [len(value), *value[:most]]

    rows = []
    for row in listing.rows():
        progress.check()
        rows.append([cell(name, row[name]) for name in columns])
    used = [
        i
        for i in range(len(columns))
        if any(row[i] is not None and row[i] is not False and row[i] != "" for row in rows)
    ]
    return {"columns": [columns[i] for i in used], "rows": [[r[i] for i in used] for r in rows]}


def _settings(results: Results, wanted: RuleFilter) -> dict[str, dict[str, object]]:
    """By heading: those that shape any cover, and whatever else is not the default."""
    dataset, facts = results.exploration.dataset, results.facts()
    names = results.context.attributes

    def changed(chosen: Any, default: Any) -> dict[str, Any]:
        return {key: v for key, v in asdict(chosen).items() if v != getattr(default, key)}

    reading: dict[str, object] = {"read as": dataset.reading.summary}
    for name in dataset.options.given():
        given = getattr(dataset.options, name)
        reading[name] = ", ".join(map(str, given)) if isinstance(given, tuple) else given
    if isinstance(dataset.context, TriadicContext):
        reading["plane"] = " × ".join(AXES[axis] for axis in results.subject.plane)
    cover = {key: facts[key] for key in ("strategy", "measure", "status")}
    if facts["threshold"] is not None:
        cover["threshold"] = f"{facts['threshold']:.4g} (automatic)"
    cover |= changed(results.snapshot.settings, Settings())
    cover |= {key: facts[key] for key in ("lower_bound", "optimal") if key in facts}
    rules = {"max_premise": wanted.max_premise, **changed(wanted, EVERY_RULE)}
    for side in rules.keys() & {"premise", "conclusion"}:
        rules[side] = ", ".join(names[m] for m in rules[side])
    return {"data": reading, "cover": cover, "rules": rules}


def _render(
    results: Results,
    sections: Sequence[Section],
    totals: dict[str, int],
    settings: dict[str, dict[str, object]],
) -> str:
    page, style, script = (
        (files(__name__) / f"report.{ending}").read_text("utf-8")
        for ending in ("html", "css", "js")
    )
    context, snapshot = results.context, results.snapshot
    plane = (AXES[axis] for axis in results.subject.plane)
    counts = dict(zip(plane, map(len, context.axes), strict=True)) | {"crosses": snapshot.total}
    # Rounded down, so that only a whole cover reads 100%.
    covered = f"{snapshot.covered * 1000 // snapshot.total / 10 if snapshot.total else 100:g}%"
    tables = {section.title: section.table for section in sections if section.table}
    template: jinja2.Template = jinja2.Template(
        page, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    return template.render(
        name=results.exploration.dataset.name,
        tiles={key: f"{n:,}" for key, n in (counts | totals).items()} | {"covered": covered},
        sections=sections,
        settings=settings,
        style=style,
        script=script,
        # The page's policy lets this script run, and no other.
        digest=b64encode(sha256(script.encode()).digest()).decode(),
        tables=encode(tables).decode().replace("<", "\\u003c"),
    )
