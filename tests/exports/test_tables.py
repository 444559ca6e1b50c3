"""Exported tables, read back by other libraries than those that wrote them."""

import csv
import json
import re

import numpy as np
import openpyxl
import pytest
from openpyxl.utils.escape import unescape

import vrviz
from vrviz.api.data import Data
from vrviz_engine import exports
from vrviz_engine.errors import CancelledError
from vrviz_engine.exploration import TRICLUSTERS, Note
from vrviz_engine.exports import roles, sheets
from vrviz_engine.progress import Progress
from vrviz_engine.session.commands import Accept, Reject

FORMATS = [".csv", ".xlsx", ".json"]


def read(paths):
    """Each table as a list of dictionaries. Fails at anything that a spreadsheet would run."""
    if paths[0].suffix == ".json":
        return [x for x in json.loads(paths[0].read_bytes()).values() if isinstance(x, list)]
    tables = []
    if paths[0].suffix == ".xlsx":
        for page in openpyxl.load_workbook(paths[0]):
            assert not any(c.data_type == "f" or c.hyperlink for row in page for c in row)
            tables.append([[cell.value for cell in row] for row in page])
    else:
        for path in paths:
            with path.open(encoding="utf-8-sig", newline="") as stream:
                rows = list(csv.reader(stream))
            assert not any(re.match(r"[=+@]|-(?![0-9.e-]+$)", c) for row in rows for c in row)
            tables.append([[re.sub("^'(?='*[-=+@])", "", c) for c in row] for row in rows])
    return [[dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for rows in tables]


class Impatient(Progress):
    def __init__(self, last_stage):
        super().__init__()
        self.last_stage = last_stage

    def report(self, stage, fraction=None):
        self.flag[0] = stage == self.last_stage
        self.check()


def members(cell):
    return cell if isinstance(cell, list) else next(csv.reader([cell], skipinitialspace=True))


@pytest.fixture
def plain(awkward):
    """Names as openpyxl leaves them: it does not undo the escapes of control characters."""
    return lambda name: unescape(name) if "_x0007_" in name else name


@pytest.mark.parametrize("suffix", FORMATS)
def test_roles_grant_exactly_the_input(awkward, plain, tmp_path, suffix):
    granted, assigned, exceptions, check = read(awkward.export(tmp_path / f"r{suffix}", "roles"))
    by_roles = {
        (plain(holder["user"]), plain(grant["permission"]))
        for holder in assigned
        for grant in granted
        if grant["role"] == holder["role"]
    }
    left = {(plain(row["user"]), plain(row["permission"])) for row in exceptions}
    assert left
    assert (by_roles | left, by_roles & left) == (awkward.crosses, set())
    assert len({row["role"] for row in granted}) == len(awkward)
    expected = [len(awkward.crosses), len(by_roles), len(left), 0, 0]
    assert [int(row["count"]) for row in check] == expected


def test_the_role_check_catches_a_faulty_writer(awkward, tmp_path, monkeypatch):
    sound = sheets._guarded
    monkeypatch.setattr(sheets, "_guarded", lambda value: sound(str(value).lstrip("0")))
    with pytest.raises(vrviz.VrvizError, match="too many"):
        awkward.export(tmp_path / "roles.csv", "roles")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", FORMATS)
def test_concepts_rules_and_decisions_come_back_whole(awkward, plain, tmp_path, suffix):
    listings = {
        "concepts": awkward.concepts,
        "rules": awkward.rules(),
        "basis": awkward.basis(),
        "decisions": awkward.decisions,
    }
    for what, listing in listings.items():
        (rows,) = read(awkward.export(tmp_path / f"{what}{suffix}", what))
        assert len(rows) == len(listing) > 0
        for row, expected in zip(rows, listing.rows(), strict=True):
            assert list(row) == list(expected)
            for key, value in expected.items():
                if isinstance(value, list):
                    assert list(map(plain, members(row[key]))) == value
                elif isinstance(value, float):
                    assert float("inf" if row[key] is None else row[key]) == pytest.approx(value)
                else:
                    assert str(row[key] or "") in (str(value or ""), str(value))


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_factors_multiply_to_the_table(tmp_path, suffix):
    matrix = np.random.default_rng(2).random((30, 8)) < 0.4
    cover = vrviz.cover(vrviz.load(matrix, attributes=["concept", *"bcdefgh"]))
    tables = read(cover.export(tmp_path / f"f{suffix}", "factors"))
    left, right = (np.array([list(row.values())[1:] for row in t], int) for t in tables)
    assert left.shape == (30, len(cover))
    assert np.array_equal(left @ right > 0, matrix)


def test_the_context_reads_back(tmp_path):
    (path,) = vrviz.explore("zoo").export(tmp_path / "out.cxt")
    assert list(vrviz.cover(path)) == list(vrviz.cover("zoo"))


def test_a_set_too_long_for_a_cell_goes_on_in_the_next(tmp_path):
    names = [f"customer number {i}" for i in range(4000)]
    cover = vrviz.cover(vrviz.load(np.ones((4000, 2), bool), objects=names))
    ((row,),) = read(cover.export(tmp_path / "long.xlsx"))
    assert members(row["extent"] + row["extent (2)"] + row["extent (3)"]) == names


def test_only_text_beyond_ascii_gets_a_byte_order_mark(awkward, tmp_path):
    assert awkward.export(tmp_path / "a.csv")[0].read_bytes().startswith(b"\xef\xbb\xbfnumber,")
    assert vrviz.cover("paper").export(tmp_path / "b.csv")[0].read_bytes().startswith(b"number,")


def test_what_a_format_cannot_hold_is_refused(awkward, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "EXCEL_ROWS", 5)
    monkeypatch.setattr(roles, "FACTOR_CELLS", 5)
    for name, what, words in ("a.xlsx", "rules", "Write .csv"), ("a.csv", "factors", "roles"):
        with pytest.raises(vrviz.InputError, match=words):
            awkward.export(tmp_path / name, what)
    assert not list(tmp_path.iterdir())


def test_existing_files_survive_a_refusal_and_a_cancel(awkward, tmp_path):
    old = tmp_path / "out-exceptions.csv"
    old.write_text("mine")
    with pytest.raises(exports.ExistsError) as refusal:
        awkward.export(tmp_path / "out.csv", "roles")
    assert refusal.value.paths == [old]

    progress = Impatient("Writing check")
    with pytest.raises(CancelledError):
        exports.export(awkward.exploration, tmp_path / "out.csv", "roles", True, progress)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "mine")


