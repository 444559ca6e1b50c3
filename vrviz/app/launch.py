"""Open the viewer on a file, or take a picture of it."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from vrviz.actions import Action
from vrviz.displays import pictures
from vrviz.displays.graphics import Graphics
from vrviz.displays.opening import open_display
from vrviz.examples import resolve
from vrviz.preferences import Preferences
from vrviz_engine.errors import InputError
from vrviz_engine.readers import ReadOptions

if TYPE_CHECKING:
    from vrviz.app.viewer import Viewer
    from vrviz_engine.progress import Progress
    from vrviz_engine.saving import Journal

#: With no screen, enough is played to make a picture worth looking at.
SAMPLE = (Action.ACCEPT,) * 4


@dataclass(frozen=True)
class Request:
    file: str = "zoo"
    reading: ReadOptions = field(default_factory=ReadOptions)
    #: Fields of `Settings`.
    settings: Mapping[str, Any] = field(default_factory=dict)
    plane: str | None = None
    actions: Sequence[Action] = ()
    screenshot: Path | None = None


def launch(request: Request, preferences: Preferences, note: Callable[[str], None]) -> None:
    """`note` takes lines for the terminal."""
    resolve(request.file)
    if request.screenshot is not None:
        pictures.check(request.screenshot)
        if preferences.display == "openxr":
            raise InputError("--screenshot cannot look through a headset. Add --display window.")
    graphics = Graphics(want_screen=request.screenshot is None)
    window = request.screenshot is None and graphics.has_screen
    if not window:
        preferences = replace(preferences, quality=preferences.quality or "best", animation=0)
    display = open_display(graphics, preferences, window)
    display.render(True)

    # Only now, with the window up, the slow imports.
    from vrviz.app import loop
    from vrviz.app.viewer import Viewer
    from vrviz.inputs.devices import Devices
    from vrviz.inputs.sound import Sounds

    inputs = (Devices(), Sounds(preferences.volume)) if window else ()
    viewer = Viewer(display, preferences, inputs, durable=window)
    try:
        script = Script(viewer, request, note)
        if window:
            loop.run(viewer, script.step)
            return
        if request.screenshot is None and not request.actions:
            script.actions.extend(SAMPLE)
        while script.step(0):
            loop.settle(viewer)
        path = pictures.write(
            pictures.grab(display), request.screenshot or _unused(Path(request.file).stem)
        )
        reason = "There is no screen to open a window on, so the scene was drawn instead. "
        note(f"{reason * (request.screenshot is None)}Saved {path.absolute()}")
    finally:
        viewer.close()


class Script:
    """Open the file, then play the actions one by one, each once the last has taken effect."""

    def __init__(self, viewer: Viewer, request: Request, note: Callable[[str], None]) -> None:
        self.actions = deque(request.actions)
        self._viewer, self._request, self._note = viewer, request, note
        self._failure: str | None = None
        viewer.files.open(self._open, resolve(request.file), self._opened)

    def step(self, _: float) -> bool:
        """Says whether there was anything left to wait for. A bad file ends the viewer."""
        model = self._viewer.model
        if self._failure is not None:
            raise InputError(self._failure)
        if model.study is None or not self.actions:
            return not model.idle
        if model.idle:
            self._viewer.router.press(self.actions.popleft())
        return True

    def _open(self, progress: Progress) -> Journal:
        from vrviz.api.opening import open_source, steer
        from vrviz.control.files import journalled
        from vrviz.glyphs import lacking
        from vrviz.model.keeper import LANES

        request = self._request
        exploration = open_source(request.file, request.reading, progress, LANES)
        self._note(f"{request.file}: {exploration.dataset.reading.summary}")
        if advice := lacking(exploration.dataset.context.axes, self._viewer.preferences.font):
            self._note(advice)
        journal = journalled(exploration, resolve(request.file))
        steer(exploration, request.settings, request.plane)
        return journal

    def _opened(self, failure: str | None) -> None:
        self._failure = failure


def _unused(stem: str) -> Path:
    names = (f"{stem}{f'-{n}' * (n > 1)}.png" for n in range(1, 1 << 30))
    return next(path for path in map(Path, names) if not path.exists())
