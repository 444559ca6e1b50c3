"""Carry out actions. Parts of the viewer add their own, and an exhibit takes some away."""

from collections.abc import Callable, Sequence
from typing import Any

from vrviz.actions import Action
from vrviz.api.opening import changed
from vrviz.control.menu import Menu
from vrviz.inputs.events import Cue, Input
from vrviz.model.model import Model
from vrviz.model.study import Study
from vrviz.model.table import Tab
from vrviz_engine.errors import CommandError, VrvizError
from vrviz_engine.session import commands
from vrviz_engine.session.snapshot import Status


class Controller:
    def __init__(self, model: Model, inputs: Sequence[Input]) -> None:
        self.model, self.inputs = model, inputs
        #: A handler that does not apply raises `CommandError`, saying why.
        self.handlers: dict[Action, Callable[[], object]] = {}
        self.menu: Menu | None = None
        #: Deeds for the start of the next frame: those that draw cannot be done within a panel.
        self.waiting: list[Callable[[], object]] = []

    @property
    def study(self) -> Study:
        if self.model.study is None:
            raise CommandError("Nothing is open yet.")
        return self.model.study

    def perform(self, action: Action) -> None:
        if handler := self.handlers.get(action):
            self.attempt(handler)

    def attempt(self, deed: Callable[[], object]) -> None:
        """Do something that may be refused; a refusal becomes a notice."""
        try:
            deed()
        except VrvizError as refusal:
            self.model.notices.warn(str(refusal))
            self.cue(Cue.REFUSE)

    def update(self) -> None:
        while self.waiting:
            self.attempt(self.waiting.pop(0))

    def send(
        self,
        command: commands.Command,
        cue: Cue | None = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        source, was = self.model.source, self.study.snapshot.status

        def done(failure: str | None) -> None:
            complete = was is not Status.COMPLETE is self.study.snapshot.status
            if sound := Cue.REFUSE if failure else Cue.COMPLETE if complete else cue:
                self.cue(sound, source)
            if then is not None and not failure:
                then()

        self.model.work.send(command, done)

    def configure(self, then: Callable[[], object] | None = None, **given: Any) -> None:
        def change() -> None:
            settings = self.study.snapshot.settings
            if (wanted := changed(settings, given)) != settings:
                self.send(commands.Configure(wanted), then=then)
            elif then is not None:
                then()

        self.attempt(change)

    def show(self, tab: Tab) -> None:
        if self.model.table is not None:
            self.model.table.show(tab)

    def cue(self, cue: Cue, source: str | None = None) -> None:
        for device in self.inputs:
            device.cue(cue, source or self.model.source)

    def hint(self, action: Action) -> str:
        """What to press for `action` on the device in use; empty if it has no button of its own."""
        hints = (device.hint(self.model.source, action) for device in self.inputs)
        return next((hint for hint in hints if hint), "")
