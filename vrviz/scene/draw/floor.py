"""The floor's picture, lit where a box lies."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
import panda3d.core as p3d

from vrviz import palette
from vrviz.model.raster import MOST_COLUMNS, Picture
from vrviz.model.study import Study
from vrviz.model.targets import Bar, Cell, Cone, Target
from vrviz.palette import Colour
from vrviz.scene.draw import gpu
from vrviz.scene.layout.stage import HALF, LAYER, FloorPlace
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.concepts.table import extent_of
from vrviz_engine.context import Indices

GROUND = 44.0
# The channels of `lights`, in Panda3D's order.
_MARKED, _POINTED, _CHOSEN, _CROSSHAIR = range(4)


def ground(parent: p3d.NodePath[Any]) -> p3d.NodePath[Any]:
    path = gpu.attach(parent, gpu.mesh(gpu.QUAD), gpu.shader("sheet", "ground"), 0, False)
    path.clear_attrib(p3d.ColorBlendAttrib.get_class_type())
    path.set_depth_test(False)
    path.set_pos_hpr_scale((-GROUND / 2, -GROUND / 2, 0), (0, 0, 0), (GROUND, GROUND, 1))
    path.set_shader_inputs(sky=palette.SKY[:3], metres=GROUND)
    return path


class FloorSheet:
    def __init__(self, parent: p3d.NodePath[Any], seconds: float) -> None:
        self._path = gpu.attach(parent, gpu.mesh(gpu.QUAD), gpu.shader("sheet", "floor"), 19, False)
        self._textures = {name: gpu.texture() for name in ("cells", "before", "lookup", "lights")}
        self._path.set_shader_inputs(**self._textures, marked=palette.SUGGESTED[:3])
        self._path.hide()
        self._seconds = max(seconds, 1e-6)
        self._picture: Picture | None = None
        self._fade = 1.0
        self._lit: Hashable = None
        self._set: Hashable = None

    def update(self, study: Study | None, place: FloorPlace, ink: Colour, seconds: float) -> bool:
        """Says whether anything has changed."""
        picture = study.floor.picture.value if study else None
        if study is None or picture is None:
            shown, self._picture = self._picture is not None, None
            self._path.hide()
            return shown
        changed = picture is not self._picture
        if changed:
            self._show(picture)
        self._fade = min(self._fade + seconds / self._seconds, 1)
        lit = (
            picture.grid,
            study.cone,
            study.selected,
            study.hovered,
            study.proposal,
            study.closure.value,
        )
        if lit != self._lit:
            self._lit, changed = lit, True
            gpu.fill(self._textures["lights"], _lights(study, picture))
        state = picture, study.floor.window, place, ink, self._fade
        if state != self._set:
            self._set, changed = state, True
            spans = picture.grid.columns.span, picture.grid.rows.span
            pairs = list(zip(study.floor.window[::-1], spans, strict=True))
            sizes = [(high - low) / (end - start) for (low, high), (start, end) in pairs]
            starts = [(low - start) / (end - start) for (low, _), (start, end) in pairs]
            self._path.set_shader_inputs(window=(*sizes, *starts), fade=self._fade, chosen=ink[:3])
            self._path.set_pos_hpr_scale(
                (-HALF, place.near, 1.5 * LAYER), (0, 0, 0), (place.width, place.depth, 1)
            )
        return changed

    def _show(self, picture: Picture) -> None:
        before, self._picture = self._picture, picture
        same = before is not None and before.grid is picture.grid
        self._fade = 0.0 if same else 1.0
        if before is not None and same:
            gpu.fill(self._textures["before"], before.pixels)
        else:
            lookups = picture.grid.columns.lookup, picture.grid.rows.lookup
            gpu.fill(self._textures["lookup"], np.stack(lookups))
        gpu.fill(self._textures["cells"], picture.pixels)
        self._path.show()


def _lights(study: Study, picture: Picture) -> np.ndarray[Any, np.dtype[np.uint8]]:
    """A box is rows times columns, so two strips light it wherever its cells are scattered."""
    lights = np.zeros((2, MOST_COLUMNS, 4), np.uint8)

    def light(channel: int, rows: Indices, columns: Indices) -> None:
        for strip, groups, members in (
            (0, picture.grid.columns, columns),
            (1, picture.grid.rows, rows),
        ):
            shares = groups.shares(members)
            shares /= shares.max() or 1
            # A box with one row in a group of a thousand must still show.
            lights[strip, : shares.size, channel] = np.where(shares > 0, 70 + 185 * shares**0.7, 0)

    def point(channel: int, target: Target | None) -> None:
        if isinstance(target, Cone):
            down, across = study.board.sides(target.box)
            light(channel, target.box.members(down), target.box.members(across))
        elif isinstance(target, Bar):
            both = np.array(target.rule.premise + target.rule.conclusion, np.int32)
            light(channel, extent_of(study.board.table.table, both), both)

    if study.proposal is None:
        chosen = study.selected if isinstance(study.selected, Bar) else study.cone
        point(_CHOSEN, chosen)
        point(_POINTED, None if study.hovered == chosen else study.hovered)
    else:
        closure = study.closure.value
        rows = closure.extent if isinstance(closure, Concept) else np.zeros(0, np.int32)
        light(
            _MARKED,
            rows,
            closure.intent if isinstance(closure, Concept) else np.array(study.proposal, np.int32),
        )
    if isinstance(cell := study.pointed, Cell):
        light(_CROSSHAIR, np.array([cell.row]), np.array([cell.column]))
    return lights
