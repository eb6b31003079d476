"""Fades and dissolves, from the tiny pictures that a closer look keeps."""

from dataclasses import dataclass

import numpy as np

from vsum_core.footage.scan import Interval, Samples, Scan, merged

_BLANK_CONTRAST = 3.0  # in 8-bit levels, as are the next four
_BLACK, _WHITE = 22, 233
_MIN_RAMP_STEP = 0.5
_MIN_RAMP_HEIGHT = 15
_MIN_RAMP_SECONDS, _MAX_RAMP_SECONDS = 0.22, 5.0
_MAX_SPACING_SECONDS = 0.21  # between two glimpses of one look
_MIN_DISSOLVE_LEVELS = 14
_DIP = 0.75
_BLEND_ERROR = 0.38
_PAN = 0.5
_SAME_SCENE = 0.85
_REACHES = (2, 3, 5, 7, 12)  # in glimpses, on each side of a dissolve's middle


@dataclass(frozen=True)
class Transition:
    start: float
    end: float
    boundaries: tuple[float, ...]  # its middle, or the two ends of the black that it holds


def transitions_in(scan: Scan) -> list[Transition]:
    times, pictures = scan.glimpse_times, scan.glimpses
    is_joined = np.diff(times) < _MAX_SPACING_SECONDS  # each to the next
    if not is_joined.any():
        return []
    fades = _fades(times, pictures, is_joined)
    is_joined[np.searchsorted(times, scan.cuts - 1e-3).clip(1, len(times) - 1) - 1] = False
    dissolves = [
        Transition(start, end, ((start + end) / 2,))
        for start, end in _dissolves(times, pictures, is_joined)
        if _changes_scene(scan.samples, start, end)
        and not any(fade.start < end and start < fade.end for fade in fades)
    ]
    return sorted(fades + dissolves, key=lambda transition: transition.start)


def stretches(flags: np.ndarray) -> list[tuple[int, int]]:
    """The first and last index of each run of true values."""
    return (np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2) - [0, 1]).tolist()


def _fades(times: np.ndarray, pictures: np.ndarray, is_joined: np.ndarray) -> list[Transition]:
    """Black or white, with a steady ramp down to it or up from it."""
    level = pictures.mean(axis=(1, 2))
    is_extreme = (level < _BLACK) | (level > _WHITE)
    is_blank = is_extreme.copy()
    is_blank[is_extreme] = pictures[is_extreme].std(axis=(1, 2)) < _BLANK_CONTRAST
    fades = []
    for first, last in stretches(is_blank):
        height = level if level[first] < _BLACK else -level
        floor = first + np.flatnonzero(height[first : last + 1] <= height[first : last + 1].min() + 1)
        start, end = (_ramp_top(times, height, is_joined, *side) for side in ((floor[0], -1), (floor[-1], 1)))
        if start < floor[0] or end > floor[-1]:
            held = times[floor[0]], times[min(floor[-1] + 1, len(times) - 1)]
            boundaries = held if held[1] - held[0] > 0.5 else (float(np.mean(times[floor])),)
            fades.append(Transition(float(times[start]), float(times[end]), tuple(map(float, boundaries))))
    return fades


def _ramp_top(times: np.ndarray, height: np.ndarray, is_joined: np.ndarray, foot: int, direction: int) -> int:
    """Where a ramp that rises from `foot` levels off, or `foot` if there is none."""
    top, steepest = foot, 0.0
    while 0 <= top + direction < len(times) and is_joined[min(top, top + direction)]:
        step = height[top + direction] - height[top]
        if step < max(_MIN_RAMP_STEP, 0.2 * steepest) or abs(times[top] - times[foot]) > _MAX_RAMP_SECONDS:
            break
        top, steepest = top + direction, max(steepest, step)
    rise, seconds = height[top] - height[foot], abs(times[top] - times[foot])
    return top if rise > _MIN_RAMP_HEIGHT and seconds > _MIN_RAMP_SECONDS and steepest < 0.6 * rise else foot


def _dissolves(times: np.ndarray, pictures: np.ndarray, is_joined: np.ndarray) -> tuple[Interval, ...]:
    """Where a picture is the mean of two unrelated ones around it, and so has less detail than they."""
    detail = np.diff(pictures.astype(np.float32), axis=2).reshape(len(pictures), 9 * 15)
    energy = np.einsum("ij,ij->i", detail, detail)
    breaks = np.r_[0, np.cumsum(~is_joined)]
    found = []
    for reach in _REACHES:
        middle = np.arange(reach, len(times) - reach)
        ends = np.sort([energy[middle - reach], energy[middle + reach]], axis=0)
        has_dip = (energy[middle] < _DIP * ends.mean(0)) & (ends[0] > 0.12 * ends[1] + 300)
        middle = middle[has_dip & (breaks[middle - reach] == breaks[middle + reach])]
        for row in middle[_is_blend(detail[middle - reach], detail[middle], detail[middle + reach])]:
            window = slice(row - reach, row + reach + 1)
            if (
                _is_replaced(pictures[window])
                and not _is_pan(pictures[window])
                and (span := _extent(times[window], detail[window]))
            ):
                found.append(span)
    return merged(found)


def _is_blend(before: np.ndarray, middle: np.ndarray, after: np.ndarray) -> np.ndarray:
    def norm(rows: np.ndarray) -> np.ndarray:
        return np.linalg.norm(rows, axis=1)

    are_unrelated = (before * after).sum(1) < 0.42 * norm(before) * norm(after)
    return are_unrelated & (norm(middle - (before + after) / 2) < _BLEND_ERROR * norm(after - before))


def _is_replaced(pictures: np.ndarray) -> bool:
    """Whether the whole picture gives way to another, and not only its light or a part of it."""
    first, last = (picture.ravel() - picture.mean() for picture in pictures[[0, -1]])
    is_unrelated = first @ last < 0.5 * np.linalg.norm(first) * np.linalg.norm(last)
    return bool(is_unrelated and np.median(np.abs(first - last)) > _MIN_DISSOLVE_LEVELS)


def _is_pan(pictures: np.ndarray) -> bool:
    """Whether the first picture, shifted, is the last. So coarse a view makes a pan look like a blend."""
    first, last = np.diff(pictures[[0, -1]].astype(np.float32), axis=2)
    size = 2 * np.array(first.shape)
    overlaps = np.fft.irfft2(np.fft.rfft2(first, size) * np.fft.rfft2(last, size).conj())
    return bool(overlaps.max() > _PAN * np.linalg.norm(first) * np.linalg.norm(last))


def _extent(times: np.ndarray, detail: np.ndarray) -> Interval | None:
    """The part of a window in which one picture gives way to the other."""
    way = detail[-1] - detail[0]
    progress = (detail - detail[0]) @ way / (way @ way)
    if np.diff(progress).min() < -0.05 or np.diff(progress).max() > 0.6:
        return None
    # Its ends are lost in the motion of the two shots, so they are taken from its middle half.
    early, late = np.interp([0.25, 0.75], np.maximum.accumulate(progress), times).tolist()
    return early - (late - early) / 2, late + (late - early) / 2


def _changes_scene(samples: Samples, start: float, end: float) -> bool:
    """As far as there are samples on both sides to tell."""
    rows = np.searchsorted(samples.times, [start + 0.1, end - 0.1]) - [1, 0]
    if rows[0] < 0 or rows[1] == len(samples):
        return False
    before, after = samples[rows].directions()
    return bool(before @ after < _SAME_SCENE)
