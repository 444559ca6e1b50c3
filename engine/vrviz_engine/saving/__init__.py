"""Keep a person's work: saved explorations, and the journal that outlives a crash.

Opening a data file needs none of the rest, so the rest loads on first use.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from vrviz_engine.saving.opening import SUFFIX, is_saved, open_exploration

if TYPE_CHECKING:
    from vrviz_engine.saving.files import load, save
    from vrviz_engine.saving.journal import ConflictError, Journal
    from vrviz_engine.saving.recovery import Recovery, recoverable
else:

    def __getattr__(name: str) -> object:
        homes = {"load": "files", "save": "files", "Journal": "journal"}
        homes |= {"ConflictError": "journal", "Recovery": "recovery", "recoverable": "recovery"}
        if name not in homes:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{homes[name]}"), name)


__all__ = [
    "SUFFIX",
    "ConflictError",
    "Journal",
    "Recovery",
    "is_saved",
    "load",
    "open_exploration",
    "recoverable",
    "save",
]
