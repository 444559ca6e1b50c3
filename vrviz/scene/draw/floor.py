"""The floor's picture, lit where a box lies."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import panda3d.core as p3d

from vrviz import palette
from vrviz.model.board import Board
from vrviz.model.raster import MOST_COLUMNS, Grid, Picture
from vrviz.model.study import Study
from vrviz.model.targets import Bar, Cell, Cone, Target
from vrviz.palette import Colour
from vrviz.scene.draw import gpu
from vrviz.scene.layout.stage import HALF, LAYER, FloorPlace
from vrviz_engine.concepts.concept import Concept
from vrviz_engine.concepts.table import extent_of
from vrviz_engine.context import Indices

GROUND = 44.0
Lit = Target | Concept | None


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
        self._faded = p3d.PTA_float.empty_array(1)
        self._path.set_shader_input("fade", self._faded)
        self._lit: tuple[tuple[Grid, Lit], ...] = ()
        self._lights = np.zeros((2, MOST_COLUMNS, 4), np.uint8)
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
        if changed or self._fade < 1:
            self._faded[0] = self._fade = min(self._fade + seconds / self._seconds, 1)
            changed = True
        changed |= self._light(study, picture)
        state = picture, study.floor.window, place, ink
        if state != self._set:
            self._set, changed = state, True
            spans = picture.grid.columns.span, picture.grid.rows.span
            pairs = list(zip(study.floor.window[::-1], spans, strict=True))
            sizes = [(high - low) / (end - start) for (low, high), (start, end) in pairs]
            starts = [(low - start) / (end - start) for (low, _), (start, end) in pairs]
            self._path.set_shader_inputs(window=(*sizes, *starts), chosen=ink[:3])
            self._path.set_pos_hpr_scale(
                (-HALF, place.near, 1.5 * LAYER), (0, 0, 0), (place.width, place.depth, 1)
            )
        return changed

    def _light(self, study: Study, picture: Picture) -> bool:
        """A box is rows times columns, so two strips light it wherever its cells are scattered."""
        grid, before = picture.grid, self._lit
        self._lit = tuple((grid, lit) for lit in _lit(study))
        if self._lit == before:
            return False
        for channel, (_, lit) in enumerate(self._lit):
            if before[channel : channel + 1] != ((grid, lit),):
                self._lights[..., channel] = 0
                sides = () if lit is None else _sides(study.board, lit)
                for strip, groups, members in zip(
                    (1, 0), (grid.rows, grid.columns), sides, strict=False
                ):
                    shares = groups.shares(members)
                    # A box with one row in a group of a thousand must still show.
                    strength = 70 + 185 * (shares / (shares.max() or 1)) ** 0.7
                    self._lights[strip, : shares.size, channel] = strength * (shares > 0)
        gpu.fill(self._textures["lights"], self._lights)
        return True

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


def _lit(study: Study) -> tuple[Lit, ...]:
    """For each channel of `lights`, in Panda3D's order: marked, pointed, chosen, crosshair."""
    if study.proposal is not None:
        closure = study.closure.value
        return closure if isinstance(closure, Concept) else None, None, None, study.pointed
    chosen = study.selected if isinstance(study.selected, Bar) else study.cone
    pointed = None if study.hovered == chosen or isinstance(study.hovered, Cell) else study.hovered
    return None, pointed, chosen, study.pointed


def _sides(board: Board, lit: Target | Concept) -> tuple[Indices, Indices]:
    """Its rows and its columns."""
    if isinstance(lit, Cell):
        return np.array([lit.row]), np.array([lit.column])
    if isinstance(lit, Bar):
        both = np.array(lit.rule.premise + lit.rule.conclusion, np.int32)
        return extent_of(board.table.table, both), both
    box = lit.box if isinstance(lit, Cone) else lit
    down, across = board.sides(box)
    return box.members(down), box.members(across)
