"""The chosen tricluster, risen from the floor: a cube for each triple, a speck for each gap."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from vrviz import palette, text
from vrviz.model.study import Study
from vrviz.palette import blend, faded
from vrviz.scene.layout.floor import SLANT
from vrviz.scene.layout.stage import APRON_FAR, APRON_NEAR, LAYER, FloorPlace
from vrviz.scene.sketch import Label, Line, Sketch

WIDEST, TALLEST, PITCH = 4.0, 1.05, 0.30


def stamp(study: Study, place: FloorPlace) -> Hashable:
    voxels = None if study.charts.shown else study.voxels.value
    return voxels and (voxels, place, study.floor.window, study.advice.verdicts.get(voxels.box))


def sketch(study: Study, place: FloorPlace) -> Sketch:
    out, voxels, board = Sketch(), study.voxels.value, study.board
    if voxels is None or study.charts.shown:
        return out
    across, deep, high = voxels.fill.shape
    dx, dz = min(WIDEST / across, PITCH), min(TALLEST / high, PITCH * 0.7)
    dy = min((APRON_FAR - 0.3 - APRON_NEAR) / deep, PITCH)
    left, right = -across * dx / 2, across * dx / 2
    near = (APRON_FAR - 0.3 + APRON_NEAR - deep * dy) / 2
    far, top = near + deep * dy, high * dz
    verdict = study.advice.verdicts.get(voxels.box)
    colour = palette.GOLD if verdict is None else palette.TEAL if verdict else palette.REJECTED
    side = min(dx, dy, dz) * 0.66
    half = (right + 0.05, deep * dy / 2 + 0.05)
    out.plate("bed", (0, (near + far) / 2, LAYER), half, faded(palette.CONTROL, 0.8), 0.05)
    layers = [blend(blend(colour, palette.SKY, 0.3), colour, (z + 1) / high) for z in range(high)]
    for (x, y, z), fill in np.ndenumerate(voxels.fill):
        size = side * (max(float(fill) ** (1 / 3), 0.35) if fill else 0.24)
        base = left + (x + 0.5) * dx, far - (y + 0.5) * dy, (z + 0.5) * dz - size / 2
        out.block((x, y, z), base, (size, size, size), layers[z] if fill else palette.RIVAL)
    corners = [(left, near), (right, near), (right, far), (left, far)]
    for i, (corner, after) in enumerate(zip(corners, corners[1:] + corners[:1], strict=True)):
        out.stroke(("post", i), (*corner, 0), (*corner, top), faded(colour, 0.35))
        out.stroke(("rim", i), (*corner, top), (*after, top), faded(colour, 0.35))

    # Tethers to the columns of the floor that it came from.
    columns = voxels.box.members(voxels.axes[0])
    spots = board.columns.places[columns]
    for i, (x, m) in enumerate(((left, columns[spots.argmin()]), (right, columns[spots.argmax()]))):
        spot = min(max(study.floor.stretch(1, m)[i], 0), 1)
        out.stroke(("tether", i), place.point(1, spot), (x, far, 0), faded(colour, 0.5), 1, 8)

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
    box = voxels.box
    facts = [
        Line(f"density {text.figure(float(box.density))}", colour, 14, True),
        *(
            Line(f"{arrow} {box.sizes[axis]:,} {board.titles[axis]}", palette.MUTED, 11.5)
            for arrow, axis in zip("→↗↑", voxels.axes, strict=True)
        ),
        Line(
            "a cube's size is its share of data" if voxels.grouped else "■ in the data", colour, 11
        ),
        Line("▪ missing", palette.RIVAL, 11),
    ]
    out.labels.append(
        Label(
            "facts",
            (left - 0.06, far, top * 0.4),
            tuple(facts),
            (1, 0),
            (-16, 8),
            rank=0.8,
            rise=40,
            backed=True,
        )
    )
    return out
