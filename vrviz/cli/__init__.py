"""The `vrviz` command. `commands/__init__.py` says how to add to it."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from vrviz.cli.output import note
from vrviz.cli.registry import dispatch
from vrviz_engine.errors import CancelledError, VrvizError

BAD_INPUT = 2
INTERRUPTED = 130


def run(arguments: Sequence[str]) -> int:
    """Carry out a command line and return its exit status."""
    try:
        status = dispatch(list(arguments))
        sys.stdout.flush()
    except CancelledError, KeyboardInterrupt:
        note("vrviz: cancelled")
        return INTERRUPTED
    except VrvizError as error:
        note(f"vrviz: {error}")
        return BAD_INPUT
    except MemoryError:
        note("vrviz: out of memory. Use a smaller file, or options that keep fewer results.")
        return BAD_INPUT
    except OSError as error:
        # Readers and writers explain their own failures; standard output is what is left.
        if error.filename is not None or error.strerror is None:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 0
        note(f"vrviz: {error.strerror}")
        return BAD_INPUT
    return status


def main() -> NoReturn:
    # numpy's idle threads would otherwise spin for a while after they are started.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    for stream in sys.stdout, sys.stderr:
        # A console that lacks a name's script shows its code points instead.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    # The process is ending: collecting its objects one by one would only delay that.
    gc.freeze()
    sys.exit(status)
