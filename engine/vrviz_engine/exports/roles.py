"""A cover as access roles, and as the two factors of a Boolean matrix product."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from sys import intern

import numpy as np

from vrviz_engine.context import Context
from vrviz_engine.errors import InputError, VrvizError
from vrviz_engine.exports.results import Results, named
from vrviz_engine.exports.sheets import Row, Sheet
from vrviz_engine.progress import Progress
from vrviz_engine.readers.names import distinct
from vrviz_engine.session.ledger import read_bits

#: Cells that the factor matrices may have between them.
FACTOR_CELLS = 50_000_000
_BATCH = 1000


def titles(results: Results, noun: str, *taken: str) -> list[str]:
    """What each member is called: a person's name for it, or the noun and its number."""
    names = [results.note(box).name or f"{noun} {i}" for i, box in enumerate(results.boxes, 1)]
    return distinct([*taken, *names])[0][len(taken) :]


def role_sheets(results: Results) -> list[Sheet]:
    """Each role's permissions, each role's users, and the crosses that no role grants."""
    context, boxes, roles = results.context, results.boxes, titles(results, "role")
    left = np.flatnonzero(read_bits(results.snapshot.uncovered, results.ground.addresses))

    def permissions() -> Iterator[Row]:
        for role, box in zip(roles, boxes, strict=True):
            yield from zip(repeat(role), named(context.attributes, box.members(1)))

    def assignments() -> Iterator[Row]:
        for role, box in zip(roles, boxes, strict=True):
            yield from zip(named(context.objects, box.members(0)), repeat(role))

    def exceptions() -> Iterator[Row]:
        users = (np.searchsorted(context.starts, left, "right") - 1).astype(np.int32)
        return zip(
            *map(named, context.axes, (users, context.items[left]), strict=True), strict=True
        )

    return [
        Sheet("roles", ("role", "permission"), sum(box.sizes[1] for box in boxes), permissions),
        Sheet("assignments", ("user", "role"), sum(box.sizes[0] for box in boxes), assignments),
        Sheet("exceptions", ("user", "permission"), left.size, exceptions),
    ]


def check_sheet(context: Context, written: Sequence[Iterable[Row]], progress: Progress) -> Sheet:
    """Join the three tables as they were read back, by name, and compare with the input.

    Raises `VrvizError` unless they grant exactly its crosses.
    """
    permissions: dict[str, set[str]] = defaultdict(set)
    roles, exceptions = defaultdict(list), defaultdict(set)

    def read(table: int) -> Iterator[Row]:
        rows = iter(written[table])
        while batch := list(islice(rows, _BATCH)):
            progress.report("Reading the roles back")
            yield from batch

    for role, permission in read(0):
        permissions[role].add(intern(permission))
    for user, role in read(1):
        roles[user].append(intern(role))
    for user, permission in read(2):
        exceptions[user].add(permission)
    rows = {user: g for g, user in enumerate(context.objects)}
    by_roles = gained = lost = 0
    for done, user in enumerate(rows.keys() | roles.keys() | exceptions.keys()):
        progress.report("Checking the roles", min(done / len(rows), 1))
        had = set(named(context.attributes, context.row(rows[user])) if user in rows else ())
        has = set[str]().union(*(permissions[role] for role in roles[user]))
        by_roles += len(has)
        has |= exceptions[user]
        gained, lost = gained + len(has - had), lost + len(had - has)
    if gained or lost:
        raise VrvizError(
            f"as written, the role tables would grant {gained:,} permissions too many and "
            f"{lost:,} too few, so nothing was saved. This format cannot hold some name; try .json."
        )
    figures = [
        ("grants in the input", context.incidences),
        ("grants by roles", by_roles),
        ("grants by exceptions", sum(map(len, exceptions.values()))),
        ("granted but not in the input", gained),
        ("in the input but lost", lost),
    ]
    return Sheet("check", ("check", "count"), len(figures), lambda: figures)


def factor_sheets(results: Results) -> list[Sheet]:
    """Objects × concepts and concepts × attributes. Their Boolean product is what is covered."""
    context, boxes = results.context, results.boxes
    if (cells := len(boxes) * sum(map(len, context.axes))) > FACTOR_CELLS:
        raise InputError(
            f"the factor matrices would have {cells:,} cells, over the limit of {FACTOR_CELLS:,}. "
            "Export the roles, which list the same crosses, or set --max-concepts."
        )
    left, right = (np.zeros((len(boxes), len(axis)), np.uint8) for axis in context.axes)
    for i, box in enumerate(boxes):
        left[i, box.members(0)] = right[i, box.members(1)] = 1
    concepts = titles(results, "concept", "object")

    def sheet(title: str, key: str, down: Sequence[str], across: Sequence[str]) -> Sheet:
        matrix = left.T if title == "objects" else right

        def rows() -> Iterator[Row]:
            return ([name, *row.tolist()] for name, row in zip(down, matrix, strict=True))

        return Sheet(title, [distinct([*across, key])[0][-1], *across], len(down), rows)

    return [
        sheet("objects", "object", context.objects, concepts),
        sheet("attributes", "concept", concepts, context.attributes),
    ]
