"""All the scene's text in one batch."""

import math
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import panda3d.core as p3d

from vrviz import palette
from vrviz.model.targets import Target
from vrviz.scene.draw import gpu
from vrviz.scene.draw.batches import COLUMNS, Batch
from vrviz.scene.head import Head, Rect
from vrviz.scene.panorama import place_all_round
from vrviz.scene.placing import place
from vrviz.scene.sketch import Label
from vrviz.scene.tween import Rows, Tween
from vrviz.scene.typeset import Block, Typesetter

#: A label that has risen more pixels than this gets a line to its anchor.
_LEADER = 8


class Glyphs:
    """The typesetter, with its atlas kept on the GPU."""

    def __init__(self, font: str | None) -> None:
        self._typesetter, self._uploaded = Typesetter(font), 0
        self.atlas = gpu.texture()
        self.atlas.minfilter = p3d.SamplerState.FT_linear_mipmap_linear

    def set(self, labels: Sequence[Label]) -> list[Block]:
        blocks = [self._typesetter.block(own.lines, own.align[0], own.backed) for own in labels]
        if self._uploaded != self._typesetter.version:
            self._uploaded = self._typesetter.version
            gpu.fill(self.atlas, self._typesetter.atlas)
        return blocks


class Labels:
    def __init__(
        self, parent: p3d.NodePath[Any], glyphs: Glyphs, seconds: float, order: int
    ) -> None:
        self._set = glyphs.set
        self._text = Batch(parent, "glyph", gpu.QUAD, order, columns=(*COLUMNS, "cell"))
        self._text.path.set_shader_input("atlas", glyphs.atlas)
        self._text.path.set_depth_test(False)
        self._leaders = Batch(parent, "stroke", gpu.QUAD, order - 1)
        # Each row: anchor, slant, offset twice over, opacity, and the length of its leader.
        self._tween = Tween(10, [8], seconds)
        self._blocks: dict[Hashable, Block] = {}
        self._at_once = not seconds
        #: The version of the tween that the batches hold.
        self._sent: int | None = 0
        self._head: Head | None = None
        #: What is on show, and where in the head's view.
        self.shown: list[tuple[Label, Rect]] = []

    def aim(self, labels: Sequence[Label], head: Head, panels: Sequence[Rect]) -> None:
        """Raises `AtlasFullError`, after which all labels must be cleared and aimed again."""
        blocks = self._set(labels)
        self._head, self.shown = head, []
        goal: dict[Hashable, tuple[float, ...]] = {}
        sizes = [block[1:] for block in blocks]
        for i, aside, risen, rect in (
            place_all_round(labels, sizes, head)
            if head.turns
            else place(labels, sizes, head, panels)
        ):
            label, block = labels[i], blocks[i]
            x = label.offset[0] - block.width * label.align[0] + aside
            y = label.offset[1] - block.height * label.align[1] + risen
            goal[label.key] = (*label.anchor, label.slant, x, y, x, y, 1, risen)
            self._blocks[label.key] = block
            self.shown.append((label, rect))
        self._tween.aim(goal, self._at_once)
        # Its glyphs may be new even if nothing moves.
        self._sent = None

    def clear(self) -> None:
        self._tween.aim({})
        self.step(math.inf)

    def step(self, seconds: float) -> bool:
        tween = self._tween
        if not tween.step(seconds) and self._sent is not None:
            return False
        self._text.glide(tween.left)
        self._leaders.glide(tween.left)
        if self._sent != tween.version:
            self._sent = tween.version
            self._send(np.stack([tween.end, tween.start]))
        return True

    def target_at(self, x: float, y: float) -> Target | None:
        for label, (left, top, width, height) in self.shown:
            if label.target and not label.slant and 0 <= x - left < width and 0 <= y - top < height:
                return label.target
        return None

    def _send(self, rows: Rows) -> None:
        """`rows` are those at the glide's end, and at its start."""
        self._blocks = {key: self._blocks[key] for key in self._tween.keys}
        parts = [block.glyphs for block in self._blocks.values()]
        own = rows.repeat([len(part) for part in parts], axis=1)
        glyphs = np.zeros((*own.shape[:2], 16), np.float32)
        if parts:
            glyphs[..., 4:] = np.concatenate(parts)
        glyphs[..., :8] += own[..., :8]
        glyphs[..., 11] = np.sqrt(glyphs[..., 11]) * own[..., 8]
        self._text.show(*glyphs)
        risen = rows[:, (rows[..., 9] > _LEADER).any(axis=0)]
        leaders = np.zeros((*risen.shape[:2], 12), np.float32)
        if self._head is not None and risen.size:
            anchors = risen[..., :3]
            pixel = self._head.upward(anchors.reshape(-1, 3).astype(float)).reshape(anchors.shape)
            leaders[..., :3], leaders[..., 3] = anchors + 3 * pixel, 1
            leaders[..., 4:7] = anchors + pixel * risen[..., 5:6]
            leaders[..., 8:11] = palette.FAINT[:3]
            leaders[..., 11] = risen[..., 8] * 0.7 * (risen[..., 9] > _LEADER)
        self._leaders.show(*leaders)
