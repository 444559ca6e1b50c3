"""Whether the fonts can draw a data set's names."""

import unicodedata
from collections.abc import Iterable, Sequence

import freetype

from vrviz import config
from vrviz.text import font_files
from vrviz_engine.errors import InputError


def lacking(axes: Iterable[Sequence[str]], own: str | None) -> str | None:
    """What to do about letters that neither the font `own` nor a bundled one has, if any."""
    texts = ("".join(names) for names in axes)
    letters = {c for text in texts if not text.isascii() for c in set(text) if c.isalpha()}
    for path in font_files(own, bold=False):
        try:
            with path.open("rb") as stream:
                face = freetype.Face(stream)
        except OSError, freetype.FT_Exception:
            raise InputError(f"font: {path} is not a TTF or OTF font") from None
        letters = {letter for letter in letters if not face.get_char_index(ord(letter))}
        if not letters:
            return None
    script = unicodedata.name(min(letters), "unknown").split()[0].capitalize()
    return (
        f"Some names have {script} letters, which would be drawn as boxes. Name a font that has "
        f"them in {config.user_folder() / 'viewer.yaml'}, as font: /path/to/font.ttf"
    )
