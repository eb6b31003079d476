"""Where a cut may hide between two samples, judged without decoding anything."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vsum_core.footage.scan import Interval, Scan

_ANOTHER_SCENE = 0.42  # in cosine distance between embeddings
_PACKET_JUMP = 2.0


def suspect_gaps(scan: Scan) -> list[Interval]:
    """The gaps, not yet seen, whose two samples differ or whose packet sizes jump."""
    gaps = scan.gaps()
    is_suspect = np.zeros(len(gaps), bool)
    for times in (_sample_jumps(scan), _packet_jumps(scan)):
        inside = times[(times > scan.start) & (times < scan.end + 3)]
        is_suspect[np.searchsorted(gaps[:, 1], inside - 1e-3).clip(max=len(gaps) - 1)] = True
    return [(start, end) for start, end in gaps[is_suspect].tolist() if not scan.has_seen(start, end)]


def _sample_jumps(scan: Scan) -> np.ndarray:
    if len(scan.samples) < 2:
        return np.empty(0)
    directions = scan.samples.directions()
    distance = 1 - (directions[1:] * directions[:-1]).sum(1)
    usual = np.median(sliding_window_view(np.pad(distance, 3, "reflect"), 7), axis=1)
    return scan.samples.times[1:][(distance > _ANOTHER_SCENE) | (distance > 2 * usual + 0.05)]


def _packet_jumps(scan: Scan) -> np.ndarray:
    predicted = ~scan.is_keyframe
    sizes = scan.packet_sizes[predicted].astype(np.float32)
    if len(sizes) < 8:
        return np.empty(0)
    usual = np.sort(sliding_window_view(np.pad(sizes, 12, "reflect"), 25), axis=1)[:, -4]
    return scan.frame_times[predicted][sizes > _PACKET_JUMP * usual]
