"""Where each monitor lies on the desktop, which Panda3D does not say."""

import sys
import warnings
from typing import NamedTuple

from vrviz_engine.errors import InputError


class Area(NamedTuple):
    origin: tuple[int, int]
    size: tuple[int, int]


def monitor(number: int) -> Area:
    """Counted from 1, from left to right."""
    found = _monitors()
    if number > len(found):
        known = ", ".join(f"{i} ({w} × {h})" for i, (_, (w, h)) in enumerate(found, 1))
        raise InputError(
            f"there is no monitor {number}; the desktop has {known or 'none that it will name'}. "
            "Choose one of those, or leave the monitor out."
        )
    return found[number - 1]


def desktop() -> Area | None:
    """All the monitors together."""
    if not (found := _monitors()):
        return None
    left, top = (min(area.origin[i] for area in found) for i in (0, 1))
    right, bottom = (max(area.origin[i] + area.size[i] for area in found) for i in (0, 1))
    return Area((left, top), (right - left, bottom - top))


def _monitors() -> list[Area]:
    import glfw

    if sys.platform == "linux":
        # Panda3D's window is an X11 one, under Wayland too.
        glfw.init_hint(glfw.PLATFORM, glfw.PLATFORM_X11)
    with warnings.catch_warnings(action="ignore"):
        if not glfw.init():
            return []
    try:
        modes = ((each, glfw.get_video_mode(each).size) for each in glfw.get_monitors())
        return sorted(Area(glfw.get_monitor_pos(each), (w, h)) for each, (w, h) in modes)
    finally:
        glfw.terminate()
