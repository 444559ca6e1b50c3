"""Say what is wrong in a settings file in terms of its keys, not of msgspec's JSON."""

import copy
import difflib
import re
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.inspect import EnumType, StructType, type_info

_STEP = re.compile(r"\[\.\.\.\]|\[\d+\]|\.[\w-]+")
_SOME_KEY = "[...]"
_WORDS = {
    "Object contains unknown field": "unknown key",
    "Object missing required field": "missing key",
    "Invalid enum value": "unknown name",
    "Expected": "expected",
}
_TYPES = {
    "object": "keys",
    "array": "a list",
    "str": "text",
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "null": "null",
}
_TYPE = re.compile(r"(?<=expected )`([a-z |]+)`|(?<=got )`([a-z]+)`")


def nearest(name: object, known: Mapping[str, str]) -> str:
    """Advice on a name that is not known. Each known one comes with what else it is called.

    >>> nearest("lb", {"b": "B", "left-shoulder": "LB"}), nearest("q", {"a": "", "b": ""})
    ('did you mean `left-shoulder`?', 'choose from a, b')
    """
    keys = {label.lower(): key for key, label in known.items()} | {key: key for key in known}
    near = difflib.get_close_matches(str(name).lower(), keys, 1, 0.75)
    return f"did you mean `{keys[near[0]]}`?" if near else f"choose from {', '.join(known)}"


def in_words(message: str, content: Any, model: type) -> str:
    """`message` is msgspec's reason to refuse `content` as a `model`."""
    cause, _, path = message.partition(" - at ")
    place, value, kind = _follow(_STEP.findall(path), message, content, model)
    for theirs, ours in _WORDS.items():
        cause = cause.replace(theirs, ours)
    cause = _TYPE.sub(
        lambda match: " or ".join(_TYPES.get(n, n) for n in (match[1] or match[2]).split(" | ")),
        cause,
    )
    if path.startswith("`key`") and "expected text" in cause:
        cause = "each key must be text; put a number in quotes"
    elif cause.startswith("unknown key") and isinstance(kind, StructType):
        keys = {field.encode_name: "" for field in kind.fields}
        cause += f"; {nearest(cause.split('`')[1], keys)}"
    elif cause.startswith("unknown name") and (names := _names(kind)):
        cause += f"; {nearest(cause.partition('name ')[2][1:-1], names)}"
    elif cause.endswith("got text"):
        cause += f" ({str(value)[:40]!r})"
    elif isinstance(value, list) and len(value) > 2 and "of length" in cause:
        cause += "; write decimals with a point, and commas only between items"
    return f"{place}: {cause}" if place else cause


def _names(kind: object) -> dict[str, str]:
    """What a value of this type, or a key of this mapping, may be."""
    kind = getattr(kind, "key_type", kind)
    kinds = getattr(kind, "types", [kind])
    return {
        str(name): ""
        for each in kinds
        for name in (each.cls if isinstance(each, EnumType) else getattr(each, "values", ()))
    }


def _follow(steps: list[str], message: str, content: Any, model: type) -> tuple[str, Any, object]:
    """The keys that `steps` stand for, and the value and type at their end."""
    value = content = copy.deepcopy(content)
    kind: object = type_info(model)
    place = ""
    for step in steps:
        key: Any = step[1:]
        if step == _SOME_KEY:
            # msgspec does not say which. It is the one without which the complaint changes.
            while value and _complaint(content, model) == message:
                key, own = value.popitem()
            value[key], step = own, f".{key}"
        elif step.startswith("["):
            key = int(step[1:-1])
        inner = {field.encode_name: field.type for field in getattr(kind, "fields", ())}
        place, value, kind = place + step, value[key], getattr(kind, "value_type", inner.get(key))
    return place.removeprefix("."), value, kind


def _complaint(content: Any, model: type) -> str | None:
    try:
        msgspec.convert(content, model)
    except msgspec.ValidationError as error:
        return str(error)
    return None
