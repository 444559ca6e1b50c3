"""One journal's files: the data, written once; the log, added to; and the lock of its owner."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from msgspec import Struct

from vrviz_engine.atomic import sync_folder
from vrviz_engine.saving.container import write_member


class Slot:
    def __init__(self, stem: Path) -> None:
        self.data, self.log, self._lock_file = map(stem.with_suffix, (".data", ".log", ".lock"))
        # The system frees it when its process dies. Any thread may release it.
        self._lock = FileLock(self._lock_file, thread_local=False, blocking=False)

    def take(self) -> None:
        """Become the owner. `TimeoutError` if a live process is."""
        # A lock whose file was deleted keeps nobody out.
        if not self._lock_file.exists():
            self._lock.release()
        if not self._lock.is_locked:
            self._lock.acquire()

    def append(self, lines: Iterable[Struct], length: int) -> int:
        """Add to the log's first `length` bytes, durably, and return its new length."""
        with self.log.open("ab") as stream:
            stream.truncate(length)
            write_member(lines, stream)
            stream.flush()
            os.fsync(stream.fileno())
        if not length:
            sync_folder(self.log.parent)
        return self.log.stat().st_size

    def release(self) -> None:
        """Stop being the owner. Without a log, nothing is worth keeping."""
        if not self._lock.is_locked:
            return
        spent = not self.log.exists()
        self._lock.release()
        if spent:
            drafts = self.data.parent.glob(f".{self.data.name}.*")
            for path in (self.data, *drafts, self._lock_file):
                with suppress(OSError):
                    path.unlink()
