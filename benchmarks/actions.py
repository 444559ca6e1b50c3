"""Every action of the viewer: the time to its first picture and its result, and the worst frame.

It meets mushroom, retail and last.fm, then each generated shape as a table and as triples, at two
sizes. Of a generated input only the worst actions and the misses are listed. Each input has a
process of its own, whose peak memory is given. Linux only.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from common import DATA, Report, duration, peak_megabytes
from sweep.inputs import SHAPES, Case
from sweep.jobs import JOBS
from sweep.watching import Acted, App, act, desktop, opened, press

from vrviz.control import clusters
from vrviz.inputs.events import Point
from vrviz.model.clusters import Ask
from vrviz.model.table import Tab
from vrviz.model.targets import Cell
from vrviz.panels.dialogs.exporting import Export
from vrviz_engine.exports.contents import HOLDS, offered
from vrviz_engine.measures import Measure
from vrviz_engine.readers import ReadOptions

RESPONSE, HELD = 0.1, 0.05
#: Work that takes longer than the first must show its progress, and stop within the second.
LONG, STOPPING = 0.7, 1.0
PUBLIC = {
    "mushroom": ("baskets/mushroom.dat", ReadOptions()),
    "retail": ("baskets/retail.dat", ReadOptions()),
    "lastfm": ("triples/lastfm.tsv", ReadOptions(layout="triples", columns=("1", "2", "3"))),
}
FILES = {"table": "pairs.csv", "triples": "triples.tsv"}
GENERATED = [f"{shape}-{kind}-{size}" for shape in SHAPES for kind in FILES for size in (1, 10)]

Deeds = Iterator[tuple[str, Callable[[], object]]]


def pressing(app: App, names: str) -> Deeds:
    return ((name, press(app, name)) for name in names.split())


def listing(app: App, tab: Tab, **given: object) -> Callable[[], object]:
    return lambda: (app.viewer.controller.show(tab), vars(app.model.table).update(given))


def stepping(app: App) -> Deeds:
    configure = app.viewer.controller.configure
    yield from pressing(app, "accept accept reject skip back redo right more fewer")
    for measure in (*list(Measure)[1:], Measure.BOND):
        yield f"measure {measure}", partial(configure, measure=measure)
    for strategy in "grecond", "minimum", "optcover":
        yield f"strategy {strategy}", partial(configure, strategy=strategy)


def looking(app: App) -> Deeds:
    while app.study.cone is None:  # A small dense input may be covered already.
        app.press("back")
    yield from pressing(app, "rules")
    if any(chart.bars for chart in app.study.charts.shown):
        yield "bars by lift", lambda: setattr(app.study.charts, "height", "lift")
    yield "the basis", lambda: setattr(app.study.charts, "show_basis", True)
    yield from pressing(app, "clear magnify reduce")
    yield "lay the labels out anew", press(app, "panels")
    yield from pressing(app, "panels")
    for name, place in {"cone": app.place_of(app.study.cone), "cell": (0.3, 0.6)}.items():
        yield f"pick a {name}", partial(app.feed.events.append, Point("mouse", place))
    yield "list the names", listing(app, Tab.NAMES)
    yield "search them", listing(app, Tab.NAMES, query="12")
    yield "sort them", listing(app, Tab.NAMES, query="", sort=(1, True))


def clustering(app: App) -> Deeds:
    controller, triples = app.viewer.controller, app.study.board.triples is not None
    cell = app.study.element or Cell(0, 0)
    yield from pressing(app, "denser")
    yield "drag the density slider", lambda: setattr(app.study.map, "trial", 0.4)
    yield "list a cell's clusters", partial(clusters.ask, controller, Ask.HOLDING, cell)
    yield "recommend", partial(clusters.recommend, controller, cell.row)
    yield "merge", partial(controller.configure, merge=0.3)
    yield from pressing(app, "back")
    if triples:
        yield "a cell's triconcepts", partial(clusters.ask, controller, Ask.TRICONCEPTS, cell)
        yield from pressing(app, "unsure meaningful cones accept cones plane")
    else:
        yield from pressing(app, "map")


def keeping(app: App, folder: Path) -> Deeds:
    viewer, path = app.viewer, folder / "saved.vrviz"
    yield from pressing(app, "run")
    yield "sort the cover", listing(app, Tab.COVER, sort=(3, True))
    yield "search the cover", listing(app, Tab.COVER, query="12")
    yield "save", partial(viewer.files.save, path, True, print)
    yield from pressing(app, "back redo")
    yield "open", partial(viewer.files.open_path, path)

    def export(what: str, suffix: str) -> None:
        dialog = Export(viewer.dialogs, viewer.files, None)
        dialog._what = what
        dialog.write(folder / f"{what}{suffix}", True)

    # Each content in its first format, and each format with its first content.
    triples, seen = app.study.board.triples is not None, {"exploration"}
    for suffix in HOLDS:
        for i, what in enumerate(offered(suffix, triples)):
            if what != "exploration" and not (i and what in seen):
                seen.add(what)
                yield f"export {what}{suffix}", partial(export, what, suffix)


def reading(app: App, case: Case) -> Deeds:
    """Opening lays the floor, and so orders it."""
    for job in JOBS:
        if job.name.startswith("read") and "." in job.source:
            yield job.name, partial(app.viewer.files.open_path, case.file(job.source))


def miss(acted: Acted) -> str:
    missed = {
        "response": not 0 < acted.response <= RESPONSE,
        "hold": max(acted.frames.held) > HELD,
        "no progress": acted.result > LONG and not acted.announced,
        "slow to stop": (acted.stopping or 0) > STOPPING,
    }
    return ", ".join(name for name, failed in missed.items() if failed)


def measure(name: str, options: argparse.Namespace, folder: Path) -> int:
    """Returns the number of misses."""
    case = None
    if name in PUBLIC:
        file, given = DATA / PUBLIC[name][0], PUBLIC[name][1]
    else:
        shape, kind, size = name.split("-")
        case = Case(folder, shape, float(size), options.seed)
        file, given = case.file(FILES[kind]), ReadOptions()
    print(f"\n{name:<40}{'response':>12}{'result':>12}{'longest hold':>14}", flush=True)
    found = []
    with opened(file, reading=given) as app:
        groups = [stepping(app), looking(app), clustering(app), keeping(app, folder)]
        if case and name.startswith("tall-table"):
            groups.append(reading(app, case))
        for group in groups:
            for title, deed in group:
                limit = options.limit * (1 if case else 5)
                found.append((title, acted := act(app, deed, limit)))
                if not case or miss(acted):
                    show(title, acted)
    if case:
        show("the slowest response: {}", *max(found, key=lambda own: own[1].response)[::-1])
        show("the longest hold: {}", *max(found, key=lambda own: max(own[1].frames.held))[::-1])
    missed = sum(bool(miss(acted)) for _, acted in found)
    print(f"  {len(found)} actions, {missed} missed; {peak_megabytes():,.0f} MB at the peak")
    return missed


def show(title: str, acted: Acted, *parts: str) -> None:
    times = acted.response, acted.result, max(acted.frames.held)
    cells = "".join(f"{duration(value):>12}" for value in times)
    stopped = "" if acted.stopping is None else f"  cancelled, in {duration(acted.stopping)}"
    verdict = f"  MISSED: {miss(acted)}" if miss(acted) and not parts else ""
    print(f"  {title.format(*parts)[:38]:<38}{cells}{stopped}{verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the inputs with one of these in their name")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--limit", type=float, default=2, help="seconds until a cancel; on public data, five times"
    )
    parser.add_argument("--alone", help=argparse.SUPPRESS)
    options, report = parser.parse_args(), Report()
    with desktop(), tempfile.TemporaryDirectory() as folder:
        if options.alone:
            sys.exit(min(measure(options.alone, options, Path(folder)), 100))
        for name in (*PUBLIC, *GENERATED):
            if any(word in name for word in options.words or [""]):
                report.missed += abs(subprocess.call([sys.executable, *sys.argv, "--alone", name]))
    report.close()


if __name__ == "__main__":
    main()
