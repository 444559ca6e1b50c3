"""Somewhere to write, even when neither the install nor the home folder can be written to."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

import platformdirs

from vrviz import config


def writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def _numba_folders() -> Iterator[Path]:
    """Where numba would keep compiled kernels, in its own order. With none, importing fails."""
    if own := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(own)
    if (engine := find_spec("vrviz_engine")) and engine.origin:
        yield Path(engine.origin).parent / "__pycache__"
    yield platformdirs.user_cache_path("numba", False)


@contextmanager
def provided() -> Iterator[Path]:
    """The folder for logs. Enter before numba is imported.

    What has nowhere else to go goes to a private temporary folder: a cached kernel is code, so
    it must not lie where another user could plant one.
    """
    with ExitStack() as stack:

        def spare() -> str:
            return stack.enter_context(tempfile.TemporaryDirectory(prefix="vrviz-"))

        if "numba" not in sys.modules and not any(map(writable, _numba_folders())):
            os.environ["NUMBA_CACHE_DIR"] = spare()
        yield config.state_folder() if writable(config.state_folder()) else Path(spare())
