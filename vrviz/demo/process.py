"""The viewer that a supervisor starts: `python -m vrviz.demo.process ORDERS`."""

import faulthandler
import logging
import os
import signal
import sys
from pathlib import Path

import msgspec
from msgspec.structs import replace

from vrviz.cli import BAD_INPUT
from vrviz.demo import playlist
from vrviz.demo.supervisor import Start
from vrviz_engine.errors import InputError, VrvizError


class Orders(msgspec.Struct, frozen=True):
    playlist: str
    windowed: bool
    #: Whether it may run unseen where there is no screen, as a run of fixed length may.
    trial: bool
    log: str
    start: Start

    def command(self) -> list[str]:
        # -P: a folder named vrviz where the exhibit is started must not be taken for the program.
        return [sys.executable, "-P", "-m", __name__, msgspec.json.encode(self).decode()]


def serve(orders: Orders) -> int:
    """Status 0 means that somebody with the right to has ended the exhibit."""
    import panda3d.core as p3d

    from vrviz.displays.graphics import Graphics
    from vrviz.displays.opening import open_display

    graphics = Graphics()
    if not graphics.has_screen:
        if not orders.trial:
            raise InputError("there is no screen to open on. Run it in a desktop, or use --record.")
        logging.warning("there is no screen, so the exhibit runs unseen")
    chosen = playlist.load(Path(orders.playlist), orders.windowed)
    for fault in chosen.faults:
        logging.warning("skipped %s", fault)
    wants_headset = chosen.preferences.display == "openxr"
    try:
        display = open_display(graphics, chosen.preferences, graphics.has_screen)
    except InputError as error:
        if not wants_headset:
            raise
        logging.warning("the exhibit goes on in the window, for %s", error)
        flat = replace(chosen.preferences, display="window")
        display = open_display(Graphics(), flat, graphics.has_screen)
    display.render(True)
    if not orders.windowed and isinstance(display.output, p3d.GraphicsWindow):
        display.output.set_close_request_event("refused")  # Alt+F4 then only asks.

    from vrviz.app import loop
    from vrviz.app.viewer import Viewer
    from vrviz.demo.exhibit import Exhibit
    from vrviz.demo.heart import Heart
    from vrviz.demo.panels.operator import History
    from vrviz.inputs.devices import Devices
    from vrviz.inputs.sound import Sounds

    inputs = Devices(remember=False), Sounds(chosen.preferences.volume)
    viewer = Viewer(display, chosen.preferences, inputs, durable=False)
    stopped = False

    def stop(*_: object) -> None:
        nonlocal stopped
        stopped = viewer.quitting = True

    def each(seconds: float) -> None:
        heart.frame()
        exhibit.step(seconds)
        # Only a new process can try a headset again, and it waits until nobody would mind.
        lost = wants_headset and not getattr(display, "connected", False)
        if lost and exhibit.tour.rounds and not (exhibit.visited or exhibit.operator.open):
            stop()

    try:
        signal.signal(signal.SIGTERM, stop)
        seconds, restarts, shunned = orders.start
        exhibit = Exhibit(viewer, chosen, History(seconds, restarts, orders.log), shunned)
        heart = Heart(viewer.model, lambda: exhibit.suspect, _send)
        heart.start()
        loop.run(viewer, each)
    finally:
        viewer.close()
    return 0 if not stopped and (viewer.quitting or orders.windowed) else 1


def _send(line: str) -> None:
    os.write(sys.stdout.fileno(), line.encode())


def main() -> int:
    faulthandler.enable()
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    logging.getLogger("vrviz").setLevel(logging.INFO)
    try:
        return serve(msgspec.json.decode(sys.argv[1], type=Orders))
    except VrvizError as error:
        logging.error("vrviz: %s", error)
        return BAD_INPUT


if __name__ == "__main__":
    sys.exit(main())
