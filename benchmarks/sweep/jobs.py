"""Every job of the engine, as Python calls it and as the command line does, and its rivals."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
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
    #: Given the source and the case, it returns the size of its result.
    run: Callable[[Any, Any], int]
    #: The command line, after which the file comes. `{least}` and `{out}` are filled in.
    line: str = ""
    #: Whether the input or the output spells out every cell of the table.
    spelt: bool = False

    @property
    def is_export(self) -> bool:
        return self.name.startswith("export")


@dataclass(frozen=True)
class Rival(Job):
    #: The module that it needs, and our job that it competes with.
    module: str = ""
    against: str = ""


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


def _back_and_redo(cover: vrviz.Cover, _: object) -> int:
    cover.back().redo()
    return _members(cover)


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
            lambda table, _, options=options: _members(vrviz.cover(table, **options)),
            f"cover{_flags(options)}",
        )
    yield Job("ten steps", "table", _stepping)
    yield Job("back and redo", "cover", _back_and_redo)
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
            lambda data, _, kind=kind, options=options: len(getattr(vrviz, kind)(data, **options)),
            f"{kind} --limit 200{_flags(options)}",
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


def _pyfim(rows: list[list[int]], case: Any) -> int:
    import fim

    return int(sum(fim.fpgrowth(rows, target="c", supp=-case.least, report="#").values()))


def _scikit_mine(rows: list[list[int]], case: Any) -> int:
    from skmine.itemsets import LCM

    return len(LCM(min_supp=case.least).fit_transform(rows))


def _mlxtend(matrix: Any, case: Any) -> int:
    """It has no closed sets, so its result is all the frequent ones."""
    import pandas
    from mlxtend.frequent_patterns import fpgrowth

    return len(fpgrowth(pandas.DataFrame(matrix), (case.least - 0.5) / len(matrix)))


def _pybmf(matrix: Any, _: object) -> int:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        from PyBMF.models import GreConD
        from scipy.sparse import csr_matrix

        model = GreConD()
        quiet = dict.fromkeys(("display", "show_logs", "save_model", "show_result"), False)
        model.fit(csr_matrix(matrix.astype(float)), task="reconstruction", **quiet)
    return int(model.U.sum() + model.V.sum())


JOBS = [*_reading(), *_covering(), *_clustering(), *_exporting()]
RIVALS = [
    Rival("pyfim", "rows", _pyfim, module="fim", against="count concepts"),
    Rival("scikit-mine", "rows", _scikit_mine, module="skmine", against="list concepts"),
    Rival("mlxtend", "matrix", _mlxtend, spelt=True, module="mlxtend", against="list concepts"),
    Rival("PyBMF", "matrix", _pybmf, spelt=True, module="PyBMF", against="cover grecond"),
]
NAMED = {job.name: job for job in (*JOBS, *RIVALS)}
