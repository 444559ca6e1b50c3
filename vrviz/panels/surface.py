"""The bridge from Dear ImGui to a texture on a quad. It knows no window: input is injected."""

import ctypes
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import panda3d.core as p3d
from imgui_bundle import imgui

from vrviz.displays.display import Display
from vrviz.displays.pictures import SCENE_ALONE
from vrviz.panels import theme
from vrviz.scene.draw import gpu
from vrviz.scene.head import Ray, Rect

#: Vertices, indices, and for each command its first index, count, clip rectangle and texture.
_List = tuple[bytes, bytes, list[tuple[int, int, tuple[float, float, float, float], int]]]
_KEYS = {"left": "left_arrow", "right": "right_arrow", "up": "up_arrow", "down": "down_arrow"}
_AWAY = -1e6
_REST = 12


def _vertex_format() -> p3d.GeomVertexFormat:
    layout = p3d.GeomVertexArrayFormat()
    layout.add_column("vertex", 4, p3d.Geom.NT_float32, p3d.Geom.C_clip_point)
    layout.add_column("tint", 4, p3d.Geom.NT_uint8, p3d.Geom.C_color)
    return p3d.GeomVertexFormat.register_format(layout)


_FORMAT = _vertex_format()


class Surface:
    def __init__(self, display: Display, font: str | None, order: int) -> None:
        self._display = display
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self._io = io = imgui.get_io()
        io.set_ini_filename("")
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        io.config_flags |= imgui.ConfigFlags_.nav_enable_keyboard
        io.config_input_text_cursor_blink = io.config_mac_osx_behaviors = False
        io.config_error_recovery_enable_assert = io.config_error_recovery_enable_tooltip = False
        io.fonts.tex_desired_format = imgui.ImTextureFormat.alpha8
        theme.apply(font)
        self._fonts: dict[int, p3d.Texture] = {}
        self._root: p3d.NodePath[Any] = p3d.NodePath("widgets")
        self._node = p3d.GeomNode("widgets")
        self._node.set_bounds(p3d.OmniBoundingVolume())
        self._node.set_final(True)
        drawn = gpu.attach(self._root, self._node, gpu.shader("widgets", "widgets"), 0, False)
        drawn.set_bin("unsorted", 0)
        drawn.set_attrib(gpu.PREMULTIPLIED)
        drawn.set_depth_test(False)
        self._camera = self._root.attach_new_node(p3d.Camera("widgets"))
        self._picture = gpu.texture()
        self._buffer: p3d.GraphicsOutput | None = None
        self._quad = gpu.attach(
            display.world, gpu.mesh(gpu.QUAD), gpu.shader("sheet", "panel"), 100 + order, False
        )
        self._quad.set_attrib(gpu.PREMULTIPLIED)
        self._quad.set_depth_test(False)
        self._quad.set_shader_input("picture", self._picture)
        self._quad.hide(SCENE_ALONE)
        self._quad.stash()
        self.mount: p3d.NodePath[Any] = display.world
        self._drawn: list[_List] = []
        self._scale = 0.0
        self.rect = Rect(0, 0, 0, 0)
        #: The part of the desk that it has drawn on; None while it is put away.
        self.bounds: Rect | None = None
        #: Frames still to draw. ImGui lays out, and takes in input, a frame at a time.
        self.owed = 0
        #: Frames until one more is drawn, unless the pointer moves first.
        self.resting = 0
        #: Whether a widget or a pop-up is in use, which a cancel should end first.
        self.engaged = False

    @property
    def typing(self) -> bool:
        return self._io.want_text_input

    def place(self, rect: Rect, mount: p3d.NodePath[Any]) -> None:
        """Whole texels, so that on a screen each falls on one pixel."""
        scale, graphics = self._display.scale, self._display.graphics
        rect = Rect(*(math.floor(value * scale) / scale for value in rect))
        if (rect, scale, mount) == (self.rect, self._scale, self.mount):
            return
        if (rect[2:], scale) != (self.rect[2:], self._scale):
            if self._buffer is not None:
                graphics.remove(self._buffer)
            size = max(round(rect.width * scale), 1), max(round(rect.height * scale), 1)
            self._buffer = buffer = graphics.buffer(size, 0, self._display.output, depth=False)
            buffer.set_clear_color((0, 0, 0, 0))
            buffer.add_render_texture(self._picture, p3d.GraphicsOutput.RTM_bind_or_copy)
            buffer.make_mono_display_region().camera = self._camera
            self._root.set_shader_input("size", rect[2:])
            self._io.display_size = imgui.ImVec2(*rect[2:])
            self._io.display_framebuffer_scale = imgui.ImVec2(scale, scale)
        self.rect, self._scale, self.mount, self._drawn, self.owed = rect, scale, mount, [], 3
        self.bounds = None

    def meet(self, ray: Ray) -> tuple[float, float, float]:
        """Where on the desk a ray meets this surface's plane, and how far along; else infinity."""
        into = self._display.world.get_mat(self.mount)
        origin = into.xform_point(p3d.LPoint3f(*ray.origin.tolist()))
        direction = into.xform_vec(p3d.LVector3f(*ray.direction.tolist()))
        if origin.z * direction.z >= 0:
            return _AWAY, _AWAY, math.inf
        distance = -origin.z / direction.z
        return origin.x + direction.x * distance, origin.y + direction.y * distance, distance

    def point(self, place: tuple[float, float] | None) -> None:
        x, y = place or (_AWAY, _AWAY)
        self._io.add_mouse_pos_event(x - self.rect.x, y - self.rect.y)
        # A tooltip needs a second frame, which can wait until the pointer rests.
        self.owed = max(self.owed, 1)
        self.defer()

    def defer(self) -> None:
        """Draw once more, when nothing has asked for this for a few frames."""
        self.resting = _REST

    def button(self, down: bool) -> None:
        self._io.add_mouse_button_event(0, down)
        self.owed += 2

    def wheel(self, notches: float) -> None:
        self._io.add_mouse_wheel_event(0, notches)
        self.owed += 2

    def type(self, characters: str) -> None:
        self._io.add_input_characters_utf8(characters)
        self.owed += 2

    def key(self, chord: str) -> None:
        """Press and release a key such as "ctrl+a"."""
        *held, name = chord.split("+")
        keys = [getattr(imgui.Key, f"mod_{modifier}", None) for modifier in held]
        keys.append(getattr(imgui.Key, _KEYS.get(name, name), None))
        if isinstance(keys[-1], imgui.Key) and (len(name) > 1 or "ctrl" in held):
            for down in (True, False):
                for key in filter(None, keys if down else keys[::-1]):
                    self._io.add_key_event(key, down)
            self.owed += 4

    def frame(self, seconds: float, draw: Callable[[], None]) -> bool:
        """Run `draw` as one ImGui frame, and say whether the picture has changed."""
        imgui.set_current_context(self._context)
        self._io.delta_time = max(seconds, 1e-4)
        self.owed = max(self.owed - 1, 0)
        imgui.new_frame()
        try:
            draw()
            self.engaged = imgui.is_any_item_active() or imgui.is_popup_open(
                "", imgui.PopupFlags_.any_popup
            )
        finally:
            imgui.render()  # Or the next frame would fail too.
        self._upload_fonts()
        lists = [_copy(each) for each in imgui.get_draw_data().cmd_lists]
        if lists == self._drawn:
            return False
        self._drawn = lists
        self._build(lists)
        self._crop(lists)
        if self._buffer is not None:
            self._buffer.set_active(True)
        return True

    def rest(self) -> None:
        """The last picture has been drawn, and need not be again."""
        if self._buffer is not None:
            self._buffer.set_active(False)

    def put_away(self) -> None:
        self._quad.stash()
        self._drawn, self.bounds, self.owed = [], None, 0
        imgui.set_current_context(self._context)
        self._io.clear_events_queue()
        self._io.clear_input_keys()
        self._io.clear_input_mouse()
        self._io.want_text_input = False

    def close(self) -> None:
        imgui.destroy_context(self._context)

    def _upload_fonts(self) -> None:
        status = imgui.ImTextureStatus
        for atlas in imgui.get_platform_io().textures:
            number = atlas.unique_id + 1
            if atlas.status == status.want_destroy:
                self._fonts.pop(number, None)
                atlas.set_tex_id(0)
                atlas.set_status(status.destroyed)
            elif atlas.status in (status.want_create, status.want_updates):
                pixels = atlas.get_pixels_array().reshape(atlas.height, atlas.width)
                gpu.fill(self._fonts.setdefault(number, gpu.texture()), pixels)
                atlas.set_tex_id(number)
                atlas.set_status(status.ok)

    def _build(self, lists: list[_List]) -> None:
        self._node.remove_all_geoms()
        width, height = self.rect[2:]
        for vertices, indices, commands in lists:
            data = p3d.GeomVertexData("widgets", _FORMAT, p3d.Geom.UH_stream)
            data.modify_array_handle(0).set_data(vertices)
            for first, count, (left, top, right, bottom), font in commands:
                triangles = p3d.GeomTriangles(p3d.Geom.UH_stream)
                triangles.set_index_type(
                    p3d.Geom.NT_uint32 if imgui.INDEX_SIZE == 4 else p3d.Geom.NT_uint16
                )
                own = indices[first * imgui.INDEX_SIZE : (first + count) * imgui.INDEX_SIZE]
                triangles.modify_vertices().modify_handle().set_data(own)
                geom = p3d.Geom(data)
                geom.add_primitive(triangles)
                geom.set_bounds(p3d.OmniBoundingVolume())
                clip = left / width, right / width, 1 - bottom / height, 1 - top / height
                state = p3d.ScissorAttrib.make(*clip), p3d.TextureAttrib.make(self._fonts[font])
                self._node.add_geom(geom, p3d.RenderState.make(*state))

    def _crop(self, lists: list[_List]) -> None:
        """Show only what is drawn on: the rest would cost fill, and catch the pointer."""
        boxes = []
        for vertices, _, commands in lists:
            if commands:
                x, y = np.frombuffer(vertices, np.float32).reshape(-1, 5).T[:2]
                clip = _around(clip for _, _, clip, _ in commands)
                drawn = float(x.min()), float(y.min()), float(x.max()), float(y.max())
                boxes.append(
                    (
                        *map(max, drawn[:2], clip, strict=False),
                        *map(min, drawn[2:], clip[2:], strict=False),
                    )
                )
        if not boxes:
            self._quad.stash()
            self.bounds = None
            return
        rect, scale, box = self.rect, self._scale, _around(boxes)
        left, top = (math.floor(low * scale) / scale for low in box[:2])
        right, bottom = (math.ceil(high * scale) / scale for high in box[2:])
        width, height = max(right - left, 1), max(bottom - top, 1)
        if self.bounds == (bounds := Rect(rect.x + left, rect.y + top, width, height)):
            return
        self.bounds = bounds
        self._quad.reparent_to(self.mount)
        self._quad.set_pos_hpr_scale((*self.bounds[:2], 0), (0, 0, 0), (width, height, 1))
        crop = left / rect.width, 1 - top / rect.height, width / rect.width, -height / rect.height
        self._quad.set_shader_input("crop", crop)


def _around(boxes: Iterable[tuple[float, ...]]) -> tuple[float, ...]:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _copy(drawn: imgui.ImDrawList) -> _List:
    vertices, indices = drawn.vtx_buffer, drawn.idx_buffer
    commands = []
    for command in drawn.cmd_buffer:
        if command.elem_count:
            clip = command.clip_rect
            corners = clip.x, clip.y, clip.z, clip.w
            commands.append((command.idx_offset, command.elem_count, corners, command.get_tex_id()))
    return (
        ctypes.string_at(vertices.data_address(), vertices.size() * imgui.VERTEX_SIZE),
        ctypes.string_at(indices.data_address(), indices.size() * imgui.INDEX_SIZE),
        commands,
    )
