"""Formal concepts of a cross table, and OPTCOVER, which covers it with them."""
