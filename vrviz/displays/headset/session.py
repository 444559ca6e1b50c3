"""One OpenXR session: its life cycle, and each frame from the wait to the eyes' pictures."""

import contextlib
import ctypes
import math
import sys
import time
from collections.abc import Sequence
from typing import Any

from vrviz.displays.headset.body import Eye
from vrviz.displays.headset.runtime import PRESENCE, Runtime, UnavailableError, library
from vrviz.displays.headset.tracking import VALID, Tracking, floats, placed

xr = library()
State = xr.SessionState
_STEREO = xr.ViewConfigurationType.PRIMARY_STEREO
#: GL_SRGB8_ALPHA8. Our pictures hold screen colours, which any other format would brighten.
_FORMAT = 0x8C43
_GL_TEXTURE_2D = 0x0DE1
#: How long the runtime is given to see a session out.
_LEAVING_SECONDS = 1.0


class Session:
    """Made, and used, where Panda3D's OpenGL context is current. It takes over the instance.

    `begin` and `end` raise `ConnectionError` once the runtime or the headset has gone.
    """

    def __init__(self, runtime: Runtime, resolution: float, hands: bool) -> None:
        self._runtime, self._handle = runtime, None
        self._state, self._running, self._present = State.IDLE, False, True
        self._frame: Any = None
        self._event = xr.EventDataBuffer()
        #: When this frame will be seen, in the runtime's seconds.
        self.now = 0.0
        #: Left and right. They stay where they were while tracking is lost.
        self.eyes: list[Eye] = []
        #: Whether the wearer has just recentred through the runtime.
        self.recentred = False
        self._recentring: int | None = None
        try:
            self._start(resolution, hands)
        except BaseException as error:
            self._destroy()
            if isinstance(error, xr.XrException):
                raise UnavailableError(
                    f"the OpenXR runtime refused a session ({type(error).__name__})",
                    "Close other VR programs, and run vrviz on the headset's graphics card.",
                ) from None
            raise

    def _start(self, resolution: float, hands: bool) -> None:
        from OpenGL import GL

        instance, system, extensions, _ = self._runtime
        xr.get_opengl_graphics_requirements_khr(instance, system)  # Asking is compulsory.
        binding = _context()
        self._handle = session = xr.create_session(
            instance, xr.SessionCreateInfo(system_id=system, next=binding)
        )
        self._copy: Any = GL.glCopyImageSubData
        if not bool(self._copy) or _FORMAT not in xr.enumerate_swapchain_formats(session):
            raise UnavailableError(
                "a headset needs OpenGL 4.3 and sRGB pictures", "Update the graphics driver."
            )
        kinds = xr.ReferenceSpaceType
        #: Whether the runtime knows where the floor is.
        self.floored = kinds.STAGE.value in map(int, xr.enumerate_reference_spaces(session))
        self._space = xr.create_reference_space(
            session, xr.ReferenceSpaceCreateInfo(kinds.STAGE if self.floored else kinds.LOCAL)
        )
        self._senses = PRESENCE in extensions and _senses_presence(self._runtime)
        view = xr.enumerate_view_configuration_views(instance, system, _STEREO)[0]
        self.size = width, height = (
            min(round(view.recommended_image_rect_width * resolution), view.max_image_rect_width),
            min(round(view.recommended_image_rect_height * resolution), view.max_image_rect_height),
        )
        usage = xr.SwapchainUsageFlags
        wanted = xr.SwapchainCreateInfo(
            usage_flags=usage.COLOR_ATTACHMENT_BIT | usage.TRANSFER_DST_BIT | usage.SAMPLED_BIT,
            format=_FORMAT,
            width=width,
            height=height,
            **dict.fromkeys(("sample_count", "face_count", "array_size", "mip_count"), 1),
        )
        self._chains = [xr.create_swapchain(session, wanted) for _ in range(2)]
        self._images = [
            [
                each.image
                for each in xr.enumerate_swapchain_images(chain, xr.SwapchainImageOpenGLKHR)
            ]
            for chain in self._chains
        ]
        # Made once: filling these structures anew would cost much of a frame's Python.
        self._views = (xr.View * 2)(xr.View(), xr.View())
        self._locating = xr.ViewLocateInfo(view_configuration_type=_STEREO, space=self._space)
        self._located, self._count = xr.ViewState(), ctypes.c_uint32()
        self._shown = (xr.CompositionLayerProjectionView * 2)(
            *(xr.CompositionLayerProjectionView() for _ in range(2))
        )
        for shown, chain in zip(self._shown, self._chains, strict=True):
            shown.sub_image.swapchain = chain
            shown.sub_image.image_rect.extent = xr.Extent2Di(width, height)
        self._seen = [
            (floats(view.pose), floats(view.fov), floats(shown.pose), floats(shown.fov))
            for view, shown in zip(self._views, self._shown, strict=True)
        ]
        self._layer = xr.CompositionLayerProjection(space=self._space, views=self._shown)
        self._ending = xr.FrameEndInfo(
            environment_blend_mode=xr.EnvironmentBlendMode.OPAQUE,
            layers=[ctypes.byref(self._layer)],
        )
        self._waiting = xr.SwapchainImageWaitInfo(timeout=xr.INFINITE_DURATION)
        self.tracking = Tracking(self._runtime, session, self._space, hands)

    @property
    def worn(self) -> bool:
        watched = self._state in (State.VISIBLE, State.FOCUSED) or self.wanted
        return self._running and self._present and watched and bool(self.eyes)

    @property
    def focused(self) -> bool:
        """Whether the controllers are ours, and not those of the runtime's own menu."""
        return bool(self._state == State.FOCUSED)

    @property
    def wanted(self) -> bool:
        """Whether a frame has begun that is to be drawn."""
        return self._frame is not None and bool(self._frame.should_render)

    @property
    def ended(self) -> bool:
        """Whether the runtime has asked the program to quit."""
        return bool(self._state == State.EXITING)

    def begin(self) -> None:
        """Wait for the headset's next frame, and locate the wearer as of then."""
        if self._frame is not None:
            return
        try:
            self._listen()
            if self._running:
                self._frame = frame = xr.wait_frame(self._handle)
                with contextlib.suppress(xr.FrameDiscarded):
                    xr.begin_frame(self._handle)
                self._locate(frame.predicted_display_time)
        except xr.XrException as error:
            raise ConnectionError from error

    def end(self, textures: Sequence[int]) -> None:
        """Show an OpenGL texture to each eye, or nothing."""
        frame, self._frame = self._frame, None
        if frame is None:
            return
        try:
            for i, texture in enumerate(textures):
                image = self._images[i][xr.acquire_swapchain_image(self._chains[i])]
                xr.wait_swapchain_image(self._chains[i], self._waiting)
                whole = _GL_TEXTURE_2D, 0, 0, 0, 0
                self._copy(texture, *whole, image, *whole, *self.size, 1)
                xr.release_swapchain_image(self._chains[i])
            self._ending.display_time = frame.predicted_display_time
            self._ending.layer_count = int(bool(textures))
            xr.end_frame(self._handle, self._ending)
        except xr.XrException as error:
            raise ConnectionError from error

    def _listen(self) -> None:
        kinds, event = xr.StructureType, self._event
        while (result := xr.raw_functions.xrPollEvent(self._runtime.instance, event).value) <= 0:
            if result < 0:
                raise ConnectionError
            if event.type == kinds.EVENT_DATA_SESSION_STATE_CHANGED:
                self._enter(State(_as(event, xr.EventDataSessionStateChanged).state))
            elif event.type == kinds.EVENT_DATA_USER_PRESENCE_CHANGED_EXT and self._senses:
                self._present = bool(_as(event, xr.EventDataUserPresenceChangedEXT).is_user_present)
            elif event.type == kinds.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                self._recentring = _as(event, xr.EventDataReferenceSpaceChangePending).change_time
            elif event.type == kinds.EVENT_DATA_INSTANCE_LOSS_PENDING:
                raise ConnectionError
            event = self._event = xr.EventDataBuffer()

    def _enter(self, state: Any) -> None:
        self._state = state
        if state == State.READY:
            xr.begin_session(self._handle, xr.SessionBeginInfo(_STEREO))
            self._running = True
        elif state == State.STOPPING:
            self._running = False
            xr.end_session(self._handle)
        elif state == State.LOSS_PENDING:
            raise ConnectionError

    def _locate(self, moment: int) -> None:
        self.now, self._locating.display_time = moment * 1e-9, moment
        self.recentred = self._recentring is not None and moment >= self._recentring
        if self.recentred:
            self._recentring = None
        xr.raw_functions.xrLocateViews(
            self._handle, self._locating, self._located, 2, self._count, self._views
        )
        if int(self._located.view_state_flags) & VALID == VALID:
            self.eyes = []
            for pose, angles, shown_pose, shown_angles in self._seen:
                shown_pose[:], shown_angles[:] = pose, angles
                left, right, up, down = map(math.tan, angles)
                self.eyes.append(Eye(*placed(pose), (left, right, down, up)))
        self.tracking.moment = moment

    def close(self) -> None:
        """Leave as the runtime expects, if it is still there."""
        deadline = time.monotonic() + _LEAVING_SECONDS
        with contextlib.suppress(xr.XrException, ConnectionError):
            if self._running:
                xr.request_exit_session(self._handle)
            while self._running and time.monotonic() < deadline:
                self.end(())
                self.begin()
        self._destroy()

    def _destroy(self) -> None:
        # Swapchains, spaces and hand trackers go with the session.
        with contextlib.suppress(xr.XrException):
            if self._handle is not None:
                xr.destroy_session(self._handle)
        # SteamVR on Linux is reported never to return from this.
        if not (sys.platform == "linux" and "SteamVR" in self._runtime.name):
            with contextlib.suppress(xr.XrException):
                xr.destroy_instance(self._runtime.instance)


def _as(event: Any, kind: Any) -> Any:
    return ctypes.cast(ctypes.pointer(event), ctypes.POINTER(kind)).contents


def _senses_presence(runtime: Runtime) -> bool:
    sensing = xr.SystemUserPresencePropertiesEXT()
    properties = xr.SystemProperties(next=sensing)
    xr.raw_functions.xrGetSystemProperties(runtime.instance, runtime.system, properties)
    return bool(sensing.supports_user_presence)


def _context() -> Any:
    if sys.platform == "win32":
        from OpenGL import WGL

        return xr.GraphicsBindingOpenGLWin32KHR(
            h_dc=WGL.wglGetCurrentDC(), h_glrc=WGL.wglGetCurrentContext()
        )
    from OpenGL import GLX

    return xr.GraphicsBindingOpenGLXlibKHR(
        x_display=GLX.glXGetCurrentDisplay(),
        glx_drawable=GLX.glXGetCurrentDrawable(),
        glx_context=GLX.glXGetCurrentContext(),
    )
