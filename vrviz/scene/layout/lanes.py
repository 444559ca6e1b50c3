"""One lane of cones for each iteration: the present one in front, past ones receding."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from vrviz import palette, text
from vrviz.model.study import Study
from vrviz.model.targets import LOOSE, Cone
from vrviz.palette import Colour, blend, faded
from vrviz.scene.layout.captions import Caption, captions
from vrviz.scene.layout.scales import Scale
from vrviz.scene.layout.stage import LANE_HALF, LAYER, TALLEST
from vrviz.scene.sketch import Label, Line, Point, Sketch
from vrviz_engine.measures import Measure
from vrviz_engine.session.boxes import Candidate
from vrviz_engine.session.session import CANDIDATES
from vrviz_engine.session.snapshot import Lane

#: The most rejected cones that a lane keeps standing.
REJECTED = 4
#: Names are cut to `LONG`. While labels need more letters than fit, the rivals' grow briefer.
LONG, LETTERS = 18, 175
_BREVITY = (LONG, False), (LONG, True), (14, True), (12, True)
PAST_NEAR, PAST_GAP = 3.6, 0.68
PAST_LOW, PAST_RISE = 0.95, 0.04
PAST_HALF, PAST_TALLEST = 2.4, 0.33


class Slot(NamedTuple):
    candidate: Candidate
    #: Places from the middle of the lane.
    place: int
    rank: int
    rejected: bool


def slots(lane: Lane) -> list[Slot]:
    """Left to right: the best in the middle, rivals by turns beside it, the rejected outermost."""
    standing = (*lane.candidates, *lane.rejected[-REJECTED:])
    found = (
        Slot(candidate, (i + 1) // 2 * (1 if i % 2 else -1), i, i >= len(lane.candidates))
        for i, candidate in enumerate(standing)
    )
    return sorted(found, key=lambda slot: slot.place)


def past_place(depth: int) -> tuple[float, float]:
    """The y and z of the past lane that is `depth` behind the nearest."""
    return PAST_NEAR + depth * PAST_GAP, PAST_LOW + depth * PAST_RISE


def colour_of(study: Study, lane: Lane, slot: Slot) -> Colour:
    if slot.rejected:
        return palette.REJECTED
    if slot.candidate.box == lane.accepted or lane.iteration == LOOSE:
        return palette.TEAL
    if lane is not study.lanes[0]:
        return palette.SPENT
    if slot.rank == 0:
        return palette.GOLD
    return palette.SUGGESTED if slot.candidate.box in lane.proposed else palette.RIVAL


def stamp(study: Study) -> Hashable:
    return study.snapshot, study.lanes[0].iteration, study.bare, id(study.shown.notes)


def sketch(study: Study) -> Sketch:
    out = Sketch()
    if study.bare:
        return out
    board, (front, *past) = study.board, study.lanes
    heights: dict[Measure, list[float]] = {}
    for lane in past:
        heights.setdefault(board.measure(lane)[1], []).extend(c.pertinence for c in lane.candidates)
    scales = {measure: Scale.of(measure, own) for measure, own in heights.items()}
    # Far to near, so that each cone's smoothed edge blends with what is behind it.
    for depth, lane in reversed(list(enumerate(past))):
        _past(out, study, lane, depth, scales[board.measure(lane)[1]])
    _front(out, study, front)
    return out


def _cones(
    out: Sketch, study: Study, lane: Lane, scale: Scale, middle: Point, half: float, tallest: float
) -> list[tuple[Slot, Cone, Point]]:
    """Stand a lane's cones, and return each with its tip."""
    standing = slots(lane)
    reach = max((abs(slot.place) for slot in standing), default=0)
    gap = half / (max(reach, 4) + 0.5)
    widest = max((slot.candidate.box.sizes[0] for slot in standing), default=1)
    found = []
    for slot in standing:
        box = slot.candidate.box
        cone, key = Cone(lane.iteration, box, lane.step), (lane.iteration, box.key)
        base = middle[0] + slot.place * gap, middle[1], middle[2]
        radius = gap * 0.44 * max((box.sizes[0] / widest) ** 0.5, 0.2)
        height = tallest * max(scale.share(slot.candidate.pertinence), 0.02)
        colour = colour_of(study, lane, slot)
        out.cone(key, base, radius, height, colour, 0.45 if slot.rejected else 1)
        out.targets[key] = cone
        if slot.rejected:
            # Cut down and crossed out, for those who cannot go by its colour.
            arm, z = min(gap * 0.2, tallest * 0.2), base[2] + height * 0.45 + gap * 0.3
            for side in (1, -1):
                ends = (
                    (base[0] - arm, base[1], z - arm * side),
                    (base[0] + arm, base[1], z + arm * side),
                )
                out.stroke((key, side), *ends, colour, 2)
            height = z + arm - base[2]
        found.append((slot, cone, (base[0], base[1], base[2] + height)))
    return found


