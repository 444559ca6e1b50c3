import io
import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from vrviz_engine.atomic import write_atomically
from vrviz_engine.context import Context
from vrviz_engine.errors import InputError
from vrviz_engine.readers import read
from vrviz_engine.writers import write_cxt

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")

OUT_OF_ROOM = """
import resource, sys
from vrviz_engine.atomic import write_atomically

resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
with write_atomically(sys.argv[1]) as stream:
    stream.write(bytes(5000))
"""


@pytest.fixture
def path(tmp_path):
    old = tmp_path / "out.cxt"
    old.write_bytes(b"old")
    return old


def test_the_old_file_stays_until_the_new_is_whole(path):
    with pytest.raises(KeyboardInterrupt), write_atomically(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    with write_atomically(path) as stream:
        stream.write(b"new")
        stream.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == b"new"
    assert list(path.parent.iterdir()) == [path]


@posix
def test_running_out_of_room_keeps_the_old_file(path):
    result = subprocess.run(
        [sys.executable, "-c", OUT_OF_ROOM, path], capture_output=True, text=True
    )
    assert f"InputError: {path}: it could not be written" in result.stderr
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


@posix
def test_permissions_and_links_are_kept(path):
    path.chmod(0o640)
    link = path.with_name("link")
    link.symlink_to(path)
    with write_atomically(link) as stream:
        stream.write(b"new")
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o640)


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    with write_atomically(pipe) as stream:
        stream.write(b"new")
    reader.join(30)
    assert received == [b"new"]


@pytest.mark.parametrize(("name", "remedy"), [("no/out.cxt", "Create the folder"), (".", "")])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name, remedy):
    with (
        pytest.raises(InputError, match=f"could not be written.*{remedy}"),
        write_atomically(tmp_path / name),
    ):
        pass


def test_cxt_as_other_tools_expect_it():
    stream = io.BytesIO()
    write_cxt(Context.from_couples(["g", "two\nlines"], "abé", [0, 0, 1], [0, 2, 1]), stream)
    assert stream.getvalue().decode() == "B\n\n2\n3\n\ng\ntwo lines\na\nb\né\nX.X\n.X.\n"


@pytest.mark.parametrize("seed", range(30))
def test_cxt_round_trip(path, seed):
    rng = np.random.default_rng(seed)
    pool = ["B", "1", "2", "007", "X.", "X", ".", "NA", "a b", "é", "绿茶", "# c", "<?xml", "a,b"]
    objects, attributes = (rng.permutation(pool)[: rng.integers(1, 15)].tolist() for _ in range(2))
    if seed == 0:  # More than one block.
        objects = [f"g{number}" for number in range(2**21 // len(attributes))]
    table = rng.random((len(objects), len(attributes))) < rng.choice([0, 0.3, 0.7, 1])
    written = Context.from_couples(objects, attributes, *np.nonzero(table))
    with write_atomically(path) as stream:
        write_cxt(written, stream)
    context = read(path).context
    assert context.axes == (objects, attributes)
    assert np.array_equal(context.starts, written.starts)
    assert np.array_equal(context.items, written.items)


def test_a_cxt_too_large_to_read_back_is_refused():
    names = list(map(str, range(40_000)))
    with pytest.raises(InputError, match="40,000 × 40,000 is over the limit"):
        write_cxt(Context.from_couples(names, names, [0], [0]), io.BytesIO())
