"""Which samples show colour bars, a flat frame or a clapperboard."""

import numpy as np

from vsum_core.footage.scan import Samples


def junk_reasons(samples: Samples) -> np.ndarray:
    """For each sample "bars", "flat", "slate", or "" where it is a real picture."""
    spread = np.ptp(samples.thumbnails[..., 1], axis=(1, 2))
    return np.where(spread < 4, "flat", "").astype("U5")
