"""Run a viewer: by the clock for a person, or until it is still for a picture or a script."""

import gc
import sys
import time
import traceback
from collections.abc import Callable

from vrviz import text
from vrviz.app.viewer import Viewer
from vrviz.displays.screen import Screen
from vrviz_engine.errors import InputError

#: The least seconds between two frames, so that an idle viewer leaves the processor alone.
PAUSE = 1 / 125
#: Longer frames count as this long, or one hitch would skip a whole animation.
LONGEST = 0.1
#: After so many still seconds, frames come half as often.
DOZE = 1.0
#: A full collection finds little but exported figures, and holds several frames. It waits until
#: the viewer has been left alone for the first, or else until the second, of these seconds.
TIDY_AFTER, TIDY_WITHIN = 20.0, 1800.0
#: Failed frames in a row after which there is no point in going on.
FAILURES = 30


def favour_frames() -> None:
    """Make other threads hand the interpreter back within a fraction of a frame."""
    sys.setswitchinterval(0.0001)
    # A full collection holds it for several frames, so `run` chooses when.
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], 1 << 30)


def run(viewer: Viewer, each: Callable[[float], object] | None = None) -> None:
    """Until the window is closed. `each` is called before every frame with its seconds."""
    favour_frames()
    last, failures, title = time.monotonic(), 0, ""
    tidied, still = last, 0.0
    while not (viewer.quitting or viewer.display.closed):
        now = time.monotonic()
        seconds, last = min(now - last, LONGEST), now
        if each is not None:
            each(seconds)
        try:
            still = still + seconds if not viewer.frame(seconds) and viewer.model.idle else 0
            failures = 0
        except Exception as error:
            # A fault of ours must not end a sitting; the work is in the journal either way.
            if (failures := failures + 1) > FAILURES:
                raise
            if failures == 1:
                traceback.print_exc()
            viewer.model.notices.warn(f"Something went wrong ({error!r}). Your work is kept.")
        alone = still > TIDY_AFTER and not viewer.head.worn and gc.get_count()[2]
        if alone or now > tidied + TIDY_WITHIN:
            tidied = now
            gc.collect()
        if isinstance(viewer.display, Screen) and title != (title := _title(viewer)):
            viewer.display.retitle(title)
        time.sleep(max((PAUSE if still < DOZE else 2 * PAUSE) - (time.monotonic() - now), 0))


def settle(viewer: Viewer, patience: float = float("inf")) -> None:
    """Step until all work is done and every animation has ended. It draws only at the end."""
    deadline, calm = time.monotonic() + patience, 0
    while calm < 2:
        if time.monotonic() > deadline:
            raise InputError(f"the viewer was still busy after {patience:g} s")
        busy = not viewer.model.idle
        # Time stands nearly still during work, so that no notice expires unseen.
        if viewer.update(0.001 if busy else 0.25) and viewer.desk.repainted:
            viewer.display.render(False)
        calm = calm + 1 if viewer.settled and not viewer.model.work.playing else 0
        if busy:
            time.sleep(0.002)
    viewer.display.render(True)


def _title(viewer: Viewer) -> str:
    if (study := viewer.model.study) is None:
        return "vrviz"
    snapshot, name = study.latest, text.visual(text.clip(study.board.dataset.name, 60))
    count = text.counted(study.size, study.board.noun)
    return f"{name}: {count}, {text.percent(snapshot.share)} covered - vrviz"
