"""The panel that holds one dialog at a time, and the plainest dialog."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable

from imgui_bundle import imgui

from vrviz import palette
from vrviz.control.controller import Controller
from vrviz.panels import widgets
from vrviz.panels.panel import Panel, centred
from vrviz.scene.head import Rect


class Dialog(ABC):
    title: str
    size = (900.0, 600.0)

    def __init__(self, holder: DialogPanel) -> None:
        self.holder, self.controller, self.model = holder, holder.controller, holder.model

    def stamp(self) -> Hashable:
        """What it shows that can change without input. Asked every frame."""
        return None

    @abstractmethod
    def draw(self) -> None: ...

    def dismissed(self) -> None:  # noqa: B027
        """It is closed, or another has taken its place."""


class DialogPanel(Panel):
    name = "dialog"
    docked, modal = False, True

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.dialog: Dialog | None = None
        #: Whether the dialog is being drawn for the first time.
        self.fresh = False

    def show(self, dialog: Dialog | None) -> None:
        before, self.dialog, self.fresh = self.dialog, dialog, True
        if before is not None:
            before.dismissed()

    def close(self) -> None:
        self.show(None)

    def rect(self, desk: tuple[float, float]) -> Rect:
        return centred(desk, *(self.dialog or Dialog).size)

    def stamp(self) -> Hashable:
        return self.dialog and (self.dialog, self.dialog.stamp())

    def draw(self) -> None:
        if (dialog := self.dialog) is None:
            return
        style = imgui.get_style()
        style.set_color_(imgui.Col_.window_bg, palette.blend(palette.PANEL, palette.CONTROL, 0.3))
        style.set_color_(imgui.Col_.border, palette.LINE)
        # A window of its own, so that the focus starts at its first widget.
        with widgets.card(fill=True, name=type(dialog).__name__):
            if self.fresh:
                imgui.set_nav_cursor_visible(self.model.source != "mouse")
            imgui.push_id(id(dialog) & 0x7FFFFFFF)
            widgets.heading(dialog.title, size=19)
            dialog.draw()
            imgui.pop_id()
        self.fresh = self.dialog is not dialog


class Confirm(Dialog):
    """Closing it any other way than by its first button does nothing."""

    size = (480.0, 170.0)

    def __init__(
        self, holder: DialogPanel, question: str, yes: str, deed: Callable[[], None]
    ) -> None:
        super().__init__(holder)
        self.title, self._question, self._yes, self._deed = f"{yes}?", question, yes, deed

    def draw(self) -> None:
        with widgets.scrolling("question", -34):
            widgets.wrapped(self._question, palette.TEXT, 15)
        if widgets.button("Cancel"):
            self.holder.close()
        imgui.same_line()
        if widgets.button(self._yes, colour=palette.REJECTED):
            self.holder.close()
            self.controller.attempt(self._deed)
