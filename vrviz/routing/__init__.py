"""Send each input event to the menu, dialog, panel or scene that it is meant for."""
