"""Gloves, which tell how far each finger is bent and nothing of where the hand is."""
