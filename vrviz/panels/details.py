"""All about the selected cone, bar or cell, and what can be done with it."""

from collections.abc import Hashable
from functools import partial

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.control import menus
from vrviz.control.controller import Controller
from vrviz.model.facts import Facts, NameList
from vrviz.model.study import Study
from vrviz.model.targets import Cone
from vrviz.panels import theme, widgets
from vrviz.panels.panel import MARGIN, Panel, sidebar
from vrviz.panels.table import SHARE
from vrviz.scene.head import Rect
from vrviz_engine.exploration import Note
from vrviz_engine.session import commands
from vrviz_engine.session.boxes import Box

#: Names of a list that are run together; a longer list opens into rows.
FEW = 12


class DetailsPanel(Panel):
    name = "details"
    edge = "right"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        #: The box whose note is being typed, and the note so far.
        self._draft: tuple[Box, Note] | None = None

    def rect(self, desk: tuple[float, float]) -> Rect:
        top = desk[1] * SHARE + MARGIN
        return Rect(desk[0] - sidebar(desk) - MARGIN, top, sidebar(desk), desk[1] - top - MARGIN)

    def stamp(self) -> Hashable:
        if (study := self.model.study) is None:
            return None
        verdict = study.cone and study.advice.verdicts.get(study.cone.box)
        return study.facts.value, study.snapshot.branches, id(study.shown.notes), verdict

    def draw(self) -> None:
        study = self.controller.study
        with widgets.card(fill=True), widgets.font(theme.SMALL + 0.5):
            if (facts := study.facts.value) is None:
                widgets.wrapped("Select a cone, a bar or a cell of the floor to see all about it.")
            else:
                self._facts(study, facts)
            self._branches(study)

    def _facts(self, study: Study, facts: Facts) -> None:
        target = facts.target
        name = study.note(target.box).name if isinstance(target, Cone) else ""
        widgets.heading(name or facts.title, size=15.5)
        widgets.wrapped(facts.summary)
        if (
            isinstance(target, Cone)
            and (verdict := study.advice.verdicts.get(target.box)) is not None
        ):
            widgets.line(
                f"Judged {'' if verdict else 'not '}meaningful",
                palette.TEAL if verdict else palette.REJECTED,
            )
        for i, entry in enumerate(menus.about(self.controller, target)):
            if i:
                widgets.flow(entry.caption)
            if widgets.button(entry.caption):
                self.controller.attempt(entry.run)
        _figures(facts.figures)
        for i, cone in enumerate(facts.holders[:FEW]):
            if widgets.row(
                i, f"{cone.iteration:,}  {study.board.describe(cone.box)}", palette.TEAL
            ):
                study.select(cone)
        for i, names in enumerate(facts.lists):
            _names(i, names)
        if isinstance(target, Cone):
            self._note(study, target.box)

    def _note(self, study: Study, box: Box) -> None:
        imgui.push_id(hash(box) & 0x7FFFFFFF)
        note = self._draft[1] if self._draft and self._draft[0] == box else study.note(box)
        imgui.set_next_item_width(-1)
        named, name = imgui.input_text_with_hint("##name", "Give it a name", note.name)
        active = imgui.is_item_active()
        imgui.set_next_item_width(-1)
        noted, remark = imgui.input_text_with_hint("##note", "Write a note", note.text)
        active |= imgui.is_item_active()
        imgui.pop_id()
        if named or noted:
            # Kept at every key, so that nothing typed is lost.
            self._draft, work = (box, Note(name, remark)), self.model.work
            keep = partial(work.keeper.note, study.owner(box), *self._draft)
            work.submit(lambda _: keep())
        elif not active and not self.model.work.tasks:
            self._draft = None

    def _branches(self, study: Study) -> None:
        snapshot = study.snapshot
        if not snapshot.branches:
            return
        widgets.wrapped(
            f"Other branches ({len(snapshot.branches):,}): choose one to go to it", palette.FAINT
        )
        for i in widgets.visible(len(snapshot.branches)):
            branch = snapshot.branches[-1 - i]
            share = text.percent(branch.covered / snapshot.total)
            count = text.counted(branch.accepted, study.board.noun)
            words = f"Decision {branch.step:,}: {count}, {share} covered"
            if widgets.row(FEW + i, words):
                self.controller.send(commands.GoTo(branch.step))


def _figures(figures: tuple[tuple[str, str], ...]) -> None:
    """In two columns."""
    corner, half = imgui.get_cursor_screen_pos(), (imgui.get_content_region_avail().x + 14) / 2
    canvas = imgui.get_window_draw_list()
    with widgets.font(theme.SMALL):
        for i, (name, value) in enumerate(figures):
            x, y, width = (
                corner.x + i % 2 * half,
                corner.y + i // 2 * 17,
                imgui.calc_text_size(value).x,
            )
            canvas.add_text(
                (x, y), widgets.packed(palette.MUTED), widgets.fitted(name, half - 18 - width)
            )
            canvas.add_text((x + half - 14 - width, y), widgets.packed(palette.TEXT), value)
    if figures:
        imgui.dummy((1, (len(figures) + 1) // 2 * 17 - 2))


def _names(number: int, names: NameList) -> None:
    def name(i: int) -> str:
        count = f" ({names.counts[i]:,})" if names.counts else ""
        return text.clip(names.names[names.members[i]], 80) + count

    size = names.members.size
    if size <= FEW:
        widgets.wrapped(names.title, palette.FAINT)
    elif imgui.tree_node(f"{names.title.replace('#', '♯')}###{number}"):
        for i in widgets.visible(size, imgui.get_text_line_height_with_spacing()):
            widgets.line(name(i))
        imgui.tree_pop()
        return
    imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - 4)
    words = ", ".join(map(name, range(min(size, FEW)))) + ", …" * (size > FEW)
    widgets.wrapped(words or "None.", palette.TEXT)
