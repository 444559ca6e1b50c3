"""What a technician writes, and what they are told when it is wrong."""

import logging

import pytest
from demo.staging import written

from vrviz import cli, config
from vrviz.demo import playlist, wording
from vrviz_engine.errors import InputError

PETS = "name,furry,purrs,barks\ncat,x,x,\nlynx,x,x,\ndog,x,,x\nwolf,x,,x\nseal,,,x\n"


def check(capsys, path):
    status = cli.run(["demo", str(path), "--check"])
    return status, *capsys.readouterr()


def test_the_shipped_playlist_words_every_caption():
    shipped = playlist.load()
    assert not shipped.faults and len(shipped.tour) > 2 and shipped.games
    known = {*wording.PAIRS, *wording.PLAIN_PAIRS, *wording.LINES}
    assert shipped.options.captions.keys() == known


def test_one_line_is_a_playlist_and_paths_start_beside_it(tmp_path, capsys, monkeypatch):
    (tmp_path / "pets.csv").write_text(PETS)
    path = written(tmp_path, tour=["pets.csv"], games=["pets.csv"])
    monkeypatch.chdir(tmp_path.parent)
    status, out, _ = check(capsys, path)
    assert status == 0
    assert "5 objects, 3 attributes, 9 facts" in out and "the machine's best is 3" in out


def test_naming_walls_chooses_them_and_finds_their_file_beside_the_playlist(tmp_path):
    (tmp_path / "hall.yaml").write_bytes(config.shipped("displays/room").read_bytes())
    chosen = playlist.load(written(tmp_path, viewer={"walls": "hall.yaml"})).preferences
    assert (chosen.display, chosen.walls) == ("walls", str(tmp_path / "hall.yaml"))


def test_captions_can_be_translated_one_by_one(tmp_path, capsys):
    captions = {"table": ["{total} {total|Tier|Tiere}", "{facts} Fakten"], "and": " und "}
    entry = {"file": "paper", "shots": ["table", "concept"]}
    _, out, _ = check(capsys, written(tmp_path, tour=[entry], games=[], captions=captions))
    assert "7 Tiere\n" in out and " und " in out and "objects share" in out


def test_names_stay_text(tmp_path, capsys):
    rows = ["{count},{0.__class__} %s", "{count},##x", "\x1b[2J,{0.__class__} %s", "\x1b[2J,##x"]
    (tmp_path / "odd.csv").write_text("\n".join(rows))
    reading = {"layout": "pairs", "header": False}
    entry = {"file": "odd.csv", "reading": reading, "shots": ["concept"], "title": "{title}"}
    status, out, _ = check(capsys, written(tmp_path, tour=[entry], games=[]))
    assert status == 0 and "\x1b" not in out
    assert all(name in out for name in ("{count}", "{0.__class__} %s", "##x", "{title}"))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"captions": {"goal": "{cones.__class__}"}}, "captions.goal: {cones.__class__} is no"),
        ({"captions": {"goal": "{cones:>999999999}"}}, "is no placeholder here. Use {cones}"),
        ({"captions": {"goal": "{count}"}}, "{count} is no placeholder"),
        ({"captions": {"goal": "so {} much"}}, "{} is no placeholder"),
        ({"captions": {"goal": "so {cones"}}, "{cones is no placeholder"),
        ({"captions": {"waiting": ["{title}", ""]}}, "It takes none"),
        ({"captions": {"gaol": "x"}}, "no such caption"),
        ({"captions": {"table": "x"}}, "a headline and a second line"),
        ({"prompts": {"mouse": ["a", "b", "{quit}"]}}, "prompts.mouse: {quit}"),
        ({"prompts": {"mouse": ["a"]}}, "prompts"),
        ({"idle_second": 3}, "unknown key `idle-second`"),
        ({"idle_seconds": 0}, "idle-seconds"),
        ({"operator_key": "enter"}, "operator-key"),
        ({"viewer": {"display": "hologram"}}, "viewer: display"),
        ({"viewer": {"walls": "gone.yaml"}}, "viewer: walls: there is no file gone.yaml"),
        ({"viewer": {"font": "gone.ttf"}}, "viewer: font: there is no file gone.ttf"),
        ({"tour": []}, "nothing to tour"),
        ({"tour": [{"flie": "zoo"}]}, "tour 1: unknown key `flie`"),
    ],
)
def test_a_bad_playlist_is_refused_by_file_and_key(tmp_path, keys, words):
    path = written(tmp_path, **keys)
    with pytest.raises(InputError) as refusal:
        playlist.load(path)
    assert str(refusal.value).startswith(str(path)) and words in str(refusal.value)


BROKEN = [
    ("gone.csv", "there is no such file"),
    ({"file": "zoo", "shots": ["dance"]}, "dance"),
    ({"file": "zoo", "settings": {"measure": "luck"}}, "luck"),
    ({"file": "zoo", "settings": {"min_objects": 2}}, "min-objects"),
    ({"file": "zoo", "reading": {"layout": "cube"}}, "cube"),
    ({"file": "zoo", "reading": {"drop": None}}, "reading"),
    ({"file": "zoo", "captions": {"rule": ["{oops}", ""]}}, "{oops}"),
    ({"file": "zoo", "shots": ["tricluster"]}, "needs triples"),
    ({"file": "zoo", "only": [["unicorn"], []]}, "'unicorn'"),
    ({"file": "zoo", "only": [["bass"], ["hair"]]}, "no crosses"),
    ({"file": "zoo", "names": {"hair": "milk"}}, "the same name"),
    ({"file": "zoo", "only": [[], ["hair"]], "shots": ["rule"]}, "none of its shots"),
    ({"file": "sample", "settings": {"min-objects": 99}}, "min-objects 99 removes"),
    (7, "keys"),
]


def test_check_names_every_broken_entry_and_plays_the_rest(tmp_path, capsys):
    tour = [*(entry for entry, _ in BROKEN), "paper"]
    status, out, err = check(capsys, written(tmp_path, tour=tour, games=["lost.csv"]))
    assert status == 2 and "7 objects, 7 attributes" in out
    faults = {line.split()[1].rstrip(":"): line for line in err.splitlines() if "  tour " in line}
    assert len(faults) == len(BROKEN) and "game 1 (lost.csv)" in err
    for number, (_, words) in enumerate(BROKEN, 1):
        assert words in faults[str(number)]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--duration", "0"], "above 0"),
        (["--duration", "nan"], "above 0"),
        (["--record", "tour.avi"], ".mp4 or .gif"),
        (["--record", "kept.gif"], "--force"),
        (["--record", "tour.gif", "--check"], "one of them"),
        (["absent.yaml"], "cannot be read"),
    ],
)
def test_bad_options(tmp_path, capsys, monkeypatch, arguments, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.gif").write_text("mine")
    assert cli.run(["demo", *arguments]) == 2
    assert words in capsys.readouterr().err and (tmp_path / "kept.gif").read_text() == "mine"


def test_a_check_lists_a_fault_once_and_leaves_logging_on(tmp_path, capsys, caplog):
    status, _, err = check(capsys, written(tmp_path, tour=["paper", "gone.csv"], games=[]))
    assert (status, err.count("no such file"), caplog.text) == (2, 1, "")
    assert logging.getLogger("vrviz.demo.library").isEnabledFor(logging.WARNING)
