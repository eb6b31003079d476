"""Whether a picture shows a face, from its embedding."""

from functools import cache
from pathlib import Path

import numpy as np

from vsum_core.footage.scan import Samples

WEIGHTS_PATH = Path(__file__).with_suffix(".npy")  # one for each of the embedding's numbers, then the bias


def face_probability(samples: Samples) -> np.ndarray:
    weights = _shipped_weights()
    return sigmoid(samples.directions() @ weights[:-1] + weights[-1])


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@cache
def _shipped_weights() -> np.ndarray:
    return np.load(WEIGHTS_PATH)
