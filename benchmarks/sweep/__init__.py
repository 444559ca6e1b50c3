"""What the sweeps time, on what, and how."""
