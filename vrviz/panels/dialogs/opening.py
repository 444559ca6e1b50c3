"""Choose an example, a recent file, unsaved work, or any file."""

import os
from collections.abc import Hashable
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from vrviz import palette
from vrviz.control.files import Files
from vrviz.examples import EXAMPLES
from vrviz.panels import widgets
from vrviz.panels.dialogs.browser import Browser
from vrviz.panels.dialogs.dialog import Confirm, Dialog, DialogPanel
from vrviz.panels.dialogs.importing import Import
from vrviz.panels.notices import described
from vrviz_engine.readers import SUFFIXES
from vrviz_engine.saving import SUFFIX, is_saved


class Open(Dialog):
    title = "Open"

    def __init__(self, holder: DialogPanel, files: Files) -> None:
        super().__init__(holder)
        self._files, self._typed = files, ""
        self._browser = Browser(self.model.jobs, files.recent[0].parent if files.recent else Path())
        self._browser.suffixes = (*SUFFIXES, SUFFIX)
        files.refresh()

    def stamp(self) -> Hashable:
        return id(self._browser.contents()), self._files.unsaved, self._files.recent

    def draw(self) -> None:
        with widgets.scrolling("known", -34, 370):
            self._known()
        imgui.same_line(spacing=16)
        imgui.begin_group()
        if self.holder.fresh and self.model.source in ("keyboard", "mouse"):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        enter = imgui.InputTextFlags_.enter_returns_true
        entered, self._typed = imgui.input_text_with_hint(
            "##path", "Type a path, or choose below", self._typed, enter
        )
        chosen = self._browser.draw(-34)
        imgui.end_group()
        if entered and self._typed.strip():
            example = EXAMPLES.get(self._typed.strip())
            chosen = self._browser.resolve(self._typed)
            if os.path.isdir(chosen):  # noqa: PTH112
                self._browser.folder, chosen, self._typed = chosen, None, ""
            elif example and not os.path.exists(chosen):  # noqa: PTH110
                chosen = example.path
        if widgets.button("Cancel"):
            self.holder.close()
        if chosen is not None:
            self._open(chosen)

    def _known(self) -> None:
        files = self._files
        if files.unsaved:
            widgets.wrapped("Unsaved work", palette.FAINT)
        for i, work in enumerate(files.unsaved):
            if imgui.small_button(f"Discard##{i}"):
                question = f"This work will be lost for good: {described(work)}."
                self.holder.show(
                    Confirm(self.holder, question, "Discard", partial(files.discard, work))
                )
            imgui.same_line()
            if widgets.row(1000 + i, described(work), palette.GOLD):
                self.holder.close()
                files.resume(work)
        if files.recent:
            widgets.wrapped("Recent", palette.FAINT)
        for i, path in enumerate(files.recent):
            if widgets.row(100 + i, path.name):
                self._open(path)
            widgets.explain(str(path))
        widgets.wrapped("Examples", palette.FAINT)
        for i, (name, example) in enumerate(EXAMPLES.items()):
            if widgets.row(i, f"{name}: {example.description}"):
                self._open(example.path)
            widgets.explain(f"{example.description}. {example.credit}")

    def _open(self, path: Path) -> None:
        if is_saved(path) or any(path == example.path for example in EXAMPLES.values()):
            self.holder.close()
            self._files.open_path(path)
        else:
            self.holder.show(Import(self.holder, self._files, path))
