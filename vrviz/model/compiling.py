"""Know when numba is compiling, which on the very first run takes a while."""

from numba.core import event


class Compiling(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._depth = 0
        event.register("numba:compile", self)

    def __bool__(self) -> bool:
        return self._depth > 0

    def on_start(self, _: object) -> None:
        self._depth += 1

    def on_end(self, _: object) -> None:
        self._depth = max(self._depth - 1, 0)

    def close(self) -> None:
        event.unregister("numba:compile", self)
