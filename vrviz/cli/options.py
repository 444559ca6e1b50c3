"""Parameter types that commands share. A parameter of one of these types brings its options."""

from functools import partial
from typing import Annotated, Any

import typer

from vrviz.cli.output import Printer
from vrviz.cli.registry import Group, option
from vrviz_engine.measures import Measure
from vrviz_engine.readers import LAYOUTS, ReadOptions
from vrviz_engine.settings import Method, Order

FILE_HELP = "A data file, a saved .vrviz exploration, or an example such as zoo."
File = Annotated[str, typer.Argument(metavar="FILE", help=FILE_HELP, show_default=False)]


def _read_options(columns: str = "", **given: Any) -> ReadOptions:
    named = tuple(name.strip() for name in columns.split(",")) if columns else ()
    return ReadOptions(columns=named, **given)


_reading = partial(option, section="reading the file")
_READING = {
    "layout": _reading(str, "NAME", f"One of {', '.join(LAYOUTS)}."),
    "columns": _reading(str, "A,B[,C]", "The columns to use, by name or number. B+C joins two."),
    "names": _reading(str, "COLUMN|none", "The column that names the objects."),
    "header": _reading(bool, None, "Whether the first row names the columns."),
    "drop": _reading(list[str], "COLUMN", "Leave a column out. Repeatable."),
    "cut": _reading(list[str], "COLUMN=5,20", "Bin a column at these points. Repeatable."),
    "split": _reading(list[str], "COLUMN", "A column whose cells hold lists. Repeatable."),
    "quantities": _reading(bool, None, "Any number above zero is a cross.", "--quantities"),
    "missing": _reading(list[str], "TOKEN", "Text that marks a missing value. Repeatable."),
    "separator": _reading(str, "CHARACTER", "What divides fields; also tab or space."),
    "encoding": _reading(str, "NAME", "Such as utf-8 or cp1252."),
    "sheet": _reading(str, "NAME", "The sheet of a workbook."),
}
#: How to read FILE. Whatever was not given is decided from the content.
Reading = Annotated[ReadOptions, Group(_read_options, _READING)]

_cover = partial(option, section="the cover")
_METHOD = {
    "strategy": _cover(str, "NAME", f"One of {', '.join(Method)}. Default: optcover."),
    "measure": _cover(str, "NAME", f"One of {', '.join(Measure)}. Default: bond."),
    "threshold": _cover(float, "X", "What a concept must score to beat a single attribute."),
}
_COVER = {
    "order": _cover(str, "|".join(Order), "In which order couples are taken. Default: support."),
    "coverage": _cover(float, "SHARE", "Stop once this share is covered, such as 0.95."),
    "max_concepts": _cover(int, "N", "Stop after this many concepts."),
    "prune": _cover(bool, None, "Drop concepts that the others make unnecessary."),
    "seed": _cover(int, "N", "For minimum: the same seed gives the same cover."),
    "time_limit": _cover(float, "SECONDS", "For minimum: how long it may search."),
}
_size = partial(option, section="what to keep")
_SIZES = {
    "min_objects": _size(int, "N", "At least this many objects."),
    "min_attributes": _size(int, "N", "At least this many attributes."),
}
_CLUSTERS = {
    "min_conditions": _size(int, "N", "Triclusters with at least this many conditions."),
    "min_density": _size(float, "SHARE", "Clusters at least this dense, from 0 to 1."),
    "merge": _size(float, "DISTANCE", "Only the best of clusters nearer than this, from 0 to 1."),
}
#: Only the fields of `Settings` that were given, unchecked: `Settings(**given)` checks them.
CoverSettings = Annotated[dict[str, Any], Group(dict, _METHOD | _COVER | _SIZES)]
SharedSettings = Annotated[dict[str, Any], Group(dict, _COVER | _SIZES)]
ClusterSettings = Annotated[dict[str, Any], Group(dict, _SIZES | _CLUSTERS)]
AllSettings = Annotated[dict[str, Any], Group(dict, _METHOD | _COVER | _SIZES | _CLUSTERS)]

#: The text of `--plane`, which `vrviz.api.opening.subject_of` reads.
PlaneName = Annotated[
    str | None,
    typer.Option(
        "--plane",
        metavar="A,B",
        help="For triples, two of objects, attributes and conditions. Default: the first two.",
    ),
]

Finish = Annotated[
    bool, typer.Option("--finish", help="Finish a saved cover, instead of taking it as it stands.")
]

_rule = partial(option, section="rules")
_RULES = {
    "min_support": _rule(float, "SHARE", "At least this share of the objects has both sides."),
    "min_confidence": _rule(float, "SHARE", "The rule holds at least this often."),
    "premise": _rule(list[str], "ATTRIBUTE", "The premise has this attribute. Repeatable."),
    "conclusion": _rule(list[str], "ATTRIBUTE", "The conclusion has this attribute. Repeatable."),
    "max_premise": _rule(int, "N", "At most this many attributes in a premise. Default: 2."),
    "all": _rule(bool, None, "Keep rules that a smaller premise makes needless.", "--all"),
}
#: Only those that were given, for `vrviz.api.covers.rule_filter`.
RuleFilters = Annotated[dict[str, Any], Group(dict, _RULES)]

_OUTPUT = {
    "json": option(bool, None, "Print JSON instead of a table.", "--json"),
    "limit": option(int, "N", "Print only the first N of the list; counts stay whole."),
}
#: `--json` and `--limit`.
Output = Annotated[Printer, Group(Printer, _OUTPUT)]
