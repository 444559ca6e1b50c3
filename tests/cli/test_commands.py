"""The commands' results, against the papers and the raw data."""

from itertools import combinations

import pytest

import vrviz as api
from vrviz.examples import EXAMPLES


@pytest.fixture(scope="module")
def zoo():
    """Each animal's traits, straight from the file."""
    lines = EXAMPLES["zoo"].path.read_text("utf-8").splitlines()
    animals, traits, rows = lines[5:106], lines[106:134], lines[134:]
    return {
        animal: {trait for trait, mark in zip(traits, row, strict=True) if mark == "X"}
        for animal, row in zip(animals, rows, strict=True)
    }


def crosses(concepts):
    return {(g, m) for c in concepts for g in c["extent"] for m in c["intent"]}


def test_info(vrviz, zoo):
    outcome = vrviz("info", "zoo", "--json")
    assert outcome.json["objects"] == list(zoo)
    assert (outcome.json["layout"], outcome.json["incidences"]) == ("table", 862)
    assert "conditions" not in outcome.json
    assert outcome.err.count("\n") == 1
    assert "101 objects × 28 attributes" in outcome.err
    assert len(vrviz("info", "nations", "--json").json["conditions"]) == 14
    assert "862 crosses" in vrviz("info", "zoo").out


def test_reading_options_reach_the_reader(vrviz, tmp_path):
    path = tmp_path / "wells.csv"
    path.write_text("id;depth;tags;junk\na;3;x|y;1\nb;9;y;2\nc;n.a.;z;3\n")
    options = "--layout table --header --names id --drop junk --cut depth=5 --split tags"
    found = vrviz("info", path, *options.split(), "--missing", "n.a.", "--json").json
    assert (found["objects"], len(found["attributes"])) == (["a", "b", "c"], 5)
    assert found["incidences"] == 6


def test_the_papers_cover(vrviz):
    found = vrviz("cover", "paper", "--measure", "lift", "--order", "rows", "--json").json
    trace = [f"{''.join(c['extent'])},{''.join(c['intent'])}" for c in found["concepts"]]
    assert " ".join(trace) == "123,ce 12,cef 23,ceg 12345,c 124567,f 5,cdf 67,bfg 7,abfg"
    first = found["concepts"][0]
    assert (first["couple"], first["new"], first["proved"]) == (["1", "c"], 6, True)
    assert first["score"] == pytest.approx(1.4)
    assert found["concepts"][3]["score"] is None


@pytest.mark.parametrize("strategy", ["optcover", "grecond", "minimum"])
def test_a_cover_is_exact(vrviz, zoo, strategy):
    found = vrviz("cover", "zoo", "--strategy", strategy, "--json").json
    assert crosses(found["concepts"]) == {(g, m) for g in zoo for m in zoo[g]}
    assert found["covered"] == found["incidences"] == sum(c["new"] for c in found["concepts"])
    assert all((c["couple"] is None) == (strategy != "optcover") for c in found["concepts"])
    assert ("lower_bound" in found) == (strategy == "minimum")
    if strategy == "minimum":
        assert 2 <= len(found["witness"]) <= found["lower_bound"] == found["count"]
        for (g, m), (h, n) in combinations(found["witness"], 2):
            assert not (n in zoo[g] and m in zoo[h])


def test_limit_cuts_the_list_and_never_the_count(vrviz):
    for command, key in ("cover", "concepts"), ("rules", "rules"), ("concepts", "concepts"):
        whole, cut = (vrviz(command, "zoo", "--json", *x).json for x in ([], ["--limit", 3]))
        assert (cut["count"], cut[key]) == (len(whole[key]), whole[key][:3])
        assert f"and {cut['count'] - 3:,} more" in vrviz(command, "zoo", "--limit", 3).out


def test_a_long_list_is_printed_in_batches(vrviz, monkeypatch):
    whole, lines = vrviz("rules", "zoo", "--json").json["rules"], vrviz("rules", "zoo").out
    monkeypatch.setattr("vrviz.cli.output._BATCH", 7)
    assert vrviz("rules", "zoo", "--json").json["rules"] == whole
    assert vrviz("rules", "zoo").out.split() == lines.split()


def test_lift_on_single_rows_is_pointed_out(vrviz):
    assert "--min-objects" in vrviz("cover", "zoo", "--measure", "lift").err
    assert "--min-objects" not in vrviz("cover", "zoo", "--measure", "lift", "--min-objects", 2).err


@pytest.mark.parametrize("kind", [[], ["--basis"]])
def test_rules_hold_in_the_data(vrviz, zoo, kind):
    filters = "--conclusion", "milk", "--min-confidence", 0.5, "--sort", "count"
    rules = vrviz("rules", "zoo", *kind, *filters, "--json").json["rules"]
    assert rules
    assert [r["count"] for r in rules] == sorted((r["count"] for r in rules), reverse=True)
    for rule in rules:
        holders = [traits for traits in zoo.values() if traits >= set(rule["premise"])]
        count = sum(traits >= set(rule["conclusion"]) for traits in holders)
        assert "milk" in rule["conclusion"]
        assert rule["confidence"] == count / len(holders) >= 0.5
        assert (rule["conviction"] is None) == (count == len(holders))


