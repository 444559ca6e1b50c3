"""Stereo and walls, in pixels."""

import os
import subprocess
import sys

import numpy as np
import panda3d.core as p3d
import pytest
from viewer.harness import graphics, running
from viewer.windows import viewing, x_server

from vrviz import config, preferences
from vrviz.displays import pictures
from vrviz.displays.opening import open_display
from vrviz.displays.room import load_room
from vrviz.scene.camera import View
from vrviz.scene.draw import gpu
from vrviz.scene.draw.batches import Batch
from vrviz.scene.head import Head, Rect
from vrviz.scene.panorama import place_all_round
from vrviz.scene.sketch import Label
from vrviz_engine.errors import InputError

#: From (0, -10, 0), along y.
VIEW = View(0, 0, 0, 0, 0, 10)
STEREO = {"convergence": 8, "eye-distance": 0.4, "swap": False, "squeezed": False}
WALL = "{lower-left: [0, 2, 0], lower-right: [1, 2, 0], upper-left: [0, 2, 1]}"


def drawn(look, shapes, view=VIEW, origins=None, left=0):
    """The picture of white lines, each given by its ends, and perhaps gliding from `origins`."""
    display = open_display(graphics(), preferences.load({"quality": "good"} | look), False)
    try:
        rods = Batch(display.world, "stroke", gpu.QUAD, 0)
        head = np.zeros((4, 4))
        head[0], head[1, 3] = (*view.pose().position, 0.002), 1
        rods.path.set_shader_input("head", p3d.LMatrix4f(*head.ravel()))
        ends = shapes, origins or shapes
        rods.show(*np.array([[(*a, 3, *b, 0, 1, 1, 1, 1) for a, b in own] for own in ends], "f4"))
        rods.glide(left)
        display.look(view, Rect(0, 0, *display.size))
        return (pictures.grab(display) - 40.0).clip(0)
    finally:
        display.close()


def middle(channel):
    columns = channel.sum(axis=0)
    return (columns * (np.arange(len(columns)) + 0.5)).sum() / columns.sum()


def test_a_gliding_line_is_drawn_where_it_has_got_to():
    start, between, end = ([((x, 0, -1), (x, 0, 1))] for x in (-2, 1, 2))
    look = {"size": "320x240"}
    gliding = drawn(look, end, origins=start, left=0.25)
    assert gliding.any() and (gliding == drawn(look, between)).all()


@pytest.mark.parametrize("distance", [5, 8, 20])
@pytest.mark.parametrize(
    ("kind", "swap"), [("side-by-side", 0), ("side-by-side", 1), ("anaglyph", 0)]
)
def test_parallax_has_the_right_sign_and_size(kind, swap, distance):
    size = "1600x450" if kind == "side-by-side" else "800x450"
    look = {"display": kind, "size": size, "stereo": STEREO | {"swap": bool(swap)}}
    picture = drawn(look, [((0, distance - 10, -0.5), (0, distance - 10, 0.5))])
    left, right = (
        np.split(picture[..., 1], 2, axis=1)
        if kind == "side-by-side"
        else (picture[..., 0], picture[..., 2])
    )
    # Behind the screen, the right eye's image lies to the right.
    parallax = 225 / np.tan(np.radians(15)) * 0.4 * (1 / 8 - 1 / distance) * (-1 if swap else 1)
    assert [middle(left), middle(right)] == pytest.approx(
        [400 - parallax / 2, 400 + parallax / 2], abs=0.5
    )


def test_a_line_runs_unbroken_across_three_walls():
    ends = np.array([(-9, 3, -2.5), (8, 4, 2)])
    look = {"display": "walls", "walls": "room", "size": "1200x300"}
    picture = drawn(look, [ends - (0, 10, 0)])[..., 0]
    rows = np.array([middle(column[None]) for column in picture.T[300:900]])
    assert abs(np.diff(rows)).max() < 1.2
    # Where it meets the front wall's edges, 1.6 to a side of the eye and 1.8 ahead.
    for column, side in ((400, -1.6), (800, 1.6)):
        (x, y, _), (dx, dy, _) = ends[0], ends[1] - ends[0]
        _, ahead, up = ends[0] + (ends[1] - ends[0]) * (side * y - 1.8 * x) / (1.8 * dx - side * dy)
        row = (2.4 - 1.6 - up * 1.8 / ahead) * 125
        assert rows[column - 301 : column - 299] == pytest.approx([row, row], abs=1)


