import copy
import gzip
import random
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from saving.saving_helpers import (
    accept,
    act,
    begun,
    everything,
    explored,
    lines_in,
    write_lines,
)

import vrviz
from vrviz_engine.errors import CancelledError, CommandError, InputError
from vrviz_engine.exploration import TABLE, TRICLUSTERS, Exploration, Note, Subject
from vrviz_engine.progress import Progress
from vrviz_engine.readers import ReadOptions, from_data
from vrviz_engine.saving import container, is_saved, load, open_exploration, save
from vrviz_engine.session import commands
from vrviz_engine.settings import Settings


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.vrviz"


@pytest.mark.parametrize("triadic", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_a_loaded_exploration_is_the_saved_one_and_goes_on_alike(path, seed, triadic):
    original = explored(seed, triadic)
    save(original, path)
    loaded = load(path)
    assert everything(loaded) == everything(original)
    for subject, session in original.sessions.items():
        one, other = session.snapshot(), loaded.session(subject).snapshot()
        assert (one.lane, one.members(), one.status) == (other.lane, other.members(), other.status)
        assert one.verdicts() == other.verdicts()
    for exploration in (original, loaded):
        rng = random.Random(-seed)
        for _ in range(15):
            act(exploration, rng)
    assert everything(loaded) == everything(original)


def test_it_opens_without_its_source_and_keeps_the_reading_options(tmp_path, path):
    source = tmp_path / "wells.csv"
    source.write_text("well;depth;dry\nw1;3,5;x\nw2;40;\nw3;8;x\n")
    options = ReadOptions(cut=["depth=5,20"], separator=";")
    original = open_exploration(source, options)
    accept(original, 2)
    save(original, path)
    source.unlink()
    loaded = open_exploration(path)
    assert loaded.dataset.options == options
    assert "depth (cut at 5, 20)" in loaded.dataset.reading.summary
    assert loaded.session().apply(commands.Back()).step == 1


def test_data_longer_than_a_line_and_rows_without_crosses(path):
    table = np.random.default_rng(0).random((25_000, 8)) < 0.3
    table[-5:] = False
    original = Exploration(from_data(table))
    save(original, path)
    assert sum(line.get("type") == "crosses" for line in lines_in(path)) > 1
    assert everything(load(path)) == everything(original)


def test_a_cover_of_fewest_concepts_comes_back(path):
    original = begun(1)
    cover = original.session().apply(commands.FinishFewest()).members()
    save(original, path)
    session = load(path, lanes=3).session()
    assert session.snapshot().members() == cover
    assert session.apply(commands.Back()).step == 0


def test_decisions_are_the_sets_chosen_and_not_ranks(path):
    original = begun(2)
    accept(original, 4)
    save(original, path)
    lines = lines_in(path)
    (start,) = (line for line in lines if line.get("type") == "session")
    start["settings"] |= {"measure": "gain", "order": "rows"}
    write_lines(path, lines)
    boxes = [
        [member.candidate.box for member in each.session().snapshot().members()]
        for each in (original, load(path))
    ]
    assert boxes[0] == boxes[1]


def test_values_that_json_lacks_do_not_spoil_a_file(path):
    original = begun(0)
    original.settings = Settings(threshold=np.float64(0.25), min_objects=2.0, seed=np.int64(3))
    original.view = {"lost": [float("nan")], "eye": [np.float32(0.5), 2]}
    box = original.session().snapshot().lane.candidates[0].box
    original.notes[TABLE, box] = Note("half a pair \ud83d")
    save(original, path)
    loaded = load(path)
    assert loaded.settings == original.settings
    assert loaded.view == {"eye": [0.5, 2.0]}
    assert loaded.notes == {(TABLE, box): Note("half a pair ?")}


def test_a_saved_file_is_known_by_its_ending_or_content(tmp_path, path):
    save(begun(0), path)
    renamed = shutil.copy(path, tmp_path / "download.bin")
    packed = tmp_path / "table.csv.gz"
    packed.write_bytes(gzip.compress(b"name,a,b\ng,1,0\nh,0,1\n"))
    assert [is_saved(each) for each in (path, renamed, packed, tmp_path)] == [1, 1, 0, 0]
    assert (
        open_exploration(renamed).dataset.context.incidences == begun(0).dataset.context.incidences
    )
    assert open_exploration(packed).dataset.context.incidences == 2


def test_new_settings_on_opening_keep_the_cover_and_can_be_undone(path):
    original = begun(3)
    accept(original, 2)
    save(original, path)
    session = open_exploration(path, settings=Settings(measure="gain")).session()
    assert (session.step.accepted, session.step.settings.measure) == (2, "gain")
    assert session.apply(commands.Back()).settings == Settings()
    with pytest.raises(InputError, match="--layout does not apply to a saved exploration"):
        open_exploration(path, ReadOptions(layout="pairs"))


def test_a_cancelled_save_leaves_the_old_file(path):
    save(begun(0), path)
    before, progress = path.read_bytes(), Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        save(begun(1), path, progress)
    with pytest.raises(CancelledError):
        load(path, progress)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_newer_file_is_named_as_such(path):
    write_lines(path, [{"format": "vrviz", "version": 2, "more": 1}, {"type": "novelty"}])
    with pytest.raises(InputError, match=r"work\.vrviz: a newer vrviz saved it \(format 2"):
        load(path)


@pytest.mark.parametrize(
    "content", [b"", b"a,b\n1,0\n", gzip.compress(b"[1]"), gzip.compress(b"[" * 100_000)]
)
def test_another_kind_of_file_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"work\.vrviz: it is damaged, or no saved exploration"):
        open_exploration(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("limit", ["LINE_BYTES", "UNPACKED_BYTES"])
def test_a_file_that_unpacks_without_end_is_refused(path, monkeypatch, limit):
    monkeypatch.setattr(container, limit, 100_000)
    path.write_bytes(gzip.compress(b" " * 2_000_000))
    with pytest.raises(InputError, match="beyond the limits"):
        load(path)


def test_a_cut_or_changed_byte_is_refused_or_harmless(path):
    original = explored(5, actions=10)
    save(original, path)
    whole, rng = path.read_bytes(), random.Random(0)
    for length in [*range(0, len(whole), 41), *range(len(whole) - 9, len(whole))]:
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="damaged"):
            load(path)
    for _ in range(150):
        changed = bytearray(whole)
        changed[rng.randrange(10, len(whole))] ^= 1 << rng.randrange(8)
        path.write_bytes(changed)
        with suppress(InputError):
            assert everything(load(path)) == everything(original)


