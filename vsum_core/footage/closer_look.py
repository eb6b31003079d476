"""The fine pass: every frame of a stretch, for exact cuts and for samples where keyframes are scarce."""

import numpy as np

from vsum_core.analysis.cache import Arrays
from vsum_core.footage.cuts import CUT_PICTURE_SIZE, FLASH_SECONDS, CutFinder
from vsum_core.footage.sampler import Sampler
from vsum_core.media.frames import Scaler, frames_between
from vsum_core.media.info import VideoInfo
from vsum_core.media.timestamps import TOLERANCE

_MOTION_SECONDS = 0.03  # long enough to pass over a repeated frame in 60 fps video


def look(info: VideoInfo, start: float, end: float, sample_step: float | None) -> Arrays:
    """Find the cuts after `start` and up to `end`, and take a sample every `sample_step` seconds."""
    found = _look(info, start, start, end, sample_step)
    if start > 0 and (found["cuts"] < start + FLASH_SECONDS).any():  # it may be the end of a flash
        return _look(info, max(0.0, start - 2 * FLASH_SECONDS), start, end, sample_step)
    return found


def _look(info: VideoInfo, run_up: float, start: float, end: float, sample_step: float | None) -> Arrays:
    finder, sampler = CutFinder(), Sampler(info)
    shrink = Scaler(info, *CUT_PICTURE_SIZE)
    due, held, pair_ends = start - TOLERANCE, None, []
    for time, frame in frames_between(info, run_up, end + FLASH_SECONDS, rough=True):
        finder.add(time, shrink(frame))
        if held and time - held[0] >= _MOTION_SECONDS:
            sampler.add(*held, frame, time - held[0])
            pair_ends.append(time)
            held = None
        if (
            sample_step
            and not held
            and due <= max(time, start) < end - TOLERANCE
            and time > start - 1 / info.rate
        ):
            held, due = (time, frame), time + sample_step - TOLERANCE
    if held and not pair_ends:
        sampler.add(*held, None, 0.0)
        pair_ends.append(held[0])
    found, samples = finder.finish(), sampler.arrays()
    cuts = found["cuts"]
    # Motion measured across a cut is no motion.
    whole = np.searchsorted(cuts, samples["times"], "right") == np.searchsorted(cuts, pair_ends, "right")
    owned = (cuts > start + TOLERANCE) & (cuts <= end + TOLERANCE)
    return (
        found
        | {name: column[whole] for name, column in samples.items()}
        | {"cuts": cuts[owned], "span": np.array([start, end])}
        | {"glimpse_times": np.empty(0), "glimpses": np.empty((0, 9, 16), np.uint8)}
    )
