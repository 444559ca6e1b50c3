"""Open the display that the preferences name."""

from vrviz.displays.display import Display
from vrviz.displays.graphics import Graphics
from vrviz.displays.screen import Screen
from vrviz.preferences import Preferences


def open_display(graphics: Graphics, preferences: Preferences, window: bool) -> Display:
    """Without `window` it is drawn off the screen. The viewer finds its `inputs` by itself."""
    match preferences.display:
        case "window":
            return Screen(graphics, preferences, window)
        case "side-by-side" | "anaglyph" as kind:
            from vrviz.displays.stereo import Anaglyph, SideBySide

            return (Anaglyph if kind == "anaglyph" else SideBySide)(graphics, preferences, window)
        case "walls":
            from vrviz.displays.walls import Walls

            return Walls(graphics, preferences, window)
        case "openxr":
            from vrviz.displays.headset.display import Headset

            return Headset(graphics, preferences, window)
