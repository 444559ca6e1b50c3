import errno
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from saving.saving_helpers import accept, act, begun, everything, explored

from vrviz_engine.errors import InputError
from vrviz_engine.exploration import TABLE, Note
from vrviz_engine.saving import ConflictError, Journal, load, recoverable, save
from vrviz_engine.session import commands

VIEWER = """
import itertools, random, sys
from saving.saving_helpers import accept, act, begun
from vrviz_engine.saving import Journal

exploration, rng = begun(7, triadic=True), random.Random(7)
accept(exploration)
journal = Journal(sys.argv[1], exploration)
for done in itertools.count(1):
    act(exploration, rng)
    journal.sync()
    print(done, flush=True)
"""


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "state" / "journals"


def abandoned(folder, decisions=2):
    exploration = begun(0)
    journal = Journal(folder, exploration)
    accept(exploration, decisions)
    journal.close()
    return exploration


def recovered(folder):
    (recovery,) = recoverable(folder)
    exploration, journal = recovery.resume()
    journal.close()
    return everything(exploration)


def test_a_killed_process_loses_no_decision(folder):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    with subprocess.Popen(
        [sys.executable, "-c", VIEWER, folder], stdout=subprocess.PIPE, env=environment
    ) as viewer:
        try:
            told = [viewer.stdout.readline() for _ in range(40)]
            assert recoverable(folder) == [], "a live viewer's work is not offered"
        finally:
            viewer.kill()
        done = int([*told, *viewer.stdout][-1])
    twin, rng = begun(7, triadic=True), random.Random(7)
    accept(twin)
    for _ in range(done):
        act(twin, rng)
    confirmed = everything(twin)
    act(twin, rng)  # The kill may have come between a sync and its report.
    assert recovered(folder) in (confirmed, everything(twin))


@pytest.mark.parametrize("triadic", [False, True])
def test_after_every_sync_the_disk_holds_everything(folder, tmp_path, triadic):
    exploration, rng = begun(3, triadic), random.Random(3)
    journal = Journal(folder, exploration)
    accept(exploration)
    for turn in range(40):
        act(exploration, rng)
        journal.sync()
        assert recovered(shutil.copytree(folder, tmp_path / str(turn))) == everything(exploration)


def test_only_changes_are_added(folder):
    exploration = explored(1, actions=60)
    journal = Journal(folder, exploration)
    journal.sync()
    (log,) = folder.glob("*.log")
    before = log.read_bytes()
    journal.sync()
    assert log.read_bytes() == before
    exploration.view["camera"] = [1.0]
    journal.sync()
    assert log.read_bytes().startswith(before)
    assert len(before) < log.stat().st_size < len(before) + 400


def test_looking_around_is_no_work(folder):
    exploration = begun(0)
    journal = Journal(folder, exploration)
    box = exploration.session().snapshot().lane.candidates[0].box
    exploration.view["camera"] = [1.0]
    journal.sync()
    assert not journal.dirty
    assert not folder.exists()
    exploration.notes[TABLE, box] = Note("a name")
    assert journal.dirty
    journal.close()
    assert recovered(folder) == everything(exploration)


@pytest.mark.parametrize("filler", [b"", b"\0" * 500])
def test_a_torn_tail_costs_only_itself_and_work_goes_on(folder, filler):
    exploration = begun(0)
    journal = Journal(folder, exploration)
    accept(exploration)
    journal.sync()
    (log,) = folder.glob("*.log")
    first, expected = log.stat().st_size, everything(exploration)
    accept(exploration)
    journal.close()
    whole = log.read_bytes()
    for length in range(first, len(whole) - 2, 13):
        log.write_bytes(whole[:length] + filler)
        assert recovered(folder) == expected
    resumed, journal = recoverable(folder)[0].resume()
    accept(resumed, 2)
    journal.close()
    assert recovered(folder) == everything(resumed)


@pytest.mark.parametrize("before", [0, 2])
def test_a_full_disk_is_said_once_and_caught_up_with(folder, monkeypatch, before):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    exploration = begun(0)
    journal = Journal(folder, exploration)
    accept(exploration, before)
    journal.sync()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        accept(exploration)
        with pytest.raises(InputError, match=r"would not survive a crash.*No space left"):
            journal.sync()
        accept(exploration)
        journal.sync()
        assert "No space left" in journal.failure
    journal.close()
    assert journal.failure is None
    assert recovered(folder) == everything(exploration)


def test_a_folder_that_was_cleared_is_filled_again(folder):
    exploration = begun(0)
    journal = Journal(folder, exploration)
    accept(exploration)
    journal.sync()
    shutil.rmtree(folder)
    accept(exploration)
    journal.sync()
    assert recoverable(folder) == []
    journal.close()
    assert recovered(folder) == everything(exploration)


def test_saved_work_is_offered_only_once_it_changes(folder, tmp_path):
    path, exploration = tmp_path / "work.vrviz", begun(0)
    journal = Journal(folder, exploration)
    accept(exploration, 2)
    journal.sync()
    journal.save(path)
    assert not journal.dirty
    journal.close()
    assert not any(folder.iterdir())

    exploration = load(path)
    journal = Journal(folder, exploration, path)
    assert not journal.dirty
    exploration.session().execute(commands.Back())
    journal.close()
    (recovery,) = recoverable(folder)
    assert (recovery.name, recovery.decisions, recovery.saved_as) == ("data", 2, path)
    assert recovered(folder) == everything(exploration)


def test_offers_come_newest_first_and_can_be_discarded(folder):
    assert recoverable(folder) == []
    abandoned(folder, 1)
    os.utime(*folder.glob("*.log"), (1e9, 1e9))
    abandoned(folder, 3)
    (folder / "notes.lock").touch()
    newer, older = recoverable(folder)
    assert (newer.decisions, older.decisions, older.when.year) == (3, 1, 2001)
    newer.discard()
    assert recoverable(folder) == [older]
    older.resume()[1].discard()
    assert list(folder.iterdir()) == [folder / "notes.lock"]


def test_only_one_viewer_can_take_an_offer(folder):
    abandoned(folder)
    (mine,), (yours,) = recoverable(folder), recoverable(folder)
    _, journal = mine.resume()
    assert journal.dirty
    for attempt in (yours.resume, yours.discard):
        with pytest.raises(InputError, match="Another viewer"):
            attempt()
    journal.close()
    assert len(recoverable(folder)) == 1


def test_a_damaged_journal_is_named_and_left(folder):
    abandoned(folder)
    (data,) = folder.glob("*.data")
    data.write_bytes(data.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged"):
        recoverable(folder)[0].resume()
    assert len(recoverable(folder)) == 1


@pytest.mark.parametrize("crash", [False, True])
def test_two_viewers_do_not_overwrite_each_other(folder, tmp_path, crash):
    path = tmp_path / "work.vrviz"
    save(begun(0), path)
    first, second = (Journal(folder, load(path), path) for _ in range(2))
    accept(second.exploration, 1)
    for _ in range(2):
        accept(first.exploration, 2)
        first.save(path)
    if crash:
        second.close()
        _, second = recoverable(folder)[0].resume()
    with pytest.raises(ConflictError, match="changed since it was opened"):
        second.save(path)
    assert second.dirty
    assert load(path).session().step.accepted == 4
    second.save(path, overwrite=True)
    assert load(path).session().step.accepted == 1
    assert first.changed_elsewhere(path)
