"""Names that a package offers, but imports only on first use, for the sake of a quick start."""

from collections.abc import Callable
from importlib import import_module


def on_first_use(package: str, homes: dict[str, str]) -> Callable[[str], object]:
    """A `__getattr__` for `package`. `homes` gives each module's names, apart by blanks."""

    def find(name: str) -> object:
        for home, names in homes.items():
            if name in names.split():
                return getattr(import_module(home, package), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
