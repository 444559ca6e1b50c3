"""Shared by the tests of saving."""

import gzip
import json
import random
from contextlib import suppress

import numpy as np

from vrviz_engine.context import TriadicContext
from vrviz_engine.errors import CommandError
from vrviz_engine.exploration import PLANES, TABLE, TRICLUSTERS, Exploration, Note, Subject
from vrviz_engine.readers import ReadOptions, from_data
from vrviz_engine.session import commands
from vrviz_engine.settings import Settings

NAMES = ["a", "007", "NA", 'say "b"', "Ünï", "绿茶", "=1+1", "<b>", "two\nlines", "🙂"]
SETTINGS = [
    Settings(measure="lift", order="rows"),
    Settings(strategy="grecond"),
    Settings(threshold=0.28, min_objects=2, prune=True),
    Settings(coverage=0.9, max_concepts=40, min_density=0.3, seed=7, time_limit=2.5),
]


def begun(seed, triadic=False):
    """An exploration of random data with awkward names."""
    rng = np.random.default_rng(seed)
    if not triadic:
        return Exploration(from_data(rng.random((70, 10)) < 0.4, attributes=NAMES))
    triples = [[NAMES[at] for at in triple] for triple in np.argwhere(rng.random((6, 7, 5)) < 0.3)]
    return Exploration(from_data(triples, ReadOptions(layout="triples")))


def act(exploration, rng):
    """Do one thing that a person might."""
    triadic = isinstance(exploration.dataset.context, TriadicContext)
    if triadic and rng.random() < 0.15:
        exploration.subject = rng.choice([TRICLUSTERS, *(Subject(plane=each) for each in PLANES)])
    session = exploration.session()
    boxes = [candidate.box for candidate in session.snapshot().lane.candidates]
    box = rng.choice(boxes) if boxes else None
    choices = [
        *[commands.Accept(box), commands.Reject(box), commands.Back()] * 3,
        commands.Accept(automatic=True),
        commands.Skip(),
        commands.Redo(),
        commands.RunToEnd(),
        commands.Propose((rng.randrange(5),)),
        commands.Configure(rng.choice(SETTINGS)),
        commands.GoTo(rng.randrange(len(session.history.steps))),
        commands.Judge(box, rng.choice([True, False, None])) if box else commands.Back(),
    ]
    with suppress(CommandError):
        session.execute(rng.choice(choices))
    if box and rng.random() < 0.2:
        exploration.notes[exploration.subject, box] = Note(rng.choice(NAMES), rng.choice(NAMES))
    if exploration.notes and rng.random() < 0.05:
        del exploration.notes[rng.choice(list(exploration.notes))]
    if rng.random() < 0.3:
        exploration.view["camera"] = [rng.random() for _ in range(6)]


def explored(seed, triadic=False, actions=40):
    exploration, rng = begun(seed, triadic), random.Random(seed)
    for _ in range(actions):
        act(exploration, rng)
    return exploration


def everything(exploration):
    """All that must survive, taken from the live objects and not through the file's records."""

    def number(step):
        return step and step.number

    dataset, context = exploration.dataset, exploration.dataset.context
    triadic = isinstance(context, TriadicContext)
    arrays = [context.triples] if triadic else [context.starts, context.items]
    sessions = {
        subject: (
            session.step.number,
            [
                (
                    s.decision,
                    s.settings,
                    s.covered,
                    *map(number, (s.parent, s.back, session.history.redo.get(s))),
                )
                for s in session.history.steps
            ],
        )
        for subject, session in exploration.sessions.items()
    }
    return {
        "dataset": (dataset.name, dataset.options, dataset.reading),
        "axes": [list(axis) for axis in context.axes],
        "crosses": [(array.dtype, array.tolist()) for array in arrays],
        "sessions": sessions,
        "notes": dict(exploration.notes),
        "rest": (exploration.subject, exploration.settings, dict(exploration.view)),
    }


def accept(exploration, count=1):
    for _ in range(count):
        exploration.session(TABLE).execute(commands.Accept())


def lines_in(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def write_lines(path, lines):
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))
