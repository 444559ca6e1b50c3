"""Play a whole playlist with no graphics and no waiting, to find its faults and compile for it."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing

from vrviz.demo.library import Library
from vrviz.demo.playlist import Playlist
from vrviz.demo.tour import Tour
from vrviz.demo.wording import PAIRS, plain
from vrviz.model.model import Model
from vrviz_engine.progress import Progress


def shots(model: Model, library: Library) -> Iterator[Tour]:
    """The tour at each new caption of one round, while the model shows what it describes."""
    tour, said = Tour(model, library, lambda _: None), None
    while not tour.rounds:
        model.update(0)
        if not model.idle:
            time.sleep(0.002)
            continue
        if tour.caption is not said and tour.caption.name in PAIRS:
            said = tour.caption
            yield tour
        tour.update(library.playlist.options.shot_seconds * 2)


def rehearse(playlist: Playlist, tell: Callable[[str], None]) -> list[str]:
    """`tell` each caption and each game's best. Gives the faults."""
    with closing(Model(playlist.preferences.pace, durable=False)) as model:
        library = Library(playlist, model, quiet=True)
        library.prepare_games()
        lines: dict[object, str] = {}
        for i, tour in enumerate(shots(model, library)):
            assert tour.piece is not None
            name, headline, detail = tour.caption
            lines.setdefault(tour.piece, f"{tour.piece.item}: {tour.piece.title}")
            # Of a count that runs up, only the last.
            key = tour.piece, name if name == "fill" else i
            lines[key] = f"  {plain(headline)}\n      {plain(detail)}"
        for item in library.games:
            if item not in library.faults:
                piece = library.piece(item, Progress())
                lines[piece] = f"{item}: {piece.title}; the machine's best is {piece.best:,}"
        for line in lines.values():
            tell(line)
        return [*playlist.faults, *(f"{item}: {why}" for item, why in library.faults.items())]
