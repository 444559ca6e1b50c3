"""What has been drawn, as an array or a file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from vrviz.displays.display import Display
from vrviz.displays.optics import lens_of, matrix
from vrviz.displays.quality import TIERS
from vrviz.scene.head import Head, Rect
from vrviz_engine.atomic import write_atomically
from vrviz_engine.errors import InputError

Pixels = NDArray[np.uint8]
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
#: The camera of a picture of the scene alone. What belongs to the desk hides from it.
SCENE_ALONE = p3d.BitMask32.bit(0)


def check(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in one of {', '.join(FORMATS)}")


def grab(display: Display, output: p3d.GraphicsOutput | None = None) -> Pixels:
    """Draw a frame, and return its rows of red, green and blue from the top."""
    output, texture = output or display.output, p3d.Texture()
    output.add_render_texture(texture, p3d.GraphicsOutput.RTM_copy_ram)
    display.render(True)
    output.clear_render_textures()
    pixels = np.frombuffer(texture.get_ram_image().get_data(), np.uint8)
    return pixels.reshape(texture.y_size, texture.x_size, -1)[::-1, :, 2::-1].copy()


def scene_alone(display: Display, head: Head, free: Rect, width: int) -> Pixels:
    """What `head` sees in the `free` part of the desk, without panels, at any width."""
    head = replace(
        head,
        size=(free.width, free.height),
        centre=(head.centre[0] - free.x, head.centre[1] - free.y),
    )
    size = width, round(width * head.size[1] / head.size[0])
    buffer = display.graphics.buffer(
        size, TIERS["best"].samples if width <= 4096 else 0, display.output
    )
    camera = display.world.attach_new_node(p3d.Camera("picture", lens_of(head)))
    try:
        camera.set_mat(matrix(head.pose))
        camera.node().camera_mask = SCENE_ALONE
        multisample = p3d.AntialiasAttrib.make(p3d.AntialiasAttrib.M_multisample)
        camera.node().initial_state = p3d.RenderState.make(multisample)
        buffer.make_mono_display_region().camera = camera
        return grab(display, buffer)
    finally:
        camera.remove_node()
        display.graphics.remove(buffer)


def write(pixels: Pixels, path: Path) -> Path:
    from PIL import Image

    check(path)
    with write_atomically(path) as stream:
        Image.fromarray(pixels).save(stream, FORMATS[path.suffix.lower()], quality=92)
    return path
