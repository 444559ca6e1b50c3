"""The person's coverage curve beside that of every measure and strategy."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.model.cover import Curve, curve_of, thin
from vrviz.panels import curves, theme, widgets
from vrviz.panels.dialogs.dialog import Dialog, DialogPanel
from vrviz.scene.head import Rect
from vrviz_engine.errors import CommandError
from vrviz_engine.progress import Progress
from vrviz_engine.settings import Settings

if TYPE_CHECKING:
    from vrviz_engine.concepts.compare import Row

LIST = 330


class Compare(Dialog):
    title = "Share covered, by the number of concepts"
    size = (940.0, 470.0)

    def __init__(self, holder: DialogPanel) -> None:
        super().__init__(holder)
        study = self.controller.study
        if not study.board.of_concepts:
            raise CommandError("Only covers by concepts can be compared.")
        own, context = study.snapshot.settings, study.board.table.context
        shared = Settings(
            order=own.order, min_objects=own.min_objects, min_attributes=own.min_attributes
        )
        #: The job replaces this whole, a row longer each time.
        self._rows: tuple[tuple[Row, Curve], ...] = ()
        self._lit = 0

        def run(progress: Progress) -> None:
            from vrviz_engine.concepts.compare import covers

            for row in covers(context, shared, progress):
                self._rows += ((row, thin(row.size, (row.curve / context.incidences).item)),)

        self._job = self.model.jobs.run(run, lambda _: None)

    def stamp(self) -> Hashable:
        return len(self._rows), self._job.future.done()

    def dismissed(self) -> None:
        self._job.progress.cancel()

    def draw(self) -> None:
        rows, own = self._rows, curve_of(self.controller.study.snapshot)
        with widgets.scrolling("covers", -34, LIST), widgets.font(theme.SMALL + 0.5):
            widgets.row(-2, "", figures=[("Concepts", 72), ("Mean bond", 80)])
            widgets.row(-1, "yours", palette.TEAL, figures=[(f"{own[-1][0]:,}", 72), ("", 80)])
            for i, (row, _) in enumerate(rows):
                bond = "–" if row.mean_bond is None else text.figure(row.mean_bond)
                colour = palette.GOLD if i == self._lit else palette.TEXT
                widgets.row(i, row.name, colour, figures=[(f"{row.size:,}", 72), (bond, 80)])
                if imgui.is_item_hovered():
                    self._lit = i
            if not self._job.future.done():
                widgets.wrapped("Working out the rest…")
        imgui.same_line(spacing=14)
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        imgui.dummy((room.x, room.y - 34))
        box = Rect(corner.x, corner.y, room.x, room.y - 52)
        lit = rows[self._lit : self._lit + 1]
        # One cover may be a hundred times longer than the rest, and must not flatten them.
        sizes = sorted(row.size for row, _ in rows) or [0]
        reach = max(own[-1][0], sizes[len(sizes) // 2], *(row.size for row, _ in lit), 1)
        canvas = imgui.get_window_draw_list()
        canvas.push_clip_rect(box[:2], (box.x + box.width, box.y + box.height))
        others = [(curve, palette.SPENT) for _, curve in rows]
        curves.plot(
            box, [*others, *((curve, palette.GOLD) for _, curve in lit), (own, palette.TEAL)], reach
        )
        canvas.pop_clip_rect()
        with widgets.font(theme.SMALL):
            end, muted = text.counted(reach, "concept"), widgets.packed(palette.MUTED)
            canvas.add_text((box.x + 8, box.y + 8), muted, "100%")
            canvas.add_text((box.x + 2, box.y + box.height + 2), muted, "0")
            canvas.add_text(
                (box.x + box.width - imgui.calc_text_size(end).x, box.y + box.height + 2),
                muted,
                end,
            )
        if widgets.button("Close"):
            self.holder.close()
