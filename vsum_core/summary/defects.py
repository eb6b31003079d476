"""Footage that an editor would not cut in: junk, blur, whip pans and shake."""

import numpy as np

from vsum_core.footage.scan import Interval, Samples, Scan, merged
from vsum_core.footage.shots import transitions
from vsum_core.rushes.junk import junk_reasons
from vsum_core.summary.curves import moving_mean

# Sharpness is about 0.25 in a picture with no detail at all, 0.3 out of focus, and 0.4 or more in focus.
_NO_DETAIL, _OUT_OF_FOCUS, _IN_FOCUS = 0.25, 0.34, 0.42
_SHARE_OF_USUAL_DETAIL = 0.35
_WHIP_SPEED = 1.1  # picture widths a second
_WHIP_SECONDS = 0.5
_SMEARED_CHANGE = 0.75  # from frame to frame, as a share of the picture's contrast
_UNWATCHABLE_SHAKE = 0.35


def junk(scan: Scan) -> list[Interval]:
    """Bars, flat frames, slates, fades and dissolves."""
    return _around(scan, junk_reasons(scan.samples) != "") + list(transitions(scan))


def spoilt(scan: Scan) -> list[Interval]:
    """Blur, a covered lens and whip pans."""
    samples = scan.samples
    detail = samples.feature("sharpness") - _NO_DETAIL
    is_soft = detail < _SHARE_OF_USUAL_DETAIL * np.median(detail)
    is_blurred = (detail < _OUT_OF_FOCUS - _NO_DETAIL) | (is_soft & (detail < _IN_FOCUS - _NO_DETAIL))
    whips = samples.times[np.hypot(samples.feature("camera_x"), samples.feature("camera_y")) > _WHIP_SPEED]
    return [
        *_around(scan, is_blurred),
        *((time - _WHIP_SECONDS, time + _WHIP_SECONDS) for time in whips),
        *_smears(scan),
    ]


def shake(samples: Samples) -> np.ndarray:
    """How far the camera's velocity strays from its course over the seconds around each sample."""
    times = samples.times
    strays = [
        axis - moving_mean(times, axis, times, 2.1) for axis in map(samples.feature, ("camera_x", "camera_y"))
    ]
    return moving_mean(times, np.hypot(*strays), times, 1.1)


def blemish(samples: Samples) -> np.ndarray:
    """From 0 to 1: faults that lower a moment's worth without ruling it out."""
    softness = (_IN_FOCUS - samples.feature("sharpness")) / (_IN_FOCUS - _NO_DETAIL)
    bad_exposure = np.maximum(samples.feature("blown") - 0.3, samples.feature("crushed") - 0.7) / 0.5
    faults = np.stack([shake(samples) / _UNWATCHABLE_SHAKE - 0.15, softness, bad_exposure]).clip(0, 1)
    return 1 - (1 - faults).prod(0)


def _around(scan: Scan, is_bad: np.ndarray) -> list[Interval]:
    """A fault may reach as far as the good samples on either side, but not across a cut."""
    times = np.r_[-np.inf, scan.samples.times, np.inf]
    bounds = np.r_[-np.inf, scan.cuts, np.inf]
    bad = np.flatnonzero(is_bad) + 1
    shots = np.searchsorted(bounds, times[bad] + 1e-6)
    starts, ends = np.maximum(times[bad - 1], bounds[shots - 1]), np.minimum(times[bad + 1], bounds[shots])
    return list(merged(list(zip(starts.tolist(), ends.tolist(), strict=True))))


def _smears(scan: Scan) -> list[Interval]:
    """Whip pans between samples: runs of frames that have little in common."""
    contrast = np.interp(scan.frame_times, scan.samples.times, scan.samples.feature("contrast"))
    is_wild = (
        scan.change
        > _SMEARED_CHANGE * np.maximum(contrast, 0.08) * min(1.0, 30 / float(scan.info.rate)) ** 0.5
    )
    lasting = scan.frame_times[1:-1][is_wild[:-2] & is_wild[1:-1] & is_wild[2:]]
    return list(merged([(time - 0.2, time + 0.2) for time in lasting.tolist()]))
