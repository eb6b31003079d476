"""The learned interest of a frame: linear in its features and in their pairwise products (Mensink et al.)."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from vsum_core.footage.faces import sigmoid
from vsum_core.footage.interest_features import CONTEXT, HAND_MADE, Features

WEIGHTS_PATH = Path(__file__).with_name("interest.npz")
COMPONENTS = 64
_MAX_DEVIATIONS = 3  # footage unlike any that was trained on must not get wild scores


@dataclass(frozen=True)
class Model:
    basis: np.ndarray  # the embedding's principal components, then the close-up head's weights
    close_up_bias: np.ndarray
    centre: np.ndarray  # of each input
    spread: np.ndarray
    unary: np.ndarray
    pairwise: np.ndarray
    context_seconds: np.ndarray  # 0 for the paper's plain model, which sees each frame alone

    @classmethod
    @cache
    def shipped(cls) -> Self:
        with np.load(WEIGHTS_PATH) as arrays:
            return cls(**arrays)

    def scores(self, features: Features) -> np.ndarray:
        """In standard deviations of people's ratings within one video."""
        x = standardised(inputs(features, self.close_up_bias), self.centre, self.spread)
        alone = quadratic(x[:, : len(self.unary)], self.unary, self.pairwise)
        return (
            features.timeline.smoothed(alone, float(self.context_seconds)) if self.context_seconds else alone
        )


def inputs(features: Features, close_up_bias: np.ndarray) -> np.ndarray:
    """The paper's features come first: the principal components, then HAND_MADE."""
    measures = [features.columns[name] for name in HAND_MADE + CONTEXT]
    close_up = sigmoid(features.projected[:, COMPONENTS] + close_up_bias)
    return np.column_stack([features.projected[:, :COMPONENTS], *measures, close_up]).astype(np.float32)


def standardised(x: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return ((x - centre) / spread).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)


def quadratic(x: np.ndarray, unary: np.ndarray, pairwise: np.ndarray) -> np.ndarray:
    """The paper's equation 3, for each row."""
    return x @ unary + np.einsum("ij,ij->i", x @ pairwise, x)
