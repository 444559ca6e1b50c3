"""Small widgets that the panels share. People's names never become an ImGui label or format."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.actions import Action
from vrviz.control.controller import Controller
from vrviz.palette import Colour, blend
from vrviz.panels import theme

_FIXED = (
    imgui.WindowFlags_.no_title_bar
    | imgui.WindowFlags_.no_resize
    | imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.no_saved_settings
)
ROW = 21


@lru_cache(256)
def packed(colour: Colour) -> int:
    return imgui.color_convert_float4_to_u32(colour)


@contextmanager
def card(
    pivot: tuple[float, float] = (0, 0), fill: bool = False, width: float = 0, name: str = "card"
) -> Iterator[None]:
    """The panel's window, at `pivot` of its surface: as tall as its content, or all of it."""
    room = imgui.get_io().display_size
    width = min(width or room.x, room.x)
    imgui.set_next_window_pos((room.x * pivot[0], room.y * pivot[1]), pivot=pivot)
    imgui.set_next_window_size_constraints((width, room.y if fill else 0), (width, room.y))
    imgui.begin(name, None, _FIXED | imgui.WindowFlags_.always_auto_resize)
    yield
    imgui.end()


@contextmanager
def font(size: float = theme.SIZE, bold: bool = False) -> Iterator[None]:
    imgui.push_font(imgui.get_io().fonts.fonts[bold], size)
    yield
    imgui.pop_font()


def fitted(line: str, width: float) -> str:
    """A line as it is drawn, cut with an ellipsis where it would run over."""
    line = text.visual(line[: text.LONGEST])
    while (length := imgui.calc_text_size(line).x) > width and len(line) > 1:
        line = line[: max(min(int(len(line) * width / length), len(line) - 1) - 1, 0)] + "…"
    return line


def line(words: str, colour: Colour = palette.TEXT, width: float = 0) -> None:
    imgui.push_style_color(imgui.Col_.text, colour)
    imgui.text_unformatted(fitted(words, width or imgui.get_content_region_avail().x))
    imgui.pop_style_color()


def wrapped(words: str, colour: Colour = palette.MUTED, size: float = theme.SMALL) -> None:
    with font(size):
        imgui.push_style_color(imgui.Col_.text, colour)
        imgui.push_text_wrap_pos(0)
        imgui.text_unformatted(text.visual(words[: 3 * text.LONGEST]))
        imgui.pop_text_wrap_pos()
        imgui.pop_style_color()


def heading(words: str, colour: Colour = palette.TEXT, size: float = 17) -> None:
    with font(size, bold=True):
        line(words, colour)


def explain(words: str) -> None:
    """A tooltip for the last widget."""
    if (
        imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_disabled)
        and not imgui.is_item_active()
    ):
        imgui.set_next_window_size((min(imgui.get_io().display_size.x - 8, 260), 0))
        if imgui.begin_tooltip():
            wrapped(words, palette.TEXT)
            imgui.end_tooltip()


def button(
    caption: str, enabled: bool = True, colour: Colour | None = None, width: float = 0
) -> bool:
    """With `colour` it is filled, and stands out."""
    colour = colour if enabled else None
    if colour is not None:
        imgui.push_style_color(imgui.Col_.button, colour)
        imgui.push_style_color(imgui.Col_.button_hovered, blend(colour, palette.TEXT, 0.35))
        imgui.push_style_color(imgui.Col_.button_active, blend(colour, palette.SKY, 0.2))
        imgui.push_style_color(imgui.Col_.text, palette.SKY)
    imgui.begin_disabled(not enabled)
    pressed = imgui.button(caption, (width, 0))
    imgui.end_disabled()
    imgui.pop_style_color(0 if colour is None else 4)
    return pressed


def action_button(
    controller: Controller,
    action: Action,
    caption: str = "",
    enabled: bool = True,
    colour: Colour | None = None,
    width: float = 0,
) -> None:
    """A button for an action, if the viewer has that action; what follows goes beside it."""
    if action in controller.handlers:
        if button(f"{caption or action.caption}###{action}", enabled, colour, width):
            controller.perform(action)
        imgui.same_line()