def test_groceries_are_worth_reading_by_default(vrviz, public_data):
    arguments = public_data / "baskets/groceries.csv", "--layout", "baskets", "--json"
    found = vrviz("cover", *arguments, "--limit", 20).json
    assert sum(len(concept["intent"]) > 1 for concept in found["concepts"]) > 15
    assert found["threshold"] == pytest.approx(0.094, abs=5e-4)
    rules = vrviz("rules", *arguments).json["rules"]
    counts = {(*r["premise"], "→", *r["conclusion"]): r["count"] for r in rules}
    assert counts["other vegetables", "→", "whole milk"] == 736


def test_all_concepts(vrviz, zoo):
    intents = set()
    for traits in map(frozenset, zoo.values()):
        intents |= {traits, *(traits & other for other in intents)}
    sizes = {b: sum(b <= traits for traits in zoo.values()) for b in intents if b}
    found = vrviz("concepts", "zoo", "--json").json["concepts"]
    assert {frozenset(c["intent"]): len(c["extent"]) for c in found} == sizes
    counted = vrviz("concepts", "zoo", "--count", "--min-support", 20 / 101, "--json").json
    assert counted["count"] == sum(size >= 20 for size in sizes.values())


def test_compare_agrees_with_cover(vrviz):
    found = vrviz("compare", "zoo", "--json").json
    assert (len(found["rows"]), found["concepts"]) == (10, api.count_concepts("zoo"))
    for row in found["rows"]:
        chosen = {key: row[key] for key in ("strategy", "measure", "threshold")}
        assert row["concepts"] == len(api.cover("zoo", **chosen))
    assert "bond at threshold 1" in vrviz("compare", "zoo").out


def test_a_plane_of_triples(vrviz):
    axes = vrviz("info", "sample", "--json").json
    found = vrviz("cover", "sample", "--plane", "attributes,conditions", "--json").json
    pairs = crosses(found["concepts"])
    assert [{pair[i] for pair in pairs} for i in (0, 1)] == [
        set(axes["attributes"]),
        set(axes["conditions"]),
    ]


def test_a_saved_cover_stands_until_it_is_asked_to_go_on(vrviz, tmp_path):
    path = tmp_path / "begun.vrviz"
    begun = api.explore("zoo", measure="confidence").reject().accept().accept()
    begun.save(path)
    outcome = vrviz("cover", path, "--json")
    assert [c["intent"] for c in outcome.json["concepts"]] == [c.intent for c in begun]
    assert (outcome.json["measure"], "--finish" in outcome.err) == ("confidence", True)
    for more in ["--finish"], ["--strategy", "minimum"]:
        finished = vrviz("cover", path, *more, "--json").json
        assert finished["covered"] == 862
        assert finished["concepts"][0]["intent"] == begun[0].intent


def test_export_writes_a_finished_exploration_and_replaces_only_by_force(vrviz, tmp_path):
    path = tmp_path / "zoo.vrviz"
    assert vrviz("export", "zoo", "--to", path).out == f"{path}\n"
    assert api.explore(path).status == "complete"
    before = path.read_bytes()
    refused = vrviz("export", "votes", "--to", path)
    assert (refused.status, "--force" in refused.err, path.read_bytes()) == (2, True, before)
    assert vrviz("export", "votes", "--to", path, "--force").status == 0
    assert api.load(path).shape[0] == 435


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("cover nowhere.csv", "nowhere.csv: there is no such file"),
        ("covr zoo", "Did you mean cover"),
        ("cover", "FILE"),
        ("cover zoo --mesure lift", "--measure"),
        ("cover zoo --measure best", "all-confidence"),
        ("cover zoo --threshold high", "not a number"),
        ("cover zoo --coverage 95", "0.95"),
        ("cover zoo --limit -1", "--limit"),
        ("cover zoo --layout wide", "baskets"),
        ("cover zoo --plane objects,conditions", "triples"),
        ("cover sample --plane objects", "name two"),
        ("rules zoo --premise mlk", "'milk'"),
        ("rules zoo --sort size", "leverage"),
        ("rules zoo --min-support 10", "from 0 to 1"),
        ("concepts zoo --min-support 10", "min-objects"),
        ("export zoo", "--to"),
        ("export zoo --to out.docx", ".xlsx"),
        ("export zoo --to out.png --what roles", ".csv"),
        ("export zoo --to out.csv --what triclusters", "triples"),
        ("export zoo --to nowhere/out.csv", "Create the folder"),
    ],
)
def test_bad_input_gets_one_message(vrviz, line, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = vrviz(*line.split())
    messages = [text for text in outcome.err.splitlines() if text.startswith("vrviz: ")]
    assert (outcome.status, outcome.out, len(messages)) == (2, "", 1)
    assert words in messages[0]
    assert not list(tmp_path.iterdir())
