"""The learned interest of a frame: linear in its features and in their pairwise products (Mensink et al.)."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vsum_core.footage.faces import sigmoid
from vsum_core.footage.interest_features import CONTEXT, HAND_MADE, Features

WEIGHTS_PATH = Path(__file__).with_name("interest.npz")
COMPONENTS = 64
PAPER_INPUTS = COMPONENTS + len(HAND_MADE)
_MAX_DEVIATIONS = 3  # footage unlike any that was trained on must not get wild scores


@dataclass(frozen=True)
class Model:
    """Scores are in standard deviations of people's ratings within one video."""

    basis: np.ndarray  # the embedding's principal components, then the close-up head's weights
    close_up_bias: np.ndarray
    centre: np.ndarray  # of each input
    spread: np.ndarray
    unary: np.ndarray  # the paper's plain model has weights for only the first PAPER_INPUTS
    pairwise: np.ndarray
    own_share: float  # these two are for `in_context`
    context_seconds: float

    def frame_scores(self, features: Features) -> np.ndarray:
        x = standardised(inputs(features, self.close_up_bias), self.centre, self.spread)
        return quadratic(x[:, : len(self.unary)], self.unary, self.pairwise)

    def scores(self, features: Features) -> np.ndarray:
        return in_context(self.frame_scores(features), features, self.own_share, self.context_seconds)


@cache
def shipped_model() -> Model:
    with np.load(WEIGHTS_PATH) as arrays:
        return Model(**arrays)


def inputs(features: Features, close_up_bias: np.ndarray) -> np.ndarray:
    measures = [features.columns[name] for name in HAND_MADE + CONTEXT]
    columns = [features.projected[:, :COMPONENTS], *measures, close_up(features, close_up_bias)]
    return np.column_stack(columns).astype(np.float32)


def close_up(features: Features, bias: np.ndarray) -> np.ndarray:
    """The probability that a face takes up much of the picture."""
    return sigmoid(features.projected[:, COMPONENTS] + bias)


def standardised(x: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return ((x - centre) / spread).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)


def quadratic(x: np.ndarray, unary: np.ndarray, pairwise: np.ndarray) -> np.ndarray:
    """The paper's equation 3, for each row."""
    return x @ unary + np.einsum("ij,ij->i", x @ pairwise, x)


def in_context(scores: np.ndarray, features: Features, own_share: float, seconds: float) -> np.ndarray:
    """Frames that look alike share their scores, and so do frames that are near in time.

    People rate kinds of scene, where the model's errors change from frame to frame. So all but `own_share`
    of a score is how far its frame lies along the direction in which this footage goes from dull to good.
    """
    timeline = features.timeline
    scores, looks = timeline.centred(scores), timeline.centred(features.sketches)
    along = looks @ ((scores * timeline.seconds).astype(np.float32) @ looks)
    weighted = along * timeline.seconds
    shared = along * (weighted @ scores) / (weighted @ along + 1e-20)
    return timeline.smoothed(own_share * scores + (1 - own_share) * shared, seconds)