def test_a_floor_screen_joins_its_wall(tmp_path):
    room = tmp_path / "room.yaml"
    room.write_text("""
eye: [0.3, -1, 1.5]
stand: [0, -4, 1.5]
walls:
  front: {lower-left: [-1, 1, 0], lower-right: [1, 1, 0], upper-left: [-1, 1, 2],
          viewport: [0, 0, 1, 0.5]}
  floor: {lower-left: [-1, -1, 0], lower-right: [1, -1, 0], upper-left: [-1, 1, 0],
          viewport: [0, 0.5, 1, 0.5]}
""")
    look = {"display": "walls", "walls": str(room), "size": "300x600"}
    picture = drawn(look, [((-1, -9, -3), (-1, -1, -3))])[..., 0]
    # Three below the eye and one to its left, seen through a floor 1.5 below: x = 0.3 - 0.5.
    assert [middle(picture[[row]]) for row in (299, 300, 450)] == pytest.approx([120] * 3, abs=1)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (("eye: [0, 0,", "eye: [0, 5,"), "walls.front: the eye is behind it"),
        (("[-2.4, 4, 3.0]", "[-1.4, 4, 3.0]"), "not square"),
        (("[2.4, 4, 0.3]", "[-2.4, 4, 0.3]"), "less than 5 cm"),
        (("[2.4, 4, 0.3]", "[2400, 4000, 300]"), "walls.front: .*give them in metres"),
        (("[2.4, 4, 0.3]", "[2,4, 4, 0,3]"), "walls.front.lower-right: .*decimals with a point"),
        (("[2.4, 4, 0.3]", "[2.4m, 4, 0.3]"), r"expected a number, got text \('2.4m'\)"),
        (("lower-right", "lower_rigth"), "walls.front: .*did you mean `lower-right`"),
        (("    upper-left", "\tupper-left"), "indent with spaces"),
        (("walls:", f"walls:\n  front: {WALL}"), "`front` occurs twice"),
        (("walls:", f"walls:\n  side: {WALL}"), "drawn over `side`"),
        (("walls:", f"walls:\n  a: {WALL}\n  b: {{}}"), "walls.b: missing key"),
        (
            ("walls:", "panels: {table: {wall: back, at: [0, 0]}}\nwalls:"),
            "no wall is named `back`",
        ),
    ],
)
def test_a_badly_measured_wall_is_named(tmp_path, change, complaint):
    shipped = config.shipped("displays/powerwall").read_text()
    (tmp_path / "wall.yaml").write_text(shipped.replace(*change))
    with pytest.raises(InputError, match=f"wall.yaml.*{complaint}"):
        load_room(str(tmp_path / "wall.yaml"))


def opened(graphics, chosen):
    return open_display(graphics, chosen, False)


@pytest.mark.parametrize("kind", ["side-by-side", "anaglyph", "walls"])
def test_the_mouse_finds_cones_on_each_display(kind):
    with running("paper", display=opened, look={"display": kind}) as app:
        best = app.study.cone
        app.press("right")
        assert app.study.cone != best
        app.click(app.place_of(best))
        assert app.study.cone == best
        assert len(np.unique(app.picture()[::8, ::8].reshape(-1, 3), axis=0)) > 200


def test_labels_all_round_do_not_overlap():
    anchors = np.random.default_rng(1).normal(size=(500, 3)) * (1, 1, 0.8)
    labels = [Label(i, tuple(anchor), (), (0.5, 0.5)) for i, anchor in enumerate(anchors)]
    head = Head(View(0, 0, 0, 0, 0, 0).pose(), (1000, 800), 700, (500, 400), turns=True)
    shown = anchors[[each.number for each in place_all_round(labels, [(90, 30)] * 500, head)]]
    shown /= np.linalg.norm(shown, axis=1, keepdims=True)
    assert 250 < len(shown) < 480 and (shown[:, 1] < -0.7).any() and (shown[:, 2] < -0.9).any()
    for forward in shown:
        right = np.cross(forward, (0, 0, 1)) / np.hypot(*forward[:2])
        near = shown[shown @ forward > 0.9]
        # Where the others lie on this one's own card, in pixels. A fifth is for the curve.
        apart = abs(near @ np.array([right, np.cross(right, forward)]).T) * 700
        assert (apart < np.array([90, 30]) * 0.8).all(axis=1).sum() == 1


def test_a_monitor_is_filled_and_a_missing_one_is_named():
    with x_server("1000x600") as display:
        with viewing(display, "paper", "--monitor", 1, "--fullscreen") as window:
            assert "Geometry: 1000x600" in window.do("getwindowgeometry", window.id)
        command = [sys.executable, "-m", "vrviz", "paper", "--monitor", "2"]
        environment = os.environ | {"DISPLAY": display}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    said = " ".join(done.stderr.split())
    assert done.returncode == 2 and "no monitor 2; the desktop has 1 (1000 × 600)" in said
