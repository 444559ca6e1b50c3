"""SDL, through pygame, beside a window that is not its own."""

import os
import sys
import threading
from pathlib import Path

#: SDL's parts must not start or stop on two threads at once.
STARTING = threading.Lock()

_ENVIRONMENT = {
    # Events need a video driver, but no window.
    "SDL_VIDEODRIVER": "dummy",
    "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "1",
    # Otherwise SIGTERM becomes an event, and the process survives it.
    "SDL_NO_SIGNAL_HANDLERS": "1",
    # Windows announces gamepads to a window; this gives SDL a hidden one.
    "SDL_JOYSTICK_THREAD": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    # Importing pygame would set this one.
    "SDL_VIDEO_X11_WMCLASS": "vrviz",
}


def prepare() -> None:
    """Call on the main thread before importing pygame: no other may change the environment."""
    os.environ.update(_ENVIRONMENT)
    if sys.platform == "linux" and not any(Path("/dev/snd").glob("controlC*")):
        # With no card ALSA would print a page of errors. A sound server may still be there.
        os.environ.setdefault("SDL_AUDIODRIVER", "pipewire,pulseaudio")
