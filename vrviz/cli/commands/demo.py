"""`vrviz demo`: an installation."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vrviz.cli.output import note, plain
from vrviz.cli.registry import command
from vrviz.cli.work import working
from vrviz_engine.errors import InputError

if TYPE_CHECKING:
    from vrviz.demo.playlist import Playlist

FILMS = (".mp4", ".gif")


@command
def demo(
    playlist: Annotated[
        Path | None,
        typer.Argument(metavar="PLAYLIST", help="A YAML file. Default: the shipped one."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Try every entry, print its captions, and exit.")
    ] = False,
    duration: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="End the run, or the film, after this.")
    ] = None,
    windowed: Annotated[
        bool, typer.Option("--windowed", help="In a window that can be closed, to try it out.")
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="OUT.mp4", help="Render the tour as .mp4 or .gif.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --record replace a file.")] = False,
) -> None:
    """Run an exhibit that tours by itself, lets visitors play, and stays up."""
    if duration is not None and not 0 < duration < math.inf:
        raise InputError(f"--duration {duration:g}: give some seconds above 0")
    if record is not None:
        if check:
            raise InputError("--check and --record do different jobs: give one of them")
        if record.suffix.lower() not in FILMS:
            raise InputError(f"{record}: a film's name must end in {' or '.join(FILMS)}")
        if record.exists() and not force:
            raise InputError(f"{record}: it is already there. Give --force to replace it.")

    from vrviz.demo import folders
    from vrviz.demo.playlist import load

    with folders.provided() as folder:
        chosen = load(playlist)
        if check:
            _check(chosen)
        elif record is not None:
            _record(chosen, record, duration)
        else:
            _supervise(chosen, windowed, duration, folder / "exhibit.log")


def _check(playlist: Playlist) -> None:
    from vrviz.demo.rehearsal import rehearse

    faults = rehearse(playlist, lambda lines: print(*map(plain, lines.split("\n")), sep="\n"))
    if faults:
        raise InputError("\n  ".join([f"{playlist.path}: these would be skipped:", *faults]))
    note(f"{playlist.path}: ready")


def _record(playlist: Playlist, path: Path, duration: float | None) -> None:
    for fault in playlist.faults:
        note(f"Skipped {fault}")
    with working() as progress:
        from vrviz.demo.recording import record

        seconds = record(playlist, path, duration, progress)
    note(f"Saved {path.absolute()}, {seconds:.0f} s")


def _supervise(playlist: Playlist, windowed: bool, duration: float | None, log: Path) -> None:
    from vrviz.demo.process import Orders
    from vrviz.demo.supervisor import Start, Supervisor, logging_to

    def viewer(start: Start) -> list[str]:
        return Orders(str(playlist.path), windowed, duration is not None, str(log), start).command()

    note(f"{playlist.options.operator_key} opens the operator's panel. The log is {log}")
    with logging_to(log):
        status = Supervisor(viewer, playlist.options.hang_seconds, duration).run()
    raise typer.Exit(status)
