"""Stepping through a cover, whatever its boxes are and whichever strategy offers them."""
