"""The table of exact figures, which shares its selection with the scene."""

from collections.abc import Hashable

from imgui_bundle import imgui

from vrviz import palette
from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.control.focus import Focus
from vrviz.model.charts import SCALES
from vrviz.model.listings import Listing, Row
from vrviz.model.study import Study
from vrviz.model.table import Rows, Tab, Table
from vrviz.model.targets import Cell, Cone, Target
from vrviz.panels import theme, widgets
from vrviz.panels.panel import MARGIN, Panel, sidebar
from vrviz.panels.widgets import action_button, choice
from vrviz.scene.head import Rect
from vrviz_engine.triadic.verdicts import FEWEST

#: The share of the desk's height that is the table's; the details have the rest.
SHARE = 0.56


class TablePanel(Panel):
    name = "table"
    edge = "right"

    def __init__(self, controller: Controller, focus: Focus) -> None:
        super().__init__(controller)
        self._focus = focus
        self._searches = self._served = 0
        self._hovered: Target | None = None
        self._followed: Target | None = None

    def search(self) -> None:
        """Put the cursor in the search field."""
        self._searches += 1

    def rect(self, desk: tuple[float, float]) -> Rect:
        return Rect(
            desk[0] - sidebar(desk) - MARGIN, MARGIN, sidebar(desk), desk[1] * SHARE - MARGIN
        )

    def stamp(self) -> Hashable:
        study, table = self.model.study, self.model.table
        if study is None or table is None:
            return None
        hovered = None if isinstance(study.hovered, Cell) else study.hovered
        marks = (
            study.proposal,
            id(study.shown.notes),
            id(study.advice.verdicts) if study.advice.verdicts else 0,
        )
        charts = study.charts.height, study.charts.colour, study.charts.show_basis
        layout = table.rows.value, table.tab, table.tabs, study.cone, marks, charts, self._searches
        return layout, study.selected, hovered

    def passes(self, before: Hashable, stamp: Hashable) -> int:
        """A row that lights up moves nothing, and none need for a pointer that only sweeps by."""
        assert isinstance(before, tuple) and isinstance(stamp, tuple)
        return 2 if before[0] != stamp[0] else int(before[1] != stamp[1])

    def draw(self) -> None:
        study, table = self.controller.study, self.model.table
        assert table is not None
        with widgets.card(fill=True), widgets.font(theme.SMALL + 0.5):
            if tab := widgets.tabs(table.tabs, table.tab):
                table.show(tab)
            if self._served != self._searches:
                self._served = self._searches
                imgui.set_keyboard_focus_here()
            imgui.set_next_item_width(-1)
            _, table.query = imgui.input_text_with_hint(
                f"##{table.tab}", "Search by name", table.query
            )
            self._tools(study, table)
            rows = table.rows.value
            if rows is not None and rows.tab is table.tab:
                self._list(study, table, rows)

    def _tools(self, study: Study, table: Table) -> None:
        controller, charts = self.controller, study.charts
        if table.tab is Tab.RULES:
            third = (imgui.get_content_region_avail().x - 64) / 2
            for name in ("height", "colour"):
                imgui.set_next_item_width(third)
                setattr(charts, name, choice(f"##{name}", getattr(charts, name), SCALES))
                widgets.explain(f"What a bar's {name} shows.")
                imgui.same_line()
            if widgets.button(
                "Basis", colour=palette.TEAL if charts.show_basis else None, width=-1
            ):
                charts.show_basis ^= True
            widgets.explain("The rules from which all those of the cover follow.")
        elif table.tab is Tab.CLUSTERS and study.board.triples is not None:
            action_button(controller, Action.UNSURE)
            count, learnt = len(study.advice.verdicts), study.advice.guesses.value is not None
            widgets.line(f"{count} judged" + f" of {FEWEST} needed" * (not learnt), palette.MUTED)

    def _list(self, study: Study, table: Table, rows: Rows) -> None:
        listing, order = rows.listing, rows.order
        if table.query.strip():
            widgets.wrapped(f"{order.size:,} of {len(listing):,} match")
        elif listing.summary:
            widgets.wrapped(listing.summary)
        if not len(listing):
            return
        widths = [
            max(imgui.calc_text_size(words).x for words in (f.title, f.text(f.largest))) + 12
            for f in listing.figures
        ]
        self._header(table, listing, widths, order.size)
        hovered = None
        with widgets.scrolling(f"{rows.tab}"):
            for i in widgets.visible(order.size):
                row = self._dressed(study, listing.row(int(order[i])))
                figures = [
                    (f.text(f.values[order[i]]), w)
                    for f, w in zip(listing.figures, widths, strict=True)
                ]
                lit = row.target is not None and (
                    _same(row.target, study.focus) or _same(row.target, study.hovered)
                )
                if widgets.row(i, row.name, row.colour, lit, figures):
                    self._choose(study, row)
                if imgui.is_item_hovered():
                    hovered = row.target
            if rows.tab is Tab.LANE:
                self._follow(study, rows)
        if hovered != self._hovered:
            self._hovered = study.hovered = hovered

    def _follow(self, study: Study, rows: Rows) -> None:
        """Scroll to a cone that was selected in the scene."""
        if study.cone != self._followed:
            self._followed = study.cone
            targets = [rows.listing.row(i).target for i in rows.order.tolist()]
            if study.cone in targets:
                y, top = targets.index(study.cone) * widgets.ROW, imgui.get_scroll_y()
                imgui.set_scroll_y(min(max(top, y + widgets.ROW - imgui.get_window_height()), y))

    def _header(self, table: Table, listing: Listing, widths: list[float], rows: int) -> None:
        """A press sorts by a column, a second the other way, a third as it was."""
        left = imgui.get_content_region_avail()
        room = left.x - imgui.get_style().scrollbar_size * ((rows + 1) * widgets.ROW > left.y)
        titles = listing.heading, *(figure.title for figure in listing.figures)
        column, down = table.sort
        imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 4))
        for i, (title, width) in enumerate(zip(titles, (room - sum(widths), *widths), strict=True)):
            imgui.push_style_var(imgui.StyleVar_.selectable_text_align, (float(i > 0), 0))
            imgui.push_style_color(imgui.Col_.text, palette.TEXT if i == column else palette.FAINT)
            arrow = ("↓" if down else "↑") * (i == column)
            if imgui.selectable(f"{arrow}{title}###{i}", False, 0, (width - 1, 0))[0]:
                table.sort = (
                    (i, i > 0)
                    if i != column
                    else (i, not down)
                    if down == (i > 0)
                    else (None, False)
                )
            imgui.pop_style_color()
            imgui.pop_style_var()
            imgui.same_line()
        imgui.new_line()
        imgui.pop_style_var()

    def _dressed(self, study: Study, row: Row) -> Row:
        """With the person's own name for it, verdict on it, or tick."""
        if study.proposal is not None and row.attribute is not None:
            ticked = row.attribute in study.proposal
            return row._replace(
                name=f"{'☑' if ticked else '☐'}  {row.name}",
                colour=palette.SUGGESTED if ticked else row.colour,
            )
        marked = study.advice.verdicts or study.shown.notes
        if marked and isinstance(row.target, Cone) and row.colour != palette.SUGGESTED:
            verdict = study.advice.verdicts.get(row.target.box)
            mark = "" if verdict is None else "✓ " if verdict else "✗ "
            return row._replace(name=mark + (study.note(row.target.box).name or row.name))
        return row

    def _choose(self, study: Study, row: Row) -> None:
        if study.proposal is not None and row.attribute is not None:
            study.toggle_attribute(row.attribute)
            return
        study.select(row.target)
        if isinstance(row.target, Cell):
            study.floor.reveal(row.target, closely=True)
        if imgui.is_mouse_double_clicked(0):
            self._focus.activate(row.target)


def _same(one: Target, other: Target | None) -> bool:
    """A box is the same in whichever lane or list it stands."""
    if isinstance(one, Cone) and isinstance(other, Cone):
        return one.box.key == other.box.key
    return one == other
