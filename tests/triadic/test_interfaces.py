import json

import pytest

import vrviz
from vrviz import cli
from vrviz.api.data import exploration_of
from vrviz.api.triadic import biclusters, recommend, triclusters, triconcepts
from vrviz_engine.exploration import TRICLUSTERS
from vrviz_engine.saving.files import save
from vrviz_engine.session import commands
from vrviz_engine.settings import Settings

EVERYONE, HOCKEY = ["Ed", "Leo", "Max"], ["hockeycanada.ca", "nhl.com"]


@pytest.fixture
def run(capsys):
    def call(line, *more):
        status = cli.run([*line.split(), *map(str, more)])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in line and out else out, err

    return call


def sets_of(cluster):
    return cluster["extent"], cluster["intent"], cluster["modus"], cluster["density"]


def test_the_papers_sample(run):
    _, found, _ = run("triclusters sample --json")
    assert list(map(sets_of, found["clusters"])) == [
        (EVERYONE, ["soccer"], ["fifa.com", "soccer.com"], 1),
        (["Ed", "Max"], ["hockey"], HOCKEY, 1),
        (EVERYONE, ["hockey"], ["nhl.com"], 1),
        (EVERYONE, ["hockey"], HOCKEY, 5 / 6),
    ]
    assert run("triconcepts sample --json")[1]["clusters"] == found["clusters"][:3]
    _, cut, _ = run("triclusters sample --json --limit 1 --min-density 0.9")
    assert (cut["count"], len(cut["clusters"])) == (3, 1)
    assert "0.833       6  Ed, Leo, Max  hockey" in run("triclusters sample")[1]


@pytest.mark.parametrize("mine", [biclusters, triclusters, triconcepts])
def test_python_and_the_command_line_agree(run, mine):
    line = f"{mine.__name__} nations --json --min-objects 2 --merge 0.2 --object uk"
    listed = mine("nations", min_objects=2, merge=0.2, object="uk")
    assert len(listed) > 1
    assert all("uk" in cluster.extent and len(cluster.extent) > 1 for cluster in listed)
    assert list(map(sets_of, run(line)[1]["clusters"])) == [sets_of(vars(c)) for c in listed]
    assert listed.to_polars().height == len(listed)


def test_biclusters_of_another_plane():
    found = biclusters("sample", plane="attributes,conditions")
    assert {(*c.extent, *c.intent) for c in found} == {
        ("hockey", *HOCKEY),
        ("soccer", "fifa.com", "soccer.com"),
    }


def test_a_cell_of_the_map_counts_its_list():
    data = vrviz.load("nations")
    found = triclusters(data, min_density=0.6)
    count = found.map("objects,conditions")[data.objects.index("usa"), data.conditions.index("uk")]
    assert count == len(found.holding("usa", condition="uk"))
    assert count == sum("usa" in c.extent and "uk" in c.modus for c in found) > 0


def test_a_partial_list_says_so(run):
    status, found, err = run("triconcepts nations --json --max-concepts 5")
    assert (status, found["count"], found["partial"]) == (0, 5, True)
    assert "partial" in err
    with pytest.warns(UserWarning, match="partial list"):
        assert triconcepts("nations", max_concepts=5).partial


def test_recommendations_come_with_reasons(run):
    _, found, _ = run("recommend sample --user Leo --json")
    assert (found["attributes"], found["conditions"]) == ([], ["hockeycanada.ca"])
    (reason,) = found["reasons"]
    assert sets_of(reason) == sets_of(vars(triclusters("sample")[reason["reason"] - 1]))
    assert "hockeycanada.ca" in reason["modus"]
    _, everyone, _ = run("recommend sample --json")
    assert [(row["user"], row["conditions"]) for row in everyone["users"]] == [
        ("Ed", []),
        ("Leo", ["hockeycanada.ca"]),
        ("Max", []),
    ]
    assert "hockeycanada.ca" in run("recommend sample --user Leo")[1]
    assert "without --literal" in run("recommend sample --user Ed --literal")[2]


def test_a_table_recommends_attributes():
    baskets = [["tea", "jam", "bread"], ["tea", "jam"], ["beer"]]
    (advice,) = recommend(baskets, 2)
    assert (advice.kind, advice.suggestion) == ("attribute", "bread")
    assert advice.intent == ["bread", "jam", "tea"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("triclusters nations --min-objects 15", "min-objects 15 removes every tricluster"),
        ("recommend nations --user uk --min-conditions 15", "min-conditions 15 removes"),
        ("triconcepts sample --min-attributes 2", "No triconcept meets min-attributes 2"),
        ("triclusters sample --attribute soccer --condition nhl.com", "holds attribute soccer and"),
    ],
)
def test_an_empty_result_names_its_cause(run, line, words):
    status, _, err = run(line)
    assert status == 0
    assert words in err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("recommend nations --user USA", "nearest names are 'usa'"),
        ("recommend nations --top 0", "at least 1"),
        ("triconcepts nations --attribute embasy", "nearest names are 'embassy'"),
        ("triconcepts nations --max-concepts 0", "max-concepts"),
        ("triclusters zoo", "--layout triples"),
        ("triclusters sample --min-density 50", "from 0 to 1"),
        ("triclusters sample --by-verdicts", "needs 12 verdicts"),
        ("biclusters zoo --min-conditions 2", "no conditions"),
        ("biclusters zoo --plane 1,3", "no other plane"),
    ],
)
def test_bad_requests_are_explained(run, line, words):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert words in err


def test_an_unknown_filter_is_refused():
    with pytest.raises(vrviz.InputError, match="no filter measure"):
        triclusters("sample", measure="lift")


def test_saved_filters_and_verdicts_carry_over(run, tmp_path):
    exploration, path = exploration_of("folksonomy"), tmp_path / "work.vrviz"
    exploration.subject = TRICLUSTERS
    session = exploration.session()
    session.execute(commands.Configure(Settings(min_density=0.5)))
    listed, liked, disliked = triclusters("folksonomy", min_density=0.5), [], []
    for cluster in listed[:: len(listed) // 25]:
        meaningful = "jazz" in cluster.intent
        (liked if meaningful else disliked).append(cluster)
        session.execute(commands.Judge(session.ground.clusters[cluster.number - 1], meaningful))
    save(exploration, path)

    assert run("triclusters --json", path)[1]["count"] == len(listed)
    assert len(triclusters(path, min_density=0)) > len(listed)
    _, ranked, _ = run("triclusters --json --by-verdicts --limit 20", path)
    assert ranked["count"] == len(listed) - len(liked) - len(disliked)
    assert all("jazz" in cluster["intent"] for cluster in ranked["clusters"])
    chances = [cluster.probability for cluster in listed.rank(liked, disliked)[:20]]
    assert [cluster["probability"] for cluster in ranked["clusters"]] == pytest.approx(chances)
    with pytest.raises(vrviz.InputError, match="not of these data"):
        listed.rank(triclusters("sample"))
