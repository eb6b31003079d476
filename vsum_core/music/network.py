"""Per-frame evidence for beats and downbeats."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from vsum_core.music.signals import moving_max


class Evidence(NamedTuple):
    """Log-odds per frame: that it is a beat, and that a beat there would be a downbeat."""

    beat: np.ndarray
    downbeat: np.ndarray


def beat_evidence(mel: np.ndarray) -> Evidence:
    """Weigh each frame of a mel power spectrum by its spectral flux."""
    level = np.log1p(np.sqrt(mel / mel.mean()))
    rise = np.maximum(np.diff(level, axis=0, prepend=level[:1]), 0)
    flux, bass = rise.mean(axis=1), rise[:, :10].mean(axis=1)
    return Evidence(6 * flux / (moving_max(flux, 100) + 0.02) - 4, bass / (bass.max() + 0.02))
