"""What the text of a cell can mean: yes, no, missing or a number."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from enum import IntEnum
from functools import lru_cache

from vrviz_engine.readers.cells import NULL

#: A column of numbers with more distinct values than this is cut into bins.
MOST_VALUES = 12

_CROSSES = {"x", "×", "✓", "✔", "✔️", "✅", "☑", "●", "•"}
_YES = {"1", "yes", "true", "ja", "oui", "sí", "sì", "si", "sim", "да", "是"}
_YES |= {"wahr", "vrai", "verdadero", "vero", "waar", "истина"}
_NO = {"0", "no", "false", "nein", "nee", "non", "não", "нет", "否"}
_NO |= {"falsch", "faux", "falso", "onwaar", "ложь"}
_DASHES = {".", "-", "–", "—"}
# A letter is a mark only among its own kind: x and y, or f and m, are two values.
_FAMILIES = (
    (_YES | _CROSSES, _NO | _DASHES),
    (_YES | {"y"}, _NO | {"n"}),
    (_YES | {"t"}, _NO | {"f"}),
    ({"+"}, _DASHES),
)
_STYLES = ({"0", "1"}, {"y", "n"}, {"t", "f"}, _CROSSES | _DASHES | {"+"})
_MARKS = set().union(*(yes | no for yes, no in _FAMILIES))

MISSING = frozenset(
    {NULL, "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# Among numbers and marks these cannot be values either.
_GAPS = {token.lower() for token in MISSING} | _DASHES | {"none", "n.a.", "..", "--"}

_WHOLE = re.compile(r"([01])(?:[.,]0+)?(?:[eE][-+]?0+)?")
_GROUPING = str.maketrans("", "", " '’\u202f")


def _number_form(point: str, thousands: str) -> re.Pattern[str]:
    # A leading zero or over 15 digits make a code, which stays text.
    whole = rf"(?:0|[1-9][0-9]{{0,14}}|[1-9][0-9]{{0,2}}(?:[{thousands} '’\u202f][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{point}][0-9]*)?|[{point}][0-9]+)(?:[eE][-+]?[0-9]{{1,3}})?"
    return re.compile(rf"[-+−]?(?:{digits}|[iI]nf(?:inity)?)")


_FORMS = {".": _number_form(".", ","), ",": _number_form(",", ".")}
_MEASURE = re.compile(r"([$€£¥]?) ?([-+−]?[0-9][0-9.,' ]*?) ?([%$€£¥]|°[CF]?|(?<= )[^\W\d]{1,4}|)")


class Kind(IntEnum):
    EMPTY = 0
    MISSING = 1
    MARK = 2
    INTEGER = 3
    DECIMAL = 4
    TEXT = 5


def kind_of(word: str) -> Kind:
    if not word:
        return Kind.EMPTY
    if word in MISSING:
        return Kind.MISSING
    if _folded(word) in _MARKS:
        return Kind.MARK
    if word.lstrip("-").removesuffix(".0").isdecimal():
        return Kind.INTEGER
    return Kind.DECIMAL if is_number(word) else Kind.TEXT


@lru_cache(1024)
def _folded(word: str) -> str:
    word = unicodedata.normalize("NFKC", word)  # East Asian keyboards type wide digits.
    whole = _WHOLE.fullmatch(word)
    return whole[1] if whole else word.lower()


def style_of(mark: str) -> int:
    """Marks that one person would use together, such as y and n, have the same style."""
    folded = _folded(mark)
    return next((at for at, style in enumerate(_STYLES) if folded in style), len(_STYLES))


def is_gap(word: str) -> bool:
    return word.lower() in _GAPS


def is_number(word: str) -> bool:
    return bool(_FORMS["."].fullmatch(word) or _FORMS[","].fullmatch(word))


def answers(words: Collection[str]) -> dict[str, bool | None] | None:
    """Each word as yes, no or missing, if all are marks of one family.

    >>> answers(["Y", "n", "?"]), answers(["x", "y"])
    ({'Y': True, 'n': False, '?': None}, None)
    """
    for yes, no in _FAMILIES:
        marks: dict[str, bool | None] = {}
        for word in words:
            mark = _folded(word)
            if mark in yes or mark in no:
                marks[word] = mark in yes
            elif mark in _GAPS and mark != "none":
                marks[word] = None
            else:
                break
        else:
            return marks
    return None


def numbers(words: Sequence[str], point: str) -> list[float] | None:
    """The words as numbers with this decimal point, if they all are.

    >>> numbers(["1.234,5", "−2"], ","), numbers(["1.234,5"], "."), numbers(["007"], ".")
    ([1234.5, -2.0], None, None)
    """
    if not all(map(_FORMS[point].fullmatch, words)):
        return None
    table = _GROUPING | str.maketrans({"−": "-", point: ".", ",."[point == ","]: None})
    return [float(word.translate(table)) for word in words]


def without_unit(words: Sequence[str]) -> Sequence[str]:
    """Strip a currency or unit that all the words share.

    >>> without_unit(["5 kg", "7.5 kg"]), without_unit(["5 kg", "70 g"])
    (['5', '7.5'], ['5 kg', '70 g'])
    """
    if not words or is_number(words[0]) or not _MEASURE.fullmatch(words[0][:50]):
        return words
    parts = [match for word in words if len(word) < 50 and (match := _MEASURE.fullmatch(word))]
    if len(parts) < len(words) or len({(match[1], match[3]) for match in parts}) > 1:
        return words
    return [match[2] for match in parts]
