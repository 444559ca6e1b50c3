"""Read controllers and hands from the runtime, and shake the controllers."""

import contextlib
import ctypes
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from vrviz.displays.headset.body import SIDES, Limb, posed
from vrviz.displays.headset.runtime import HANDS, Runtime, library
from vrviz.scene.head import Array

xr = library()
#: The flags of a pose whose orientation and position are both known.
VALID = 3
_JOINTS = 26

_SHARED = {"aim": "input/aim/pose", "shake": "output/haptic"}
_THUMBS = {
    "select": "input/trigger/value",
    "grip": "input/squeeze/value",
    "tilt": "input/thumbstick",
    "stick": "input/thumbstick/click",
}
_AB = {"a": "input/a/click", "b": "input/b/click"}
_MENU = {"menu": "input/menu/click"}
_SIMPLE = {"select": "input/select/click"} | _MENU
_VIVE = _MENU | {
    "select": "input/trigger/value",
    "grip": "input/squeeze/click",
    "tilt": "input/trackpad",
    "pad": "input/trackpad/click",
}
#: What each action is bound to on each kind of controller, left and right.
PROFILES = {
    "khr/simple_controller": (_SIMPLE, _SIMPLE),
    "oculus/touch_controller": (
        _THUMBS | _MENU | {"a": "input/x/click", "b": "input/y/click"},
        _THUMBS | _AB,
    ),
    "valve/index_controller": (_THUMBS | _AB, _THUMBS | _AB),
    "htc/vive_controller": (_VIVE, _VIVE),
}
_BUTTONS = ("a", "b", "menu", "stick")
#: The name that OpenXR gives to the state of each action.
_STATES = dict.fromkeys((*_BUTTONS, "pad"), "Boolean") | {
    "select": "Float",
    "grip": "Float",
    "tilt": "Vector2f",
}


def placed(
    values: Sequence[float],
) -> tuple[tuple[float, float, float], tuple[float, float, float, float]]:
    """The position and turn of an OpenXR pose's seven floats. It has y up and looks along -z."""
    x, y, z, w, right, up, back = values
    return (right, -back, up), (w, x, -z, y)


def floats(structure: Any) -> memoryview[float]:
    """A live view, much quicker to read than the structure's fields."""
    return memoryview(structure).cast("B").cast("f")


@cache
def _buttons(side: int, actions: tuple[str, ...]) -> tuple[dict[str, str], frozenset[str]]:
    """The name in bindings of each action that is a button, and all those names."""
    own = {name: f"{SIDES[side]}-{name}" for name in _BUTTONS if name in actions}
    return own, frozenset(own.values())


