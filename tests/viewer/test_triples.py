import time
from collections import defaultdict
from itertools import product

import numpy as np
from viewer.harness import running

from vrviz import palette
from vrviz.actions import Action
from vrviz.inputs.events import Button, Point, Press
from vrviz.model import clusters
from vrviz.model.targets import LOOSE, Cell, Cone
from vrviz.text import clip


def primes(context):
    """Each distinct prime tricluster with its density, from the definition."""
    triples = {tuple(triple) for triple in context.triples.tolist()}
    fibres = defaultdict(list)
    for triple, axis in product(sorted(triples), range(3)):
        fibres[axis, triple[:axis], triple[axis + 1 :]].append(triple[axis])
    found = {}
    for t in triples:
        box = tuple(tuple(fibres[axis, t[:axis], t[axis + 1 :]]) for axis in range(3))
        cells = list(product(*box))
        found[box] = sum(cell in triples for cell in cells) / len(cells)
    return found


def sets(box):
    return tuple(tuple(members.tolist()) for members in box.sets)


def listed(app):
    rows = app.model.table.rows.value
    return [rows.listing.row(i).target.box for i in rows.order.tolist()]


def test_the_map_is_darker_for_more_and_grey_for_none():
    with running("nations", settings={"min_density": 0.9}) as app:
        app.press("run")
        board, picture = app.study.board, app.picture() / 255
        boxes = [box for box, density in primes(board.dataset.context).items() if density >= 0.9]
        shades = {}
        for row, column in product(range(len(board.rows.names)), range(len(board.columns.names))):
            x, y = app.place_of(Cell(row, column))
            count = sum(row in box[0] and column in box[1] for box in boxes)
            shades.setdefault(count, []).append(picture[int(y * 720), int(x * 1280)])
        assert np.allclose(shades.pop(0), palette.NO_CLUSTER[:3], atol=0.02)
        lightness = [np.sum(shades[count], axis=1) for count in sorted(shades)]
        assert len(lightness) > 1 and all(np.ptp(same) < 0.02 for same in lightness)
        steps = np.diff([same[0] for same in lightness])
        assert (steps <= 0).all() and steps.sum() < -1


def test_a_cells_menu_lists_highlights_and_recommends(ui):
    with running("nations") as app:
        context = app.study.board.dataset.context
        cell = Cell(*context.triples[700, :2].tolist())
        holding = {
            b: d for b, d in primes(context).items() if cell.row in b[0] and cell.column in b[1]
        }
        triples = {tuple(triple) for triple in context.triples.tolist()}
        app.click(app.place_of(cell))
        ui.click(app, "Its triclusters")
        found = [sets(box) for box in listed(app)]
        assert set(found) == set(holding)
        assert [holding[box] for box in found] == sorted(holding.values(), reverse=True)

        ui.click(app, "Its triconcepts")
        assert listed(app)
        for box in map(sets, listed(app)):
            assert cell.row in box[0] and cell.column in box[1] and set(product(*box)) <= triples

        ui.click(app, "Recommend for this row")
        items = app.study.advice.suggestions.value.items
        own = {(axis, t[axis]) for t in triples if t[0] == cell.row for axis in (1, 2)}
        assert items and not own & {(item.axis, item.member) for item in items}
        assert all(item.member in item.reason.sets[item.axis] for item in items)
        texts = [line.text for label, _ in app.viewer.scene.labels.shown for line in label.lines]
        assert "suggested for" in texts

        ui.click(app, "Show the biggest")
        box = app.study.cone.box
        assert box.volume == max(np.prod([len(side) for side in each]) for each in holding)
        assert app.study.voxels.value.box == box


def test_a_risen_tricluster_shows_each_present_and_missing_triple():
    with running("sample") as app:
        context = app.study.board.dataset.context
        triples = {
            tuple(clip(context.axes[a][i], 14) for a, i in enumerate(t))
            for t in context.triples.tolist()
        }
        clusters = app.study.map.all.value
        app.study.select(Cone(LOOSE, clusters[len(clusters) - 1]))
        app.settle()
        voxels = app.study.voxels.value
        assert 0 < voxels.fill.mean() < 1 and not voxels.grouped
        for (x, y, z), fill in np.ndenumerate(voxels.fill):
            across, deep, high = voxels.names
            assert fill == ((deep[y], across[x], high[z]) in triples)


