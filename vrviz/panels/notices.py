"""Messages, the progress of long work, and the offer of work left unsaved."""

from collections.abc import Hashable

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.control.files import Files
from vrviz.panels import settings, theme, widgets
from vrviz.panels.panel import MARGIN, Panel, sidebar
from vrviz.scene.head import Rect
from vrviz_engine.saving import Recovery


def described(work: Recovery) -> str:
    decisions = text.counted(work.decisions, "decision")
    return f"{text.clip(work.name, 30)}, {decisions}, {work.when:%d %b %H:%M}"


class NoticesPanel(Panel):
    name = "notices"
    docked = False

    def __init__(self, controller: Controller, files: Files) -> None:
        super().__init__(controller)
        self._files = files
        self._declined = False

    @property
    def _offer(self) -> Recovery | None:
        """Offered at the start, until the person gets on with something else."""
        study = self.model.study
        self._declined |= study is not None and study.shown.unsaved
        return self._files.unsaved[0] if self._files.unsaved and not self._declined else None

    def rect(self, desk: tuple[float, float]) -> Rect:
        left = settings.WIDTH + 2 * MARGIN
        room = desk[0] - sidebar(desk) - 2 * MARGIN - left
        width = min(room, 470)
        return Rect(left + (room - width) / 4, MARGIN, width, 330)

    def stamp(self) -> Hashable:
        shown = self.model.notices.shown, self.model.activity, self._offer
        return shown if any(shown) else None

    def draw(self) -> None:
        with widgets.card(), widgets.font(theme.SMALL + 0.5):
            if activity := self.model.activity:
                if self.model.study is not None:
                    widgets.action_button(self.controller, Action.CANCEL, "Stop")
                widgets.line(activity.stage + "…")
                if activity.fraction is not None:
                    imgui.progress_bar(activity.fraction, (-1, 5), "")
            for notice in self.model.notices.shown:
                widgets.wrapped(notice.text, palette.GOLD if notice.warning else palette.TEXT, 14.5)
            if offer := self._offer:
                widgets.wrapped(f"Unsaved work was kept: {described(offer)}.", palette.TEXT, 14.5)
                if widgets.button("Resume", colour=palette.GOLD):
                    self._files.resume(offer)
                imgui.same_line()
                self._declined |= widgets.button("Later")
                imgui.same_line()
                widgets.line(
                    f"{self.controller.hint(Action.OPEN) or 'Open'} lists it too", palette.MUTED
                )