def test_clusters_with_verdicts_and_what_they_recommend(tmp_path):
    exploration = vrviz.explore("nations", min_density=0.7).exploration
    exploration.subject = TRICLUSTERS
    session = exploration.session()
    refused, chosen = (c.box for c in session.snapshot().lane.candidates[:2])
    session.execute(Reject())
    session.execute(Accept())
    exploration.notes[TRICLUSTERS, chosen] = Note("bloc")
    (rows,) = read(exports.export(exploration, tmp_path / "default.json"))
    expected = vrviz.triclusters("nations", min_density=0.7)
    assert [(r["extent"], r["modus"]) for r in rows] == [(c.extent, c.modus) for c in expected]
    judged = {(r["volume"], r["verdict"], r["accepted"], r["name"]) for r in rows if r["verdict"]}
    assert judged == {
        (refused.volume, "not meaningful", False, ""),
        (chosen.volume, "meaningful", True, "bloc"),
    }
    path = tmp_path / "advice.json"
    (advice,) = read(exports.export(exploration, path, "recommendations", users=["cuba"]))
    assert [row["suggestion"] for row in advice] == [
        each.suggestion for each in expected.recommend("cuba")
    ]
    for row in advice:
        side = "intent" if row["kind"] == "attribute" else "modus"
        assert row["suggestion"] in rows[row["reason"] - 1][side]
    for what in "biclusters", "triconcepts":
        (rows,) = read(vrviz.explore("sample").export(tmp_path / f"{what}.json", what))
        assert [r["extent"] for r in rows] == [c.extent for c in getattr(vrviz, what)("sample")]


@pytest.mark.parametrize("suffix", FORMATS)
def test_clusters_that_share_awkward_sets_come_back_whole(awkward, plain, tmp_path, suffix):
    (rows,) = read(awkward.export(tmp_path / f"clusters{suffix}", "biclusters"))
    written = [
        [list(map(plain, members(row[key]))) for key in ("extent", "intent")] for row in rows
    ]
    expected = vrviz.biclusters(Data(awkward.exploration.dataset))
    assert written == [[each.extent, each.intent] for each in expected]
    assert len({tuple(each.intent) for each in expected}) < len(expected)


def test_packing_a_workbook_can_be_cancelled(awkward, tmp_path):
    path, progress = tmp_path / "out.xlsx", Impatient("Packing the workbook")
    with pytest.raises(CancelledError):
        exports.export(awkward.exploration, path, "concepts", True, progress)
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore:These roles")
def test_every_table_can_be_written_before_anything_is_accepted(tmp_path):
    begun = vrviz.explore("sample")
    for suffix in FORMATS:
        for what in exports.offered(suffix, triples=True):
            assert read(begun.export(tmp_path / f"{what}{suffix}", what))
    assert "triclusters" not in exports.offered(".csv", triples=False)


def test_an_export_keeps_the_clusters_that_python_lists_for_the_same_file(tmp_path):
    saved, out = tmp_path / "work.vrviz", tmp_path / "out.json"
    vrviz.explore("nations").configure(min_density=0.8).save(saved)
    listed = vrviz.triclusters(saved)
    assert 0 < len(listed) < len(vrviz.triclusters("nations"))
    vrviz.explore(saved).export(out, "triclusters")
    written = json.loads(out.read_text())["clusters"]
    assert [row["extent"] for row in written] == [cluster.extent for cluster in listed]
