"""Where everything stands, in metres: x to the right, y away from the viewer, z up."""
