"""From an exploration to records: its data once, then its work as it changes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct

from vrviz_engine.context import Context, Indices
from vrviz_engine.exploration import Exploration, Note, Subject
from vrviz_engine.progress import Progress
from vrviz_engine.readers import Dataset
from vrviz_engine.saving import records
from vrviz_engine.session import history
from vrviz_engine.session.boxes import Box

# Lines are short, so that other threads run between them.
_NAMES = 10_000
_CROSSES = 50_000

Links = tuple[int | None, int | None]


def data_records(dataset: Dataset, progress: Progress) -> Iterator[Struct]:
    context = dataset.context
    yield records.Header("vrviz", records.VERSION)
    shape = [*map(len, context.axes), context.incidences]
    yield records.Data(dataset.name, shape, dataset.options, dataset.reading)
    for axis, names in enumerate(context.axes):
        for start in range(0, len(names), _NAMES):
            progress.check()
            yield records.Names(axis, list(names[start : start + _NAMES]))
    if isinstance(context, Context):
        holders = np.arange(len(context.objects), dtype=np.int32).repeat(np.diff(context.starts))
        columns = [holders, context.items]
    else:
        columns = list(context.triples.T)
    for start in range(0, context.incidences, _CROSSES):
        progress.report("Saving the data", start / context.incidences)
        objects, *others = (column[start : start + _CROSSES] for column in columns)
        yield records.Crosses(_gaps(objects), *(other.tolist() for other in others))


@dataclass(frozen=True)
class Outline:
    """How far the work had come at one moment: enough to tell what has changed since."""

    #: The number of steps of each session, in the order that they were begun.
    steps: dict[Subject, int] = field(default_factory=dict)
    links: dict[tuple[int, int], Links] = field(default_factory=dict)
    notes: dict[tuple[Subject, Box], Note] = field(default_factory=dict)
    state: records.State | None = None

    @classmethod
    def of(cls, exploration: Exploration) -> Outline:
        sessions, subject = exploration.sessions, exploration.subject
        links = {
            (number, step.number): _links(session.history, step)
            for number, session in enumerate(sessions.values())
            for step in session.history.steps
            if step.back is not step.parent or step in session.history.redo
        }
        view = {
            key: list(map(float, numbers))
            for key, numbers in dict(exploration.view).items()
            if all(map(math.isfinite, numbers))  # JSON has no other numbers.
        }
        present = [session.step.number for session in sessions.values()]
        return cls(
            {key: len(session.history.steps) for key, session in sessions.items()},
            links,
            dict(exploration.notes),
            records.State(subject.kind, subject.plane, present, exploration.settings, view),
        )


def work_records(
    exploration: Exploration, before: Outline, now: Outline, progress: Progress
) -> Iterator[Struct]:
    """What leads from `before` to `now`, which outlines `exploration` as it stands."""
    trees = [exploration.sessions[subject].history for subject in now.steps]
    for number, (subject, tree) in enumerate(zip(now.steps, trees, strict=True)):
        steps = tree.steps
        if subject not in before.steps:
            yield records.Session(subject.kind, subject.plane, steps[0].settings)
        for step in steps[before.steps.get(subject, 1) :]:
            progress.report("Saving the decisions", step.number / len(steps))
            assert step.parent is not None and step.decision is not None
            line, bound = _step(number, step.parent.number, step.decision), step.bound
            if isinstance(line, records.Accept) and bound and bound.size == step.accepted:
                witness = list(map(list, bound.witness))
                line.bound = records.Bound(bound.lower_bound, bound.kept, witness)
            yield line
    for number, place in sorted({key for key, _ in before.links.items() ^ now.links.items()}):
        yield records.Link(number, place, *_links(trees[number], trees[number].steps[place]))
    for key in before.notes | now.notes:
        if (note := now.notes.get(key, Note())) != before.notes.get(key, Note()):
            subject, box = key
            yield records.Note(subject.kind, subject.plane, _sets(box), note.name, note.text)
    assert now.state is not None
    yield now.state


def _links(tree: history.History, step: history.Step) -> Links:
    back, redo = step.back, tree.redo.get(step)
    return None if back is None else back.number, None if redo is None else redo.number


def _step(session: int, parent: int, decision: history.Decision) -> records.Decision:
    match decision:
        case history.Accepted(candidate) | history.Rejected(candidate):
            rating = _sets(candidate.box), candidate.pertinence, candidate.scored, candidate.new
            if isinstance(decision, history.Rejected):
                return records.Reject(session, parent, *rating)
            element = None if decision.element is None else list(decision.element)
            return records.Accept(
                session, parent, *rating, element, decision.proved, decision.automatic
            )
        case history.Skipped(skipped):
            return records.Skip(session, parent, list(skipped))
        case history.Proposed(box):
            return records.Propose(session, parent, _sets(box))
        case history.Judged(box, meaningful):
            return records.Judge(session, parent, _sets(box), meaningful)
        case history.Configured(settings):
            return records.Configure(session, parent, settings)


def _sets(box: Box) -> records.Sets:
    return [_gaps(members) for members in box.sets]


def _gaps(ascending: Indices) -> list[int]:
    gaps = ascending.copy()
    gaps[1:] -= ascending[:-1]
    listed: list[int] = gaps.tolist()
    return listed
