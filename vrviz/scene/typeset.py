"""Glyphs from fonts into one atlas, and lines of text into quads over it."""

from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import freetype
import numpy as np

from vrviz import palette, text
from vrviz.scene.sketch import Line
from vrviz.scene.tween import Rows
from vrviz_engine.errors import InputError

#: Glyphs are drawn once, this many pixels to the em, and scaled from there.
EM = 44
#: Clear pixels round each, for its halo.
MARGIN = 8
WIDTH, TALLEST = 1024, 4096
LEADING = 1.22


class Block(NamedTuple):
    """A label's glyphs: rows of corners, tint and atlas cell, from its bottom left.

    A negative cell is no glyph but a plain card.
    """

    glyphs: Rows
    width: float
    height: float


class AtlasFullError(Exception):
    """The atlas was emptied to make room, so every block must be set again."""


class Typesetter:
    def __init__(self, font: str | None) -> None:
        self._files = [text.font_files(font, bold) for bold in (False, True)]
        self._faces: dict[Path, Any] = {}
        self._face(self._files[0][0])
        self.block = lru_cache(2048)(self._block)
        self._run = lru_cache(4096)(self._set_run)
        #: Counts changes to `atlas`.
        self.version = 0
        self._empty()

    def _empty(self) -> None:
        self.atlas = np.zeros((256, WIDTH), np.uint8)
        self._glyphs: dict[tuple[str, bool], tuple[float, ...]] = {}
        self._x = self._y = self._shelf = 0
        self.block.cache_clear()
        self._run.cache_clear()

    def _block(self, lines: tuple[Line, ...], justify: float, backed: bool) -> Block:
        rows: list[list[Line]] = []
        for line in lines:
            if not (line.inline and rows):
                rows.append([])
            rows[-1].append(line)
        lengths = [sum(self._run(own.text, own.bold)[1] * own.size for own in row) for row in rows]
        width = max(lengths)
        top = height = sum(row[0].size for row in rows) * LEADING
        card = (-5, -2, width + 5, height + 2, *palette.faded(palette.SKY, 0.95), -1, -1, -1, -1)
        parts = [np.array([card], np.float32)] if backed else []
        for row, length in zip(rows, lengths, strict=True):
            top -= row[0].size * LEADING
            x, y = (width - length) * justify, top + row[0].size * 0.25
            for line in row:
                run, advance = self._run(line.text, line.bold)
                parts.append(run.copy())
                parts[-1][:, :4] = run[:, :4] * line.size + (x, y, x, y)
                parts[-1][:, 4:8] = line.colour
                x += advance * line.size
        return Block(np.concatenate(parts), width, height)

    def _set_run(self, line: str, bold: bool) -> tuple[Rows, float]:
        """A line at one pixel to the em, and its length."""
        glyphs = [
            self._glyphs.get((character, bold)) or self._draw(character, bold)
            for character in text.visual(line[: text.LONGEST])
        ]
        rows = np.array(glyphs, np.float32).reshape(-1, 13)
        ends = rows[:, 12].cumsum()
        rows[:, 0:3:2] += (ends - rows[:, 12])[:, None]
        return rows[:, :12], float(ends[-1]) if glyphs else 0.0

    def _face(self, path: Path) -> Any:
        if path not in self._faces:
            try:
                with path.open("rb") as stream:
                    self._faces[path] = freetype.Face(stream)
                self._faces[path].set_pixel_sizes(0, EM)
            except OSError, freetype.FT_Exception:
                raise InputError(f"font: {path} is not a scalable TTF or OTF font") from None
        return self._faces[path]

    def _draw(self, character: str, bold: bool) -> tuple[float, ...]:
        faces = map(self._face, self._files[bold])
        face = next((f for f in faces if f.get_char_index(ord(character))), None)
        face = face or self._face(self._files[bold][0])
        face.load_char(character, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING)
        glyph = face.glyph
        bitmap = glyph.bitmap
        width, height = bitmap.width + 2 * MARGIN, bitmap.rows + 2 * MARGIN
        x, y = self._room(width, height)
        if bitmap.rows and bitmap.width:
            # Its `buffer` property builds a list, a pixel at a time.
            ink = np.ctypeslib.as_array(bitmap._FT_Bitmap.buffer, (bitmap.rows, bitmap.pitch))
            inside = self.atlas[y + MARGIN : y + height - MARGIN, x + MARGIN : x + width - MARGIN]
            inside[:] = ink[:, : bitmap.width]
        self.version += 1
        left, top = glyph.bitmap_left - MARGIN, glyph.bitmap_top + MARGIN
        corners = (left / EM, (top - height) / EM, (left + width) / EM, top / EM)
        cell = (x, y + height, x + width, y)
        self._glyphs[character, bold] = (*corners, 0, 0, 0, 0, *cell, glyph.advance.x / 64 / EM)
        return self._glyphs[character, bold]

    def _room(self, width: int, height: int) -> tuple[int, int]:
        if self._x + width > WIDTH:
            self._x, self._y, self._shelf = 0, self._y + self._shelf, 0
        if self._y + height > TALLEST:
            self._empty()
            raise AtlasFullError
        if self._y + height > len(self.atlas):
            self.atlas = np.concatenate([self.atlas, np.zeros_like(self.atlas)])
        self._x, self._shelf = self._x + width, max(self._shelf, height)
        return self._x - width, self._y