class Tracking:
    """A call that fails reads as nothing held. If the runtime has gone, the frame finds out."""

    def __init__(self, runtime: Runtime, session: Any, space: Any, hands: bool) -> None:
        self._instance, self._session, self._space = runtime.instance, session, space
        #: The runtime's time for which poses are wanted.
        self.moment = 0
        users = [self._path(f"/user/hand/{side}") for side in SIDES]
        actions = self._bind(users)
        self._aims = [
            xr.create_action_space(session, xr.ActionSpaceCreateInfo(actions["aim"], user))
            for user in users
        ]
        self._shakes = [xr.HapticActionInfo(actions["shake"], user) for user in users]
        self._sync, self._locate = self._call("xrSyncActions"), self._call("xrLocateSpace")
        self._location = xr.SpaceLocation()
        self._pose = floats(self._location.pose)
        self._readers = [
            [self._reader(name, actions[name], user) for name in _STATES] for user in users
        ]
        self._trackers: list[Any] = []
        if hands and HANDS in runtime.extensions:
            # A runtime may know of hands while its headset does not.
            with contextlib.suppress(xr.FeatureUnsupportedError):
                self._track_hands()

    def _bind(self, users: list[Any]) -> dict[str, Any]:
        group = xr.create_action_set(self._instance, xr.ActionSetCreateInfo("vrviz", "vrviz"))
        kinds = {name: f"{kind.upper()}_INPUT" for name, kind in _STATES.items()}
        actions = {
            name: xr.create_action(
                group,
                xr.ActionCreateInfo(
                    action_name=name,
                    action_type=xr.ActionType[kind],
                    subaction_paths=users,
                    localized_action_name=name.capitalize(),
                ),
            )
            for name, kind in (kinds | {"aim": "POSE_INPUT", "shake": "VIBRATION_OUTPUT"}).items()
        }
        for profile, both in PROFILES.items():
            bindings = [
                xr.ActionSuggestedBinding(actions[name], self._path(f"/user/hand/{side}/{path}"))
                for side, own in zip(SIDES, both, strict=True)
                for name, path in (_SHARED | own).items()
            ]
            suggestion = xr.InteractionProfileSuggestedBinding(
                self._path(f"/interaction_profiles/{profile}"), suggested_bindings=bindings
            )
            xr.suggest_interaction_profile_bindings(self._instance, suggestion)
        xr.attach_session_action_sets(
            self._session, xr.SessionActionSetsAttachInfo(action_sets=[group])
        )
        self._syncing = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(group)])
        return actions

    def _reader(self, name: str, action: Any, user: Any) -> tuple[str, Callable[[], int], Any]:
        """A call that fills the state. Its arguments are made once, and need no converting."""
        state, read = (
            getattr(xr, f"ActionState{_STATES[name]}")(),
            f"xrGetActionState{_STATES[name]}",
        )
        call, asking = self._call(read), xr.ActionStateGetInfo(action, user)
        call.argtypes = None
        return name, partial(call, self._session, ctypes.byref(asking), ctypes.byref(state)), state

    def _track_hands(self) -> None:
        self._trackers = [
            xr.create_hand_tracker_ext(self._session, xr.HandTrackerCreateInfoEXT(hand))
            for hand in (xr.HandEXT.LEFT, xr.HandEXT.RIGHT)
        ]
        self._locate_joints = self._call("xrLocateHandJointsEXT")
        joints = (xr.HandJointLocationEXT * _JOINTS)()
        self._hand = xr.HandJointLocationsEXT(joint_count=_JOINTS, joint_locations=joints)
        self._asking = xr.HandJointsLocateInfoEXT(self._space)
        # Each is two words of flags, a quaternion, a position and a radius.
        self._joints = np.frombuffer(joints, np.float32).reshape(_JOINTS, 10)

    def _path(self, name: str) -> Any:
        return xr.string_to_path(self._instance, name)

    def _call(self, name: str) -> Any:
        """A short call that keeps the GIL: winning it back from the engine would take longer."""
        address = ctypes.cast(xr.get_instance_proc_addr(self._instance, name), ctypes.c_void_p)
        kinds = getattr(xr, f"PFN_{name}")._argtypes_
        return ctypes.PYFUNCTYPE(ctypes.c_int, *kinds)(address.value or 0)

    def controllers(self) -> list[Limb | None]:
        """Left and right."""
        if self._sync(self._session, self._syncing):
            return [None, None]
        return [self._controller(side) for side in range(2)]

    def _controller(self, side: int) -> Limb | None:
        location = self._location
        failed = self._locate(self._aims[side], self._space, self.moment, location)
        if failed or int(location.location_flags) & VALID != VALID:
            return None
        values = {
            name: state.current_state
            for name, read, state in self._readers[side]
            if not read() and state.is_active
        }
        if "select" not in values:
            return None
        # A thumb rests on a trackpad, which counts only while it is pressed.
        tilt = values.get("tilt") if values.get("pad", True) else None
        own, every = _buttons(side, tuple(values))
        return Limb(
            posed(*placed(self._pose)),
            values["select"],
            values.get("grip"),
            (0.0, 0.0) if tilt is None else (tilt.x, tilt.y),
            frozenset(control for name, control in own.items() if values[name]),
            every,
        )

    def joints(self, side: int) -> Array | None:
        if not self._trackers:
            return None
        self._asking.time = self.moment
        failed = self._locate_joints(self._trackers[side], self._asking, self._hand)
        # Every joint's flags are its first word.
        flags = self._joints.view(np.uint32)[:, 0]
        if failed or not self._hand.is_active or (flags & VALID != VALID).any():
            return None
        return np.asarray(self._joints[:, (6, 8, 7)] * np.array([1.0, -1, 1]))

    def shake(self, side: int, seconds: float, strength: float) -> None:
        pulse = xr.HapticVibration(round(seconds * 1e9), xr.FREQUENCY_UNSPECIFIED, strength)
        with contextlib.suppress(xr.XrException):
            xr.apply_haptic_feedback(self._session, self._shakes[side], pulse)
