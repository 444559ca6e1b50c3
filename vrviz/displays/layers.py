"""Pictures drawn into a texture first, and flat layers that show them."""

from typing import Any

import panda3d.core as p3d

from vrviz.displays.graphics import Graphics
from vrviz.scene.draw import gpu


def textured(
    graphics: Graphics,
    host: p3d.GraphicsOutput,
    size: tuple[int, int],
    samples: int,
    camera: p3d.NodePath[Any],
    texture: p3d.Texture,
) -> p3d.GraphicsOutput:
    """A buffer that draws what `camera` sees into `texture`."""
    buffer = graphics.buffer(size, samples, host)
    buffer.add_render_texture(texture, p3d.GraphicsOutput.RTM_bind_or_copy)
    buffer.make_mono_display_region().camera = camera
    return buffer


def flat(output: p3d.GraphicsOutput) -> tuple[p3d.DisplayRegion, p3d.NodePath[Any]]:
    """A layer over all of `output`, and its root, whose x and y run from 0 to 1, right and up."""
    root: p3d.NodePath[Any] = p3d.NodePath("layer")
    lens = p3d.OrthographicLens()
    lens.set_film_size(1, 1)
    lens.set_near_far(-1, 1)
    camera = root.attach_new_node(p3d.Camera("layer", lens))
    camera.set_pos_hpr((0.5, 0.5, 0), (0, -90, 0))
    region = output.make_mono_display_region()
    region.camera, region.sort = camera, 10
    return region, root


def filled(root: p3d.NodePath[Any], fragment: str) -> p3d.NodePath[Any]:
    """Cover a flat layer with what a fragment shader makes."""
    quad = gpu.attach(root, gpu.mesh(gpu.QUAD), gpu.shader("sheet", fragment), 0, False)
    quad.clear_attrib(p3d.ColorBlendAttrib.get_class_type())
    quad.set_depth_test(False)
    return quad
