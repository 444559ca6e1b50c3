"""A ring of choices, which a pointer or two buttons can work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class Entry(NamedTuple):
    caption: str
    run: Callable[[], object]
    hint: str = ""


@dataclass(eq=False)
class Menu:
    title: str
    entries: tuple[Entry, ...]
    #: The entry that is lit; None for the centre, which leads back.
    index: int | None = 0
    parent: Menu | None = None

    def step(self, by: int) -> None:
        """Round the ring, and through the centre between the last entry and the first."""
        count = len(self.entries)
        place = ((count if self.index is None else self.index) + by) % (count + 1)
        self.index = None if place == count else place
