"""Keyboard, mouse and devices, all turned into the same events."""
