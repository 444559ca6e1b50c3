"""The chosen tricluster, risen from the floor: a cube for each triple, a speck for each gap."""

from collections.abc import Hashable

import numpy as np

from vrviz import palette, text
from vrviz.model.study import Study
from vrviz.palette import blend, faded
from vrviz.scene.layout.floor import SLANT
from vrviz.scene.layout.stage import FLOOR_NEAR, LAYER, FloorPlace
from vrviz.scene.sketch import Label, Line, Sketch

#: Its middle's x, the most that it takes across, deep and high, and the most that one cube takes.
MIDDLE, ROOM, PITCH = 2.25, (1.7, 1.2, 0.95), 0.3


def stamp(study: Study, place: FloorPlace) -> Hashable:
    voxels = None if study.charts.shown else study.voxels.value
    return voxels and (voxels, place, study.floor.window, study.advice.verdicts.get(voxels.box))


def sketch(study: Study, place: FloorPlace) -> Sketch:
    out, voxels, board = Sketch(), study.voxels.value, study.board
    if voxels is None or study.charts.shown:
        return out
    across, deep, high = voxels.fill.shape
    dx, dy, dz = (
        min(room / count, PITCH) for room, count in zip(ROOM, voxels.fill.shape, strict=True)
    )
    left, right = MIDDLE - across * dx / 2, MIDDLE + across * dx / 2
    near = FLOOR_NEAR + (ROOM[1] - deep * dy) / 2
    far, top = near + deep * dy, high * dz
    verdict = study.advice.verdicts.get(voxels.box)
    colour = palette.GOLD if verdict is None else palette.TEAL if verdict else palette.REJECTED
    half = (across * dx / 2 + 0.05, deep * dy / 2 + 0.05)
    out.plate("bed", (MIDDLE, (near + far) / 2, LAYER), half, faded(palette.CONTROL, 0.8), 0.05)
    layers = [blend(blend(colour, palette.SKY, 0.3), colour, (z + 1) / high) for z in range(high)]
    for (x, y, z), fill in np.ndenumerate(voxels.fill):
        share = max(float(fill) ** 0.5, 0.3) if fill else 0.3
        size = dx * 0.7 * share, dy * 0.55 * share, dz * 0.55 * (1 if fill else 0.5)
        base = left + (x + 0.5) * dx, far - (y + 0.5) * dy, (z + 0.5) * dz - size[2] / 2
        out.block((x, y, z), base, size, layers[z] if fill else palette.RIVAL)
    corners = [(left, near), (right, near), (right, far), (left, far)]
    for i, (corner, after) in enumerate(zip(corners, corners[1:] + corners[:1], strict=True)):
        out.stroke(("post", i), (*corner, 0), (*corner, top), faded(colour, 0.35))
        out.stroke(("rim", i), (*corner, top), (*after, top), faded(colour, 0.35))

    # Tethers to the first and last of the floor's rows that it came from.
    rows = voxels.box.members(voxels.axes[1])
    spots = board.rows.places[rows]
    for i, (end, g) in enumerate(((far, rows[spots.argmin()]), (near, rows[spots.argmax()]))):
        spot = min(max(study.floor.stretch(0, g)[i], 0), 1)
        out.stroke(("tether", i), place.point(spot, 1), (left, end, 0), faded(colour, 0.35), 1, 8)

    def lines(name: str) -> tuple[Line]:
        return (Line(name, palette.MUTED, 11.5),)

    for x, name in enumerate(voxels.names[0]):
        anchor = left + (x + 0.5) * dx, near - 0.07, 0.0
        out.labels.append(Label(("across", x), anchor, lines(name), (1, 0.5), (-3, 0), SLANT, 3))
    for y, name in enumerate(voxels.names[1]):
        anchor = left - 0.06, far - (y + 0.5) * dy, 0
        out.labels.append(Label(("deep", y), anchor, lines(name), (1, 0.5), (-4, 0), rank=3))
    for z, name in enumerate(voxels.names[2]):
        anchor = right + 0.06, near, (z + 0.5) * dz
        out.labels.append(Label(("high", z), anchor, lines(name), (0, 0.5), (4, 0), rank=3))
    key = (
        Line(f"density {text.figure(voxels.box.density)}", colour, 12, True),
        Line("■ share present" if voxels.grouped else "■ present", colour, 11),
        Line("▪ missing", palette.RIVAL, 11),
        Line(f"↑ {text.clip(board.titles[voxels.axes[2]], 14)}", palette.MUTED, 11),
    )
    out.labels.append(Label("key", (right, near - 0.07, 0), key, (0, 1), (0, -12), rank=0.8))
    return out
