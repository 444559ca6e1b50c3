import imageio_ffmpeg
import numpy as np
import pytest
from demo.staging import written
from PIL import Image, ImageSequence

from vrviz import cli

TINY = {"size": [320, 200], "quality": "fast"}
TOUR = [{"file": "paper", "shots": ["table", "concept"]}]


def record(folder, name, *options, tour=TOUR, display="window"):
    keys = {
        "viewer": TINY | {"display": display},
        "tour": tour,
        "shot_seconds": 1,
        "frames_per_second": 10,
    }
    return cli.run(["demo", str(written(folder, **keys)), "--record", str(folder / name), *options])


def test_a_gif_is_the_whole_tour_and_the_same_each_time(tmp_path):
    films = []
    for name in ("a.gif", "b.gif"):
        assert record(tmp_path, name) == 0
        with Image.open(tmp_path / name) as gif:
            films.append([np.asarray(own.convert("RGB")) for own in ImageSequence.Iterator(gif)])
    first, second = (np.array(film, int) for film in films)
    assert 20 <= len(first) <= 26 and first.shape == second.shape
    assert np.abs(first - second).mean() < 0.5
    gold = (np.abs(first[:, :140] - (255, 197, 61)).sum(axis=-1) < 90).sum(axis=(1, 2))
    assert not gold[5] and gold[17] > 50, "the cones grow in the second shot"


def test_an_mp4_is_cut_at_the_duration(tmp_path):
    assert record(tmp_path, "a.mp4", "--duration", "0.8") == 0
    reader = imageio_ffmpeg.read_frames(str(tmp_path / "a.mp4"))
    about = next(reader)
    assert (about["size"], about["fps"], len([*reader])) == ((320, 200), 10, 8)


@pytest.mark.parametrize("display", ["side-by-side", "anaglyph", "walls", "openxr"])
def test_the_tour_moves_on_every_display(tmp_path, display):
    assert record(tmp_path, "a.gif", "--duration", "0.6", display=display) == 0
    with Image.open(tmp_path / "a.gif") as gif:
        first, *_, last = (np.array(own.convert("L"), int) for own in ImageSequence.Iterator(gif))
    assert last.max() > 150 and np.abs(first - last)[:100].mean() > 0.1


def test_nothing_to_show_leaves_no_file(tmp_path, capsys):
    assert record(tmp_path, "a.mp4", tour=["gone.csv"]) == 2
    assert "--check" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["playlist.yaml"]
