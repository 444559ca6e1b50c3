"""From what a person names, to an exploration with the plane and settings they asked for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from vrviz.examples import resolve
from vrviz_engine.context import AXES
from vrviz_engine.errors import CommandError, InputError
from vrviz_engine.exploration import Exploration, Subject
from vrviz_engine.progress import Progress
from vrviz_engine.readers import ReadOptions
from vrviz_engine.saving import open_exploration
from vrviz_engine.session.commands import Configure, RunToEnd
from vrviz_engine.session.session import Session
from vrviz_engine.settings import Settings


def open_source(
    file: str | Path, options: ReadOptions, progress: Progress | None = None, lanes: int = 0
) -> Exploration:
    """Open an example, a data file or a saved exploration."""
    return open_exploration(resolve(file), options, None, progress, lanes)


def subject_of(plane: str | Sequence[str]) -> Subject:
    """The plane of two axes, given by name, by the start of a name, or by number from 1.

    >>> subject_of("objects,conditions").plane, subject_of("3,2").plane
    ((0, 2), (1, 2))
    """
    words = plane.split(",") if isinstance(plane, str) else plane
    words = [str(word).strip().lower() for word in words]
    axes = [
        axis
        for axis, name in enumerate(AXES)
        if any(word == str(axis + 1) or (word and name.startswith(word)) for word in words)
    ]
    if len(words) != 2 or len(axes) != 2:
        raise InputError(
            f"plane {','.join(words)}: name two of {', '.join(AXES)}, as in objects,conditions"
        )
    return Subject(plane=(axes[0], axes[1]))


def changed(settings: Settings, given: Mapping[str, Any]) -> Settings:
    """`settings` with the `given` fields. Another measure does not inherit the threshold."""
    known = [field.name for field in fields(Settings)]
    if unknown := [name for name in given if name not in known]:
        raise InputError(
            f"there is no setting {unknown[0]}; there are {', '.join(known)}. "
            "Reading options go to vrviz.load"
        )
    if given.get("measure", settings.measure) != settings.measure:
        given = {"threshold": None, **given}
    return replace(settings, **given)


def steer(
    exploration: Exploration, given: Mapping[str, Any], plane: str | Sequence[str] | None = None
) -> None:
    """Turn to `plane`, and go on with the `given` settings in place of those in use."""
    if plane is not None:
        subject = subject_of(plane)
        exploration.ground(subject)
        exploration.subject = subject
    session = exploration.sessions.get(exploration.subject)
    if session is None:
        exploration.settings = changed(exploration.settings, given)
    elif (settings := changed(session.step.settings, given)) != session.step.settings:
        session.execute(Configure(settings))
        exploration.settings = settings


def finish(session: Session, progress: Progress) -> None:
    """Accept recommendations to the end, if there are any."""
    with suppress(CommandError):
        session.execute(RunToEnd(), progress)
