"""Read a playlist. A fault in an entry costs that entry; any other is an error."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from vrviz import config, preferences, text
from vrviz.demo import wording
from vrviz.demo.wording import Template
from vrviz.displays.room import load_room
from vrviz.preferences import Preferences
from vrviz_engine.errors import InputError
from vrviz_engine.readers import ReadOptions
from vrviz_engine.settings import Settings

ShotName = Literal[
    "table",
    "rivals",
    "concept",
    "rule",
    "exception",
    "fill",
    "fewest",
    "map",
    "tricluster",
    "recommend",
]
DeviceKind = Literal[
    "keyboard", "mouse", "wiimote", "gamepad", "glove", "spacemouse", "controller", "hand"
]
Seconds = Annotated[float, Meta(ge=0.1, le=86400)]
#: How long the machine may look for its best cover, unless an entry says.
SEARCH_SECONDS = 3.0


class Entry(config.Section, frozen=True):
    """One data set, of the tour or to play on."""

    file: str
    title: str | None = None
    credit: str | None = None
    #: What its objects, attributes and conditions are called, in the plural.
    nouns: Annotated[tuple[str, ...], Meta(max_length=3)] = ()
    reading: dict[str, Any] = msgspec.field(default_factory=dict)
    settings: dict[str, Any] = msgspec.field(default_factory=dict)
    #: The objects and the attributes to keep; an empty list keeps all.
    only: tuple[list[str], list[str]] | None = None
    #: New names for the scene, and then for those the words to use in captions.
    names: dict[str, str] = msgspec.field(default_factory=dict)
    words: dict[str, str] = msgspec.field(default_factory=dict)
    shots: tuple[ShotName, ...] = ()
    captions: dict[str, Template] = msgspec.field(default_factory=dict)


class Options(config.Section, frozen=True):
    viewer: dict[str, Any]
    shot_seconds: Seconds
    idle_seconds: Seconds
    countdown_seconds: Annotated[float, Meta(ge=0, le=86400)]
    hang_seconds: Annotated[float, Meta(ge=1, le=86400)]
    operator_key: Annotated[str, Meta(pattern=r"^ctrl\+alt\+(shift\+)?[a-z0-9]$")]
    frames_per_second: Annotated[int, Meta(ge=1, le=120)]
    tour: list[Any]
    games: list[Any]
    captions: dict[str, Template]
    prompts: dict[DeviceKind, tuple[str, str, str]]


@dataclass(frozen=True, eq=False)
class Item:
    """An entry that has been checked as far as can be without its data."""

    #: Such as "tour 2".
    key: str
    entry: Entry
    reading: ReadOptions
    settings: Settings

    def __str__(self) -> str:
        return f"{self.key} ({self.entry.file})"


@dataclass(frozen=True)
class Playlist:
    path: Path
    options: Options
    preferences: Preferences
    tour: tuple[Item, ...]
    games: tuple[Item, ...]
    #: Why each entry that is in neither was left out.
    faults: tuple[str, ...]


def load(path: Path | None = None, windowed: bool = False) -> Playlist:
    shipped = config.shipped("demo/playlist")
    options = config.read([shipped, *([path] if path else [])], Options)
    path = path or shipped
    wording.check_captions(options.captions, str(path))
    for kind, steps in options.prompts.items():
        for step in steps:
            wording.check(step, wording.CONTROLS, f"{path}: prompts.{kind}")
    chosen = _look(options.viewer, windowed, path)
    items: dict[str, list[Item]] = {"tour": [], "game": []}
    faults = []
    for part, entries in zip(items, (options.tour, options.games), strict=True):
        for number, entry in enumerate(entries, 1):
            try:
                items[part].append(_item(f"{part} {number}", entry))
            except InputError as fault:
                faults.append(str(fault))
    if not items["tour"]:
        causes = "\n".join(faults) or "List at least one data set under `tour`."
        raise InputError(f"{path}: there is nothing to tour.\n{causes}")
    tour, games = map(tuple, items.values())
    return Playlist(path.absolute(), options, chosen, tour, games, tuple(faults))


def _look(given: Mapping[str, Any], windowed: bool, path: Path) -> Preferences:
    where = f"{path}: viewer"
    usual = msgspec.to_builtins(preferences.load()) | {"fullscreen": True, "size": (1280, 720)}
    if "walls" in given:
        usual["display"] = "walls"
    chosen = config.convert(usual | dict(given), Preferences, where)
    for key in ("walls", "font"):
        if given.get(key) and (beside := path.absolute().parent / given[key]).is_file():
            chosen = replace(chosen, **{key: str(beside)})
    try:
        text.font_files(chosen.font, bold=False)
        if chosen.display == "walls":
            load_room(chosen.walls)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    if windowed:
        return replace(chosen, fullscreen=False)
    if chosen.fullscreen and chosen.scale is None and chosen.display not in ("walls", "openxr"):
        # To be read from across a room: a screen brings this down to the most that fits.
        return replace(chosen, scale=8)
    return chosen


def _item(key: str, given: Any) -> Item:
    entry = config.convert({"file": given} if isinstance(given, str) else given, Entry, key)
    wording.check_captions(entry.captions, key)
    reading = _keywords(ReadOptions, entry.reading, f"{key}: reading")
    settings = {"time_limit": SEARCH_SECONDS} | _keywords(Settings, entry.settings, key)
    try:
        options = ReadOptions(**reading)
    except (InputError, TypeError, AttributeError) as error:
        raise InputError(f"{key}: reading: {error}") from None
    return Item(key, entry, options, config.convert(settings, Settings, f"{key}: settings"))


def _keywords[T: (Settings, ReadOptions)](
    kind: type[T], given: Mapping[str, Any], where: str
) -> dict[str, Any]:
    """Keys are written as the command line's options are."""
    known = {field.name.replace("_", "-"): field.name for field in fields(kind)}
    if unknown := [key for key in given if key not in known]:
        raise InputError(f"{where}: unknown key `{unknown[0]}`. Use {', '.join(known)}.")
    return {known[key]: value for key, value in given.items()}
