"""Read people's files and arrays as formal contexts.

Names load on first use, so that the command line can import `ReadOptions` without numpy.
"""

from typing import TYPE_CHECKING

from vrviz_engine.lazy import on_first_use
from vrviz_engine.readers.options import LAYOUTS, SUFFIXES, Cut, Layout, ReadOptions, parse_cut

if TYPE_CHECKING:
    from vrviz_engine.readers.dataset import ColumnUse, Dataset, Reading
    from vrviz_engine.readers.files import read
    from vrviz_engine.readers.memory import from_data
    from vrviz_engine.readers.previews import Preview, preview
else:
    __getattr__ = on_first_use(
        __name__,
        {
            ".dataset": "ColumnUse Dataset Reading",
            ".files": "read",
            ".memory": "from_data",
            ".previews": "Preview preview",
        },
    )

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
