"""Every figure and name in a caption, against the files read by hand."""

import itertools
import random
import re
from contextlib import closing

import pytest
from demo.staging import written

from vrviz.demo import playlist, rehearsal
from vrviz.demo.library import Library
from vrviz.demo.wording import GENERAL, PAIRS, plain
from vrviz.examples import EXAMPLES
from vrviz.model.model import Model

#: Templates that give every placeholder, in a form that can be taken apart again.
TELLTALE = {
    name: ["\n".join(f"{key}={{{key}}}" for key in (*own, *GENERAL)), ""]
    for name, own in PAIRS.items()
} | {"comma": ";", "and": ";", "more": "+{more}", "more-traits": "+{more}"}


def facts_of(path):
    lines = path.read_text("utf-8").splitlines()
    if path.suffix == ".tsv":
        return {tuple(line.split("\t")) for line in lines[1:]}
    height, width = int(lines[2]), int(lines[3])
    objects, attributes = lines[5 : 5 + height], lines[5 + height : 5 + height + width]
    rows = zip(objects, lines[5 + height + width :], strict=True)
    return {(g, m) for g, row in rows for m, x in zip(attributes, row, strict=True) if x == "X"}


def played(path):
    with closing(Model(1, durable=False)) as model:
        library = Library(playlist.load(path), model)
        for tour in rehearsal.shots(model, library):
            yield tour, model.study
        assert not library.faults


def lists(said, whole):
    """Whether `said` names some of `whole`, and rightly counts the rest."""
    items = said.split(";") if said else []
    rest = int(items.pop()[1:].replace(",", "")) if items and items[-1].startswith("+") else 0
    return {*items} <= {*whole} and len({*items}) + rest == len(whole)


def names_of(study, box):
    return [{study.board.names(box, i)[m] for m in own} for i, own in enumerate(box.sets)]


def verify(name, said, facts, study):
    number = {k: int(v.replace(",", "")) for k, v in said.items() if re.fullmatch(r"[\d,]+", v)}
    table = {fact[:2] for fact in facts}
    objects = {g for g, _ in table}

    def having(*attributes):
        return {g for g in objects if all((g, m) in table for m in attributes)}

    assert number["facts"] == len(table if name == "fill" else facts)
    assert number["total"] == len(objects)
    if name == "rivals":
        assert number["cones"] == len(study.lanes[0].candidates)
    elif name == "concept":
        _, intent = names_of(study, study.cone.box)
        assert number["count"] == len(having(*intent))
        assert lists(said["members"], having(*intent)) and lists(said["traits"], intent)
    elif name in ("rule", "exception"):
        held, kept = having(said["premise"]), having(said["premise"], said["conclusion"])
        assert number["count"] == len(held) and (held == kept) == (name == "rule")
        if name == "exception":
            assert (number["kept"], number["broken"]) == (len(kept), len(held - kept))
            assert lists(said["exceptions"], held - kept)
    elif name in ("fill", "fewest"):
        boxes = [names_of(study, member.candidate.box) for member in study.snapshot.members()]
        covered = {cell for box in boxes for cell in itertools.product(*box)}
        assert covered <= table and number["cones" if name == "fill" else "best"] == len(boxes)
        if name == "fill":
            assert -1e-9 <= 100 * len(covered) / len(table) - float(said["share"][:-1]) < 1
        else:
            assert covered == table and number["bound"] <= number["best"]
    elif name == "map":
        assert number["clusters"] == study.map.kept.value.indices.size
    elif name == "tricluster":
        sets = names_of(study, study.cone.box)
        cells = {*itertools.product(*sets)}
        assert (number["present"], number["possible"]) == (len(cells & facts), len(cells))
        assert [number[key] for key in ("count", "kinds", "places")] == [*map(len, sets)]
        assert all(
            map(
                lists, (said[key] for key in ("members", "traits", "conditions")), sets, strict=True
            )
        )
    elif name == "recommend":
        reason = names_of(study, study.advice.suggestions.value.items[0].reason)
        assert said["user"] in objects and (said["user"], said["suggestion"]) not in table
        assert said["suggestion"] in reason[1]
        own = [{fact[i] for fact in facts if fact[0] == said["user"]} for i in range(len(reason))]
        assert any(mine & theirs for mine, theirs in zip(own[1:], reason[1:], strict=True))


def verified(folder, entries, files):
    seen = set()
    for tour, study in played(written(folder, tour=entries, games=[], captions=TELLTALE)):
        said = dict(line.split("=", 1) for line in plain(tour.caption.headline).split("\n"))
        verify(tour.caption.name, said, facts_of(files[tour.piece.item.entry.file]), study)
        seen.add(tour.caption.name)
    return seen


def test_every_shot_of_the_shipped_tour_is_true(tmp_path):
    keys = "file", "settings", "shots"
    entries = [{key: entry[key] for key in keys} for entry in playlist.load().options.tour]
    files = {name: example.path for name, example in EXAMPLES.items()}
    assert verified(tmp_path, entries, files) == PAIRS.keys()


@pytest.mark.parametrize("seed", range(3))
def test_every_shot_is_true_of_random_data(tmp_path, seed):
    chance, files = random.Random(seed), {name: tmp_path / name for name in ("t.cxt", "t.tsv")}
    rows = ["X" + "".join(chance.choices("X.", (3, 2), k=7)) for _ in range(14)]
    names = [*(f"g{i}" for i in range(14)), *(f"m{i}" for i in range(8))]
    files["t.cxt"].write_text("\n".join(["B", "", "14", "8", "", *names, *rows]))
    triples = {tuple(f"{axis}{chance.randrange(9)}" for axis in "gmb") for _ in range(90)}
    files["t.tsv"].write_text(
        "\n".join(map("\t".join, [("user", "tag", "page"), *sorted(triples)]))
    )
    shots = [name for name in PAIRS if name != "tricluster"]
    entries = [{"file": "t.cxt", "shots": shots}, {"file": "t.tsv", "shots": [*PAIRS]}]
    assert len(verified(tmp_path, entries, files)) >= 8


def test_the_shipped_sentences_about_animals():
    facts = facts_of(EXAMPLES["zoo"].path)
    milk, hair, teeth, spine = (
        {g for g, m in facts if m == trait} for trait in ("milk", "hair", "toothed", "backbone")
    )
    said = {}
    with closing(played(None)) as shots:
        for tour, _ in itertools.takewhile(lambda shot: shot[0].caption.name != "fill", shots):
            said[tour.caption.name] = [*map(plain, tour.caption[1:])]
    assert teeth <= spine
    assert said["rule"][0] == f"{len(teeth)} animals have teeth, and all of them have a backbone"
    assert said["exception"] == [
        f"{len(milk)} animals give milk, but only {len(milk & hair)} of them have hair",
        f"The exceptions: {' and '.join(sorted(milk - hair))}",
    ]