def test_the_slider_redraws_the_map_while_it_is_held(ui):
    with running("nations") as app:
        densities = list(primes(app.study.board.dataset.context).values())
        x, y = ui.on_desk("density")
        before = app.study.floor.picture.value
        app.send(Point("mouse", app.place_at(x + 50, y)), Button("mouse", True))
        least = app.study.map.trial
        assert least > 0.7 and app.study.snapshot.settings.min_density == 0
        assert app.study.map.kept.value.indices.size == sum(d >= least for d in densities)
        assert (app.study.floor.picture.value.pixels != before.pixels).any()
        app.send(Button("mouse", False))
        assert app.study.snapshot.settings.min_density == least and app.study.map.trial is None


def test_each_plane_and_the_triclusters_keep_their_own_cover():
    with running("nations") as app:
        app.press("accept", "accept", "plane", "accept", "cones")
        accepted = app.study.cone.box
        app.press("accept")
        rejected = app.study.cone.box
        app.press("reject")
        assert app.study.advice.verdicts == {accepted: True, rejected: False}
        app.press("back")
        assert app.study.advice.verdicts == {accepted: True}
        app.press("cones")
        assert app.study.board.plane == (0, 2) and len(app.cover()) == 1
        app.press("plane", "plane")
        assert app.study.board.plane == (0, 1) and len(app.cover()) == 2
        assert app.study.advice.verdicts == {accepted: True}


def test_a_dozen_verdicts_rank_the_rest():
    with running("folksonomy") as app:
        for _ in range(12):
            assert app.study.advice.guesses.value is None
            app.press("unsure")
            app.press("meaningful" if app.study.cone.box.volume > 200 else "meaningless")
        guesses = app.study.advice.guesses.value
        app.press("unsure")
        assert app.study.cone.box == guesses.doubtful
        assert guesses.doubtful not in app.study.advice.verdicts
        assert app.model.table.rows.value.listing.figures[-1].title == "Likely"


def test_a_table_has_a_map_of_biclusters():
    with running("paper") as app:
        context = app.study.board.table.context
        rows = [frozenset(context.row(g).tolist()) for g in range(7)]
        boxes = {
            (frozenset(h for h in range(7) if m in rows[h]), rows[g])
            for g in range(7)
            for m in rows[g]
        }
        app.press("map")
        counts = [sum(g in a and m in b for a, b in boxes) for g in range(7) for m in range(7)]
        assert app.study.floor.picture.value.most == max(counts)


def test_back_undoes_a_verdict_before_the_concept_accepted_earlier():
    with running("nations") as app:
        app.press("accept", "unsure", "meaningful", "back")
        assert len(app.cover()) == 1 and not app.study.advice.verdicts
        app.press("back", "redo", "redo")
        assert len(app.cover()) == 1 and len(app.study.advice.verdicts) == 1


def test_quick_presses_each_meet_what_the_last_one_left():
    with running("folksonomy") as app:
        names = ["unsure", "meaningful", "unsure", "meaningless", "denser", "denser", "denser"]
        app.send(*(Press("pad", Action(name)) for name in names))
        assert sorted(app.study.advice.verdicts.values()) == [False, True]
        app.press("cones")
        assert app.study.snapshot.settings.min_density == 0.15


def test_a_map_that_was_stopped_can_be_asked_for_again(monkeypatch):
    def endless(_, progress):
        while True:
            progress.report("Mining")
            time.sleep(0.001)

    with running() as app:
        with monkeypatch.context() as patch:
            patch.setattr(clusters, "biclusters", endless)
            app.feed.events.append(Press("keyboard", Action.MAP))
            while not (app.model.activity and app.model.activity.stage == "Mining"):
                app.viewer.update(0.1)
            app.press("cancel")
        assert not app.study.floor.as_map
        app.press("map")
        assert app.study.floor.picture.value.most
