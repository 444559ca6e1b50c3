"""Keep the scene in view, and the camera with the exploration."""

import math

from vrviz.displays.display import Display
from vrviz.model.model import Model
from vrviz.scene.camera import FARTHEST, NEAREST, PITCH, REACH, Camera, View, fit
from vrviz.scene.head import Array, Rect
from vrviz.scene.layout.stage import FLOOR_NEAR
from vrviz.scene.scene import Scene
from vrviz_engine.errors import CommandError

#: Steeper over histograms, so that front bars hide less.
PITCH_OVER_BARS = math.radians(32)
_CAMERA = "camera"


class Framing:
    def __init__(self, model: Model, scene: Scene, camera: Camera, display: Display) -> None:
        self._model, self._scene, self._camera, self._display = model, scene, camera, display
        self._fitted: object = None
        self._dataset: object = None

    def reset(self) -> None:
        self._camera.automatic, self._camera.flying, self._fitted = True, False, None
        if self._model.study is not None:
            self._model.study.floor.magnify(-math.inf)

    @property
    def selection(self) -> Array:
        study = self._model.study
        point = self._scene.locate(study.focus) if study and study.focus else None
        if point is None:
            raise CommandError("Select a cone, a bar or a cell first.")
        return point

    def focus(self) -> None:
        self._camera.focus(self.selection, 5.5)

    def update(self, free: Rect, seconds: float) -> bool:
        camera, study = self._camera, self._model.study
        opened = study is not None and study.board.dataset is not self._dataset
        if study is not None and opened:
            self._dataset = study.board.dataset
            self.reset()
            self._restore(study.shown.view.get(_CAMERA, []))
        key = self._scene.extents, free[2:], self._display.focal
        if camera.automatic and key != self._fitted:
            self._fitted = key
            pitch = PITCH if self._scene.place.near == FLOOR_NEAR else PITCH_OVER_BARS
            camera.go(
                self._display.home
                or fit(self._scene.extents, free[2:], self._display.focal, pitch),
                opened or study is None,
            )
        if study is not None and not self._model.work.running:
            self._model.work.keeper.view = {} if camera.automatic else {_CAMERA: list(camera.view)}
        return camera.step(seconds)

    def _restore(self, saved: list[float]) -> None:
        if len(saved) == len(View._fields) and all(abs(value) <= 1e6 for value in saved):
            view = View(*saved)
            if NEAREST <= view.distance <= FARTHEST and max(map(abs, view[:3])) <= REACH:
                self._camera.automatic = False
                self._camera.go(view, at_once=True)
