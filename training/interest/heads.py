"""What is fitted on the embedding alone: its principal components, and the face heads."""

from collections.abc import Sequence

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

from training.interest.tvsum import Video

CLOSE_UP_HEIGHT = 0.15
_HEAD_COMPONENTS = 256


class Heads:
    def __init__(self, videos: Sequence[Video]) -> None:
        directions = np.concatenate([video.scan.samples.directions() for video in videos])
        self.pca = PCA(_HEAD_COMPONENTS, svd_solver="covariance_eigh").fit(directions)
        self._reduced = self.pca.transform(directions)
        self._face_heights = np.concatenate([video.face_height for video in videos])

    def face_weights(self, taller_than: float = 0.0) -> np.ndarray:
        """Log-odds of a face: a weight for each of the embedding's numbers, then the bias."""
        head = LogisticRegression(C=3, max_iter=500).fit(self._reduced, self._face_heights > taller_than)
        weights = head.coef_[0] @ self.pca.components_
        return np.append(weights, head.intercept_[0] - weights @ self.pca.mean_).astype(np.float32)
