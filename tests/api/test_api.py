"""The Python interface, as its manual uses it."""

import os
import re
import signal
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import vrviz

MATRIX = np.array([[1, 1, 0], [1, 1, 1], [0, 0, 1]], bool)


def test_every_public_name_is_there():
    assert all(getattr(vrviz, name).__doc__ for name in dir(vrviz))
    assert not hasattr(vrviz, "nothing")


@pytest.mark.parametrize(
    "source",
    [
        lambda: vrviz.load(MATRIX, attributes="abc"),
        lambda: vrviz.load(sparse.csr_array(MATRIX), attributes="abc"),
        lambda: pd.DataFrame(MATRIX, columns=list("abc")),
        lambda: pl.DataFrame(MATRIX, schema=list("abc"), orient="row"),
        lambda: [["a", "b"], ["a", "b", "c"], ["c"]],
    ],
)
def test_any_source_gives_the_same_cover(source):
    found = [(concept.extent, concept.intent) for concept in vrviz.cover(source())]
    assert found == [(["1", "2"], ["a", "b"]), (["2", "3"], ["c"])]


def test_cuts_can_be_a_mapping():
    frame = pd.DataFrame({"depth": [1, 7, 30]})
    by_mapping, by_text = (vrviz.load(frame, cut=c) for c in ({"depth": [5, 20]}, "depth=5,20"))
    assert by_mapping.attributes == by_text.attributes
    assert by_mapping.shape == (3, 3)


def test_stepping_by_name():
    zoo = vrviz.explore("zoo")
    best, second, third = zoo.candidates[:3]
    assert zoo.recommended == best
    assert zoo.reject().recommended.intent == second.intent
    zoo.accept(third).propose(["feathers"]).accept("feathers").skip()
    assert [zoo[0].intent, zoo[1].objects] == [third.intent, 20]
    assert zoo.covered == sum(concept.new for concept in zoo)
    log = ["reject", "accept", "propose", "accept", "skip"]
    assert [decision.action for decision in zoo.decisions] == log
    assert len(zoo.back().back()) == 1
    assert len(zoo.redo()) == 2
    assert len(zoo.show(3).candidates) == 3
    zoo.configure(measure="lift", threshold=2).configure(measure="gain")
    assert (zoo.threshold, zoo.decisions[-1].detail) == (None, "measure=gain, threshold=None")
    assert zoo.finish_fewest().status == "complete"
    assert 2 < zoo.lower_bound <= len(zoo)
    assert best.intent not in [concept.intent for concept in zoo]
    assert zoo.run().recommended is None


def test_saved_work_opens_with_its_names_and_history(tmp_path):
    zoo = vrviz.explore("zoo").accept().accept()
    zoo.name(zoo[0], "Tailed", "mostly").save(tmp_path / "zoo.vrviz")
    again = vrviz.explore(tmp_path / "zoo.vrviz")
    assert list(again) == list(zoo)
    assert (again[0].name, again[0].note, len(again.back())) == ("Tailed", "mostly", 1)
    with pytest.raises(vrviz.InputError, match="already there"):
        again.save(tmp_path / "zoo.vrviz")


def test_a_rule_and_what_breaks_it():
    zoo = vrviz.explore("zoo").propose(["hair", "milk"]).accept(["hair", "milk"])
    (rule,) = zoo.rules(premise="milk", conclusion="hair", max_premise=1)[:1]
    assert (rule.count, rule.premise_count, rule.conclusion) == (39, 41, ["hair"])
    assert zoo.breakers(rule) == ["dolphin", "porpoise"]


def test_a_listing_is_a_sequence_and_a_frame():
    zoo = vrviz.cover("zoo")
    for listing in zoo.concepts, zoo.rules(), zoo.basis(), zoo.decisions, vrviz.concepts("zoo"):
        records = list(listing)
        assert (listing[-1], list(listing[9:2:-3][1:])) == (records[-1], records[9:2:-3][1:])
        assert listing.to_polars().to_dicts() == list(listing.rows())
        frame = listing.to_pandas()
        assert (len(frame), tuple(frame.columns)) == (len(records), listing.columns)
        assert listing[:0].to_polars().shape == (0, len(listing.columns))
        with pytest.raises(IndexError):
            listing[len(records)]
    assert vrviz.compare("paper")[-1].concepts == len(vrviz.cover("paper", strategy="minimum"))


def test_a_notebook_shows_names_as_text():
    cover = vrviz.cover([["<b>x</b>", "y\x1b[0m"], ["z"]])
    for shown in cover, cover.rules():
        assert "&lt;b&gt;x" in shown._repr_html_()
        assert "<b>" not in shown._repr_html_()
        assert "\x1b" not in repr(shown)
    assert "2 concepts cover all 3 crosses" in repr(cover)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: vrviz.cover("zoo", mesure="lift"), "measure"),
        (lambda: vrviz.cover("zoo", layout="table"), "vrviz.load"),
        (lambda: vrviz.load("zoo", seperator=";"), "separator"),
        (lambda: vrviz.load("zoo", objects=["a"]), "own names"),
        (lambda: vrviz.cover("zoo").rules(min_lift=2), "min_confidence"),
        (lambda: vrviz.explore("zoo").propose("fether"), "'feathers'"),
        (lambda: vrviz.explore("zoo").propose(["feathers", "milk"]), "No object"),
        (lambda: vrviz.explore("zoo").accept("legs=8"), "not a candidate"),
        (lambda: vrviz.explore("zoo").back(), "nothing to undo"),
    ],
)
def test_mistakes_are_explained(call, words):
    with pytest.raises(vrviz.VrvizError, match=words):
        call()


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_ends_a_run_and_keeps_what_it_accepted():
    cover = vrviz.explore(np.random.default_rng(0).random((2000, 150)) < 0.6, measure="gain")
    handler, ended = signal.getsignal(signal.SIGINT), threading.Event()

    def interrupt():
        while not ended.wait(0.01):
            if cover.covered:
                return os.kill(os.getpid(), signal.SIGINT)
        return None

    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            cover.run()
    finally:
        ended.set()
    assert (cover.status, len(cover) > 0, len(cover.back())) == ("open", True, 0)
    assert signal.getsignal(signal.SIGINT) is handler


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    examples, names = re.findall(r"```python\n(.*?)```", manual, re.DOTALL), {}
    assert examples
    for example in examples:
        exec(example, names)
