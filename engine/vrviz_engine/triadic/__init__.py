"""Biclusters, triclusters and triconcepts, their map, and what is learnt from them."""
