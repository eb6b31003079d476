"""Builds the beat tracker's training data and trains its network. See docs/music.md."""
