"""Figures: what they draw, and that any name is drawn as it is."""

from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image

import vrviz
from vrviz_engine.exports import HOLDS
from vrviz_engine.exports.figures import style
from vrviz_engine.exports.figures.blocks import draw_blocks
from vrviz_engine.exports.figures.coverage import draw_coverage
from vrviz_engine.exports.figures.diagram import draw_diagram
from vrviz_engine.exports.figures.map import draw_map
from vrviz_engine.exports.figures.matrix import draw_matrix
from vrviz_engine.exports.results import Results


@pytest.fixture
def paper():
    return vrviz.cover("paper", measure="lift", order="rows", max_concepts=6)


def ticks(figure):
    axes = figure.axes[0]
    return ([t.get_text() for t in x.get_ticklabels()] for x in (axes.yaxis, axes.xaxis))


def cells(figure):
    rows, columns = ticks(figure)
    image = figure.axes[0].images[0].get_array()
    return {(g, m): image[i, j] for i, g in enumerate(rows) for j, m in enumerate(columns)}


def test_a_cross_has_the_colour_of_its_first_concept(paper):
    whole = {(g, m) for c in vrviz.cover("paper") for g in c.extent for m in c.intent}
    drawn = cells(draw_blocks(Results(paper.exploration)))
    assert len(drawn) == 49
    for (g, m), colour in drawn.items():
        holders = [style.COLOURS[c.number - 1] for c in paper if g in c.extent and m in c.intent]
        assert to_hex(colour) == [*holders, style.UNCOVERED if (g, m) in whole else style.PAPER][0]


def test_a_wide_sparse_table_shows_its_commonest_attributes_by_name():
    matrix = np.random.default_rng(0).random((1500, 200)) < 0.5 / np.arange(1, 201)
    rows, _ = ticks(draw_blocks(Results(vrviz.cover(matrix, max_concepts=5).exploration)))
    assert len(rows) == 40
    assert {str(m) for m in range(1, 11)} <= set(rows)


def test_the_diagram_joins_each_concept_to_the_next_larger(paper):
    axes = draw_diagram(Results(paper.exploration)).axes[0]
    at = {text.get_position(): paper[int(text.get_text()) - 1].intent for text in axes.texts}
    edges = {"<".join("".join(at[tuple(p)]) for p in line.get_xydata()) for line in axes.lines}
    assert edges == {"c<ce", "ce<cef", "ce<ceg", "f<cef", "c<cdf", "f<cdf"}


def test_the_curve_rises_by_what_each_concept_adds(paper):
    axes = draw_coverage(Results(paper.exploration)).axes[0]
    assert (axes.lines[0].get_ydata() * 22).round().tolist() == [0, 6, 8, 10, 12, 16, 17]
    assert axes.lines[-1].get_ydata() == [1]


def test_each_dot_is_a_rule(paper):
    results = Results(paper.exploration)
    figure = draw_matrix(results, results.rules())
    (rows, columns), dots = ticks(figure), figure.axes[0].collections[0]
    drawn = zip(dots.get_offsets().astype(int).tolist(), dots.get_array(), strict=True)
    assert {(rows[y], columns[x]): lift for (x, y), lift in drawn} == {
        (" · ".join(rule.premise), " · ".join(rule.conclusion)): rule.lift for rule in paper.rules()
    }


def test_the_map_is_darker_for_more_clusters():
    clusters = vrviz.triclusters("sample")
    drawn = cells(draw_map(Results(vrviz.explore("sample").exploration)))
    shades = {(len(clusters.holding(*cell)), sum(colour)) for cell, colour in drawn.items()}
    lightness = [light for _, light in sorted(shades)]
    assert len(lightness) == 3
    assert lightness == sorted(lightness, reverse=True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("what", ["blocks", "diagram", "coverage", "rules", "map"])
def test_any_name_can_be_drawn(awkward, tmp_path, what):
    with matplotlib.rc_context({"text.usetex": True}):
        (path,) = awkward.export(tmp_path / "figure.svg", what)
    tags = {node.tag.rpartition("}")[2] for node in ElementTree.parse(path).iter()}
    assert "path" in tags
    assert not {"script", "img", "r"} & tags


def test_pdf_and_png(awkward, tmp_path):
    pdf = awkward.export(tmp_path / "blocks.pdf")[0].read_bytes()
    assert (pdf[:5], b"/Type3" in pdf) == (b"%PDF-", False)
    with Image.open(awkward.export(tmp_path / "blocks.png")[0]) as image:
        colours = {to_hex(np.array(c) / 255) for _, c in image.getcolors(1 << 20)}
    assert set(style.COLOURS) <= colours


@pytest.mark.filterwarnings("error")
def test_a_table_with_nothing_in_it_still_has_figures(tmp_path):
    empty = vrviz.cover(np.zeros((1, 2), bool))
    for what in HOLDS[".svg"]:
        assert empty.export(tmp_path / f"{what}.svg", what)[0].stat().st_size > 1000
