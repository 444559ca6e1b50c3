"""Large text that wraps and shrinks to fit its room, with what comes from the data in gold."""

from collections.abc import Sequence
from itertools import groupby

from imgui_bundle import imgui

from vrviz import palette, text
from vrviz.demo.wording import Line
from vrviz.palette import Colour
from vrviz.panels import widgets
from vrviz.scene.head import Rect

LEADING = 1.12

_Letters = list[tuple[str, bool]]


def write(
    line: Line,
    room: Rect,
    sizes: Sequence[float],
    colour: Colour = palette.TEXT,
    bold: bool = False,
    align: float = 0.5,
    alpha: float = 1.0,
) -> None:
    """In the first of `sizes` that fits `room`; in the last, what does not fit is cut off."""
    letters = [(letter, span.filled) for span in line for letter in span.text][: text.LONGEST]
    for size in sizes:
        with widgets.font(size, bold):
            rows, most = _wrap(letters, room.width), max(int(room.height / size / LEADING), 1)
            if len(rows) > most and size != sizes[-1]:
                continue
            if len(rows) > most:
                rows = [*rows[: most - 1], [*rows[most - 1][:-1], ("…", False)]]
            y = room.y + (room.height - len(rows) * size * LEADING) / 2
            for i, row in enumerate(rows):
                _row(row, room._replace(y=y + i * size * LEADING), colour, align, alpha)
            return


def _joined(letters: _Letters) -> str:
    return "".join(letter for letter, _ in letters)


def _width(letters: _Letters) -> float:
    return imgui.calc_text_size(text.visual(_joined(letters))).x


def _wrap(letters: _Letters, width: float) -> list[_Letters]:
    """Break at spaces, or anywhere in a script that has none."""
    rows = []
    while (length := _width(letters)) > width and len(letters) > 1:
        # Aim at rows of even length, so that no word is left alone on the last.
        aim = min(length / (length // width + 1) * 1.12, width)
        end = max(int(len(letters) * aim / length), 1)
        while end > 1 and _width(letters[:end]) > width:
            end -= 1
        space = _joined(letters).rfind(" ", 1, end + 1)
        rows.append(letters[: space if space > 0 else end])
        letters = letters[space + 1 if space > 0 else end :]
    return [*rows, letters]


def _row(row: _Letters, room: Rect, colour: Colour, align: float, alpha: float) -> None:
    whole = _joined(row)
    runs = [(_joined(list(run)), filled) for filled, run in groupby(row, lambda own: own[1])]
    if text.visual(whole) != whole:  # It is reordered as a whole, and so has one colour.
        runs = [(text.visual(whole), False)]
    canvas, x = imgui.get_window_draw_list(), room.x + (room.width - _width(row)) * align
    for words, filled in runs:
        ink = palette.faded(palette.GOLD if filled else colour, alpha)
        canvas.add_text((round(x), round(room.y)), widgets.packed(ink), words)
        x += imgui.calc_text_size(words).x
