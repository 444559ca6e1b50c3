"""Panels that take all input until they are closed."""
