"""A short sound for each cue, whichever device caused it."""

import atexit
import queue
import threading
import time
from typing import TYPE_CHECKING

from vrviz.actions import Action
from vrviz.inputs.devices.buses import sdl
from vrviz.inputs.events import Cue, Event

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RATE = 44100

#: Notes as (start in seconds, semitones above middle C), how long each rings, and loudness.
#: Good news rises and bad news falls, all on one pentatonic scale so that overlaps agree.
_TUNES = {
    Cue.SELECT: ([(0.0, 19)], 0.09, 0.35),
    Cue.ACCEPT: ([(0.0, 12), (0.07, 19)], 0.3, 0.7),
    Cue.REJECT: ([(0.0, 7), (0.08, 2)], 0.24, 0.6),
    Cue.BACK: ([(0.0, 16), (0.05, 12)], 0.14, 0.45),
    Cue.REFUSE: ([(0.0, -3), (0.1, -3)], 0.12, 0.6),
    Cue.COMPLETE: ([(0.0, 12), (0.1, 16), (0.2, 19), (0.32, 24)], 0.7, 0.8),
}
#: Overtones and their weights: a soft wooden bar.
_PARTIALS = (1, 1.0), (2, 0.2), (4, 0.08)
_ATTACK_SECONDS = 0.004


def synthesise(cue: Cue) -> NDArray[np.int16]:
    """The cue as mono samples at `RATE`."""
    import numpy as np

    notes, ring, loudness = _TUNES[cue]
    t = np.arange(int(ring * RATE)) / RATE
    # From silence to silence, or it clicks.
    envelope = np.minimum(1, t / _ATTACK_SECONDS) * (1 - t / ring)
    wave = np.zeros(int(notes[-1][0] * RATE) + t.size)
    for start, semitones in notes:
        phase = 2 * np.pi * 261.63 * 2 ** (semitones / 12) * t
        tone = sum(w * np.sin(n * phase) * np.exp(-3 * n * t / ring) for n, w in _PARTIALS)
        wave[int(start * RATE) :][: t.size] += tone * envelope
    samples: NDArray[np.int16] = (wave * (loudness * 32767 / np.abs(wave).max())).astype(np.int16)
    return samples


def open_mixer() -> str:
    """Open the sound card, and return why it could not be, or nothing. Needs `sdl.prepare`."""
    try:
        with sdl.STARTING:
            import pygame

            pygame.mixer.init(RATE, -16, 1, 512, allowedchanges=0)
    except (ImportError, NotImplementedError, RuntimeError) as error:
        return str(error) or "no sound card"
    return ""


class Sounds:
    """An `Input` that only listens. Without a sound card it is silent."""

    def __init__(self, volume: float = 0.5) -> None:
        #: From 0 to 1; it may be changed at any time. At 0 the sound card is not even opened.
        self.volume = volume
        self._cues: queue.SimpleQueue[Cue | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._play, name="vrviz sound", daemon=True)
        sdl.prepare()
        self._wake()

    def poll(self) -> list[Event]:
        return []

    def cue(self, cue: Cue, source: str) -> None:
        # A burst, as when a run accepts a concept every frame, must not queue up.
        if self._wake() and (self._cues.qsize() < 2 or cue is Cue.COMPLETE):
            self._cues.put(cue)

    def show(self, share: float) -> None:
        pass

    def hint(self, source: str, action: Action) -> None:
        return None

    def close(self) -> None:
        atexit.unregister(self.close)
        self.volume = 0
        if self._thread.is_alive():
            self._cues.put(None)
            self._thread.join(2)

    def _wake(self) -> bool:
        if self.volume > 0 and self._thread.ident is None:
            self._thread.start()
        return self.volume > 0 and self._thread.is_alive()

    def _play(self) -> None:
        time.sleep(0.02)  # loading pygame holds the GIL: let the constructor return
        if open_mixer():
            return
        import pygame

        atexit.register(self.close)  # registered after pygame's own, so that it runs first
        sounds = {cue: pygame.mixer.Sound(buffer=synthesise(cue).tobytes()) for cue in Cue}
        while (cue := self._cues.get()) and pygame.mixer.get_init():
            sounds[cue].stop()
            sounds[cue].set_volume(self.volume)
            sounds[cue].play()
        with sdl.STARTING:
            pygame.mixer.quit()
