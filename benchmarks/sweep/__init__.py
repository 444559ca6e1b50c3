"""The parts of `shapes.py`: what it times, on what, and how."""
