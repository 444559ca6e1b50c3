"""Files whose right reading is known from elsewhere: the cases, public data and the examples."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from readers.reading_helpers import CASES, content_of, options_of, rows_of, shape

from vrviz.examples import EXAMPLES, resolve
from vrviz_engine.errors import InputError
from vrviz_engine.readers import ReadOptions, read

LISTED = yaml.safe_load((CASES / "cases.yaml").read_text(encoding="utf-8"))


def case(name, args=""):
    return read(CASES / name, options_of(args.split()))


@pytest.mark.parametrize("entry", LISTED, ids=lambda entry: entry["file"])
def test_case(entry):
    path, options = CASES / entry["file"], options_of(entry.get("args", ()))
    if "shape" in entry:
        assert shape(read(path, options)) == entry["shape"]
        return
    with pytest.raises(InputError) as refusal:
        read(path, options)
    message = str(refusal.value).removeprefix(str(path))
    assert message != str(refusal.value)
    assert all(word in message for word in entry["refuse"])


def test_what_the_cases_also_ask():
    assert rows_of(case("x_and_blank.csv"))["poplar"] == []
    boats = rows_of(case("many_valued_spaces.csv"))
    assert sum("hull type=single hull" in row for row in boats.values()) == 3
    assert "scaled nails (4 values)" in case("quantities.csv").reading.summary
    assert rows_of(case("long_non_latin.csv"))["3"] == ["ελιές", "绿茶", "饺子"]
    wells = rows_of(case("numeric_with_na.csv", "--cut depth=20"))
    assert (wells["w1"], wells["w2"], wells["w5"]) == (["depth<20"], [], [])
    assert case("named_trailing_space.cxt").context.axes == (
        ["newt", "snail", "leech"],
        ["legs", "shell", "swims"],
    )
    assert "2 repeats" in case("triples_duplicates.csv", "--layout triples").reading.summary
    assert content_of(case("cp1251.csv")) == content_of(case("cp1251.csv", "--encoding cp1251"))


def test_every_public_file_has_its_known_shape(public_data):
    expected = json.loads((public_data / "expected.json").read_text())
    shapes = {
        name: shape(read(public_data / name, options_of(entry.get("args", ()))))
        for name, entry in expected.items()
    }
    assert shapes == {name: entry["shape"] for name, entry in expected.items()}


@pytest.mark.parametrize("name", ["zoo.csv", "zoo.arff", "zoo.data"])
def test_zoo_scales_to_the_published_context(public_data, name):
    def extents(dataset):
        rows = list(rows_of(dataset).values())
        return sorted([m in row for row in rows] for m in dataset.context.attributes)

    assert extents(read(public_data / "uci" / name)) == extents(read(public_data / "uci/zoo.cxt"))


@pytest.mark.parametrize("name", ["liveinwater", "eu_countries_burmeister", "animal_movement"])
def test_a_tools_csv_and_cxt_agree(public_data, name):
    one, other = (read(public_data / "contexts" / f"{name}.{end}") for end in ("csv", "cxt"))
    assert content_of(one) == content_of(other)


def test_votes_keep_no_apart_from_missing(public_data):
    votes = read(public_data / "uci/house-votes-84.csv")
    # The source documents 392 unknown positions.
    assert shape(votes) == [435, 2 + 2 * 16, 435 * 17 - 392]


def test_groceries_are_baskets_with_or_without_the_option(public_data):
    path = public_data / "baskets/groceries.csv"
    assert content_of(read(path)) == content_of(read(path, ReadOptions(layout="baskets")))


def test_every_example_reads_without_options():
    assert {name: shape(read(resolve(name))) for name in EXAMPLES} == {
        "zoo": [101, 28, 862],
        "votes": [435, 34, 7003],
        "paper": [7, 7, 22],
        "nations": [14, 55, 14, 1992],
        "sample": [3, 2, 4, 11],
        "folksonomy": [20, 20, 200, 3038],
    }


def test_the_folksonomy_is_what_its_script_makes():
    script = Path(__file__).parents[2] / "scripts" / "make-folksonomy.py"
    made = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert made.stdout == resolve("folksonomy").read_text()


def test_a_file_wins_over_an_example_and_an_unknown_name_lists_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("zoo").touch()
    assert resolve("zoo") == Path("zoo")
    with pytest.raises(InputError, match=r"zo: there is no such file.*zoo, votes"):
        resolve("zo")


def test_small_files_load_no_heavy_library():
    program = (
        "import sys; from vrviz_engine.readers import read\n"
        "for path in sys.argv[1:]: read(path)\n"
        "print(*sys.modules)"
    )
    paths = [resolve("zoo"), resolve("nations"), CASES / "many_valued_spaces.csv"]
    result = subprocess.run(
        [sys.executable, "-c", program, *paths], capture_output=True, check=True
    )
    heavy = {b"polars", b"scipy", b"chardet", b"clevercsv", b"numba", b"pandas"}
    assert not heavy & set(result.stdout.split())
