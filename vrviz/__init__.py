"""Mine data by walking through it."""
