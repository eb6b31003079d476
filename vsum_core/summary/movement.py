"""When things move, more finely than the samples tell."""

import numpy as np

from vsum_core.footage.scan import Scan
from vsum_core.summary.curves import moving_mean, within_shots

_BRISK = 0.08  # the speed, in picture widths a second, that counts as halfway to frantic
_MOMENT_SECONDS = 0.13
_SURROUNDINGS_SECONDS = 4.0
_STILL_CHANGE = 0.002


def liveliness(scan: Scan, at: np.ndarray) -> np.ndarray:
    """From 0 to 1, out of the optical flow, the KLT tracks and the liveliest patch."""
    samples = scan.samples
    speed = (samples.feature("flow") + samples.feature("klt_motion")) / 2 + samples.feature(
        "temporal_saliency"
    ) / 8
    speed = within_shots(samples.times, speed, scan.cuts, at)
    return speed / (speed + _BRISK)


def action(scan: Scan, at: np.ndarray) -> np.ndarray:
    """From 0 to 1: how far the movement at each moment stands out from the seconds around it."""
    times, speed = scan.samples.times, scan.samples.feature("temporal_saliency") + _BRISK
    sampled = within_shots(
        times, speed / moving_mean(times, speed, times, _SURROUNDINGS_SECONDS), scan.cuts, at
    )
    # Decoded frames tell their change. Elsewhere, a frame that moves more takes more bytes.
    is_plain = ~np.isin(np.arange(len(scan.frame_times)), np.searchsorted(scan.frame_times, scan.cuts - 1e-4))
    by_change = _prominence(scan, scan.change + _STILL_CHANGE, is_plain & ~np.isnan(scan.change), at)
    by_size = _prominence(scan, scan.packet_sizes + 100.0, is_plain & ~scan.is_keyframe, at)
    fine = np.where(
        np.isnan(by_change), np.nan_to_num(by_size, nan=1.0), np.fmax(by_change, np.sqrt(by_size))
    )
    excess = np.maximum(fine * np.sqrt(sampled) - 1.15, 0)
    return excess / (excess + 1)


def _prominence(scan: Scan, values: np.ndarray, is_known: np.ndarray, at: np.ndarray) -> np.ndarray:
    times, values = scan.frame_times[is_known], values[is_known]
    # Averaged twice, so that a burst has one peak, in its middle.
    smooth = moving_mean(times, values, times, _MOMENT_SECONDS / 2)
    return moving_mean(times, smooth, at, _MOMENT_SECONDS) / moving_mean(
        times, values, at, _SURROUNDINGS_SECONDS
    )
