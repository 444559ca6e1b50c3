"""The scene as a whole: it redraws each part when what the part shows has changed."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import panda3d.core as p3d

from vrviz import palette
from vrviz.displays.quality import Quality
from vrviz.model.study import Study
from vrviz.model.targets import Cell, Target
from vrviz.palette import Colour, blend
from vrviz.preferences import Preferences
from vrviz.scene.camera import Extent
from vrviz.scene.draw.batches import Figures
from vrviz.scene.draw.floor import FloorSheet, ground
from vrviz.scene.draw.labels import Glyphs, Labels
from vrviz.scene.head import Array, Head, Ray, Rect
from vrviz.scene.layout import floor, histograms, lanes, marks, stage, tricluster
from vrviz.scene.layout.stage import FloorPlace
from vrviz.scene.picking import Shapes
from vrviz.scene.sketch import Sketch
from vrviz.scene.tween import Tween
from vrviz.scene.typeset import AtlasFullError

#: While the head moves, labels are given their room again this often, in seconds.
RELAY = 0.2
#: The same for a head that turns: its labels have room all round, so only walking upsets them.
RELAY_ALL_ROUND = 0.6
_NOTHING = object()
_WHOLE, _BACK, _ASIDE = (
    FloorPlace(),
    FloorPlace(stage.FLOOR_BACK),
    FloorPlace(right=stage.FLOOR_ASIDE),
)


class Hit(NamedTuple):
    target: Target
    distance: float


class Part:
    def __init__(self, figures: Figures) -> None:
        self.figures, self.sketch = figures, Sketch()
        self.stamp: Hashable = _NOTHING

    def update(self, stamp: Hashable, draw: Callable[[], Sketch]) -> bool:
        if stamp == self.stamp:
            return False
        self.stamp, self.sketch = stamp, draw()
        return True


class Scene:
    def __init__(
        self, parent: p3d.NodePath[Any], quality: Quality, preferences: Preferences
    ) -> None:
        self.root, seconds = parent.attach_new_node("scene"), preferences.animation
        self.root.set_shader_input("head", p3d.LMatrix4f())
        #: Where the floor is to lie, and where it has got to.
        self.place = self._gliding = _WHOLE
        glyphs = Glyphs(preferences.font)
        self.labels = Labels(self.root, glyphs, seconds, 60)
        # The name of what is pointed at lies on a card, over the rest.
        self._tips = Labels(self.root, glyphs, 0, 62)
        self._lit: Hashable = _NOTHING
        self._inked: Hashable = _NOTHING
        self._ink = palette.GOLD
        if quality.ground:
            ground(self.root)
        self._sheet = FloorSheet(self.root, seconds)
        self._edges = Tween(2, [], seconds)
        # The pointer's marks keep up with the hand.
        self._parts = [Part(Figures(self.root, quality, s)) for s in (*[seconds] * 4, 0)]
        self._study: Study | None = None
        self._shapes: Shapes | None = None
        self._head: Head | None = None
        self._laid: tuple[Head | None, Sequence[Rect]] = None, ()
        self._since, self._late = 0.0, False
        #: Characters in the longest name along the floor.
        self._longest = 0

    def update(
        self, study: Study | None, head: Head, panels: Sequence[Rect], seconds: float
    ) -> bool:
        """Says whether the picture may differ from the last."""
        resketched = study is not None and self._resketch(study, head.worn)
        if head is not self._head:
            self._head = head
            rows = np.zeros((4, 4))
            rows[0], rows[1:, :3] = (*head.pose.position, 1 / head.focal), head.pose.axes
            rows[1, 3] = head.turns
            self.root.set_shader_input("head", p3d.LMatrix4f(*rows.ravel().tolist()))
        self._since += seconds
        stale = (head, panels) != self._laid
        # A head that turns feels a late frame, so there labels follow in a frame of their own.
        late, self._late = self._late, resketched and head.turns and not self._late
        due = stale and self._since >= (RELAY_ALL_ROUND if head.turns else RELAY)
        relay = (resketched or late or due) and not self._late
        marked = study is not None and self._mark(study, resketched)
        try:
            self._label(head, panels, relay, marked)
        except AtlasFullError:
            self.labels.clear()
            self._tips.clear()
            self._label(head, panels, True, True)
        if resketched:
            self._edges.aim({0: (self.place.near, self.place.right)})
        if self._edges.step(seconds):
            self._gliding = FloorPlace(*self._edges.rows[0].tolist())
        moving = [self.labels.step(seconds), self._tips.step(seconds)]
        moving += [part.figures.step(seconds) for part in self._parts]
        moving.append(self._sheet.update(study, self._gliding, self._ink, seconds))
        return resketched or marked or stale or any(moving)

    def _resketch(self, study: Study, worn: bool) -> bool:
        if study is not self._study:
            self._study = study
            some = islice(study.board.columns.names, 1000)
            self._longest = min(max(map(len, some)), floor.NAME_LENGTH)
            for part in self._parts:
                part.stamp = _NOTHING
        if study.charts.shown:
            place = _WHOLE if worn else _BACK
        else:
            place = _ASIDE if study.voxels.value else _WHOLE
        self.place, near = place, stage.APRON_AHEAD if worn else stage.APRON_NEAR
        cones, bars, names, cubes, _ = self._parts
        if (inked := (study.snapshot, study.cone, study.proposal)) != self._inked:
            self._inked, self._ink = inked, _ink(study)
        ink = self._ink
        solids = cones.update(lanes.stamp(study), lambda: lanes.sketch(study))
        solids |= bars.update(histograms.stamp(study, near), lambda: histograms.sketch(study, near))
        if solids:
            self._shapes, self._lit = None, _NOTHING
        if named := names.update(
            floor.stamp(study, place, ink, worn), lambda: floor.sketch(study, place, ink, worn)
        ):
            names.figures.aim(names.sketch)
        if risen := cubes.update(
            tricluster.stamp(study, place), lambda: tricluster.sketch(study, place)
        ):
            cubes.figures.aim(cubes.sketch)
        return solids or named or risen

    def _mark(self, study: Study, resketched: bool) -> bool:
        if (lit := marks.lit_stamp(study)) != self._lit:
            # A glow alone keeps up with the pointer.
            at_once, self._lit = self._lit is not _NOTHING, lit
            for part in self._parts[:2]:
                part.figures.aim(marks.lit(part.sketch, study), at_once)
        pointer = self._parts[-1]
        if resketched:
            pointer.stamp = _NOTHING
        if marked := pointer.update(
            marks.stamp(study), lambda: marks.sketch(study, self.place, self.shapes.solids)
        ):
            pointer.figures.aim(pointer.sketch)
        return marked

    def _label(self, head: Head, panels: Sequence[Rect], relay: bool, marked: bool) -> None:
        *parts, pointer = self._parts
        if relay:
            self._laid, self._since = (head, panels), 0.0
            self.labels.aim([label for part in parts for label in part.sketch.labels], head, panels)
        if relay or marked:
            self._tips.aim(pointer.sketch.labels, head, ())

    @property
    def shapes(self) -> Shapes:
        if self._shapes is None:
            self._shapes = Shapes(part.sketch for part in self._parts)
        return self._shapes

    def pick(self, ray: Ray, snap: bool = False) -> Hit | None:
        """A cone or bar on the ray, else its label, else a cell; with `snap`, else a near miss."""
        if self._study is None or self._head is None:
            return None
        if met := self.shapes.meet(ray):
            return Hit(*met)
        # Labels are laid out from the head, so only its own rays can meet them.
        if np.array_equal(ray.origin, self._head.pose.position):
            (pixel,), _ = self._head.project(ray.at(1)[None])
            if target := self.labels.target_at(*pixel.tolist()):
                return Hit(target, float(np.linalg.norm(ray.origin)))
        if (spot := self.place.meet(ray)) and 0 <= spot[1] <= 1 and 0 <= spot[2] <= 1:
            return Hit(self._study.floor.cell_at(*spot[1:]), spot[0])
        return Hit(*met) if snap and (met := self.shapes.nearest(ray)) else None

    def locate(self, target: Target) -> Array | None:
        """The middle of a target, if it is in the scene."""
        if isinstance(target, Cell) and self._study is not None:
            return np.array(self.place.point(*self._study.floor.place_of(target)))
        bounds = self.shapes.bounds(target)
        return None if bounds is None else bounds[0] + (bounds[1] - bounds[0]) * (0.5, 0.5, 0.4)

    @property
    def extents(self) -> tuple[Extent, ...]:
        """What the camera keeps in view. It does not follow the iteration, or it would pump."""
        return _extents(self.place, self._longest)


@lru_cache(8)
def _extents(place: FloorPlace, longest: int) -> tuple[Extent, ...]:
    apron = place.near != stage.FLOOR_NEAR
    near, below = (stage.APRON_NEAR, 100) if apron else (stage.FLOOR_NEAR, 24 + 3.8 * longest)
    below = below if place.right == stage.HALF else max(below, 80)
    y, z = lanes.past_place(1 if apron else 5)
    found = [Extent((0, y, z + lanes.PAST_TALLEST), (0, 0, 4, 0))]
    for side in (-1, 1):
        found.append(Extent((side * stage.HALF, near, 0), (72, 20, 0, below)))
        # The height scale must clear the settings, in the corner above it.
        found.append(Extent((side * stage.LANE_HALF, 0, stage.TALLEST), (52, 74, 192, 0)))
    return tuple(found)


def _ink(study: Study) -> Colour:
    """The chosen box lights the floor in the colour of its cone."""
    if study.proposal is not None:
        return palette.SUGGESTED
    if study.cone is not None and (lane := study.lane_of(study.cone)):
        for i, candidate in enumerate(lane.candidates):
            if candidate.box == study.cone.box:
                colour = lanes.colour_of(study, lane, lanes.Slot(candidate, 0, i, False))
                return colour if colour == palette.GOLD else blend(colour, palette.TEXT, 0.6)
    return palette.GOLD
