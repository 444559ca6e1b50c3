"""How long work reports on itself and is told to stop."""

from __future__ import annotations

import numpy as np

from vrviz_engine.errors import CancelledError


class Progress:
    """Shared between the thread that works and one that watches or cancels."""

    def __init__(self) -> None:
        self.stage = ""
        self.fraction: float | None = None
        # An array, so that a kernel running without the GIL can poll it.
        self.flag = np.zeros(1, np.uint8)

    def cancel(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        """Raise `CancelledError` once `cancel` has been called."""
        if self.flag[0]:
            raise CancelledError("cancelled")

    def report(self, stage: str, fraction: float | None = None) -> None:
        """Say what is being done, and stop here if cancelled."""
        self.stage, self.fraction = stage, fraction
        self.check()
