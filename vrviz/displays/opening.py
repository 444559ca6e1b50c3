"""Open the display that the preferences name."""

from __future__ import annotations

from vrviz.displays.display import Display
from vrviz.displays.graphics import Graphics
from vrviz.displays.screen import Screen
from vrviz.preferences import Preferences


def open_display(graphics: Graphics, preferences: Preferences, window: bool) -> Display:
    """Without `window` it is drawn off the screen. Hand its `inputs` on to the viewer."""
    return Screen(graphics, preferences, window)
