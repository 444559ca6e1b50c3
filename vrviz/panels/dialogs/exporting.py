"""Take results away: tables, figures, the report, or the scene as a picture."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from vrviz import text
from vrviz.displays.pictures import Pixels, write
from vrviz.panels import widgets
from vrviz.panels.dialogs.dialog import DialogPanel
from vrviz.panels.dialogs.saving import Destination
from vrviz_engine.exports.contents import CONTENTS, HOLDS, offered, targets
from vrviz_engine.progress import Progress
from vrviz_engine.saving import SUFFIX


class Export(Destination):
    title, verb = "Export", "Export"

    def __init__(self, holder: DialogPanel, font: str | None) -> None:
        super().__init__(holder, ".html")
        self._what, self._font = HOLDS[self.suffix][0], font

    def options(self) -> None:
        triples = self.controller.study.board.triples is not None
        formats = [suffix for suffix in HOLDS if suffix != SUFFIX]
        self.suffix = widgets.choice(widgets.field("Format"), self.suffix, formats)
        contents = offered(self.suffix, triples)
        what = self._what if self._what in contents else contents[0]
        self._what = widgets.choice(widgets.field("Content"), what, contents, CONTENTS.__getitem__)

    def outputs(self, path: Path) -> Sequence[Path]:
        return targets(path, self._what)

    def write(self, path: Path, replace: bool) -> None:
        work, notices, what = self.model.work, self.model.notices, self._what
        rules, fonts = self.controller.study.charts.filter, text.font_files(self._font, False)
        written: list[Path] = []
        cautions: list[str] = []

        def run(progress: Progress) -> None:
            from vrviz_engine.exports.files import export

            own = partial(export, rules=rules, fonts=fonts, caution=cautions.append)
            written.extend(own(work.keeper.exploration, path, what, replace, progress))

        def done(failure: str | None) -> None:
            for caution in cautions:
                notices.warn(caution)
            if not failure:
                notices.say(f"Wrote {', '.join(map(str, written))}")

        work.playing = False
        work.submit(run, done, long=True)


class Picture(Destination):
    title, verb = "Save a picture of the scene", "Save"

    def __init__(self, holder: DialogPanel, draw: Callable[[int], Pixels]) -> None:
        """`draw` gives the scene at a width."""
        super().__init__(holder, ".png")
        self._draw, self._width = draw, 3000

    def options(self) -> None:
        _, self._width = imgui.input_int(widgets.field("Pixels wide"), self._width, 500)

    def write(self, path: Path, replace: bool) -> None:
        model, width = self.model, max(self._width, 200)

        def save() -> None:
            pixels = self._draw(width)
            model.jobs.run(
                lambda _: write(pixels, path), lambda _: model.notices.say(f"Saved {path}")
            )

        self.controller.waiting.append(save)
