"""Process control: where the cover stands, what to press next, and the buttons that step it."""

from collections.abc import Hashable

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.model.cover import curve_of
from vrviz.model.study import Study
from vrviz.panels import curves, guidance, theme, widgets
from vrviz.panels.panel import MARGIN, Panel, sidebar
from vrviz.panels.widgets import Slider, action_button
from vrviz.scene.head import Rect

CURVE = 190


class ProcessPanel(Panel):
    name = "process"
    edge = "bottom"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._density = Slider()

    def rect(self, desk: tuple[float, float]) -> Rect:
        return Rect(MARGIN, desk[1] - MARGIN - 140, desk[0] - sidebar(desk) - 3 * MARGIN, 140)

    def stamp(self) -> Hashable:
        model, study = self.model, self.model.study
        if study is None:
            return None
        proposal = study.proposal, study.closure.value
        floor = study.floor.as_map, study.map.kept.value
        work = model.work.playing, model.work.running, model.waiting, model.source, model.area
        return (study.snapshot, study.cone, proposal, floor, work), study.latest, study.size

    def passes(self, before: Hashable, stamp: Hashable) -> int:
        """A count that runs up moves nothing."""
        assert isinstance(before, tuple) and isinstance(stamp, tuple)
        return 1 if before[0] == stamp[0] else 2

    def draw(self) -> None:
        study = self.controller.study
        with widgets.card((0, 1)):
            if study.floor.as_map or study.board.triples is not None:
                with widgets.font(theme.SMALL + 0.5):
                    self._floor(study)
            imgui.begin_group()
            room = imgui.get_content_region_avail().x - CURVE - 10
            with widgets.font(bold=True):
                widgets.line(guidance.situation(study), width=room)
            with widgets.font(theme.SMALL):
                widgets.line(guidance.advice(self.controller, study), palette.MUTED, room)
            self._buttons(study)
            imgui.end_group()
            height = imgui.get_item_rect_size().y
            imgui.same_line(theme.PADDING + room + 10)
            self._curve(study, height)

    def _buttons(self, study: Study) -> None:
        controller, snapshot, work = self.controller, study.snapshot, self.model.work
        undecided = not study.finished
        if study.proposal is not None:
            action_button(
                controller, Action.PROPOSE, "Propose it", bool(study.proposal), palette.SUGGESTED
            )
            action_button(controller, Action.CANCEL, "Cancel")
            return
        action_button(controller, Action.ACCEPT, enabled=undecided, colour=palette.GOLD)
        action_button(controller, Action.REJECT, enabled=undecided)
        action_button(controller, Action.SKIP, "Skip", undecided)
        imgui.same_line(spacing=16)
        action_button(controller, Action.BACK, enabled=snapshot.can_back)
        action_button(controller, Action.REDO, enabled=snapshot.can_redo)
        imgui.same_line(spacing=16)
        busy = work.playing or work.running
        action_button(
            controller, Action.PLAY, "Pause" if busy else "Play", undecided or busy, width=56
        )
        action_button(controller, Action.RUN, enabled=undecided)
        if study.board.of_concepts:
            action_button(controller, Action.FEWEST, "Fewest", undecided)
            imgui.same_line(spacing=16)
            if guidance.single_rows(study):
                least = max(2, len(study.board.rows.names) // 50)
                if widgets.button(f"Ask for {least:,} rows", colour=palette.TEAL):
                    controller.configure(min_objects=least)
            else:
                action_button(controller, Action.PROPOSE, "Propose", undecided)

    def _floor(self, study: Study) -> None:
        controller, board, settings = self.controller, study.board, study.snapshot.settings
        action_button(
            controller, Action.MAP, f"Floor: {'map' if study.floor.as_map else 'coverage'}"
        )
        if board.triples is not None:
            action_button(
                controller,
                Action.PLANE,
                f"Plane: {board.rows.title} × {board.columns.title}".replace("#", "♯"),
            )
            action_button(controller, Action.CONES, f"Cones: {board.noun}s")
        imgui.set_next_item_width(170)
        released = self._density.draw(
            "##density", settings.min_density, 0, 1, "density at least %.2f"
        )
        if self._density.held is not None:
            study.map.trial, study.floor.as_map = self._density.held, True
        if released is not None:
            controller.configure(lambda: setattr(study.map, "trial", None), min_density=released)
        imgui.same_line()
        if kept := study.map.kept.value:
            widgets.line(kept.summary, palette.MUTED if kept.indices.size else palette.GOLD)
        else:
            imgui.new_line()

    def _curve(self, study: Study, height: float) -> None:
        snapshot = study.latest
        corner = imgui.get_cursor_screen_pos()
        if imgui.invisible_button("curve", (CURVE, height)):
            self.controller.perform(Action.COMPARE)
        widgets.explain("Press to compare with other covers.")
        box = Rect(corner.x, corner.y, CURVE, height)
        own = curve_of(snapshot)
        # Leave room to the right for as long as there is more to come.
        reach = max(own[-1][0], 1) * (1 if study.finished else 1.25) + 6 * (not study.finished)
        curves.plot(box, [(own, palette.TEAL)], reach)
        canvas = imgui.get_window_draw_list()
        for i in range(3 * self.model.waiting):
            canvas.add_circle_filled(
                (box.x + 12 + 9 * i, box.y + 14), 2.5, widgets.packed(palette.GOLD)
            )
        count = text.counted(study.size, study.board.noun)
        for words, size, up, colour in (
            (text.percent(snapshot.share), 22, 40, palette.TEXT),
            (count, theme.SMALL, 18, palette.MUTED),
        ):
            with widgets.font(size, bold=size > 20):
                x = box.x + CURVE - imgui.calc_text_size(words).x - 8
                canvas.add_text((x, box.y + height - up), widgets.packed(colour), words)
