"""What shows the selection and the pointer. It changes often, so it leaves the rest as laid."""

from collections.abc import Hashable
from dataclasses import replace

from vrviz import palette, text
from vrviz.model.facts import rule_text
from vrviz.model.study import Study
from vrviz.model.targets import Bar, Cell, Cone, Target
from vrviz.palette import faded
from vrviz.scene.layout.floor import outline
from vrviz.scene.layout.stage import LAYER, FloorPlace
from vrviz.scene.sketch import Instance, Label, Line, Point, Sketch

#: How much of its colour a cone keeps while others hold the cell that is pointed at.
DIM = 0.6


def stamp(study: Study) -> Hashable:
    return study.cone, study.selected, study.hovered


def lit_stamp(study: Study) -> Hashable:
    solids = (target for target in (study.selected, study.hovered) if not isinstance(target, Cell))
    return study.cone, *solids, study.holders.value


def lit(sketch: Sketch, study: Study) -> Sketch:
    """`sketch` with a glow on what is chosen or pointed at, or holds the cell that is."""
    cones, blocks = dict(sketch.cones), dict(sketch.blocks)
    glows: list[tuple[Target | None, float]] = [
        (study.cone, 0.5),
        (study.selected, 0.7),
        (study.hovered, 1.0),
    ]
    if (holders := study.holders.value) is not None:
        held = {box.key for box in holders}
        for key, stands_for in sketch.targets.items():
            if isinstance(stands_for, Cone):
                x, y, z, _, *shape, r, g, b, a = cones[key]
                glow, tone = (1.0, 1.0) if stands_for.box.key in held else (0.0, DIM)
                cones[key] = (x, y, z, glow, *shape, r * tone, g * tone, b * tone, a)
    for target, glow in glows:
        if target is not None and (key := sketch.keys.get(target)) is not None:
            own = cones if isinstance(target, Cone) else blocks
            own[key] = (*own[key][:3], glow, *own[key][4:])
    return replace(sketch, cones=cones, blocks=blocks)


def sketch(study: Study, place: FloorPlace, solids: dict[Target, Instance]) -> Sketch:
    out, board = Sketch(), study.board
    if study.cone is not None and (cone := solids.get(study.cone)):
        foot, radius = (cone[0], cone[1], cone[2] + 2 * LAYER), cone[4] * 1.1 + 0.09
        out.ring("chosen", foot, radius, palette.WHITE, 0.022)
        glow = faded((cone[8], cone[9], cone[10], 1), 0.3)
        out.plate("glow", foot, (radius, radius), glow, radius, 0, radius / 2)
    if isinstance(study.selected, Cell):
        outline(out, "selected", study, place, study.selected, palette.GOLD)
    target = study.hovered or (None if isinstance(study.selected, Cone) else study.selected)
    anchor: Point | None = None
    words, align = "", 0.0
    if isinstance(target, Cell):
        anchor = outline(out, "pointed", study, place, target, palette.WHITE)
        verb = "has" if target.column in board.table.context.row(target.row) else "lacks"
        names = board.rows.names[target.row], board.columns.names[target.column]
        words = f"  {verb}  ".join(text.clip(name, 40) for name in names)
    elif isinstance(target, Bar) and (bar := solids.get(target)):
        anchor, rule = (bar[0], bar[1], bar[2] + bar[6]), target.rule
        words = text.clip(rule_text(board, rule.premise, rule.conclusion), 70)
        words += f"   {rule.count:,} of {rule.premise_count:,}"
    elif isinstance(target, Cone) and (cone := solids.get(target)):
        anchor, align = (cone[0], cone[1], cone[2]), 1.0
        words = text.clip(board.describe(target.box, 8), 80)
    if anchor is not None:
        lines, offset = (Line(words, palette.WHITE, 13, True),), (0, -16 if align else 12)
        out.labels.append(Label("pointed", anchor, lines, (0.5, align), offset, backed=True))
    return out
