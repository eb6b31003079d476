"""Sub-shots, at the bends of the cumulative grid difference, with a keyframe midway in each."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vsum_core.footage.scan import Samples

_GRID = 8
_BEND = 0.25  # how far the curve must leave its chord, in changes of the whole picture's contrast
_MAX_CHANGE = 2.5  # steady change, as in a long pan, has no bend and is split after this much
_MIN_SECONDS = 1.0


@dataclass(frozen=True)
class Subshot:
    start: float
    end: float
    rows: slice  # its samples
    keyframe: int  # the row nearest its middle


def subshots_of(samples: Samples, start: float, end: float) -> list[Subshot]:
    """They tile the shot from `start` to `end`, whose samples are given."""
    times = samples.times
    edges = [0, *bends(times, cumulative_difference(samples.thumbnails)), len(times)]
    bounds = [start, *times[edges[1:-1]].tolist(), end]
    return [
        Subshot(a, b, slice(first, last), first + int(np.abs(times[first:last] - (a + b) / 2).argmin()))
        for (first, last), (a, b) in zip(pairwise(edges), pairwise(bounds), strict=True)
    ]


def cumulative_difference(thumbnails: np.ndarray) -> np.ndarray:
    """The running sum of distances between successive grids, relative to the shot's contrast."""
    grids = grid_features(thumbnails)
    steps = np.sqrt(np.square(np.diff(grids, axis=0)).mean(axis=(1, 2, 3)))
    contrast = max(float(grids[..., :3].std(axis=(1, 2)).mean()), 4.0)
    return np.r_[0.0, np.cumsum(steps)] / contrast


def grid_features(thumbnails: np.ndarray) -> np.ndarray:
    """The mean and deviation of red, green and blue in each cell of an 8×8 grid."""
    count, height, width, _ = thumbnails.shape
    top = height % _GRID // 2
    inner = thumbnails[:, top : top + height - height % _GRID]
    cells = inner.reshape(count, _GRID, height // _GRID, _GRID, width // _GRID, 3)
    pixels = np.moveaxis(cells, (2, 4), (0, 1)).reshape(-1, count, _GRID, _GRID, 3).astype(np.float32)
    return np.concatenate([pixels.mean(0), pixels.std(0)], axis=-1)


def bends(times: np.ndarray, curve: np.ndarray) -> list[int]:
    """Points of high curvature: each is the furthest from the chord between those found before it."""
    found, spans = [], [(0, len(times) - 1)]
    while spans:
        first, last = spans.pop()
        inner = np.arange(first + 1, last)
        inner = inner[
            np.minimum(times[inner] - times[first], times[last] - times[inner]) > 0.95 * _MIN_SECONDS
        ]
        if not len(inner):
            continue
        off_chord = np.abs(curve[inner] - np.interp(times[inner], times[[first, last]], curve[[first, last]]))
        if off_chord.max() > _BEND:
            found.append(int(inner[off_chord.argmax()]))
        elif curve[last] - curve[first] > _MAX_CHANGE:
            found.append(int(inner[len(inner) // 2]))
        else:
            continue
        spans += [(first, found[-1]), (found[-1], last)]
    return sorted(found)
