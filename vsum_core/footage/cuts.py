"""Hard cuts, by the mutual information of successive frames against its local level (Bai et al.)."""

import cv2
import numpy as np

from vsum_core.analysis.cache import Arrays

CUT_PICTURE_SIZE = (64, 36)
FLASH_SECONDS = 0.15

_LEVELS = 16
_WINDOW = 8
_BLOCK = 512
_REPEATED_FRAME_CHANGE = 0.002
_MIN_DROP = 0.6


def mutual_information(first: np.ndarray, second: np.ndarray) -> float:
    """In bits, summed over the channels of two pictures from `quantised`."""
    pairs = first.astype(np.intp) * _LEVELS + second + np.arange(3) * _LEVELS**2
    joint = np.bincount(pairs.ravel(), minlength=3 * _LEVELS**2).reshape(3, _LEVELS, _LEVELS) / (
        first.size / 3
    )
    independent = joint.sum(1, keepdims=True) * joint.sum(2, keepdims=True)
    occurs = joint > 0
    return float((joint[occurs] * np.log2(joint[occurs] / independent[occurs])).sum())


def quantised(picture: np.ndarray) -> np.ndarray:
    """Spread over the levels by its own contrast, so that a dark picture holds as much as a bright one."""
    mean, deviation = (float(value.mean()) for value in cv2.meanStdDev(picture))
    gain = _LEVELS / (5 * max(deviation, 4))
    return np.minimum(cv2.addWeighted(picture, gain, picture, 0, _LEVELS / 2 - gain * mean), _LEVELS - 1)


class CutFinder:
    """Takes small RGB pictures in order, and keeps only the latest of them."""

    def __init__(self) -> None:
        self._rows: list[tuple[float, float, float]] = []
        self._recent: list[tuple[float, np.ndarray, float]] = []
        self._previous: np.ndarray | None = None
        self._judged = 1
        self._cuts: list[float] = []

    def add(self, time: float, picture: np.ndarray) -> None:
        change = (
            np.nan
            if self._previous is None
            else cv2.norm(picture, self._previous, cv2.NORM_L1) / picture.size / 255
        )
        self._rows.append((time, change, float(np.mean(cv2.mean(picture)[:3])) / 255))
        self._previous = picture
        if change < _REPEATED_FRAME_CHANGE and time - self._recent[-1][0] < FLASH_SECONDS:
            return
        levels = quantised(picture)
        self._recent.append(
            (time, levels, mutual_information(self._recent[-1][1], levels) if self._recent else np.nan)
        )
        if len(self._recent) > _BLOCK:
            self._judge(len(self._recent) - _WINDOW)
            del self._recent[: -2 * _WINDOW]
            self._judged = _WINDOW

    def finish(self) -> Arrays:
        self._judge(len(self._recent))
        times, change, brightness = np.array(self._rows, np.float64).reshape(-1, 3).T
        return {
            "frame_times": times,
            "change": change.astype(np.float32),
            "brightness": brightness.astype(np.float32),
            "cuts": np.array(self._cuts, np.float64),
        }

    def _judge(self, until: int) -> None:
        information = np.array([row[2] for row in self._recent])
        for index in range(self._judged, until):
            around = np.r_[
                information[max(1, index - _WINDOW) : index], information[index + 1 : index + 1 + _WINDOW]
            ]
            if len(around) and information[index] < _MIN_DROP * np.percentile(around, 25):
                if not self._is_flash(index):
                    self._cuts.append(self._recent[index][0])

    def _is_flash(self, index: int) -> bool:
        """Whether some frame just before is much like some frame just after."""
        time, _, across = self._recent[index]
        near = self._recent[max(0, index - _WINDOW) : index + _WINDOW]
        before = [levels for when, levels, _ in near if time - FLASH_SECONDS <= when < time]
        after = [levels for when, levels, _ in near if time <= when < time + FLASH_SECONDS]
        return any(
            mutual_information(first, second) > 1.3 * across + 0.3 for first in before for second in after
        )
