"""See how a data file is read, and correct that, before opening it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from vrviz import glyphs, palette, preferences, text
from vrviz.control.files import Files
from vrviz.model.jobs import Derived
from vrviz.panels import theme, widgets
from vrviz.panels.dialogs.dialog import Dialog, DialogPanel
from vrviz.panels.widgets import choice, field
from vrviz_engine.context import AXES
from vrviz_engine.errors import InputError
from vrviz_engine.readers import LAYOUTS, Preview, ReadOptions, preview

_AUTOMATIC = "automatic"
_JOINED = "part of attributes"
_WIDTHS: dict[str | None, int] = {"pairs": 2, "triples": 3}
_TYPED = {"separator": "such as ; or tab", "encoding": "such as cp1252", "missing": "such as ?"}
_TABLE_USES = (_AUTOMATIC, "names", "dropped", "split", "cut")


class Import(Dialog):
    size = (1040.0, 620.0)

    def __init__(self, holder: DialogPanel, files: Files, path: Path) -> None:
        super().__init__(holder)
        self.title = f"Import {path.name}"
        self.options = ReadOptions()
        self._files, self._path = files, path
        self._preview = Derived[Preview](self.model.jobs, hasty=True)
        self._lacking = Derived[str | None](self.model.jobs)
        self._texts: dict[str, str] = {}
        self._complaint = ""
        #: Whether Open has been given the focus.
        self._offered = False

    def stamp(self) -> Hashable:
        self._preview.want(self.options, partial(preview, self._path, self.options))
        shown = self._preview.value
        axes = shown.dataset.context.axes if shown and shown.dataset else ()
        self._lacking.want(id(shown), lambda _: glyphs.lacking(axes, preferences.load().font))
        return id(shown), self._preview.fresh is None, self._lacking.fresh, self.model.activity

    def dismissed(self) -> None:
        self._preview.drop()
        self._lacking.drop()

    def draw(self) -> None:
        shown, fresh = self._preview.value, self._preview.fresh
        with widgets.font(theme.SMALL + 0.5):
            self._controls(shown)
            if shown is not None and shown.columns:
                self._rows(shown)
            else:
                imgui.dummy((1, imgui.get_content_region_avail().y - 98))
        with widgets.scrolling("verdict", -34):
            if self._complaint or (fresh and fresh.refusal):
                refusal = self._complaint or (fresh and fresh.refusal) or ""
                widgets.wrapped(
                    refusal.replace(str(self._path), self._path.name), palette.GOLD, 14.5
                )
                widgets.wrapped("Each option that is named here is one of the controls above.")
            elif fresh and fresh.dataset:
                if self._lacking.fresh:
                    widgets.wrapped(self._lacking.fresh, palette.GOLD, 14.5)
                widgets.wrapped(f"Read as {fresh.dataset.reading.summary}", palette.TEAL, 14.5)
            elif activity := self.model.activity:
                imgui.progress_bar(activity.fraction or 0, (-1, 5), "")
                widgets.wrapped(activity.stage + "…")
        dataset = fresh.dataset if fresh and not self._complaint else None
        if widgets.button("Open", dataset is not None, palette.GOLD) and dataset:
            self.holder.close()
            self._files.open_dataset(dataset, self._path)
        if not self._offered and dataset is not None:
            self._offered = True
            imgui.set_keyboard_focus_here(-1)
            # Enter presses a button only while its focus shows, which a click had ended.
            imgui.set_nav_cursor_visible(True)
        imgui.same_line()
        if widgets.button("Cancel"):
            self.holder.close()

    def _change(self, **given: Any) -> None:
        try:
            self.options, self._complaint = replace(self.options, **given), ""
        except InputError as error:
            self._complaint = str(error)

    def _controls(self, shown: Preview | None) -> None:
        options = self.options
        if not imgui.begin_table("controls", 4, imgui.TableFlags_.sizing_stretch_same):
            return
        words = {None: _AUTOMATIC, True: "first row", False: "none"}
        choices: list[tuple[str, list[Any], Any]] = [
            ("layout", [None, *LAYOUTS], lambda layout: layout or _AUTOMATIC),
            ("header", list(words), words.get),
        ]
        if shown is not None and shown.sheets:
            choices.append(("sheet", [None, *shown.sheets], lambda sheet: sheet or _AUTOMATIC))
        for name, values, worded in choices:
            imgui.table_next_column()
            current = getattr(options, name)
            if (value := choice(field(name.capitalize(), 72), current, values, worded)) != current:
                # What was said of columns belongs to the layout or sheet that it was said under.
                fresh = (
                    {}
                    if name == "header"
                    else {"columns": (), "names": None, "drop": (), "split": (), "cut": ()}
                )
                self._change(**{name: value}, **fresh)
        imgui.table_next_column()
        if imgui.checkbox("Numbers are quantities", options.quantities)[0]:
            self._change(quantities=not options.quantities)
        for name, hint in _TYPED.items():
            imgui.table_next_column()
            if (typed := self._text(field(name.capitalize(), 72), hint)) is not None:
                self._change(**{name: tuple(typed.split()) if name == "missing" else typed or None})
        imgui.end_table()

    def _text(self, label: str, hint: str) -> str | None:
        """What a field holds, once it has been left."""
        _, self._texts[label] = imgui.input_text_with_hint(label, hint, self._texts.get(label, ""))
        return self._texts[label] if imgui.is_item_deactivated_after_edit() else None

    def _rows(self, shown: Preview) -> None:
        flags = (
            imgui.TableFlags_.scroll_x
            | imgui.TableFlags_.scroll_y
            | imgui.TableFlags_.borders_inner_v
        )
        if not imgui.begin_table(f"rows {len(shown.columns)}", len(shown.columns), flags, (0, -98)):
            return
        for _ in shown.columns:
            imgui.table_setup_column("", imgui.TableColumnFlags_.width_fixed, 128)
        for heading in shown.columns:
            if imgui.table_next_column():
                widgets.heading(heading, size=14)
        for i, use in enumerate(shown.uses):
            if imgui.table_next_column():
                imgui.push_id(i)
                self._use(shown, i, use)
                imgui.pop_id()
        for row in shown.rows:
            for cell in row:
                if imgui.table_next_column():
                    widgets.line(text.clip(cell, 60), palette.MUTED)
        imgui.end_table()

    def _use(self, shown: Preview, i: int, use: str) -> None:
        """How a column is taken, and the means to say otherwise."""
        options, column = self.options, shown.keys[i]
        width = _WIDTHS.get(shown.layout, 0)
        uses = (
            (*AXES[:width], _JOINED)
            if width
            else _TABLE_USES
            if shown.layout == "table"
            else (_AUTOMATIC, "names", "dropped")
        )
        imgui.set_next_item_width(-1)
        chosen = choice("##use", use or "–", uses)
        label = f"##cut {column}"
        if chosen == "cut":
            self._texts.setdefault(label, "")
        elif chosen != (use or "–"):
            self._texts.pop(label, None)
            if width:
                self._change(columns=_assigned(shown, i, chosen), layout=shown.layout)
            else:
                self._change(
                    names=column
                    if chosen == "names"
                    else "none"
                    if use == "names"
                    else options.names,
                    drop=(
                        *(c for c in options.drop if c != column),
                        *[column] * (chosen == "dropped"),
                    ),
                    split=(
                        *(c for c in options.split if c != column),
                        *[column] * (chosen == "split"),
                    ),
                    cut=tuple(cut for cut in options.cut if cut.column != column),
                )
        if label in self._texts:
            imgui.set_next_item_width(-1)
            if points := self._text(label, "such as 5,20"):
                others = (cut for cut in options.cut if cut.column != column)
                self._change(
                    cut=(*others, f"{column}={points}"),
                    drop=tuple(c for c in options.drop if c != column),
                )


def _assigned(shown: Preview, i: int, use: str) -> tuple[str, ...]:
    """The `columns` once column `i` has this use. Those that had it take this one's, if any."""
    axes = AXES[: _WIDTHS[shown.layout]]
    groups = [
        [at for at, own in enumerate(shown.uses) if own == axis] or [n]
        for n, axis in enumerate(axes)
    ]
    before = next((group for group in groups if i in group), [])
    wanted = groups[1 if use == _JOINED else axes.index(use)]
    if use != _JOINED and before == [i]:
        before[:], wanted[:] = wanted[:], [i]
    elif before != [i]:
        before[:] = [at for at in before if at != i]
        wanted[:] = [i, *wanted] if use == _JOINED else [i]
    return tuple("+".join(shown.keys[at] for at in group) for group in groups)
