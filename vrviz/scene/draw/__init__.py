"""Sketches into Panda3D batches."""
