"""What a whole frame costs on each display, off the screen, until the renderer has finished it.

It needs no X server, so it also runs on a graphics card that has no monitor. `--pictures FOLDER`
keeps a picture of each case.
"""

import argparse
import os
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from common import DATA, Report, duration
from OpenGL.GL import glFinish
from sweep.watching import App, running

from vrviz.actions import Axis
from vrviz.app import loop
from vrviz.displays import pictures
from vrviz.displays.opening import open_display
from vrviz.inputs.events import Motion
from vrviz_engine.readers import ReadOptions

FRAMES, SECONDS = 300, 4
DISPLAYS = {
    "window": {"size": "1920x1080"},
    "4K window": {"size": "3840x2160"},
    "4K window, best": {"size": "3840x2160", "quality": "best"},
    "side-by-side": {"size": "3840x2160", "display": "side-by-side"},
    "anaglyph": {"size": "1920x1080", "display": "anaglyph"},
    "three walls": {"size": "5760x1080", "display": "walls", "walls": "room"},
}
LASTFM = ReadOptions(layout="triples", columns=("1", "2", "3"))
SCENES = {
    "zoo": ("zoo", ReadOptions(), ["accept"] * 8 + ["rules"]),
    "retail": (DATA / "baskets/retail.dat", ReadOptions(), ["run", "back"]),
    "lastfm": (DATA / "triples/lastfm.tsv", LASTFM, ["accept"] * 8),
}


def orbit(app: App) -> list[float]:
    times, end = [], time.monotonic() + SECONDS
    while len(times) < FRAMES and time.monotonic() < end:
        turn = 0.3 if (len(times) + 15) // 30 % 2 else -0.3
        app.feed.events.append(Motion("keyboard", {Axis.TURN: turn}))
        start = time.perf_counter()
        app.viewer.update(1 / 60)
        app.viewer.display.render(True)
        glFinish()
        times.append(time.perf_counter() - start)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, metavar="FOLDER")
    folder, report = parser.parse_args().pictures, Report()
    off_screen = partial(open_display, window=False)
    for scene, (file, reading, actions) in SCENES.items():
        report.section(f"{scene}, orbiting: the median frame; the worst")
        for name, look in DISPLAYS.items():
            look = {"quality": None} | look
            with running(file, display=off_screen, look=look, reading=reading) as app:
                loop.favour_frames()
                app.press(*actions)
                display = app.viewer.display
                if folder:
                    pictures.write(app.picture(), folder / f"{scene} {name}.jpg")
                times = orbit(app)
                result = f"{duration(statistics.median(times))}; {duration(max(times))}"
                report.row(f"{name} ({look['size']}, {display.quality.tier})", result)
    print(f"\nDrawn by {display.graphics.renderer}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["VRVIZ_STATE"] = os.environ["VRVIZ_CONFIG"] = home
        main()
