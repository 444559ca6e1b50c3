"""Results that leave the viewer: tables, figures and a report.

`export` loads on first use, so that the command line can list the contents without numpy.
"""

from typing import TYPE_CHECKING

from vrviz_engine.exports.contents import CONTENTS, HOLDS, ExistsError, offered, targets
from vrviz_engine.lazy import on_first_use

if TYPE_CHECKING:
    from vrviz_engine.exports.files import export
else:
    __getattr__ = on_first_use(__name__, {".files": "export"})

__all__ = ["CONTENTS", "HOLDS", "ExistsError", "export", "offered", "targets"]
