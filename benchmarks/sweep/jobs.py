"""Every job of the engine, as Python calls it and as the command line does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import vrviz
from vrviz_engine.exports.contents import HOLDS
from vrviz_engine.measures import Measure


@dataclass(frozen=True)
class Job:
    name: str
    #: A file of `Case`, or one of its properties.
    source: str
    #: What is timed. It is given the source and the case.
    run: Callable[[Any, Any], Any]
    #: The command line, after which the file comes. `{least}` and `{out}` are filled in.
    line: str = ""
    #: Whether the input or the output spells out every cell of the table.
    spelt: bool = False
    #: The size of what `run` returns, which may grow faster than the input.
    size: Callable[[Any], int] = int

    @property
    def is_export(self) -> bool:
        return self.name.startswith("export")


#: The file that stands for a source on the command line.
FILES = {"table": "pairs.csv", "triples": "triples.tsv", "cover": "cover.vrviz"}


def _flags(options: dict[str, Any]) -> str:
    return "".join(
        f" --{name.replace('_', '-')}" + f" {value}" * (value is not True)
        for name, value in options.items()
    )


def _reading() -> Iterator[Job]:
    files = "baskets.dat baskets.csv pairs.csv pairs.csv.gz pairs.parquet triples.tsv table.csv"
    for name in f"{files} table.xlsx table.arff table.cxt table.cex rows frame matrix".split():
        layout = {"rows": "baskets", "frame": "pairs"}.get(name, name.partition(".")[0])
        options = {} if name in ("matrix", "table.arff") else {"layout": layout}
        yield Job(
            f"read {name}",
            name,
            lambda source, _, options=options: vrviz.load(source, **options).incidences,
            f"info{_flags(options)}" * ("." in name),
            name in ("table.csv", "table.xlsx", "table.cxt", "matrix"),
        )


def _members(cover: vrviz.Cover) -> int:
    steps = cover.exploration.session().snapshot().acceptances
    return sum(sum(step.decision.candidate.box.sizes) for step in steps)


def _stepping(table: vrviz.Data, _: object) -> int:
    cover = vrviz.explore(table)
    for _ in range(10):
        if cover.recommended is not None:
            cover.accept()
    return table.incidences


def _ordering(table: vrviz.Data, _: object) -> int:
    from vrviz_engine.ordering import order_table

    return sum(map(len, order_table(table.dataset.context)))


def _covering() -> Iterator[Job]:
    choices = [{"measure": measure.value} for measure in Measure]
    for options in (*choices, {"strategy": "grecond"}, {"strategy": "minimum"}):
        yield Job(
            f"cover {next(iter(options.values()))}",
            "table",
            lambda table, _, options=options: vrviz.cover(table, **options),
            f"cover{_flags(options)}",
            size=_members,
        )
    yield Job("ten steps", "table", _stepping)
    yield Job("back and redo", "cover", lambda cover, _: cover.back().redo(), size=_members)
    yield Job("floor ordering", "table", _ordering)
    yield Job("open", "cover.vrviz", lambda path, _: _members(vrviz.explore(path)), "cover")
    yield Job(
        "count concepts",
        "table",
        lambda table, case: vrviz.count_concepts(table, min_objects=case.least),
        "concepts --count --min-objects {least}",
    )
    yield Job(
        "list concepts",
        "table",
        lambda table, case: len(vrviz.concepts(table, min_objects=case.least)),
        "concepts --limit 200 --min-objects {least}",
    )
    for name, options in {
        "rules": {},
        "rules, all": {"all": True, "max_premise": 3, "min_support": 0.01},
        "rules, sorted": {"sort": "lift", "min_confidence": 0.5},
    }.items():
        yield Job(
            name,
            "cover",
            lambda cover, _, options=options: len(cover.rules(**options)),
            f"rules --limit 200{_flags(options)}",
        )
    yield Job("basis", "cover", lambda cover, _: len(cover.basis()), "rules --basis --limit 200")


def _cluster_members(clustering: Any) -> int:
    found = clustering._found
    return int(found.clusters.sizes[found.kept].sum())


def _clustering() -> Iterator[Job]:
    for kind, source, options in (
        ("biclusters", "table", {}),
        ("biclusters", "table", {"merge": 0.3}),
        ("triclusters", "triples", {}),
        ("triclusters", "triples", {"merge": 0.3}),
        ("triconcepts", "triples", {}),
    ):
        yield Job(
            kind + ", merged" * bool(options),
            source,
            lambda data, _, kind=kind, options=options: getattr(vrviz, kind)(data, **options),
            f"{kind} --limit 200{_flags(options)}",
            size=_cluster_members,
        )
    for source in "table", "triples":
        for name, options in {"all": {}, "one": {"user": "g1"}}.items():
            yield Job(
                f"recommend, {source}, {name}",
                source,
                lambda data, _, options=options: len(vrviz.recommend(data, **options)),
                f"recommend{_flags(options)}",
            )
    yield Job(
        "recommend, literal",
        "triples",
        lambda data, _: len(vrviz.recommend(data, "g1", literal=True)),
        "recommend --user g1 --literal",
    )


def _export(what: str, suffix: str, source: Any, case: Any) -> int:
    cover = source if isinstance(source, vrviz.Cover) else vrviz.explore(source)
    paths = cover.export(case.folder / f"out{suffix}", what, force=True)
    return sum(path.stat().st_size for path in paths)


def _exporting() -> Iterator[Job]:
    """Each content in its first format, and each format with its first content."""
    formats: dict[str, str] = {}
    for suffix in ".csv", ".png", ".html", ".cxt", ".vrviz":
        for what in HOLDS[suffix]:
            formats.setdefault(what, suffix)
    others = [(HOLDS[suffix][0], suffix) for suffix in (".xlsx", ".json", ".svg", ".pdf")]
    for what, suffix in (*formats.items(), *others, ("rules", ".png")):
        of_triples = what.startswith("tric") or what == "recommendations"
        yield Job(
            "save" if what == "exploration" else f"export {what}{suffix}",
            "triples" if of_triples else "cover",
            partial(_export, what, suffix),
            f"export --force --what {what} --to {{out}}{suffix}",
            what in ("context", "factors"),
        )


JOBS = [*_reading(), *_covering(), *_clustering(), *_exporting()]
