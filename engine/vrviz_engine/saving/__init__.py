"""Keep a person's work: saved explorations, and the journal that outlives a crash.

Opening a data file needs none of the rest, so the rest loads on first use.
"""

from typing import TYPE_CHECKING

from vrviz_engine.lazy import on_first_use
from vrviz_engine.saving.opening import SUFFIX, is_saved, open_exploration

if TYPE_CHECKING:
    from vrviz_engine.saving.files import load, save
    from vrviz_engine.saving.journal import ConflictError, Journal
    from vrviz_engine.saving.recovery import Recovery, recoverable
else:
    __getattr__ = on_first_use(
        __name__,
        {
            ".files": "load save",
            ".journal": "ConflictError Journal",
            ".recovery": "Recovery recoverable",
        },
    )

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
