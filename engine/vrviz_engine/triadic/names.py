"""Find a user, or any other name, as a person typed it."""

from collections.abc import Sequence
from heapq import nsmallest

from vrviz_engine.errors import InputError
from vrviz_engine.readers.names import clean, quoted

NEAREST = 5


def find_name(names: Sequence[str], typed: str, noun: str) -> int:
    """The position of a name, or an error that lists the nearest ones."""
    typed = clean(typed)
    if typed in names:
        return names.index(typed)
    wanted = typed.casefold()
    pairs = _letter_pairs(wanted)

    def distance(name: str) -> tuple[bool, float]:
        folded = name.casefold()
        theirs = _letter_pairs(folded)
        return wanted not in folded, len(pairs ^ theirs) / len(pairs | theirs)

    nearest = ", ".join(map(quoted, nsmallest(NEAREST, names, key=distance)))
    raise InputError(f"there is no {noun} {quoted(typed)}; the nearest names are {nearest}")


def _letter_pairs(word: str) -> set[tuple[str, str]]:
    return set(zip(f" {word}", f"{word} ", strict=True))
