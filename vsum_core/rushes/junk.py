"""Which samples show colour bars, a flat frame or a clapperboard. `training.junk` fits the models."""

from functools import cache
from pathlib import Path

import numpy as np

from vsum_core.footage.scan import Samples
from vsum_core.rushes.junk_features import bar_features, flatness_features, may_be_bars, may_be_flat

WEIGHTS_PATH = Path(__file__).with_suffix(".npz")
SVMS = {"bars": (may_be_bars, bar_features), "flat": (may_be_flat, flatness_features)}
KERNEL_GAMMA = 0.15

_SURELY_A_SLATE = 9.0  # in log odds; the rushes job looks closer at those that are less sure
_BLOCK = 2048


def junk_reasons(samples: Samples) -> np.ndarray:
    """For each sample "bars", "flat", "slate", or "" where it is a real picture or there is doubt."""
    reasons = np.full(len(samples), "", "U5")
    for first in range(0, len(samples), _BLOCK):
        block = samples[first : first + _BLOCK]
        reasons[first + np.flatnonzero(slate_log_odds(block.embeddings) > _SURELY_A_SLATE)] = "slate"
        for name, (may_be, features_of) in SVMS.items():
            if len(rows := np.flatnonzero(may_be(block))):
                reasons[first + rows[_svm_margin(name, features_of(block[rows])) > 0]] = name
    return reasons


def slate_log_odds(embeddings: np.ndarray) -> np.ndarray:
    """From a small network on the embedding of the whole picture."""
    model, vectors = _weights(), embeddings.astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-6
    hidden = np.maximum(vectors @ model["slate_hidden"] / lengths + model["slate_hidden_bias"], 0)
    return hidden @ model["slate_output"] + model["slate_bias"]


def _svm_margin(name: str, features: np.ndarray) -> np.ndarray:
    vectors, weights, bias = (_weights()[f"{name}_{part}"] for part in ("vectors", "weights", "bias"))
    distances = np.square(features).sum(1)[:, None] - 2 * features @ vectors.T + np.square(vectors).sum(1)
    return np.exp(-KERNEL_GAMMA * distances) @ weights + bias


@cache
def _weights() -> dict[str, np.ndarray]:
    return dict(np.load(WEIGHTS_PATH))
