import random
from itertools import combinations

import numpy as np
import pytest
from viewer.harness import running

from vrviz.inputs.events import Button, Point
from vrviz.model.board import lay_board
from vrviz.model.raster import lay_grid
from vrviz.model.targets import Cone
from vrviz.scene.camera import Extent, fit
from vrviz.scene.head import Head
from vrviz.scene.layout.captions import captions
from vrviz.scene.sketch import Line
from vrviz.scene.typeset import AtlasFullError, Typesetter
from vrviz_engine.context import Context
from vrviz_engine.exploration import Exploration
from vrviz_engine.ordering import order_table
from vrviz_engine.progress import Progress
from vrviz_engine.readers import from_data


def overlap(one, other):
    """By how many pixels, along the axis where it is least."""
    return min(
        min(one[i] + one[i + 2], other[i] + other[i + 2]) - max(one[i], other[i]) for i in (0, 1)
    )


@pytest.mark.parametrize("file", ["zoo", "votes", "nations"])
def test_labels_overlap_neither_each_other_nor_a_panel(file):
    with running(file) as app:
        for actions in ("accept",) * 7, ("reject", "rules", "right", "rules"), ("run",), ():
            app.press(*actions)
            if not actions:
                app.send(Point("mouse", (0.6, 0.02)), Button("mouse", True))
                app.send(Point("mouse", (0.4, 0.1)), Button("mouse", False))
            upright = [rect for label, rect in app.viewer.scene.labels.shown if not label.slant]
            assert len(upright) > 12
            assert max(overlap(*pair) for pair in combinations(upright, 2)) < 3
            assert max(overlap(a, b) for a in upright for b in app.viewer.desk.taken) < 4


def test_every_cone_in_front_has_its_label_and_the_gold_one_looks_tallest():
    with running("zoo") as app:
        while not app.study.finished:
            lane, scene = app.study.lanes[0], app.viewer.scene
            cones = [Cone(lane.iteration, each.box) for each in lane.candidates]
            assert set(cones) <= {label.target for label, _ in scene.labels.shown}
            rows = np.array([scene.shapes.solids[cone] for cone in cones])
            tips, _ = app.viewer.head.project(rows[:, :3] + rows[:, 5:6] * (0, 0, 1))
            assert tips[0, 1] <= tips[:, 1].min() + 1e-3
            app.press("accept")


@pytest.mark.parametrize("terse", [False, True])
def test_short_captions_still_tell_rivals_apart(terse):
    rng = np.random.default_rng(5)
    for _ in range(10):
        exploration = Exploration(from_data(rng.random((30, 14)) < 0.75))
        board = lay_board(exploration, (0, 1), Progress())
        boxes = [each.box for each in exploration.session().snapshot().lane.candidates]
        found = captions(board, boxes, [18] * len(boxes), terse)
        assert len(set(found)) == len(boxes) == 13
        assert all(
            len(c.words) + c.more == box.sizes[1] for c, box in zip(found, boxes, strict=True)
        )


def test_ordering_gathers_shuffled_blocks():
    rng = np.random.default_rng(1)
    for size in (12, 3000):
        rows, columns = rng.integers(0, 4, size * 4), rng.permutation(np.arange(40) // 10)
        crosses = (rows[:, None] == columns) & (rng.random((rows.size, 40)) < 0.9)
        names = [list(map(str, range(n))) for n in crosses.shape]
        down, across = order_table(Context.from_couples(*names, *crosses.nonzero()))
        assert sorted(down) == list(range(rows.size)) and sorted(across) == list(range(40))
        assert (
            np.count_nonzero(np.diff(rows[down])) == np.count_nonzero(np.diff(columns[across])) == 3
        )


def test_a_floor_larger_than_its_picture_loses_no_cross_and_shows_single_cells_up_close():
    crosses = np.random.default_rng(2).random((1500, 900)) < 0.02
    board = lay_board(Exploration(from_data(crosses)), (0, 1), Progress())
    whole = lay_grid(board, (0, 1), (0, 1))
    assert whole.shape[0] < 1500 and whole.counts.sum() == crosses.sum()
    close = lay_grid(board, (0.5, 0.52), (0.1, 0.13))
    rows, columns = (
        order[groups.of[order] >= 0]
        for order, groups in ((board.rows.order, close.rows), (board.columns.order, close.columns))
    )
    assert close.counts.any() and (close.counts == crosses[np.ix_(rows, columns)]).all()


def test_the_fitted_view_holds_every_point_and_is_tight():
    rng = random.Random(3)
    for _ in range(20):
        points = np.array([[rng.uniform(-4, 4) for _ in range(3)] for _ in range(6)])
        view = fit(
            [Extent(tuple(point), (30, 30, 30, 30)) for point in points], (900, 600), 1300, 0.5
        )
        pixels, _ = Head(view.pose(), (900, 600), 1300, (450, 300)).project(points)
        spare = min(pixels.min(), (np.array([900, 600]) - pixels).min())
        assert spare == pytest.approx(30, abs=0.5)


def test_a_full_atlas_starts_again():
    typesetter = Typesetter(None)
    lines = [
        (Line("".join(map(chr, range(n, n + 100))), (1, 1, 1, 1)),)
        for n in range(0x4E00, 0x5E00, 100)
    ]
    with pytest.raises(AtlasFullError):
        for line in lines:
            typesetter.block(line, 0.5, False)
    block = typesetter.block(lines[0], 0.5, False)
    left, bottom, right, top = block.glyphs[-1, 8:].astype(int)
    assert typesetter.atlas[top:bottom, left:right].max() == 255
