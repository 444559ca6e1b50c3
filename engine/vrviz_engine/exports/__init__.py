"""Results that leave the viewer: tables, figures and a report.

`export` loads on first use, so that the command line can list the contents without numpy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from vrviz_engine.exports.contents import CONTENTS, HOLDS, ExistsError, offered, targets

if TYPE_CHECKING:
    from vrviz_engine.exports.files import export
else:

    def __getattr__(name: str) -> object:
        if name != "export":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from vrviz_engine.exports.files import export

        return export


__all__ = ["CONTENTS", "HOLDS", "ExistsError", "export", "offered", "targets"]
