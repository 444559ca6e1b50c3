"""The settings area: the data, the measure and its threshold, and the devices."""

from collections.abc import Hashable

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.inputs.devices import Devices
from vrviz.model.study import Study
from vrviz.panels import theme, widgets
from vrviz.panels.panel import MARGIN, Panel
from vrviz.panels.widgets import Slider, choice, explain, field
from vrviz.scene.head import Rect
from vrviz_engine.measures import Measure
from vrviz_engine.settings import Method, Order

WIDTH = 236
_MORE, _DEVICES = "More", "Devices"


class SettingsPanel(Panel):
    name = "settings"

    def __init__(self, controller: Controller, devices: Devices | None) -> None:
        super().__init__(controller)
        self._devices = devices
        self._open = ""
        self._threshold, self._coverage, self._merge = Slider(), Slider(), Slider()
        self._numbers: dict[str, int] = {}

    def rect(self, desk: tuple[float, float]) -> Rect:
        return Rect(MARGIN, MARGIN, WIDTH, desk[1] - 160)

    def stamp(self) -> Hashable:
        study = self.model.study
        devices = tuple(self._devices.listing()) if self._devices and self._open == _DEVICES else ()
        shown = study and (
            study.board,
            study.snapshot.settings,
            study.snapshot.lane.threshold,
            study.shown.unsaved,
        )
        return shown, devices, self.model.source

    def draw(self) -> None:
        study = self.model.study
        with widgets.card():
            if study is None:
                widgets.heading("vrviz")
            else:
                dataset = study.board.dataset
                widgets.heading(text.clip(dataset.name, 22) + "  •" * study.shown.unsaved)
                explain(dataset.reading.summary + "\nIt has unsaved work." * study.shown.unsaved)
            with widgets.font(theme.SMALL + 0.5):
                for action in (Action.OPEN, Action.SAVE, Action.EXPORT):
                    widgets.action_button(
                        self.controller, action, enabled=study is not None or action is Action.OPEN
                    )
                widgets.action_button(self.controller, Action.HELP, "?")
                imgui.new_line()
                if study is not None:
                    self._ranking(study)
                    if pressed := widgets.tabs((_MORE, _DEVICES), self._open):
                        self._open = "" if pressed == self._open else pressed
                    if self._open == _MORE:
                        self._more(study)
                    elif self._open == _DEVICES:
                        self._list_devices()

    def _ranking(self, study: Study) -> None:
        settings, configure = study.snapshot.settings, self.controller.configure
        if not study.board.of_concepts:
            return
        if settings.strategy is not Method.OPTCOVER:
            self._strategy(study)
            return
        measure = choice(
            field("Measure", 76), settings.measure, list(Measure), meaning=lambda m: m.meaning
        )
        explain(settings.measure.meaning)
        if measure is not settings.measure:
            configure(measure=measure)
        if (threshold := study.snapshot.lane.threshold) is not None:
            share, automatic = settings.measure.is_share, settings.threshold is None
            shown = ("%.3f" if share else "%.2f") + " auto" * (
                automatic and self._threshold.held is None
            )
            low, high, flags = (0, 1, 0) if share else (0.1, 1000, imgui.SliderFlags_.logarithmic)
            value = self._threshold.draw(field("Threshold", 76), threshold, low, high, shown, flags)
            explain("What a concept must score to beat a single attribute. Ctrl+click to type it.")
            if value is not None:
                configure(threshold=value)

    def _strategy(self, study: Study) -> None:
        current = study.snapshot.settings.strategy
        method = choice(field("Strategy", 76), current, list(Method), meaning=lambda m: m.meaning)
        if method is not current:
            self.controller.configure(strategy=method)

    def _more(self, study: Study) -> None:
        settings, configure = study.snapshot.settings, self.controller.configure
        if study.board.of_concepts and settings.strategy is Method.OPTCOVER:
            if settings.threshold is not None and widgets.button("Automatic threshold", width=-1):
                configure(threshold=None)
            self._strategy(study)
            if (
                order := choice(field("Order", 76), settings.order, list(Order))
            ) is not settings.order:
                configure(order=order)
        sizes = {"min_objects": "Least objects", "min_attributes": "Least attributes"}
        if study.board.triples is not None:
            sizes["min_conditions"] = "Least conditions"
        for name, caption in sizes.items():
            if (size := self._number(caption, getattr(settings, name))) is not None:
                configure(None, **{name: size})
        if (most := self._number("Stop at count", settings.max_concepts or 0)) is not None:
            configure(max_concepts=most or None)
        explain("0 sets no limit.")
        share = self._coverage.draw(field("Stop at share", 112), settings.coverage, 0.01, 1)
        if share is not None:
            configure(coverage=share)
        if study.floor.as_map or not study.board.of_concepts:
            if (
                distance := self._merge.draw(field("Merge nearer", 112), settings.merge, 0, 1)
            ) is not None:
                configure(merge=distance)
            explain("Keep only the best of clusters that are nearer to each other than this.")
        if imgui.checkbox("Drop redundant ones", settings.prune)[0]:
            configure(prune=not settings.prune)

    def _number(self, caption: str, value: int) -> int | None:
        """The new value, once it has been typed or stepped to."""
        edited, now = imgui.input_int(field(caption, 112), self._numbers.get(caption, value), 1)
        if edited:
            self._numbers[caption] = now
        return None if imgui.is_item_active() else self._numbers.pop(caption, None)

    def _list_devices(self) -> None:
        source = self.model.source
        widgets.line(
            "Keyboard and mouse", palette.GOLD if source in ("keyboard", "mouse") else palette.TEXT
        )
        listing = self._devices.listing() if self._devices else []
        for i, device in enumerate(listing):
            battery = "" if device.battery is None else f", battery {text.percent(device.battery)}"
            widgets.line(device.source, palette.GOLD if device.source == source else palette.TEXT)
            widgets.wrapped(device.state + battery)
            if self._devices and device.kind == "glove" and widgets.button(f"Calibrate##{i}"):
                self._devices.calibrate(device.source)
        if not listing:
            widgets.wrapped(
                "Plug in a gamepad, glove, Wiimote or SpaceMouse at any time. "
                "If one is not found, run vrviz doctor."
            )
