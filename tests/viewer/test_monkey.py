import random

import pytest
from viewer.harness import running

from vrviz.actions import Action, Axis
from vrviz.inputs import events

FILES = {
    "lone.cxt": "B\n\n1\n1\n\ng\nm\nX\n",
    "bare.cxt": "B\n\n3\n3\n\ng\nh\ni\na\nb\nc\nX..\n...\nX.X\n",
}
_LEAVING = (Action.QUIT, Action.PICTURE)


def some_events(rng):
    source, kind = rng.choice(("mouse", "pad")), rng.random()
    point = events.Point(source, (rng.random(), rng.random()), source == "pad")
    if kind < 0.5:
        return [events.Press(source, rng.choice([a for a in Action if a not in _LEAVING]))]
    if kind < 0.62:
        return [events.Press(source, Action.CANCEL)]
    if kind < 0.85:
        return [
            point,
            *[events.Button(source, True), events.Button(source, False)] * rng.randint(0, 2),
        ]
    return [
        rng.choice(
            [
                events.Wheel(source, rng.choice((-3, 3))),
                events.Button(source, rng.random() < 0.5),
                events.Typed(source, key="tab"),
                events.Motion(source, {rng.choice(list(Axis)): rng.uniform(-1, 1)}),
                events.Presence(source, False),
                events.Hold(source, Action.ACCEPT, rng.choice((0, 0.5))),
                events.Hand(source, (0.1, 0.9, 0.5, 0, 1), "fist"),
            ]
        )
    ]


@pytest.mark.parametrize("file", ["zoo", "sample", *FILES])
def test_random_input_raises_nothing_and_keeps_the_count_true(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if file in FILES:
        (tmp_path / file).write_text(FILES[file])
    rng = random.Random(file)
    with running(file) as app:
        for _ in range(700):
            app.feed.events += some_events(rng)
            for _ in range(rng.randint(1, 3)):
                app.viewer.update(0.05)
        app.model.work.stop()
        app.send(events.Presence("mouse", False), events.Presence("pad", False))
        snapshot = app.study.snapshot
        assert sum(member.new for member in snapshot.members()) == snapshot.covered
