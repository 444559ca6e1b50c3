"""The real program in a real window, with real key presses and clicks."""

import numpy as np
import pytest
from viewer.windows import viewing, wait_for, x_server

from vrviz import palette
from vrviz_engine.saving import load, recoverable
from vrviz_engine.session.history import Accepted, Rejected


@pytest.fixture(scope="module")
def display():
    with x_server() as name:
        yield name


def where(picture, colour, top, bottom):
    """The pixels near a colour, as (y, x), between two heights and left of the table."""
    near = np.abs(picture[top:bottom, :970] - np.array(colour[:3]) * 255).sum(axis=2) < 70
    return np.argwhere(near) + np.array([top, 0])


def bars(picture):
    red, green, blue = picture[380:600, :970].transpose(2, 0, 1)
    return np.count_nonzero((red > green + 40) & (blue > green + 15))


def decisions(exploration):
    names = exploration.dataset.context.attributes
    steps = list(exploration.session().step.lineage())[-2::-1]
    return [(type(s.decision), {names[m] for m in s.decision.candidate.box.intent}) for s in steps]


def test_keys_and_clicks_accept_reject_show_rules_and_go_back(display, tmp_path):
    with viewing(display, "zoo", cwd=tmp_path) as window:
        window.shows("0 concepts")
        window.do("key", "Return")
        window.shows("1 concept, 17%")
        assert not len(where(window.still(), palette.REJECTED, 220, 340))
        window.do("key", "x")
        wait_for(
            lambda: len(where(window.picture(), palette.REJECTED, 220, 340)) > 50, "a red cone"
        )

        picture = window.still()
        y, x = np.median(where(picture, palette.GOLD, 280, 330), axis=0)
        assert not bars(picture)
        window.click(x, y, times=2)
        wait_for(lambda: bars(window.picture()) > 200, "bars")

        y, x = np.median(where(window.still(), palette.GOLD, 660, 720), axis=0)
        window.click(x, y)
        window.shows("2 concepts")
        window.click(x, y)
        window.shows("3 concepts")
        window.do("key", "BackSpace")
        window.shows("2 concepts")

        window.do("key", "ctrl+s")
        window.still()
        window.do("type", "my work\r")
        wait_for((tmp_path / "my work.vrviz").exists, "the saved file")
        window.do("key", "ctrl+q")
        assert window.process.wait(60) == 0
    assert decisions(load(tmp_path / "my work.vrviz")) == [
        (Accepted, {"backbone", "tail"}),
        (Rejected, {"backbone", "breathes"}),
        (Accepted, {"breathes", "tail"}),
    ]


def test_a_killed_viewer_offers_every_decision_back(display, own_folders):
    journals = own_folders / "state" / "journals"
    with viewing(display, "zoo") as window:
        window.shows("0 concepts")
        window.do("key", "Return", "x", "Return", "Return", "Return")
        window.shows("4 concepts")
        assert not recoverable(journals), "a live viewer keeps its own"
    (work,) = recoverable(journals)
    assert work.decisions == 5
    with viewing(display, "paper") as window:
        window.shows("paper: 0 concepts")
        y, x = np.median(where(window.still(), palette.GOLD, 30, 80), axis=0)
        window.click(x, y)
        window.shows("zoo: 4 concepts")
        window.do("key", "BackSpace")
        window.shows("3 concepts")


def test_a_resized_window_is_laid_out_again(display):
    with viewing(display, "zoo") as window:
        window.shows("0 concepts")
        window.do("windowsize", window.id, 900, 560)
        wait_for(lambda: not len(where(window.still(), palette.GOLD, 560, 720)), "the new size")
        y, x = np.median(where(window.still(), palette.GOLD, 520, 560), axis=0)
        window.click(x, y)
        window.shows("1 concept")


def test_what_is_typed_straight_after_search_is_text(display, own_folders):
    with viewing(display, "zoo") as window:
        window.shows("0 concepts")
        window.do("key", "--delay", 0, "ctrl+f", *"octopus", "Return")
        window.still()
        window.do("key", "Escape", "Return")
        window.shows("1 concept, 17%")
    (work,) = recoverable(own_folders / "state" / "journals")
    assert work.decisions == 1
