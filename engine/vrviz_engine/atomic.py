"""Write a file whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from vrviz_engine.errors import InputError

_REMEDIES = {
    errno.ENOSPC: "Free some space, or choose another disk",
    errno.EDQUOT: "Free some space, or choose another disk",
    errno.ENOENT: "Create the folder first, or choose another",
    errno.EISDIR: "Give the name of a file",
}


@contextmanager
def write_atomically(path: str | Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path`, durably, once the block ends without an error.

    Until then the old file is untouched. A failure to write is an `InputError`.
    """
    try:
        target = Path(path)
        if target.exists() and not target.is_file():
            # A pipe or a device cannot be replaced, and holds nothing to lose.
            with target.open("wb") as stream:
                yield stream
        else:
            with _replacing(Path(os.path.realpath(target))) as stream:
                yield stream
    except OSError as error:
        raise unwritten(path, error) from None


def unwritten(path: str | Path, error: OSError) -> InputError:
    remedy = _REMEDIES.get(error.errno or 0, "Check the permissions, or choose another place")
    return InputError(f"{path}: it could not be written ({error.strerror or error}). {remedy}.")


def sync_folder(folder: Path) -> None:
    """Make new names durable. Windows and some network disks cannot, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    if mode is not None and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if mode is not None:
                with suppress(OSError):  # A FAT disk has no permissions to keep.
                    draft.chmod(mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(target.parent)
