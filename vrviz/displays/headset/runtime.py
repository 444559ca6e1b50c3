"""Reach the OpenXR runtime and its headset, or say what stands in the way."""

import os
import sys
from typing import Any, NamedTuple

from vrviz_engine.errors import InputError

OPENGL, HANDS, PRESENCE = "XR_KHR_opengl_enable", "XR_EXT_hand_tracking", "XR_EXT_user_presence"
_WITHOUT = "--display side-by-side and anaglyph need no headset."
_START = (
    "Start SteamVR, Monado, WiVRn or Meta Quest Link, and make it the active OpenXR runtime in "
    "its settings, or name its manifest in XR_RUNTIME_JSON."
)


class UnavailableError(InputError):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}. {remedy}")
        self.cause, self.remedy = cause, remedy


class Runtime(NamedTuple):
    instance: Any
    system: Any
    extensions: frozenset[str]
    #: The headset's and the runtime's.
    name: str


def library() -> Any:
    """pyopenxr, which is optional."""
    if sys.platform not in ("linux", "win32"):
        raise UnavailableError("OpenXR runs on Windows and Linux only", _WITHOUT)
    # The loader would print its own account of what is reported here.
    os.environ.setdefault("XR_LOADER_DEBUG", "none")
    if sys.platform == "linux":
        # Panda3D's context is a GLX one, under Wayland too.
        os.environ["PYOPENGL_PLATFORM"] = "glx"
    try:
        import OpenGL

        # Or an error that the runtime left behind would be raised as ours.
        OpenGL.ERROR_CHECKING = False
        import xr  # type: ignore[import-untyped]
    except ModuleNotFoundError:
        raise UnavailableError(
            "a headset needs the extra `vr`, which is not installed",
            "Install vrviz[vr] in place of vrviz; in a checkout, run uv sync --extra vr.",
        ) from None
    except (NotImplementedError, ImportError, OSError) as error:
        raise UnavailableError(f"pyopenxr does not load here ({error})", _WITHOUT) from None
    return xr


def connect() -> Runtime:
    """The caller destroys the instance."""
    xr = library()
    try:
        offered = {e.extension_name.decode() for e in xr.enumerate_instance_extension_properties()}
        if OPENGL not in offered:
            raise UnavailableError("the OpenXR runtime does not take OpenGL", _START)
        extensions = offered & {OPENGL, HANDS, PRESENCE}
        about = xr.ApplicationInfo(application_name="vrviz", api_version=xr.Version(1, 0, 0))
        instance = xr.create_instance(
            xr.InstanceCreateInfo(application_info=about, enabled_extension_names=[*extensions])
        )
    except xr.XrException as error:
        absent = isinstance(error, xr.RuntimeUnavailableError)
        cause = "no OpenXR runtime was found" if absent else "the OpenXR runtime does not answer"
        raise UnavailableError(cause, _START) from None
    try:
        wanted = xr.SystemGetInfo(form_factor=xr.FormFactor.HEAD_MOUNTED_DISPLAY)
        system = xr.get_system(instance, wanted)
        headset = xr.get_system_properties(instance, system).system_name
        runtime = xr.get_instance_properties(instance).runtime_name
    except xr.XrException:
        xr.destroy_instance(instance)
        raise UnavailableError(
            "the OpenXR runtime finds no headset", "Connect the headset and switch it on."
        ) from None
    name = (headset + b", through " + runtime).decode(errors="replace")
    return Runtime(instance, system, frozenset(extensions), name)


def probe_headset() -> str:
    """Its name. Raises `UnavailableError` as opening it would."""
    runtime = connect()
    library().destroy_instance(runtime.instance)
    return runtime.name
