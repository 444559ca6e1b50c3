"""From records to an exploration. Kernels check no bounds, so every position is checked here."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, chain

import numpy as np

from vrviz_engine.concepts.ground import ConceptGround
from vrviz_engine.context import Context, TriadicContext
from vrviz_engine.exploration import Exploration, Kind, Note, Subject
from vrviz_engine.readers import Dataset
from vrviz_engine.saving import records
from vrviz_engine.saving.container import DamageError
from vrviz_engine.session import history
from vrviz_engine.session.boxes import Bound, Box, Candidate, Element, Ground
from vrviz_engine.session.session import Session
from vrviz_engine.settings import choose


def restore(lines: Iterator[records.Record], lanes: int) -> Exploration:
    """Raises a `ValueError` whose message is the cause, if the records do not fit together."""
    dataset, first = _dataset(lines)
    exploration = Exploration(dataset, lanes=lanes)
    sessions: list[Session] = []
    links: dict[tuple[int, int], records.Link] = {}
    state = None
    for line in chain([first], lines):
        state = state if isinstance(line, records.Mark) else None
        match line:
            case records.Session():
                _require(_subject(line) not in exploration.sessions, "a session is begun twice")
                exploration.settings = line.settings
                sessions.append(exploration.session(_subject(line)))
            case records.Step():
                parent = _step(sessions, line.session, line.parent)
                session = sessions[line.session]
                decision = _decision(line, session.ground, dataset)
                session.move(parent)
                step = session.record(decision)
                _require(step.covered <= session.ground.addresses.size, "too much is covered")
                if isinstance(line, records.Accept) and line.bound is not None:
                    step.saved_bound = _bound(line.bound, step.accepted, session.ground)
            case records.Link():
                links[line.session, line.step] = line
            case records.Note():
                key = _subject(line), _box(line.sets, exploration.ground(_subject(line)))
                exploration.notes[key] = Note(line.name, line.text)
                if not (line.name or line.text):
                    del exploration.notes[key]
            case records.State():
                state = line
            case _:
                _require(isinstance(line, records.Mark), "data stand among the decisions")
    if state is None or len(state.present) != len(sessions):
        raise DamageError("its end is missing")
    for link in links.values():
        _link(link, sessions)
    for number, present in enumerate(state.present):
        sessions[number].move(_step(sessions, number, present))
    exploration.subject = _subject(state)
    exploration.ground(exploration.subject)
    exploration.settings, exploration.view = state.settings, state.view
    return exploration


def _require(holds: object, cause: str) -> None:
    if not holds:
        raise DamageError(cause)


def _dataset(lines: Iterator[records.Record]) -> tuple[Dataset, records.Record]:
    """The data, and the first record after them."""
    data = next(lines, None)
    if not isinstance(data, records.Data) or len(data.shape) not in (3, 4):
        raise DamageError("it does not start with its data")
    axes: list[list[str]] = [[] for _ in data.shape[:-1]]
    distinct: list[set[str]] = [set() for _ in axes]
    runs = [np.zeros((0, len(axes)), np.int32)]
    for line in lines:
        if isinstance(line, records.Names):
            _require(line.axis < len(axes), "it names an axis that is not there")
            axes[line.axis] += line.names
            distinct[line.axis].update(line.names)
        elif isinstance(line, records.Crosses):
            columns = [line.objects, line.attributes, line.conditions or []][: len(axes)]
            _require(len(set(map(len, columns))) == 1, "its crosses are uneven")
            run = np.array(columns, np.int64).T
            run[:, 0] = run[:, 0].cumsum()
            _require((run < data.shape[:-1]).all(), "a cross lies outside the data")
            steps = np.sign(np.diff(np.concatenate((runs[-1][-1:], run)), axis=0))
            _require(
                len(run) and (steps @ (4, 2, 1)[: len(axes)] > 0).all(), "crosses are unsorted"
            )
            runs.append(run.astype(np.int32))
        else:
            break
    else:
        raise DamageError("its end is missing")
    crosses = np.concatenate(runs)
    _require([*map(len, axes), len(crosses)] == data.shape, "part of its data is missing")
    _require(all(axes) and [*map(len, distinct)] == data.shape[:-1], "a name is given twice")
    context: Context | TriadicContext
    if len(axes) == 2:
        context = Context.from_couples(axes[0], axes[1], crosses[:, 0], crosses[:, 1])
    else:
        context = TriadicContext(axes[0], axes[1], axes[2], crosses)
    return Dataset(data.name, context, data.options, data.reading), line


def _subject(line: records.Session | records.Note | records.State) -> Subject:
    return Subject(choose(Kind, line.kind, "the kind"), line.plane)


def _step(sessions: list[Session], session: int, number: int) -> history.Step:
    known = session < len(sessions) and number < len(sessions[session].history.steps)
    _require(known, "it refers to a step that is not there")
    return sessions[session].history.steps[number]


def _link(link: records.Link, sessions: list[Session]) -> None:
    step = _step(sessions, link.session, link.step)
    step.back, redo = (
        None if number is None else _step(sessions, link.session, number)
        for number in (link.back, link.redo)
    )
    if redo is not None:
        sessions[link.session].history.redo[step] = redo
    _require(step.back is None or step.back.depth < step.depth, "back leads forwards")


def _decision(line: records.Decision, ground: Ground, dataset: Dataset) -> history.Decision:
    match line:
        case records.Reject():
            candidate = Candidate(_box(line.sets, ground), line.pertinence, line.scored, line.new)
            if not isinstance(line, records.Accept):
                return history.Rejected(candidate)
            element = None if line.element is None else _element(line.element, ground)
            return history.Accepted(candidate, element, line.proved, line.automatic)
        case records.Skip():
            element = _element(line.element, ground)
            context = ground.context if isinstance(ground, ConceptGround) else dataset.context
            _require(_is_cross(element, context), "what is skipped is not in the data")
            return history.Skipped(element)
        case records.Propose():
            return history.Proposed(_box(line.sets, ground))
        case records.Judge():
            return history.Judged(_box(line.sets, ground), line.meaningful)
        case records.Configure():
            return history.Configured(line.settings)


def _bound(line: records.Bound, size: int, ground: Ground) -> Bound:
    _require(line.kept + len(line.witness) <= line.lower_bound <= size, "a bound is impossible")
    witness = tuple(_element(positions, ground) for positions in line.witness)
    return Bound(size, line.lower_bound, line.kept, witness)


def _element(positions: list[int], ground: Ground) -> Element:
    inside = len(positions) == len(ground.axes) and all(
        position < len(axis) for position, axis in zip(positions, ground.axes, strict=True)
    )
    _require(inside, "a decision lies outside the data")
    return tuple(positions)


def _is_cross(element: Element, context: Context | TriadicContext) -> bool:
    if isinstance(context, Context):
        return element[1] in context.row(element[0])
    place = bisect_left(context.triples, element, key=tuple)
    return element in map(tuple, context.triples[place : place + 1])


def _box(sets: records.Sets, ground: Ground) -> Box:
    _require(all(gaps and 0 not in gaps[1:] for gaps in sets), "a set is empty or has a repeat")
    _element([sum(gaps) for gaps in sets], ground)
    return ground.box([list(accumulate(gaps)) for gaps in sets])
