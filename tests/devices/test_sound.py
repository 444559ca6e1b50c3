import os
import subprocess
import sys

import numpy as np
import pytest

from vrviz.inputs.events import Cue
from vrviz.inputs.sound import RATE, synthesise

PLAY = """
import os, pathlib, time
from vrviz.inputs.events import Cue
from vrviz.inputs.sound import Sounds
sounds = Sounds(0.5)
sounds.cue(Cue.ACCEPT, "mouse")
if name := os.environ.get("SDL_DISKAUDIOFILE"):
    # However late the card opens: until half a second has gone to it since the cue began.
    card = pathlib.Path(name)
    while not card.exists() or len(card.read_bytes().lstrip(bytes(1))) < 44100:
        time.sleep(0.05)
else:
    sounds._thread.join()
"""


def pitch(samples):
    return np.abs(np.fft.rfft(samples, RATE)).argmax()


def play(**environment):
    command = [sys.executable, "-c", PLAY]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, timeout=60)


@pytest.mark.parametrize("cue", Cue)
def test_cues_are_short_and_do_not_click(cue):
    samples = synthesise(cue).astype(int)
    assert samples.size < 1.1 * RATE and np.abs(samples).max() > 5000
    assert abs(samples[0]) + abs(samples[-1]) < 20
    assert np.abs(np.diff(samples)).max() < 6000


def test_accept_rises_and_reject_falls():
    accept, reject = synthesise(Cue.ACCEPT), synthesise(Cue.REJECT)
    assert pitch(accept[:3000]) < pitch(accept[4000:])
    assert pitch(reject[:3000]) > pitch(reject[4000:])


def test_a_cue_reaches_the_sound_card_at_the_set_volume(tmp_path):
    file = tmp_path / "card.raw"
    assert play(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(file)).returncode == 0
    loudest = np.fromfile(file, np.int16).max()
    assert loudest == pytest.approx(synthesise(Cue.ACCEPT).max() / 2, rel=0.05)


def test_no_sound_card_is_no_error():
    result = play(SDL_AUDIODRIVER="none")
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
