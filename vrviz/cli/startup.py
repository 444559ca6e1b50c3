"""Start quickly: most commands take longer to load than to run."""

from collections.abc import Callable
from typing import Any, get_args

import typer

_EXPECTED: dict[object, str] = {int: "a whole number", float: "a number"}


def convert_plainly(parameter: Any, annotation: Any) -> None:
    """Spare a parameter of a plain type typer's validation, which imports all of pydantic."""
    kind = get_args(annotation)[0] if hasattr(annotation, "__metadata__") else annotation
    kind = next((k for k in (str, int, float, bool, list[str]) if kind in (k, k | None)), None)
    limits = (getattr(parameter, name, None) for name in ("min", "max", "callback"))
    if kind is None or any(limit is not None for limit in limits):
        return
    validate: Callable[[Any, Any], Any] = parameter.process_value

    def process_value(context: Any, value: Any) -> Any:
        if value is None and parameter.required:
            return validate(context, value)
        try:
            return None if value is None else kind(value)
        except ValueError:
            message = f"{value!r} is not {_EXPECTED[kind]}"
            raise typer.BadParameter(message, context, parameter) from None

    parameter.process_value = process_value
