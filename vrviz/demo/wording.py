"""Fill the playlist's templates. A value is never read as a template, and nothing is evaluated."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from vrviz import text
from vrviz_engine.errors import InputError

Template = str | tuple[str, str]

_PLACEHOLDER = re.compile(r"\{([a-z]+)(?:\|([^{}|]*)\|([^{}|]*))?\}")
#: What every caption may say of its data set.
GENERAL = ("title", "objects", "attributes", "total", "width", "facts")
CONTROLS = ("left", "right", "select", "accept", "back")
_GROUP = ("count", "members", "traits")
_SCORE = ("cones", "best", *CONTROLS)
#: The captions of two lines, then those of one, with the placeholders of each.
PAIRS: dict[str, tuple[str, ...]] = {
    "table": (),
    "rivals": ("cones",),
    "concept": _GROUP,
    "rule": ("count", "premise", "conclusion"),
    "exception": ("count", "premise", "conclusion", "kept", "broken", "exceptions"),
    "fill": ("cones", "share"),
    "fewest": ("best", "bound"),
    "map": ("clusters",),
    "tricluster": (*_GROUP, "kinds", "conditions", "places", "present", "possible"),
    "recommend": ("user", "suggestion"),
}
#: These belong to no data set.
PLAIN_PAIRS = ("waiting", "closed")
LINES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("invitation", "comma", "and", "you", "machine"), ()),
    **dict.fromkeys(("take", "undo", "restart", "reveal", "replay"), ()),
    **dict.fromkeys(("more", "more-traits"), ("more",)),
    **dict.fromkeys(("goal", "lost", "tied", "won", "outcome", "answer", "again"), _SCORE),
    "choice": _GROUP,
    "countdown": ("seconds",),
}
#: Characters of one name in a caption.
NAME = 60


class Span(NamedTuple):
    text: str
    #: Whether it comes from the data, and so is drawn to stand out.
    filled: bool


Line = tuple[Span, ...]


class Caption(NamedTuple):
    #: Its template's name.
    name: str
    headline: Line
    detail: Line


SILENCE = Caption("", (), ())


def plain(line: Line) -> str:
    return "".join(span.text for span in line)


def check(template: str, known: Collection[str], where: str) -> None:
    unknown = (match[0] for match in _PLACEHOLDER.finditer(template) if match[1] not in known)
    stray = re.search(r"\{[^}]{0,30}\}?|\}", _PLACEHOLDER.sub("", template))
    if wrong := next(unknown, stray and stray[0]):
        choices = ", ".join(f"{{{name}}}" for name in known)
        remedy = f"Use {choices}." if known else "It takes none."
        raise InputError(f"{where}: {wrong} is no placeholder here. {remedy}")


def check_captions(captions: Mapping[str, Template], where: str) -> None:
    pairs = {name: (*own, *GENERAL) for name, own in PAIRS.items()}
    pairs |= dict.fromkeys(PLAIN_PAIRS, ())
    for name, template in captions.items():
        place = f"{where}: captions.{name}"
        if name not in pairs and name not in LINES:
            raise InputError(f"{place}: there is no such caption. Use {', '.join(pairs | LINES)}.")
        if isinstance(template, str) == (name in pairs):
            wanted = "a list of a headline and a second line" if name in pairs else "one line"
            raise InputError(f"{place}: give {wanted}.")
        for line in [template] if isinstance(template, str) else template:
            check(line, (pairs | LINES)[name], place)


def fill(template: str, values: Mapping[str, str | int]) -> Line:
    """
    >>> plain(fill("{n} {n|cone|cones} of {who}", {"n": 1200, "who": "{n}"}))
    '1,200 cones of {n}'
    """
    spans, done = [], 0
    for match in _PLACEHOLDER.finditer(template):
        value = values[match[1]]
        spans.append(Span(template[done : match.start()], False))
        if match[2] is not None:
            spans.append(Span(match[2] if value == 1 else match[3], False))
        elif isinstance(value, int):
            spans.append(Span(f"{value:,}", True))
        else:
            spans.append(Span(value, match[1] not in GENERAL))
        done = match.end()
    return tuple(span for span in (*spans, Span(template[done:], False)) if span.text)


class Wording:
    """Checked templates, with the `words` for names and the `general` values of one data set."""

    def __init__(
        self,
        captions: Mapping[str, Template],
        words: Mapping[str, str] | None = None,
        general: Mapping[str, str | int] | None = None,
    ) -> None:
        self._captions, self._words, self._general = captions, words or {}, general or {}

    def caption(self, name: str, /, **values: str | int) -> Caption:
        headline, detail = (
            fill(line, {**self._general, **values}) for line in self._captions[name]
        )
        return Caption(name, headline, detail)

    def line(self, name: str, /, **values: str | int) -> Line:
        return fill(str(self._captions[name]), values)

    def say(self, name: str, /, **values: str | int) -> str:
        return plain(self.line(name, **values))

    def name(self, name: str) -> str:
        return self._words.get(name) or text.clip(name, NAME)

    def listed(
        self, names: Sequence[str], members: Sequence[int], most: int = 4, rest: str = "more"
    ) -> str:
        """At most `most` items, the last of which may say how many are left out."""
        shown = members if len(members) <= most else members[: most - 1]
        items = [self.name(names[member]) for member in shown]
        if len(shown) < len(members):
            items.append(self.say(rest, more=len(members) - len(shown)))
        return self.say("and").join(filter(None, (self.say("comma").join(items[:-1]), *items[-1:])))
