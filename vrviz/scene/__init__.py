"""The 3D view. `layout` turns the model into plain sketches, and `draw` puts them on the GPU."""
