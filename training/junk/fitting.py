"""Fits the SVMs and the slate head, as the arrays that `vsum_core.rushes.junk` reads."""

import numpy as np
from sklearn.model_selection import cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from vsum_core.footage.scan import Samples
from vsum_core.rushes.junk import KERNEL_GAMMA, SVMS

_WANTED_FOOTAGE_WEIGHT = 4  # dropping it is the worse error


def fitted_svms(samples: Samples, labels: np.ndarray) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    for name, (may_be, features_of) in SVMS.items():
        asked = may_be(samples)
        features, is_junk = features_of(samples[asked]), labels[asked] == name
        svm = SVC(C=5, gamma=KERNEL_GAMMA, class_weight={False: _WANTED_FOOTAGE_WEIGHT, True: 1})
        found = cross_val_predict(svm, features, is_junk)
        print(
            f"{name}, cross-validated: {(found & is_junk).sum()} of {(labels == name).sum()} found, "
            f"{(found & ~is_junk).sum()} false alarms in {(labels != name).sum()}"
        )
        svm.fit(features, is_junk)
        parts = {"vectors": svm.support_vectors_, "weights": svm.dual_coef_[0], "bias": svm.intercept_}
        arrays |= {f"{name}_{part}": array for part, array in parts.items()}
    return arrays


def fitted_slate_head(embeddings: np.ndarray, is_slate: np.ndarray) -> dict[str, np.ndarray]:
    head = MLPClassifier((48,), alpha=0.003, max_iter=25, learning_rate_init=0.004, random_state=0)
    head.fit(embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True), is_slate)
    return {
        "slate_hidden": head.coefs_[0],
        "slate_hidden_bias": head.intercepts_[0],
        "slate_output": head.coefs_[1][:, 0],
        "slate_bias": head.intercepts_[1],
    }
