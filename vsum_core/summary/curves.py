"""Small operations on curves over time."""

from collections.abc import Iterable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vsum_core.footage.scan import Interval


def moving_mean(times: np.ndarray, values: np.ndarray, at: np.ndarray, radius: float) -> np.ndarray:
    """The mean of the values within `radius` seconds of each moment, or NaN where there are none."""
    sums = np.r_[0, np.cumsum(values, dtype=np.float64)]
    first, stop = np.searchsorted(times, at - radius), np.searchsorted(times, at + radius, "right")
    return (sums[stop] - sums[first]) / np.where(stop > first, stop - first, np.nan)


def peak_within(values: np.ndarray, before: int, after: int) -> np.ndarray:
    return sliding_window_view(np.pad(values, (before, after)), before + after + 1).max(1)


def overlaps(starts: np.ndarray, ends: np.ndarray, intervals: Iterable[Interval]) -> np.ndarray:
    """Which of the sorted stretches touch any of the intervals."""
    touched = np.zeros(len(starts), bool)
    for start, end in intervals:
        touched[np.searchsorted(ends, start + 1e-6) : np.searchsorted(starts, end - 1e-6)] = True
    return touched


def within_shots(times: np.ndarray, values: np.ndarray, cuts: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Interpolate, but never across a cut."""
    following = np.searchsorted(times, at)
    before, after = (following - 1).clip(min=0), following.clip(max=len(times) - 1)
    shot, sample_shots = np.searchsorted(cuts, at, "right"), np.searchsorted(cuts, times + 1e-6, "right")
    blended = np.where(sample_shots[after] != shot, values[before], np.interp(at, times, values))
    return np.where(sample_shots[before] != shot, values[after], blended)