def _front(out: Sketch, study: Study, lane: Lane) -> None:
    board = study.board
    title, measure = board.measure(lane)
    if lane.iteration == LOOSE:
        title, measure = f"{text.counted(2, board.unit)[2:]} added", lane.measure
    threshold = None if lane.threshold is None else measure.to_pertinence(lane.threshold)
    everyone = (*lane.candidates, *lane.rejected[-REJECTED:])
    scale = Scale.of(measure, [*(c.pertinence for c in everyone), threshold or 0])
    out.plate("lane", (0, 0, LAYER), (LANE_HALF + 0.08, 0.40), faded(palette.CONTROL, 0.55), 0.1)
    boxes = [c.box for c in everyone]
    for width, terse in _BREVITY:
        texts = captions(board, boxes, [width if i else LONG for i in range(len(boxes))], terse)
        if sum(max(len(word.text) for word in own.words) for own in texts[:CANDIDATES]) <= LETTERS:
            break
    for slot, cone, tip in _cones(out, study, lane, scale, (0, 0, 0), LANE_HALF, TALLEST):
        first = slot.rank == 0
        colour = colour_of(study, lane, slot)
        ink = palette.TEXT if colour == palette.RIVAL else colour
        size, caption = 14 if first else 12, texts[slot.rank]
        if name := study.note(cone.box).name:
            lines = [Line(text.clip(name, 22), ink, size, True)]
        else:
            lines = _lines(caption, Line("", ink, size, first))
        score = measure.text(slot.candidate.pertinence) if slot.candidate.scored else "alone"
        lines.append(Line(score, ink if first else palette.MUTED, size - 1, first))
        rank = 1 + slot.rank / 1000 if slot.rank < CANDIDATES else 6
        label = Label(cone, tip, tuple(lines), offset=(0, 5), rank=rank, rise=132, target=cone)
        out.labels.append(label)
    if everyone:
        _axis(
            out, scale, title, measure.text, threshold if board.of_concepts else threshold or None
        )
    if not lane.proved:
        warning = Line("The search stopped early: a better one may exist", palette.MUTED, 11)
        out.labels.append(Label("unproved", (0, -0.4, 0), (warning,), (0.5, 0.8), rank=0.9))


def _lines(caption: Caption, style: Line) -> list[Line]:
    """A name to a line, unless they are short enough to share one."""
    brief = sum(len(word.text) + 3 for word in caption.words) <= 13
    lines = [
        style._replace(
            text=" · " * (brief and i > 0) + word.text,
            colour=palette.FAINT if word.dim else style.colour,
            inline=brief,
        )
        for i, word in enumerate(caption.words)
    ]
    more = Line(f" +{caption.more:,}", palette.MUTED, style.size - 1, inline=True)
    return [*lines, more] if caption.more else lines


def _axis(
    out: Sketch, scale: Scale, title: str, read: Callable[[float], str], threshold: float | None
) -> None:
    left, right, y = -LANE_HALF - 0.08, LANE_HALF + 0.08, 0.0
    out.stroke("axis", (left, y, 0), (left, y, TALLEST), palette.LINE)
    for i, tick in enumerate(scale.ticks):
        z = TALLEST * scale.share(tick)
        if i:
            out.stroke(("tick", i), (left, y, z), (right, y, z), faded(palette.LINE, 0.3))
        line = Line(read(tick).removesuffix(".00"), palette.FAINT, 11)
        out.labels.append(Label(("tick", i), (left, y, z), (line,), (1, 0.5), (-5, 0), rank=3))
    top = (left, y, TALLEST)
    out.labels.append(
        Label("axis", top, (Line(title, palette.MUTED, 12, True),), (0.7, 0), (0, 9), rank=0.9)
    )
    if threshold is not None:
        z = TALLEST * scale.share(threshold)
        out.stroke("threshold", (left, y, z), (right, y, z), faded(palette.GOLD, 0.42), 1.2, 7)
        lines = Line("threshold", palette.MUTED, 11), Line(read(threshold), palette.GOLD, 11)
        out.labels.append(Label("threshold", (right, y, z), lines, (0, 0.5), (5, 0), rank=0.9))


def _past(out: Sketch, study: Study, lane: Lane, depth: int, scale: Scale) -> None:
    board, (y, z) = study.board, past_place(depth)
    fade = 1 - 0.1 * depth
    shelf = faded(palette.CONTROL, 0.4 * fade)
    out.plate(("shelf", lane.iteration), (0, y, z - LAYER), (PAST_HALF + 0.05, 0.17), shelf, 0.06)
    ends = (-PAST_HALF, y - 0.17, z), (PAST_HALF, y - 0.17, z)
    out.stroke(("edge", lane.iteration), *ends, faded(palette.LINE, 0.7 * fade))
    _cones(out, study, lane, scale, (0, y, z), PAST_HALF, PAST_TALLEST)
    accepted = lane.accepted
    name = (
        "left out" if accepted is None else study.note(accepted).name or board.describe(accepted, 2)
    )
    ink = blend(palette.MUTED if accepted is None else palette.TEAL, palette.SKY, 0.07 * depth)
    target = None if accepted is None else Cone(lane.iteration, accepted, lane.step)
    for side, line in (
        (-1, Line(f"{lane.iteration:,}", palette.FAINT, 12)),
        (1, Line(text.clip(name, 34), ink, 12)),
    ):
        anchor, align = (side * (PAST_HALF + 0.05), y, z), (float(side < 0), 0.25)
        key = "past", lane.iteration, side
        out.labels.append(
            Label(key, anchor, (line,), align, (8 * side, 0), rank=2 + depth / 10, target=target)
        )
