"""Read people's files and arrays as formal contexts.

Names load on first use, so that the command line can import `ReadOptions` without numpy.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from vrviz_engine.readers.options import LAYOUTS, SUFFIXES, Cut, Layout, ReadOptions, parse_cut

if TYPE_CHECKING:
    from vrviz_engine.readers.dataset import ColumnUse, Dataset, Reading
    from vrviz_engine.readers.files import read
    from vrviz_engine.readers.memory import from_data
    from vrviz_engine.readers.previews import Preview, preview

__all__ = [
    "LAYOUTS",
    "SUFFIXES",
    "ColumnUse",
    "Cut",
    "Dataset",
    "Layout",
    "Preview",
    "ReadOptions",
    "Reading",
    "from_data",
    "parse_cut",
    "preview",
    "read",
]

_HOMES = {
    "ColumnUse": "dataset",
    "Dataset": "dataset",
    "Reading": "dataset",
    "read": "files",
    "from_data": "memory",
    "Preview": "previews",
    "preview": "previews",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