def flow(caption: str) -> None:
    """Go on beside the last widget if a button with `caption` still fits there."""
    imgui.same_line()
    if imgui.get_content_region_avail().x < imgui.calc_text_size(caption).x + 20:
        imgui.new_line()


def field(caption: str, indent: float = 92) -> str:
    """Write a caption at the left, and return the label for the widget that fills the line."""
    start = imgui.get_cursor_pos_x()
    imgui.align_text_to_frame_padding()
    line(caption, palette.MUTED)
    imgui.same_line()
    imgui.set_cursor_pos_x(start + indent)
    imgui.set_next_item_width(-1)
    return f"##{caption}"


def choice[T](
    label: str,
    current: T,
    options: Sequence[T],
    name: Callable[[T], str] = str,
    meaning: Callable[[T], str] | None = None,
) -> T:
    if imgui.begin_combo(label, "", imgui.ComboFlags_.height_large):
        chosen = current
        for i, option in enumerate(options):
            if row(i, name(option), selected=option == current):
                chosen = option
            if option == current:
                imgui.set_item_default_focus()
            if meaning is not None:
                explain(meaning(option))
        imgui.end_combo()
        current = chosen
    low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    shown = fitted(name(current), high.x - low.x - 38)
    imgui.get_window_draw_list().add_text(
        (low.x + 9, low.y + 5), imgui.get_color_u32(imgui.Col_.text), shown
    )
    return current


def row(
    number: int,
    name: str,
    colour: Colour = palette.TEXT,
    selected: bool = False,
    figures: Sequence[tuple[str, float]] = (),
) -> bool:
    """One line of a list, with figures of given widths at its right. Says if it was chosen."""
    corner, right = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x - 3
    size = (0, ROW - imgui.get_style().item_spacing.y)
    pressed, _ = imgui.selectable(
        f"##{number}", selected, imgui.SelectableFlags_.allow_double_click, size
    )
    canvas, y = imgui.get_window_draw_list(), corner.y + (size[1] - imgui.get_font_size()) / 2
    for figure, width in figures[::-1]:
        x = corner.x + right - imgui.calc_text_size(figure).x
        canvas.add_text((x, y), packed(palette.TEXT if selected else palette.MUTED), figure)
        right -= width
    shown = fitted(name, right - 4)
    canvas.add_text((corner.x + 2, y), packed(colour), shown)
    if shown.endswith("…"):
        explain(name)
    return pressed


def visible(count: int, height: float = ROW) -> Iterator[int]:
    """The rows of a long list that are in view; the rest only take up room."""
    clipper = imgui.ListClipper()
    clipper.begin(count, height)
    while clipper.step():
        yield from range(clipper.display_start, clipper.display_end)


@contextmanager
def scrolling(name: str, height: float = 0, width: float = 0) -> Iterator[None]:
    imgui.begin_child(name, (width, height), imgui.ChildFlags_.nav_flattened)
    yield
    imgui.end_child()


def tabs[T](names: Sequence[T], current: T) -> T | None:
    """The one that was pressed, if any."""
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (7, 4))
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (1, 4))
    chosen = None
    with font(theme.SMALL + 0.5):
        for i, name in enumerate(names):
            if i:
                flow(str(name)[:-1])
            lit = name == current
            imgui.push_style_color(imgui.Col_.button, palette.faded(palette.CONTROL, lit))
            imgui.push_style_color(imgui.Col_.text, palette.TEXT if lit else palette.MUTED)
            if imgui.button(str(name)):
                chosen = name
            imgui.pop_style_color(2)
    imgui.pop_style_var(2)
    return chosen


class Slider:
    """Keeps the value while it is dragged, since the model changes only on release."""

    def __init__(self) -> None:
        self.held: float | None = None

    def draw(
        self, label: str, value: float, low: float, high: float, shown: str = "%.2f", flags: int = 0
    ) -> float | None:
        """The new value, once it is let go."""
        flags |= imgui.SliderFlags_.always_clamp
        moved, now = imgui.slider_float(
            label, value if self.held is None else self.held, low, high, shown, flags
        )
        if moved:
            # ImGui's floats are single, and 0.28 must not become 0.2800000012.
            self.held = float(f"{now:.6g}")
        if imgui.is_item_active():
            return None
        released, self.held = self.held, None
        return released
