"""Cut a long name to fit a label, keeping what tells most."""

import re

#: The forms that scaling gives: `5≤depth<20`, `depth≥20` and `colour=red`.
_BIN = re.compile(r"([-0-9][^≤]{0,30}≤)?(.+)([<≥][-0-9][^<≥]{0,30})", re.DOTALL)
_VALUE = re.compile(r"()(.+)(=[^=]*)", re.DOTALL)
#: With less room than this, the end of a phrase is too short to be read.
_ROOMY = 24


def clip(name: str, limit: int) -> str:
    """A column gives way before its value, and no part of a number is shown as if it were one.

    >>> clip("How satisfied are you?=Very dissatisfied", 24), clip("Plan=Enterprise", 13)
    ('How s…=Very dissatisfied', 'P…=Enterprise')
    >>> clip("Employees≥1834", 13), clip("9465.42≤Annual spend<16362.18", 13)
    ('Employe…≥1834', 'Annual spend…')
    >>> clip("Has a support contract", 14), clip("Meeting room number 12", 14)
    ('Has a support…', 'Meeting…er 12')
    """
    if len(name) <= limit:
        return name
    binned = _BIN.fullmatch(name)
    if parts := binned or _VALUE.fullmatch(name):
        low, column, high = parts.groups("")
        if (room := limit - len(low + high)) >= (4 if binned else 1):
            return low + _cut(column, room, room >= _ROOMY) + high
        if binned:
            return _cut(f"{column}…", limit, False)
    phrase = " " in name and not parts and not name[-1].isdigit()
    return _cut(name, limit, limit >= _ROOMY or not phrase)


def _cut(name: str, limit: int, keep_end: bool) -> str:
    if len(name) <= limit:
        return name
    tail = limit * 2 // 5 * keep_end
    return f"{name[: limit - tail - 1].rstrip()}…{name[len(name) - tail :].lstrip()}"
