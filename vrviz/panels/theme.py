"""The panels' fonts and style."""

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.palette import blend, faded

SIZE = 15.5
SMALL = 13.5
PADDING = 12


def apply(font: str | None) -> None:
    """Dress the present context. Its first font is the regular one, its second the bold."""
    io, style = imgui.get_io(), imgui.get_style()
    for bold in (False, True):
        for i, path in enumerate(text.font_files(font, bold)):
            config = imgui.ImFontConfig()
            config.merge_mode = i > 0
            io.fonts.add_font_from_file_ttf(str(path), SIZE, config)
    style.font_size_base = SIZE
    style.window_rounding, style.popup_rounding, style.child_rounding = 10, 8, 6
    style.frame_rounding = style.grab_rounding = 6
    style.window_padding = imgui.ImVec2(PADDING, 10)
    style.frame_padding = imgui.ImVec2(9, 5)
    style.item_spacing = imgui.ImVec2(6, 6)
    style.scrollbar_size, style.grab_min_size, style.disabled_alpha = 10, 8, 0.4
    style.window_min_size = imgui.ImVec2(8, 8)
    style.display_safe_area_padding = imgui.ImVec2(0, 0)
    lit, pressed = (blend(palette.CONTROL, palette.RIVAL, share) for share in (0.3, 0.5))
    col = imgui.Col_
    colours = {
        palette.TEXT: [col.text, col.input_text_cursor, col.nav_cursor],
        palette.FAINT: [col.text_disabled],
        faded(palette.PANEL, 0.96): [col.window_bg],
        blend(palette.PANEL, palette.CONTROL, 0.5): [col.popup_bg],
        faded(palette.LINE, 0.4): [col.border, col.separator],
        palette.CONTROL: [col.frame_bg, col.button, col.header, col.scrollbar_grab],
        lit: [col.frame_bg_hovered, col.button_hovered, col.scrollbar_grab_hovered],
        faded(palette.RIVAL, 0.22): [col.header_hovered],
        pressed: [col.frame_bg_active, col.button_active, col.header_active, col.text_selected_bg],
        faded(palette.RIVAL, 0.38): [
            col.slider_grab,
            col.slider_grab_active,
            col.scrollbar_grab_active,
        ],
        palette.TEAL: [col.check_mark, col.plot_histogram],
        faded(palette.SKY, 0): [col.scrollbar_bg, col.child_bg],
    }
    for colour, uses in colours.items():
        for use in uses:
            style.set_color_(use, colour)
    style.set_color_(col.checkbox_selected_bg, palette.CONTROL)
