"""The panels that take the place of the viewer's own."""
