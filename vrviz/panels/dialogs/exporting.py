"""Take results away: tables, figures, the report, or the scene as a picture."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.control.files import Files
from vrviz.displays.pictures import Pixels, write
from vrviz.panels import widgets
from vrviz.panels.dialogs.dialog import DialogPanel
from vrviz.panels.dialogs.saving import Destination
from vrviz_engine.errors import InputError
from vrviz_engine.exports.contents import CONTENTS, HOLDS, offered, targets
from vrviz_engine.progress import Progress
from vrviz_engine.saving import SUFFIX

_FORMATS = [suffix for suffix in HOLDS if suffix != SUFFIX]
_ONE_PLANE = (
    "These roles hold two of the three columns. To keep all three, open the file as pairs, "
    'with one column as "part of attributes".'
)
_STOPPED = "The export was stopped, and nothing was written."


class Export(Destination):
    title, verb = "Export", "Export"

    def __init__(self, holder: DialogPanel, files: Files, font: str | None) -> None:
        super().__init__(holder, ".html")
        self._files, self._font, self._stem, self._what = files, font, self.name, ""
        self._choose(HOLDS[self.suffix][0])

    def _contents(self) -> list[str]:
        """What the format can hold; what the cones are comes first."""
        board = self.controller.study.board
        contents = offered(self.suffix, board.triples is not None)
        return sorted(
            contents, key=lambda what: board.of_concepts or what not in ("triclusters", "map")
        )

    def _choose(self, what: str) -> None:
        """The name follows the content until it is edited, and so is never the data file's."""
        contents = self._contents()
        what = what if what in contents else contents[0]
        if self.name in (self._stem, f"{self._stem}-{self._what}"):
            self.name = f"{self._stem}-{what}"
        self._what = what

    def options(self) -> None:
        self.suffix = widgets.choice(widgets.field("Format"), self.suffix, _FORMATS)
        self._choose(self._what)
        self._choose(
            widgets.choice(
                widgets.field("Content"), self._what, self._contents(), CONTENTS.__getitem__
            )
        )
        if not self.controller.study.size:
            widgets.wrapped("Nothing is accepted yet, so the cover is empty.", palette.GOLD)
        elif self._what == "roles" and self.controller.study.board.triples is not None:
            widgets.wrapped(_ONE_PLANE, palette.GOLD)

    def adopt(self, suffix: str) -> None:
        if suffix in _FORMATS:
            self.suffix = suffix
            self._choose(self._what)

    def outputs(self, path: Path) -> Sequence[Path]:
        return targets(path, self._what)

    def write(self, path: Path, replace: bool) -> None:
        source = self._files.source
        if (
            source
            and source.exists()
            and any(f.exists() and f.samefile(source) for f in self.outputs(path))
        ):
            raise InputError(f"{source} is the data itself. Export under another name.")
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
        work.submit(run, done, writing=True, abandoned=_STOPPED)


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
