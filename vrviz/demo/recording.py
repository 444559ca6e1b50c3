"""Render one round of the tour into a film, at a fixed time step."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

import imageio_ffmpeg  # type: ignore[import-untyped]
from msgspec.structs import replace

from vrviz.app.viewer import Viewer
from vrviz.demo.exhibit import Exhibit
from vrviz.demo.playlist import Playlist
from vrviz.demo.wording import PAIRS
from vrviz.displays import pictures
from vrviz.displays.graphics import Graphics
from vrviz.displays.opening import open_display
from vrviz_engine.atomic import write_atomically
from vrviz_engine.errors import InputError
from vrviz_engine.progress import Progress

#: The scene has few hues, and dithering them would double a GIF.
_COLOURS = 64


def catch_up(viewer: Viewer) -> None:
    """Let the engine finish while time stands still."""
    while not viewer.model.idle:
        if viewer.update(0) and viewer.desk.repainted:
            viewer.display.render(False)
        time.sleep(0.004)


def frames(exhibit: Exhibit, rate: int) -> Iterator[pictures.Pixels]:
    viewer, tour = exhibit.viewer, exhibit.tour
    begun = False
    while not tour.rounds:
        catch_up(viewer)
        exhibit.step(1 / rate)
        viewer.update(1 / rate)
        if not begun and tour.caption.name in PAIRS:
            begun = True
            exhibit.director.cut()
            viewer.display.render(False)
        elif begun:
            yield pictures.grab(viewer.display)
        else:
            viewer.display.render(False)


def record(playlist: Playlist, path: Path, seconds: float | None, progress: Progress) -> float:
    """Gives the film's length. It is cut off after `seconds`."""
    rate, chosen = playlist.options.frames_per_second, playlist.preferences
    kind = "window" if chosen.display == "openxr" else chosen.display
    chosen = replace(chosen, display=kind, quality=chosen.quality or "good")
    display = open_display(Graphics(want_screen=False), chosen, False)
    with (
        closing(Viewer(display, chosen, durable=False)) as viewer,
        write_atomically(path) as stream,
        tempfile.TemporaryDirectory(prefix="vrviz-") as folder,
    ):
        most = None if seconds is None else max(round(seconds * rate), 1)
        shot = islice(frames(Exhibit(viewer, playlist), rate), most)
        gif = path.suffix.lower() == ".gif"
        film = Path(folder) / ("film.mkv" if gif else "film.mp4")
        count = _encode(shot, film, rate, gif, progress)
        with (_to_gif(film) if gif else film).open("rb") as made:
            shutil.copyfileobj(made, stream)
    return count / rate


def _encode(
    shot: Iterator[pictures.Pixels], film: Path, rate: int, lossless: bool, progress: Progress
) -> int:
    if (first := next(shot, None)) is None:
        raise InputError("nothing in the playlist can be shown. vrviz demo --check says why.")
    writer = imageio_ffmpeg.write_frames(
        str(film),
        first.shape[1::-1],
        pix_fmt_out="bgr0" if lossless else "yuv420p",
        fps=rate,
        quality=None,
        codec="ffv1" if lossless else "libx264",
        macro_block_size=1 if lossless else 2,
        ffmpeg_log_level="error",
        output_params=[] if lossless else ["-crf", "20", "-movflags", "+faststart"],
    )
    with closing(writer):
        writer.send(None)
        for count, pixels in enumerate(chain([first], shot), 1):
            writer.send(pixels)
            progress.report(f"Recording, {count / rate:.0f} s so far")
    return count


def _to_gif(film: Path) -> Path:
    """In two passes, so that the frames need not all be in memory."""
    palette, gif = (str(film.with_suffix(suffix)) for suffix in (".png", ".gif"))
    for arguments in (
        ["-vf", f"palettegen={_COLOURS}", palette],
        ["-i", palette, "-lavfi", "paletteuse=dither=none:diff_mode=rectangle", gif],
    ):
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-i", str(film), *arguments]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"the GIF could not be made: {done.stderr.strip()}")
    return Path(gif)
