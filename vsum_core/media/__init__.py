"""Probing and decoding: the only reader of media files."""
