"""Start OpenGL, with a screen or without one, and make windows and buffers on it."""

import os
import sys
from functools import cache

import panda3d.core as p3d

from vrviz import palette
from vrviz_engine.errors import InputError

REMEDY = (
    "Install or update the graphics driver; on Debian or Ubuntu, "
    "apt install libgl1 libegl1 libgl1-mesa-dri libglx-mesa0 libegl-mesa0 serves without one. "
    "The other commands, such as vrviz cover, need no graphics."
)
_SETTINGS = """
textures-power-2 none
auto-flip 1
garbage-collect-states 1
notify-level-x11display fatal
notify-level-glxdisplay fatal
notify-level-egldisplay fatal
notify-level-display fatal
notify-level-glgsg error
notify-level-pnmimage error
x-detectable-auto-repeat 1
dpi-aware 1
"""
p3d.load_prc_file_data("vrviz", _SETTINGS)


@cache
def _pipe(module: str, _display: str | None) -> p3d.GraphicsPipe | None:
    """Kept for good: an EGL pipe that is freed takes every other one's pictures with it."""
    return p3d.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)


class Graphics:
    """Raises `InputError` where there is no OpenGL 3.3."""

    def __init__(self, want_screen: bool = True) -> None:
        self.engine = p3d.GraphicsEngine.get_global_ptr()
        self._outputs: list[p3d.GraphicsOutput] = []
        modules = ["pandagl", "p3headlessgl"]
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            # Panda3D would try display :0, which may be someone else's.
            modules.remove("pandagl")
        found = "none was found"
        for module in modules if want_screen else modules[::-1]:
            pipe = _pipe(module, os.environ.get("DISPLAY"))
            if pipe is None or not pipe.is_valid():
                continue
            self.pipe = pipe
            trial = self._make((16, 16), 0, None, p3d.GraphicsPipe.BF_refuse_window)
            if trial is None and module == "pandagl":
                # Not every system has a buffer without a window.
                trial = self._make((16, 16), 0, None, p3d.GraphicsPipe.BF_require_window)
            if trial is None:
                continue
            gsg = trial.get_gsg()
            self.renderer, self.version = gsg.driver_renderer, gsg.driver_version
            self.largest = gsg.max_texture_dimension
            shaders = gsg.driver_shader_version_major, gsg.driver_shader_version_minor
            self.remove(trial)
            if shaders >= (3, 30):
                self.has_screen = module == "pandagl"
                return
            found = f"{self.renderer} offers only {self.version}"
        raise InputError(f"the viewer needs OpenGL 3.3, and {found}. {REMEDY}")

    def window(self, properties: p3d.WindowProperties, samples: int) -> p3d.GraphicsWindow:
        size = properties.get_x_size(), properties.get_y_size()
        window = self._make(size, samples, None, p3d.GraphicsPipe.BF_require_window, properties)
        if not isinstance(window, p3d.GraphicsWindow):
            raise InputError(f"no window could be opened. {REMEDY}")
        return window

    def buffer(
        self,
        size: tuple[int, int],
        samples: int = 0,
        host: p3d.GraphicsOutput | None = None,
        depth: bool = True,
    ) -> p3d.GraphicsOutput:
        """A picture off the screen. It shares textures with `host`, and is drawn before it."""
        if max(size) > self.largest:
            raise InputError(
                f"this renderer draws at most {self.largest} pixels a side, not {max(size)}"
            )
        flags = p3d.GraphicsPipe.BF_refuse_window | p3d.GraphicsPipe.BF_refuse_parasite
        # Only a buffer with a host can be multisampled, so a first one is given a tiny host.
        host = host or self._make((16, 16), 0, None, flags)
        buffer = host and self._make(size, samples, host, flags, depth=depth)
        if buffer is None:
            raise InputError(f"there is no room for a picture of {size[0]} × {size[1]} pixels")
        return buffer

    def render(self) -> None:
        self.engine.render_frame()
        p3d.TransformState.garbage_collect()
        p3d.RenderState.garbage_collect()

    def remove(self, output: p3d.GraphicsOutput) -> None:
        self._outputs.remove(output)
        self.engine.remove_window(output)

    def close(self) -> None:
        for output in self._outputs[::-1]:
            self.remove(output)

    def _make(
        self,
        size: tuple[int, int],
        samples: int,
        host: p3d.GraphicsOutput | None,
        flags: int,
        properties: p3d.WindowProperties | None = None,
        depth: bool = True,
    ) -> p3d.GraphicsOutput | None:
        wanted = p3d.FrameBufferProperties()
        wanted.set_rgb_color(True)
        wanted.set_rgba_bits(8, 8, 8, 0 if properties else 8)
        wanted.set_depth_bits(24 if depth else 0)
        wanted.set_multisamples(samples)
        wanted.set_back_buffers(1 if flags & p3d.GraphicsPipe.BF_require_window else 0)
        properties = properties or p3d.WindowProperties(size=size)
        # Fewer samples than were asked for will do.
        flags |= p3d.GraphicsPipe.BF_fb_props_optional
        shared = (host.get_gsg(), host) if host else ()
        # Panels, which have no depth, are drawn before the pictures that show them.
        order = -2 if not depth else -1 if host else 0
        output = self.engine.make_output(
            self.pipe, "vrviz", order, wanted, properties, flags, *shared
        )
        if output is None:
            return None
        self.engine.open_windows()
        self._outputs.append(output)
        if not output.is_valid():
            self.remove(output)
            return None
        output.set_clear_color(palette.SKY)
        output.set_clear_color_active(True)
        output.set_clear_depth_active(depth)
        return output
