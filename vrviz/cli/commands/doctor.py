"""`vrviz doctor`: the display and the devices, each with a remedy."""

import contextlib
import json
import math
import shutil
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vrviz.cli.output import Printer, note, plain
from vrviz.cli.registry import command
from vrviz_engine.errors import InputError

if TYPE_CHECKING:
    from vrviz.doctor.checks import Check
    from vrviz.inputs.events import Event

CANNOT_RUN = 2
_INDENT = 17


@command
def doctor(
    watch: Annotated[bool, typer.Option("--watch", help="Show live values until Ctrl-C.")] = False,
    calibrate: Annotated[
        bool, typer.Option("--calibrate", help="Watch, and calibrate each glove anew.")
    ] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Watch, and save the raw reports.")
    ] = None,
    duration: Annotated[
        float | None, typer.Option(metavar="SECONDS", min=0, help="Watch for this long.")
    ] = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Print what a recording does.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON; of events, one to a line.")
    ] = False,
) -> None:
    """Check the display, settings and devices, and say how to put each right."""
    watching = watch or calibrate or record is not None or duration is not None
    if replay and watching:
        raise InputError("--replay reads a file and no device. Leave out the options that watch.")
    if replay:
        from vrviz.inputs.devices import load_settings, recording

        event = None
        for seconds, event in recording.replay(replay, load_settings()):
            _print_event(seconds, event, as_json)
        if event is None:
            note(f"{replay}: no device reported anything while this was recorded.")
    elif watching:
        _watch(record, math.inf if duration is None else duration, calibrate, as_json)
    elif not _examine(as_json):
        raise typer.Exit(CANNOT_RUN)


def _examine(as_json: bool) -> bool:
    from vrviz.doctor import checks
    from vrviz.inputs.devices import Devices

    settings, loaded = checks.settings()
    system = {"display": checks.display(), "settings": settings, "sound": checks.sound()}
    system["openxr"] = checks.headset()
    devices = []
    if loaded:
        with contextlib.closing(Devices(loaded)) as hub:
            devices = checks.devices(hub)
    ok = system["display"].ok and settings.ok
    if as_json:
        facts = {"ok": ok} | {key: asdict(check) for key, check in system.items()}
        Printer(json=True).print(facts, "devices", map(asdict, devices))
    else:
        for check in *system.values(), *devices:
            _print_check(check, needed=check in (system["display"], settings))
        print(
            "\nThe viewer can run." if ok else "\nThe viewer cannot run: see the lines marked NO."
        )
    return ok


def _print_check(check: Check, needed: bool) -> None:
    # Lines after a remedy's first are to be copied, so they stay whole.
    advice, *commands = check.remedy.split("\n")
    width = max(40, shutil.get_terminal_size().columns - _INDENT)
    wrapped = textwrap.wrap(advice, width, break_long_words=False, break_on_hyphens=False)
    first, *rest = *check.state.split("\n"), *wrapped, *(f"  {line}" for line in commands)
    mark = "ok" if check.ok else "NO" if needed else "--"
    print(f"{mark}  {check.name}".ljust(_INDENT) + plain(first))
    for line in rest:
        print(" " * _INDENT + plain(line))


def _watch(record: Path | None, duration: float, calibrate: bool, as_json: bool) -> None:
    from vrviz.doctor.watch import dashboard, follow
    from vrviz.inputs.devices import Devices

    with contextlib.closing(Devices(record=record)) as hub, contextlib.suppress(KeyboardInterrupt):
        note("Watching the devices. Ctrl-C ends it.")
        if sys.stdout.isatty() and not as_json:
            with dashboard(hub, plain) as draw:
                for _, events in follow(hub, duration, calibrate):
                    draw(events)
        else:
            for seconds, events in follow(hub, duration, calibrate):
                for event in events:
                    _print_event(seconds, event, as_json)
                sys.stdout.flush()
    if record:
        note(f"Recorded in {record}. To read it: vrviz doctor --replay {record}")


def _print_event(seconds: float, event: Event, as_json: bool) -> None:
    from vrviz.doctor import live

    if as_json:
        print(json.dumps(live.as_json(seconds, event)))
    else:
        print(f"{seconds:8.3f}  {plain(live.in_words(event))}")
