"""Fits the interest model and the face head on TVSum, and the voice detector on mixed speech and noise."""
