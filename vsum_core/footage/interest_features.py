"""What the interest model knows of each sample: the features of Mensink et al., and their context."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vsum_core.footage.interest_timeline import Timeline
from vsum_core.footage.scan import Scan

_SPEEDS = ("flow", "klt_motion", "temporal_saliency")
_STILLS = ("spatial_saliency", "colourfulness", "contrast", "edge_density", "edge_spread")
HAND_MADE = _SPEEDS + _STILLS
CONTEXT = ("subject_motion", "camera_motion", "definiteness", "novelty", "change", "settled")

_STILL_SPEED = 0.01  # what is slower is noise
_SKETCH_STEP = 4  # every fourth number of the embedding is enough to tell distances
_NEIGHBOURS = 128  # on each side
_LANDMARKS = 128
_LIKENESS_FALL = 5.0
_SETTLING_SECONDS = 8.0


@dataclass(frozen=True)
class Features:
    """A row for each sample of the footage."""

    timeline: Timeline
    columns: dict[str, np.ndarray]  # HAND_MADE and CONTEXT
    projected: np.ndarray  # the embedding's direction, times the basis
    sketches: np.ndarray  # a shorter stand-in for the embedding's direction

    @classmethod
    def of(cls, scans: Sequence[Scan], basis: np.ndarray) -> Self:
        timeline = Timeline.of(scans)
        projected, sketches, lengths = (
            np.concatenate(parts) for parts in zip(*(_reduced(scan, basis) for scan in scans), strict=True)
        )

        speeds = {name: measured(scans, name) for name in (*_SPEEDS, "subject_motion")}
        speeds["camera_motion"] = camera_speed(scans)
        columns = {name: np.log(speed + _STILL_SPEED) for name, speed in speeds.items()}
        columns |= {name: measured(scans, name) for name in _STILLS}
        columns |= {
            "definiteness": lengths,  # the network answers strongly to a clear subject
            "novelty": novelty(sketches, timeline),
            "change": change(sketches, timeline),
            "settled": np.concatenate([_settled(scan) for scan in scans]),
        }
        return cls(timeline, columns, projected, sketches)


def measured(scans: Sequence[Scan], name: str) -> np.ndarray:
    return np.concatenate([scan.samples.feature(name) for scan in scans])


def camera_speed(scans: Sequence[Scan]) -> np.ndarray:
    return np.hypot(measured(scans, "camera_x"), measured(scans, "camera_y"))


def novelty(sketches: np.ndarray, timeline: Timeline) -> np.ndarray:
    """How little of the footage looks like each sample, in the minutes around it and in the whole."""
    running = np.cumsum(timeline.seconds)
    landmarks = sketches[np.searchsorted(running, (np.arange(_LANDMARKS) + 0.5) / _LANDMARKS * running[-1])]
    shares = []
    for first in range(0, len(sketches), _NEIGHBOURS):
        rows = np.arange(first, min(first + _NEIGHBOURS, len(sketches)))
        near = np.arange(max(first - _NEIGHBOURS, 0), min(first + 2 * _NEIGHBOURS, len(sketches)))
        weights = timeline.seconds[near] * (np.abs(rows[:, None] - near) <= _NEIGHBOURS)
        nearby = (_likeness(sketches[rows], sketches[near]) * weights).sum(1) / weights.sum(1)
        shares.append((nearby + _likeness(sketches[rows], landmarks).mean(1)) / 2)
    return -np.log(np.concatenate(shares))


def change(sketches: np.ndarray, timeline: Timeline) -> np.ndarray:
    """How far the picture is from those about a second before and after it."""
    first, last = timeline.reel_starts[timeline.reels], timeline.reel_ends[timeline.reels] - 1
    before = np.searchsorted(timeline.times, timeline.times - 0.9, "right") - 1
    after = np.searchsorted(timeline.times, timeline.times + 0.9)
    distances = [
        np.linalg.norm(sketches - sketches[rows.clip(first, last)], axis=1) for rows in (before, after)
    ]
    return np.log(np.maximum(*distances) + 0.1)


def _reduced(scan: Scan, basis: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each embedding in the basis, a sketch of its direction, and its length."""
    vectors = scan.samples.embeddings.astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-6)[:, None]
    return (
        vectors @ basis / lengths,
        vectors[:, ::_SKETCH_STEP] * (_SKETCH_STEP**0.5 / lengths),
        lengths[:, 0],
    )


def _likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    squared_distances = (first**2).sum(1)[:, None] + (second**2).sum(1) - 2 * first @ second.T
    return np.exp(-_LIKENESS_FALL * squared_distances)


def _settled(scan: Scan) -> np.ndarray:
    """0 at both ends of a recording, where the camera is being raised or put down, and 1 in between."""
    times, duration = scan.samples.times, scan.info.duration
    return (np.minimum(times, duration - times) / min(_SETTLING_SECONDS, duration / 10)).clip(0, 1)
