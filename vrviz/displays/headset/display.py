"""The headset as a display. Its window mirrors the wearer's view, or else is the usual one."""

import math
from typing import TYPE_CHECKING, Any

import panda3d.core as p3d

from vrviz.displays import layers
from vrviz.displays.graphics import Graphics
from vrviz.displays.headset import runtime
from vrviz.displays.headset.body import Limb, bare_hand, between
from vrviz.displays.headset.controllers import Controllers
from vrviz.displays.headset.hanging import Follower, Hanging
from vrviz.displays.headset.models import Models
from vrviz.displays.headset.rig import Rig
from vrviz.displays.headset.settings import load_headset
from vrviz.displays.optics import frustum, transform
from vrviz.displays.screen import Screen
from vrviz.inputs.devices import load_settings
from vrviz.preferences import Preferences
from vrviz.scene.camera import View
from vrviz.scene.draw import gpu
from vrviz.scene.head import Head, Pose, Rect
from vrviz_engine.errors import InputError

if TYPE_CHECKING:
    from vrviz.displays.headset.tracking import Tracking

#: The desk that panels are laid out on before they are hung round the wearer.
DESK = (1180.0, 800.0)
#: The size in pixels of the letters that `text-degrees` speaks of, on labels and on panels.
_LABEL, _PANEL = 13, 15
_NEAR, _FAR = 0.04, 300.0
#: The mirror looks down by this tangent, as the scene lies below the horizon.
_MIRROR_DOWN = 0.12
LOST = "The headset has gone. Your work is kept, and goes on in this window."