def mutate(lines, rng):
    holder, key = lines, rng.randrange(len(lines))
    while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.93:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    if rng.random() < 0.15:
        del holder[key]
    else:
        holder[key] = rng.choice([0, 1, 2, 5, 9, 69, 70, -1, 2**31 - 1, 2**70, None, "x", [], [0]])


@pytest.mark.parametrize("triadic", [False, True])
def test_an_edited_file_is_refused_or_works(path, triadic):
    """Its checksum is right, so only the loader stands between it and the kernels."""
    save(explored(4, triadic, 25), path)
    whole, rng, opened = lines_in(path), random.Random(1), 0
    for _ in range(300):
        lines = copy.deepcopy(whole)
        mutate(lines, rng)
        write_lines(path, lines)
        try:
            exploration = load(path, lanes=2)
        except InputError as error:
            assert "work.vrviz" in str(error)
            continue
        opened += 1
        for session in exploration.sessions.values():
            for command in (commands.RunToEnd(), commands.Back(), commands.Back(), commands.Redo()):
                with suppress(CommandError):
                    session.apply(command).members()
    assert 10 < opened < 200


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"type": "propose", "sets": [[0], [2]]}, "outside the data"),
        ({"type": "propose", "sets": [[0], [0]]}, "not a concept"),
        ({"type": "propose", "sets": [[0, 0], [0]]}, "repeat"),
        ({"type": "skip", "element": [1, 1]}, "not in the data"),
        ({"type": "skip", "element": [0, 0], "parent": 1}, "step that is not there"),
    ],
)
def test_a_decision_that_does_not_fit_the_data_is_refused(path, line, cause):
    exploration = Exploration(from_data(np.array([[1, 1], [1, 0]])))
    exploration.session()
    save(exploration, path)
    *lines, state = lines_in(path)
    write_lines(path, [*lines, {"session": 0, "parent": 0} | line, state])
    with pytest.raises(InputError, match=cause):
        load(path)


def test_a_version_1_file_opens_whole():
    """Every release must pass this with the file as it is: never write it again."""
    exploration = load(Path(__file__).with_name("version-1.vrviz"))
    context = exploration.dataset.context

    def named(box, axes=(0, 1, 2)):
        return [
            " ".join(context.axes[axis][at] for at in members)
            for axis, members in zip(axes, box.sets, strict=False)
        ]

    assert (exploration.dataset.name, context.incidences) == ("sample", 11)
    assert exploration.dataset.options == ReadOptions(layout="triples", columns=("1", "2", "3"))
    assert exploration.view == {"camera": [1.5, -6.0, 2.25, 10.0, -15.0, 0.0]}
    assert exploration.subject == TRICLUSTERS

    judged = exploration.session().snapshot()
    assert judged.settings.min_density == 0.5
    assert [(named(box), verdict) for box, verdict in judged.verdicts().items()] == [
        (["Ed Max", "hockey", "hockeycanada.ca nhl.com"], False),
        (["Ed Leo Max", "soccer", "fifa.com soccer.com"], True),
    ]

    sites = Subject(plane=(0, 2))
    assert {
        (subject, *named(box, subject.plane)): note
        for (subject, box), note in exploration.notes.items()
    } == {
        (sites, "Ed Leo Max", "fifa.com nhl.com soccer.com"): Note("Everyone's", "Общие сайты\n✓"),
    }
    session = exploration.session(sites)
    kinds = [type(step.decision).__name__ for step in session.history.steps[1:]]
    assert kinds == ["Rejected", "Skipped", "Proposed", "Configured", "Accepted", "Accepted"]
    start = session.snapshot()
    assert (start.covered, [branch.step for branch in start.branches]) == (0, [2, 6])
    end = session.apply(commands.Redo())
    assert (end.covered, end.settings.measure, end.settings.order) == (11, "lift", "rows")
    assert [named(member.candidate.box, sites.plane) for member in end.members()] == [
        ["Ed Leo Max", "fifa.com nhl.com soccer.com"],
        ["Ed Max", "fifa.com hockeycanada.ca nhl.com soccer.com"],
    ]
    assert session.apply(commands.Back()).step == start.step


def test_a_cover_by_minimum_keeps_its_bound_and_witness(tmp_path):
    cover = vrviz.explore("zoo").accept().finish_fewest()
    proof = cover.lower_bound, cover.witness
    assert len(proof[1]) > 10
    for name in "first.vrviz", "again.vrviz":
        cover.save(tmp_path / name)
        cover = vrviz.explore(tmp_path / name)
        assert (cover.lower_bound, cover.witness) == proof
    assert cover.back().lower_bound is None
    assert cover.redo().configure(prune=True).lower_bound == proof[0]
