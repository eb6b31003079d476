"""Finds a clapperboard by its striped sticks, with a tiny convolutional network slid over a pyramid."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

WEIGHTS_PATH = Path(__file__).with_suffix(".npz")
WINDOW = 64  # a board is found where it is 40 to 95 pixels wide
LAYERS = (
    (12, 4, 2),
    (24, 3, 2),
    (24, 3, 1),
    (32, 3, 2),
    (32, 3, 1),
    (32, 4, 1),
    (1, 1, 1),
)  # channels, size, stride
_LONG_SIDES = (600, 410, 280, 190, 130, 90)
STRIDE = 8
_MARGIN = 24  # the sticks are often at the very edge


class Sticks(NamedTuple):
    log_odds: float
    x: float  # their middle, in the picture's pixels
    y: float
    size: float  # of the window, which is about as wide as the board


def likeliest_sticks(picture: np.ndarray) -> Sticks:
    """In an RGB picture of any size."""
    found, long_side = [], max(picture.shape)
    for side in _LONG_SIDES:
        height, width = (
            max(WINDOW - 2 * _MARGIN, length * side // max(picture.shape)) for length in picture.shape[:2]
        )
        picture = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
        log_odds = _forward(evenly_lit(with_margin(picture)))[..., 0]
        y, x = np.multiply(np.unravel_index(log_odds.argmax(), log_odds.shape), STRIDE) + WINDOW / 2 - _MARGIN
        found.append(Sticks(float(log_odds.max()), *(length * long_side / side for length in (x, y, WINDOW))))
    return max(found)


def with_margin(picture: np.ndarray) -> np.ndarray:
    return cv2.copyMakeBorder(picture, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_REPLICATE)


def evenly_lit(picture: np.ndarray) -> np.ndarray:
    """With the same brightness and contrast everywhere."""
    to_grey = np.full((1, 3), 1 / 3)
    values = picture.astype(np.float32)
    values -= cv2.blur(cv2.transform(values, to_grey), (21, 21))[..., None]
    return values / (np.sqrt(np.abs(cv2.blur(cv2.transform(values**2, to_grey), (21, 21)))) + 6)[..., None]


def _forward(values: np.ndarray) -> np.ndarray:
    for number, (channels, size, stride) in enumerate(LAYERS):
        windows = sliding_window_view(values, (size, size), axis=(0, 1))[::stride, ::stride]  # type: ignore[call-overload]
        rows = np.moveaxis(windows, 2, -1).reshape(windows.shape[0] * windows.shape[1], -1)
        values = rows @ _weights()[f"kernel{number}"].reshape(-1, channels) + _weights()[f"bias{number}"]
        values = (np.maximum(values, 0) if channels > 1 else values).reshape(*windows.shape[:2], channels)
    return values


@cache
def _weights() -> dict[str, np.ndarray]:
    return dict(np.load(WEIGHTS_PATH))