class Headset(Screen):
    stereo = True

    def __init__(self, graphics: Graphics, preferences: Preferences, window: bool) -> None:
        self._settings, glove = load_headset(), load_settings().glove
        #: Whether somebody is looking through it.
        self.worn = False
        self._session: Session | None = None
        found = runtime.connect()
        try:
            if not window:
                raise InputError(
                    "a headset needs a desktop to open its window on. Start vrviz from one."
                )
            # The headset sets the pace, and the monitor must not hold it back.
            p3d.load_prc_file_data("headset", "sync-video 0")
            super().__init__(graphics, preferences, window)
        except BaseException:
            runtime.library().destroy_instance(found.instance)
            raise
        from vrviz.displays.headset.session import Session

        settings = self._settings
        # The first frame clears trial contexts away, and the second leaves the window's current.
        for _ in range(2):
            graphics.render()
        try:
            self._session = Session(found, settings.resolution, settings.hands != "never")
        except InputError:
            graphics.close()
            raise
        self._eye_size, self._floored = self._session.size, self._session.floored
        #: Between the eyes, in the room.
        self.wearer = View(0, 0, 0, 0, 0, 0).pose()
        self.rig = Rig(settings.size, settings.seated or not self._floored)
        self.controllers = Controllers(settings, glove, self.rig, self._session.tracking.shake)
        self.inputs = [self.controllers]
        self._room = self.world.attach_new_node("room")
        radians = math.radians(settings.text_degrees)
        self._label_focal, self._panel_focal = _LABEL / radians, _PANEL / radians
        self._hanging = Hanging(self._room, self.desk, self._panel_focal)
        self._models = Models(self._room)
        self._eyes = [self._room.attach_new_node(p3d.Camera("eye")) for _ in range(2)]
        self._pictures = [gpu.texture() for _ in self._eyes]
        self._buffers = [
            layers.textured(graphics, self.output, self._eye_size, self.quality.samples, *each)
            for each in zip(self._eyes, self._pictures, strict=True)
        ]
        self._mirror, root = layers.flat(self.output)
        self._reflection = layers.filled(root, "panel")
        self._reflection.set_shader_inputs(picture=self._pictures[0], crop=(0, 0, 1, 1))
        self._mirror.active = False
        self._fields: object = None
        #: Text is laid out from here, so that a trembling head leaves it alone.
        self._reader = Follower()
        self._moves, self._now, self._seconds = -1, 0.0, 0.0
        self._met: object = None

    @property
    def connected(self) -> bool:
        """False for good once the runtime has gone."""
        return self._session is not None

    def _resize(self, width: float, height: float) -> None:
        if not self.worn:
            super()._resize(width, height)

    def poll(self) -> bool:
        changed = super().poll()
        if (session := self._session) is None:
            return changed
        try:
            session.begin()
        except ConnectionError:
            self._lose()
            return True
        self.closed |= session.ended
        if session.worn:
            self.wearer = between(*session.eyes)
            self._seconds, self._now = min(session.now - self._now, 0.1), session.now
        if session.worn != self.worn:
            self._wear(session.worn)
            changed = True
        if self.worn:
            if session.recentred:
                self.recentre(self.rig.tabletop)
            self._hanging.follow(self.wearer, self._seconds)
            if session.focused:
                self.controllers.update(self.wearer, self._limbs(session.tracking), session.now)
            elif any(self.controllers.limbs):
                self.controllers.release()
        return changed

    def _limbs(self, tracking: Tracking) -> list[Limb | None]:
        limbs = tracking.controllers()
        for side, limb in enumerate(limbs):
            # Runtimes make up a hand for a controller, and a simple controller for a hand.
            held = limb is not None and limb.grip is not None and self._settings.hands == "auto"
            if not held and (joints := tracking.joints(side)) is not None:
                limbs[side] = (
                    limb._replace(joints=joints) if limb else bare_hand(joints, self.wearer, side)
                )
        return limbs

    def _wear(self, worn: bool) -> None:
        self.worn, self._head, self._fields = worn, None, None
        self._mirror.active, self.region.active = worn, not worn
        if not worn:
            self.controllers.release()
            self._hanging.face(None)
            self._resize(*self._pixels)
            self.point(math.inf, None, False)
        elif self.rig.moves:
            self.gather()
        else:
            self.recentre()

    def _lose(self) -> None:
        if (session := self._session) is not None:
            self._session = None
            self._wear(False)
            self.controllers.release(LOST)
            session.close()

    def recentre(self, tabletop: bool = False) -> None:
        """Back to the start, in the room or before a table-top."""
        self.rig.recentre(self.wearer, tabletop)
        self.gather()

    def toggle_seated(self) -> None:
        self.rig.seated = not (self.rig.seated and self._floored)
        self.recentre(self.rig.tabletop)

    def gather(self) -> None:
        """Bring the panels round to where the wearer faces."""
        self._hanging.face(self.wearer)

    def point(self, distance: float, met: object, panel: bool, solid: bool = False) -> None:
        """The ray meets `met` after `distance` metres of the scene."""
        if met is not None and met != self._met and (panel or solid):
            self.controllers.tick()
        self._met, self.controllers.on_panel, self.controllers.on_solid = met, panel, solid
        self._models.update(self.controllers, distance * self.rig.size, math.isfinite(distance))

    def look(self, view: View, free: Rect) -> Head:
        if not self.worn:
            return super().look(view, free)
        rig = self.rig
        self._place_eyes()
        if rig.moves != self._moves or self._head is None:
            self._moves = rig.moves
            self._room.set_mat(transform(rig.axes / rig.size, rig.origin))
            self._reader.put(self.wearer.position)
        elif not self._reader.follow(
            self.wearer.position, 0.06 if rig.tabletop else 0.15, self._seconds
        ):
            return self._head
        axes = View(0, 0, 0, rig.yaw, 0.35, 0).pose().axes
        pose = Pose(rig.in_scene(self._reader.point), axes)
        self._head = Head(pose, DESK, self._label_focal, free.centre, turns=True, worn=True)
        return self._head

    def _place_eyes(self) -> None:
        eyes = self._session.eyes if self._session else []
        for camera, eye in zip(self._eyes, eyes, strict=True):
            camera.set_pos_quat(eye.position, p3d.LQuaternionf(*eye.turn))
        if self._fields == (fields := ([eye.field for eye in eyes], self._pixels)):
            return
        self._fields = fields
        for camera, eye in zip(self._eyes, eyes, strict=True):
            camera.node().set_lens(frustum(*eye.field, _NEAR, _FAR))
        (left, right, down, up), (width, height) = eyes[0].field, self._pixels
        # In halves, so that a field that wavers does not have every panel drawn again.
        texels = round(2 * self._eye_size[0] / (right - left) / self._panel_focal) / 2
        self.size, self.scale = DESK, min(max(texels, 1), 2)
        wide = min(right - left, (up - down) * width / height)
        tall = wide * height / width
        low = min(max(-_MIRROR_DOWN - tall / 2, down), up - tall)
        share = wide / (right - left)
        crop = (1 - share) / 2, (low - down) / (up - down), share, tall / (up - down)
        self._reflection.set_shader_input("crop", crop)

    def mount(self, panel: str, rect: Rect) -> p3d.NodePath[Any]:
        return self.desk if panel == "cursors" else self._hanging.mount(panel, rect)

    def render(self, changed: bool) -> None:
        session = self._session
        drawing = session is not None and self.worn and session.wanted
        for buffer in self._buffers:
            buffer.set_active(drawing)
        super().render(changed or drawing)
        if session is not None:
            gsg = self.output.get_gsg()
            pictures = self._pictures if drawing else ()
            contexts = (each.prepare_now(0, gsg.prepared_objects, gsg) for each in pictures)
            try:
                session.end([context.get_native_id() for context in contexts])
            except ConnectionError:
                self._lose()

    def close(self) -> None:
        """The session goes first, while its context is still there."""
        session, self._session = self._session, None
        if session is not None:
            session.close()
        super().close()
