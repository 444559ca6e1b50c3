"""Tidy, order and number the names of objects and attributes."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_DIGITS = re.compile(r"([0-9]+)")


def clean(text: str) -> str:
    """Remove differences that nobody can see: outer blanks, and how an accent is stored."""
    if not text.isascii():
        # Half a surrogate pair, from a Python caller, could be neither shown nor saved.
        text = text.encode(errors="backslashreplace").decode()
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").strip("\ufeff\u200b")
    return text.strip("\0\x1a").strip()


def natural(name: str) -> tuple[str, str]:
    """A sort key that puts 2 before 10, and ignores case first.

    >>> sorted(["b10", "B2", "a", "10", "9"], key=natural)
    ['9', '10', 'a', 'B2', 'b10']
    """
    parts = _DIGITS.split(name.casefold())
    for place in range(1, len(parts), 2):
        digits = parts[place].lstrip("0")
        parts[place] = f"\0{chr(len(digits))}{digits}"
    return "".join(parts), name


def counted(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def distinct(names: Sequence[str]) -> tuple[list[str], int]:
    """Number the repeats of a name, and count them.

    >>> distinct(["frog", "frog", "frog (2)"])
    (['frog', 'frog (3)', 'frog (2)'], 1)
    """
    taken = set(names)
    repeats = len(names) - len(taken)
    result = list(names)
    last: dict[str, int] = {}
    for place, name in enumerate(names if repeats else ()):
        number = last.get(name, 0) + 1
        if number > 1:
            while f"{name} ({number})" in taken:
                number += 1
            result[place] = f"{name} ({number})"
        last[name] = number
    return result, repeats


def lookalikes(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of names that may be one name typed twice.

    >>> lookalikes(["Tea", "jam", "tea", "jam.", "a", "A"])
    [('Tea', 'tea'), ('jam', 'jam.')]
    """
    first: dict[str, str] = {}
    pairs = []
    for name in names:
        key = unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
        if len(key) > 1 and (earlier := first.setdefault(key, name)) != name:
            pairs.append((earlier, name))
    return pairs


def quoted(text: str) -> str:
    """A person's text inside a message: short, and on one line."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(texts: Iterable[str], most: int = 6) -> str:
    items = list(texts)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def plural(count: int, noun: str) -> str:
    """
    >>> plural(1, "cross"), plural(1200, "cross"), plural(2, "rule")
    ('1 cross', '1,200 crosses', '2 rules')
    """
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith(('s', 'ch')) else 's'}"
