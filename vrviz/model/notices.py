"""Short messages to the person, which go away by themselves."""

from dataclasses import dataclass

MOST = 3


@dataclass(frozen=True)
class Notice:
    text: str
    warning: bool
    until: float


class Notices:
    def __init__(self) -> None:
        self.shown: tuple[Notice, ...] = ()
        self._now = 0.0

    def say(self, text: str, warning: bool = False) -> None:
        # Long enough to read twice.
        notice = Notice(text, warning, self._now + (6 if warning else 3) + len(text) / 20)
        self.shown = (*(old for old in self.shown if old.text != text), notice)[-MOST:]

    def warn(self, text: str) -> None:
        self.say(text, warning=True)

    def update(self, seconds: float) -> None:
        self._now += seconds
        if any(notice.until < self._now for notice in self.shown):
            self.shown = tuple(notice for notice in self.shown if notice.until >= self._now)
