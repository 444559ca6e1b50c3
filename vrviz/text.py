"""Turn names and numbers into the short plain lines that labels and panels show."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from vrviz import resources
from vrviz_engine.clipping import clip as clip
from vrviz_engine.errors import InputError
from vrviz_engine.readers.names import plural

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
#: No label or table cell has room for more.
LONGEST = 400
counted = plural


def font_files(own: str | None, bold: bool) -> list[Path]:
    """Fonts in the order to try them for a character."""
    folder = resources.data("assets") / "fonts"
    names = ("Inter-SemiBold.otf" if bold else "Inter-Medium.otf", "DejaVuSans.ttf")
    files = [folder / name for name in (*names, "wqy-microhei.ttc")]
    if own is None:
        return files
    if not (path := Path(own).expanduser()).is_file():
        raise InputError(f"font: there is no file {own}. Give the path of a TTF or OTF font.")
    return [path, *files]


@lru_cache(4096)
def visual(line: str) -> str:
    """One line in the order that it is drawn, left to right, with nothing that steers a renderer.

    >>> visual("two\\nlines"), visual("\u05d0\u05d1") == "\u05d1\u05d0"
    ('two lines', True)
    """
    line = unicodedata.normalize("NFC", _CONTROLS.sub(" ", line))
    if _RIGHT_TO_LEFT.search(line):
        from arabic_reshaper import reshape
        from bidi import get_display

        line = get_display(reshape(line), base_dir="L")
    return line


def shorten(names: Iterable[str], limit: int) -> dict[str, str]:
    """Clip names so that different ones still differ.

    >>> list(shorten(["stalk-surface-above-ring=s", "stalk-surface-below-ring=s"], 14).values())
    ['…above-ring=s', '…below-ring=s']
    """
    short = {name: clip(name, limit) for name in names}
    for clipped, uses in Counter(short.values()).items():
        if uses > 1:
            twins = [name for name in short if short[name] == clipped]
            start = sum(1 for _ in takewhile(lambda at: len({*at}) == 1, zip(*twins, strict=False)))
            start *= start > limit // 3  # A short common start is worth its room.
            for name in twins:
                rest = "…" * bool(start) + name[start:]
                short[name] = rest if len(rest) <= limit else rest[: limit - 1] + "…"
    return short


def listed(names: Sequence[str], members: Iterable[int], size: int, most: int = 6) -> str:
    """The first of `size` members by name, and how many more there are."""
    shown = [clip(names[i], 60) for i, _ in zip(members, range(most), strict=False)]
    return " · ".join(shown) + (f" +{size - len(shown):,}" if size > len(shown) else "")


def sentence(words: str) -> str:
    """With a capital first, and the rest as it was written."""
    return words[:1].upper() + words[1:]


def percent(share: float) -> str:
    """Rounded down, so that only a whole cover reads 100%."""
    return f"{int(share * 1000) / 10:g}%" if 0.99 < share < 1 else f"{int(share * 100 + 1e-9)}%"


def figure(value: float) -> str:
    """
    >>> figure(0.5), figure(0.00123), figure(1234.0), figure(float("inf"))
    ('0.50', '0.0012', '1,234', '∞')
    """
    if value != value or abs(value) == float("inf"):
        return "∞" if value > 0 else "–"
    if abs(value) >= 100:
        return f"{value:,.0f}" if abs(value) < 1e7 else f"{value:.1e}"
    return f"{value:.2f}" if abs(value) >= 0.1 or not value else f"{value:.2g}"
