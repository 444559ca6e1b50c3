"""Whether the viewer can run here."""

from dataclasses import dataclass

from vrviz_engine.errors import InputError


@dataclass(frozen=True)
class Probe:
    ok: bool
    state: str
    remedy: str = ""


def probe_display() -> Probe:
    from vrviz.displays.graphics import REMEDY, Graphics
    from vrviz.displays.quality import choose

    try:
        graphics = Graphics()
    except InputError as error:
        return Probe(False, str(error).removesuffix(REMEDY).strip(), REMEDY)
    tier = choose(None, graphics.renderer).tier
    state = f"{graphics.renderer}, OpenGL {graphics.version}; quality {tier}"
    if graphics.has_screen:
        return Probe(True, state)
    return Probe(True, f"no screen, so pictures only: {state}", "For a window, run in a desktop.")
