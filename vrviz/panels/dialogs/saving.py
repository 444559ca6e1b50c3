"""Choose where a file goes. An existing one is replaced only after a prompt."""

import os
import re
from abc import abstractmethod
from collections.abc import Hashable, Sequence
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from vrviz import palette
from vrviz.control.files import Files
from vrviz.panels import widgets
from vrviz.panels.dialogs.browser import Browser
from vrviz.panels.dialogs.dialog import Confirm, Dialog, DialogPanel
from vrviz_engine.saving import SUFFIX


class Destination(Dialog):
    size = (680.0, 520.0)
    verb: str

    def __init__(self, holder: DialogPanel, suffix: str) -> None:
        super().__init__(holder)
        study = self.controller.study
        saved_as = study.shown.saved_as
        self.suffix = suffix
        self.name = (
            saved_as.stem if saved_as else re.sub(r'[\\/:*?"<>|]', "-", study.board.dataset.name)
        )
        self._browser = Browser(self.model.jobs, saved_as.parent if saved_as else Path())

    def stamp(self) -> Hashable:
        self._browser.suffixes = (self.suffix,)
        return id(self._browser.contents())

    def options(self) -> None:
        """Draw whatever else there is to choose."""

    def outputs(self, path: Path) -> Sequence[Path]:
        """The files that writing to `path` makes."""
        return (path,)

    @abstractmethod
    def write(self, path: Path, replace: bool) -> None: ...

    def draw(self) -> None:
        label = widgets.field("Name")
        if self.holder.fresh and self.model.source in ("keyboard", "mouse"):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-70)
        flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
        entered, self.name = imgui.input_text(label, self.name, flags)
        imgui.same_line()
        widgets.line(self.suffix, palette.MUTED)
        self.options()
        if chosen := self._browser.draw(-34):
            self.name = chosen.stem
        named = bool(self.name.strip())
        if (widgets.button(self.verb, named, palette.GOLD) or entered) and named:
            self._go()
        imgui.same_line()
        if widgets.button("Cancel"):
            self.holder.close()

    def adopt(self, suffix: str) -> None:
        """The name was typed with this ending."""

    def _go(self) -> None:
        path = self._browser.resolve(self.name)
        self.adopt(path.suffix.lower())
        if path.suffix.lower() != self.suffix:
            path = Path(f"{path}{self.suffix}")
        if existing := [str(file) for file in self.outputs(path) if os.path.lexists(file)]:
            question = f"Already there: {', '.join(existing)}"
            self.holder.show(
                Confirm(self.holder, question, "Replace", partial(self.write, path, True))
            )
        else:
            self.holder.close()
            self.controller.attempt(partial(self.write, path, False))


class SaveAs(Destination):
    title, verb = "Save the exploration", "Save"

    def __init__(self, holder: DialogPanel, files: Files) -> None:
        super().__init__(holder, SUFFIX)
        self._files = files

    def write(self, path: Path, replace: bool) -> None:
        save(self.holder, self._files, path, replace)


def save(holder: DialogPanel, files: Files, path: Path, replace: bool = False) -> None:
    def conflict() -> None:
        question = (
            f"{path} has changed since it was opened here, perhaps in another viewer. "
            "To keep both, cancel and use Save as."
        )
        holder.show(Confirm(holder, question, "Replace", partial(save, holder, files, path, True)))

    files.save(path, replace, conflict)
