"""The tasks that look closely for a clapperboard: in one frame, and for the moment that it comes or goes."""

import math
from functools import cache

import cv2
import numpy as np

from vsum_core.analysis.cache import Arrays
from vsum_core.footage.embedding import embed
from vsum_core.footage.scan import THUMBNAIL_SIZE
from vsum_core.media.frames import Scaler, fitted_size, frames_between
from vsum_core.media.info import VideoInfo
from vsum_core.rushes.boards import clapperboard
from vsum_core.rushes.junk import slate_log_odds
from vsum_core.rushes.sticks import likeliest_sticks

_SIDE = 640
_EDGE_STEP_SECONDS = 0.16
_DOUBT = (-1.5, 4.0)  # in log odds
_BOARD_AROUND_STICKS = (-1, -0.45, 1, 1.05)
# Stripes are common, so without the look of a board the sticks must be unmistakable.
_WORTH_OF_THE_LOOK = ((-7, 1, 5, 14), (-8.5, -3, -3, 6))
_WORTH_OF_CONTRAST = ((13, 20), (-8, 0))  # in the dark, blocks of colour look like stripes
_EXAMPLES = 40
_CHANCE_MATCHES = 4

_Keypoints = tuple[np.ndarray, np.ndarray, np.ndarray]  # places and poses as complex numbers, and descriptors


def check(info: VideoInfo, time: float) -> Arrays:
    """The log odds that the frame at `time` shows a slate."""
    scale = Scaler(info, *fitted_size(info, _SIDE))
    for _, frame in frames_between(info, time, time, rough=True):
        return {"log_odds": np.array([slate_evidence(scale(frame))])}
    return {"log_odds": np.array([-math.inf])}


def follow(info: VideoInfo, start: float, end: float) -> Arrays:
    """Thumbnails and the log odds of sticks, a few times a second."""
    scale, odds, pictures = Scaler(info, *fitted_size(info, _SIDE // 2)), [], []
    times: list[float] = []
    for time, frame in frames_between(info, start, end + 1e-3, rough=True):
        if time >= start + len(times) * _EDGE_STEP_SECONDS - 0.01 or time > end - 1e-3:
            times.append(time)
            odds.append(likeliest_sticks(picture := scale(frame)).log_odds)
            pictures.append(cv2.resize(picture, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA))
    return {"times": np.array(times), "log_odds": np.array(odds), "thumbnails": np.array(pictures)}


def slate_evidence(picture: np.ndarray) -> float:
    """From the sticks and the look of the picture. In doubt, keypoints confirm it, as in Bai et al."""
    sticks, views = likeliest_sticks(picture), [picture]
    if sticks.log_odds > 0:  # a small board is lost in the embedding of the whole
        left, top, right, bottom = np.array([sticks.x, sticks.y] * 2) + sticks.size * np.array(
            _BOARD_AROUND_STICKS
        )
        views.append(picture[max(0, int(top)) : max(8, int(bottom)), max(0, int(left)) : int(right)])
    by_look = float(slate_log_odds(np.array([embed(view) for view in views])).max())
    log_odds = sticks.log_odds + float(np.interp(by_look, *_WORTH_OF_THE_LOOK))
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    log_odds += float(np.interp(cv2.meanStdDev(grey)[1].item(), *_WORTH_OF_CONTRAST))
    if _DOUBT[0] < log_odds < _DOUBT[1]:
        log_odds += max(0.0, matches_with_examples(picture) - _CHANCE_MATCHES)
    return log_odds


def matches_with_examples(picture: np.ndarray) -> float:
    """How many keypoints lie as they do on an example board, over the few examples that fit best."""
    found = _keypoints(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
    return float(np.sort([_consistent_matches(found, example) for example in _examples()])[-5:].mean())


def _consistent_matches(found: _Keypoints, example: _Keypoints) -> int:
    """Each match proposes where the board is. This counts the matches that agree with the best proposal."""
    similarity = found[2] @ example[2].T
    if not similarity.size:
        return 0
    partner = similarity.argmax(1)
    rows = np.flatnonzero(
        (similarity.max(1) > 0.88) & (similarity.argmax(0)[partner] == np.arange(len(partner)))
    )
    here, there, pose = found[0][rows], example[0][partner[rows]], found[1][rows] / example[1][partner[rows]]
    expected = pose[:, None] * (there - there[:, None])
    is_in_place = np.abs(here - here[:, None] - expected) < 8 * np.abs(pose[:, None]) + np.abs(expected) / 4
    return int((is_in_place & (np.abs(pose / pose[:, None] - 1) < 0.4)).sum(1).max(initial=0))


def _keypoints(grey: np.ndarray) -> _Keypoints:
    points, descriptors = cv2.SIFT.create(600, contrastThreshold=0.02).detectAndCompute(grey, None)  # type: ignore[call-overload]
    descriptors = descriptors if points else np.empty((0, 128), np.float32)
    places = np.array([complex(*point.pt) for point in points])
    poses = np.array([point.size * np.exp(1j * np.radians(point.angle)) for point in points])
    return places, poses, np.sqrt(descriptors / (descriptors.sum(1, keepdims=True) + 1e-6))


@cache
def _examples() -> list[_Keypoints]:
    rng, examples = np.random.default_rng(0), []
    for _ in range(_EXAMPLES):
        board = cv2.resize(clapperboard(rng), None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
        grey = np.where(board[..., 3] < 128, np.uint8(128), cv2.cvtColor(board, cv2.COLOR_RGBA2GRAY))
        examples.append(_keypoints(np.pad(grey, 16, constant_values=128)))
    return examples
