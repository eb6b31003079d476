"""The samples of all reels on one axis of time, so that 500 files cost no more than one long file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vsum_core.footage.scan import Scan

_SECONDS_BETWEEN_REELS = 1000.0  # further than any smoothing reaches
_REACH = 3.5  # deviations


@dataclass(frozen=True)
class Timeline:
    times: np.ndarray
    seconds: np.ndarray  # how much footage each sample stands for
    reel_ends: np.ndarray  # the index after each reel's last sample

    @classmethod
    def of(cls, scans: Sequence[Scan]) -> Self:
        times, seconds, offset = [], [], 0.0
        for scan in scans:
            own = scan.samples.times
            borders = np.concatenate([[scan.start], (own[1:] + own[:-1]) / 2, [scan.end]])
            seconds.append(np.maximum(np.diff(borders.clip(scan.start, scan.end)), 0.05))
            times.append(own + offset)
            offset += own[-1] + _SECONDS_BETWEEN_REELS
        return cls(np.concatenate(times), np.concatenate(seconds), np.cumsum([len(own) for own in times]))

    @property
    def reel_starts(self) -> np.ndarray:
        return np.r_[0, self.reel_ends[:-1]]

    @property
    def reels(self) -> np.ndarray:
        """Each sample's reel."""
        return np.repeat(np.arange(len(self.reel_ends)), self.reel_ends - self.reel_starts)

    def reel_means(self, values: np.ndarray) -> np.ndarray:
        """For each sample, the mean of its reel."""
        reels = self.reels
        return (np.bincount(reels, values * self.seconds) / np.bincount(reels, self.seconds))[reels]

    def by_reel(self, values: np.ndarray) -> list[np.ndarray]:
        return np.split(values, self.reel_ends[:-1])

    def centred(self, values: np.ndarray) -> np.ndarray:
        """Less the mean of the footage, in which a densely sampled stretch counts no more than another."""
        return values - (self.seconds / self.seconds.sum()).astype(values.dtype) @ values

    def smoothed(self, values: np.ndarray, deviation: float) -> np.ndarray:
        """A Gaussian mean over `deviation` seconds, which never reaches into another reel."""
        weighted = values * self.seconds
        sums, totals = weighted.copy(), self.seconds.copy()
        for step in range(1, len(values)):
            apart = (self.times[step:] - self.times[:-step]) / deviation
            if apart.min() > _REACH:
                break
            nearness = np.exp(-0.5 * np.minimum(apart, 10) ** 2)
            for result, source in ((sums, weighted), (totals, self.seconds)):
                result[step:] += nearness * source[:-step]
                result[:-step] += nearness * source[step:]
        return sums / totals
