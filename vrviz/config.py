"""YAML settings: the shipped file in `configs/`, overridden key by key by the user's own."""

import os
from pathlib import Path
from typing import Any

import msgspec
import platformdirs
import yaml

from vrviz import resources
from vrviz_engine.errors import InputError


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A mapping in a settings file. A misspelt key is an error, not a silent default."""


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """PyYAML lets a repeated key replace the first, so a copied wall would lose one silently."""

    def __init__(self, stream: Any) -> None:
        super().__init__(stream)
        self._checked: set[yaml.Node] = set()

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        # Only the first time: once merged with others, a mapping may repeat their keys.
        seen = set()
        for key, _ in () if node in self._checked else node.value:
            if (name := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(None, None, f"`{name}` occurs twice", key.start_mark)
            seen.add(name)
        self._checked.add(node)
        super().flatten_mapping(node)


def user_folder() -> Path:
    """Where a person's own settings and calibrations are kept."""
    return Path(os.environ.get("VRVIZ_CONFIG") or platformdirs.user_config_path("vrviz", False))


def state_folder() -> Path:
    """Where journals, logs and the list of recent files are kept."""
    return Path(os.environ.get("VRVIZ_STATE") or platformdirs.user_state_path("vrviz", False))


def shipped(name: str) -> Path:
    return resources.data("configs") / f"{name}.yaml"


def load[Model](name: str, model: type[Model], *overrides: Path) -> Model:
    """Read `configs/<name>.yaml`, then the user's file of that name, then each of `overrides`."""
    own = user_folder() / f"{name}.yaml"
    return read([shipped(name), *([own] if own.exists() else []), *overrides], model)


def read[Model](paths: list[Path], model: type[Model]) -> Model:
    """Lay each file over those before it. Each is checked in turn, so that errors name it."""
    merged: Any = {}
    for path in paths:
        merged = _overlay(merged, _parse(path))
        result = convert(merged, model, path)
    return result


def convert[Model](content: Any, model: type[Model], where: object) -> Model:
    """Check parsed YAML against `model`. An error begins with `where`."""
    try:
        return msgspec.convert(content, model)
    except msgspec.ValidationError as error:
        from vrviz.complaints import in_words

        raise InputError(f"{where}: {in_words(str(error), content, model)}") from None


def _parse(path: Path) -> Any:
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "; indent with spaces, not tabs" * ("cannot start any token" in str(error.problem))
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}{hint}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    return {} if content is None else content


def _overlay(under: Any, over: Any) -> Any:
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: _overlay(under.get(key), value) for key, value in over.items()}
    return over
