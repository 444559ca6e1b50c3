"""Shaders, meshes and textures from files and arrays."""

import re
from functools import cache
from typing import Any

import numpy as np
import panda3d.core as p3d
from numpy.typing import NDArray

from vrviz import resources

QUAD = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)], "f4")
#: Blends colours, and leaves the picture opaque for screenshots and compositors.
OVER, PREMULTIPLIED = (
    p3d.ColorBlendAttrib.make(
        p3d.ColorBlendAttrib.M_add,
        source,
        p3d.ColorBlendAttrib.O_one_minus_incoming_alpha,
        p3d.ColorBlendAttrib.M_add,
        p3d.ColorBlendAttrib.O_one,
        p3d.ColorBlendAttrib.O_one_minus_incoming_alpha,
    )
    for source in (p3d.ColorBlendAttrib.O_incoming_alpha, p3d.ColorBlendAttrib.O_one)
)


def _source(name: str) -> str:
    text = (resources.data("assets") / "shaders" / name).read_text("utf-8")
    return re.sub(r"^#include (\S+)$", lambda match: _source(match[1]), text, flags=re.MULTILINE)


@cache
def shader(vertex: str, fragment: str) -> p3d.Shader:
    stages = (f"#version 330\n{_source(name)}" for name in (f"{vertex}.vert", f"{fragment}.frag"))
    return p3d.Shader.make(p3d.Shader.SL_GLSL, *stages)


def mesh(vertices: NDArray[np.float32], instanced: tuple[str, ...] = ()) -> p3d.GeomNode:
    """Triangles from rows of position and perhaps normal, with a vector an instance per name."""
    layout = p3d.GeomVertexFormat()
    own = p3d.GeomVertexArrayFormat()
    own.add_column("vertex", 3, p3d.Geom.NT_float32, p3d.Geom.C_point)
    if vertices.shape[1] > 3:
        own.add_column("normal", 3, p3d.Geom.NT_float32, p3d.Geom.C_normal)
    layout.add_array(own)
    if instanced:
        each = p3d.GeomVertexArrayFormat()
        each.set_divisor(1)
        for name in instanced:
            each.add_column(name, 4, p3d.Geom.NT_float32, p3d.Geom.C_other)
        layout.add_array(each)
    data = p3d.GeomVertexData(
        "mesh", p3d.GeomVertexFormat.register_format(layout), p3d.Geom.UH_dynamic
    )
    data.modify_array_handle(0).set_data(vertices.astype(np.float32).tobytes())
    if instanced:
        data.modify_array_handle(1).set_data(bytes(16 * len(instanced) * len(vertices)))
    triangles = p3d.GeomTriangles(p3d.Geom.UH_static)
    triangles.add_consecutive_vertices(0, len(vertices))
    geom = p3d.Geom(data)
    geom.add_primitive(triangles)
    node = p3d.GeomNode("mesh")
    node.add_geom(geom)
    # Shaders move the vertices, so Panda3D's own bounds would cull the wrong things.
    node.set_bounds(p3d.OmniBoundingVolume())
    node.set_final(True)
    return node


def attach(
    parent: p3d.NodePath[Any], node: p3d.PandaNode, program: p3d.Shader, order: int, solid: bool
) -> p3d.NodePath[Any]:
    """Draw `node` blended, after those of lower `order`. Only solids hide what comes later."""
    path = parent.attach_new_node(node)
    path.set_shader(program)
    path.set_bin("fixed", order)
    path.set_attrib(OVER)
    path.set_depth_write(solid)
    path.set_two_sided(not solid)
    return path


def texture() -> p3d.Texture:
    result = p3d.Texture()
    result.wrap_u = result.wrap_v = p3d.SamplerState.WM_clamp
    result.minfilter = result.magfilter = p3d.SamplerState.FT_linear
    fill(result, np.zeros((1, 1, 4), np.uint8))
    return result


def fill(target: p3d.Texture, pixels: NDArray[np.uint8] | NDArray[np.float32]) -> None:
    """Give a texture rows of floats, of bytes, or of four bytes in Panda3D's order, BGRA."""
    floats = pixels.dtype == np.float32
    layout = p3d.Texture.F_r32 if floats else p3d.Texture.F_red
    layout = p3d.Texture.F_rgba8 if pixels.ndim == 3 else layout
    height, width = pixels.shape[:2]
    if (target.x_size, target.y_size, target.format) != (width, height, layout):
        target.setup_2d_texture(
            width, height, p3d.Texture.T_float if floats else p3d.Texture.T_unsigned_byte, layout
        )
    image: Any = target.modify_ram_image()
    np.frombuffer(image, pixels.dtype).reshape(pixels.shape)[:] = pixels
