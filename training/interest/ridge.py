"""Ridge regression on features and their pairwise products."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, lsqr

from vsum_core.footage.interest_model import quadratic


def fit_ridge(
    x: np.ndarray, y: np.ndarray, penalty: float, room: np.ndarray, pair_room: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Unary and pairwise weights for `x`, videos by frames by inputs. Only differences within a video count.

    A weight with more room is penalised less. The thousands of products are never written out.
    """
    videos, frames, width = x.shape
    rows = x.reshape(-1, width)

    def within_video(values: np.ndarray) -> np.ndarray:
        table = values.reshape(videos, frames).astype(np.float32)
        return (table - table.mean(1, keepdims=True)).ravel()

    def unpacked(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights = weights.astype(np.float32)
        return room * weights[:width], pair_room * weights[width:].reshape(width, width)

    def gradient(errors: np.ndarray) -> np.ndarray:
        errors = within_video(errors)
        return np.append(room * (errors @ rows), pair_room * ((rows.T * errors) @ rows))

    design = LinearOperator(
        (len(rows), width + width**2),
        lambda weights: within_video(quadratic(rows, *unpacked(weights))),
        gradient,
        dtype=np.float32,
    )
    return unpacked(lsqr(design, within_video(y), (penalty * len(rows)) ** 0.5, atol=1e-3, btol=1e-3)[0])
