"""A connected glove: calibrated first if need be, then read for postures."""

from vrviz.inputs.devices.driver import Reading
from vrviz.inputs.devices.gloves.calibration import FULL_RANGE, Calibration, Calibrations, Guide
from vrviz.inputs.devices.gloves.postures import HandReader, HandView
from vrviz.inputs.devices.ports import Family, Port
from vrviz.inputs.devices.settings import GloveSettings
from vrviz.inputs.events import Event, Presence


class Glove:
    def __init__(
        self, source: str, port: Port, settings: GloveSettings, store: Calibrations
    ) -> None:
        self._source, self._port, self._settings, self._store = source, port, settings, store
        self._calibration = store.get(port) or (FULL_RANGE if port.family is Family.LUCID else None)
        self._reader = HandReader(source, settings)
        self._view = HandView(source)
        self._guide: Guide | None = None

    @property
    def calibrating(self) -> bool:
        return self._guide is not None or self._calibration is None

    def calibrate(self, now: float) -> list[Event]:
        self._guide, self._view = Guide(now), HandView(self._source)
        return self._reader.release()

    def update(self, reading: Reading, now: float) -> list[Event]:
        if self._guide is None and self._calibration:
            return self._reader.update(self._calibration.curls(reading.bends), now, reading)
        guide = self._guide = self._guide or Guide(now)
        guide.update(reading.bends, now)
        if guide.result or guide.abandoned:
            self._guide, self._reader = None, HandReader(self._source, self._settings)
        if guide.result:
            return [Presence(self._source, True, self._keep(guide.result))]
        if guide.abandoned and self._calibration:
            return [Presence(self._source, True, f"{self._source} keeps its earlier calibration")]
        return self._view.update(guide.curls, None, guide.prompt)

    def release(self) -> list[Event]:
        return self._reader.release()

    def _keep(self, calibration: Calibration) -> str:
        self._calibration = calibration
        try:
            self._store.put(self._port, calibration)
        except OSError as error:
            return f"{self._source} is calibrated, but that could not be saved ({error.strerror})"
        return f"{self._source} is calibrated"
