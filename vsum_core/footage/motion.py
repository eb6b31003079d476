"""How the picture moves between two frames, and how much of that is the camera."""

import cv2
import numpy as np

_MIN_TRACKS = 6
_FLOW_NOISE_PIXELS = 0.03


def motion_features(before: np.ndarray, after: np.ndarray, seconds: float) -> dict[str, float]:
    """From two small grey pictures. Speeds are in long sides of the picture a second."""
    before, after = _stretched_alike(before, after)
    to_speed = 1 / (max(before.shape) * seconds)
    flow = optical_flow(before, after)
    origins, shifts = klt_tracks(before, after)
    if len(origins) < _MIN_TRACKS:  # sky, fog or blur: nothing to hold on to
        origins = _pixel_positions(before.shape)[::12, ::12].reshape(-1, 2)
        shifts = flow[::12, ::12].reshape(-1, 2)
    camera = camera_flow(origins, shifts, before.shape)
    subject = np.maximum(_lengths(flow - camera) - _FLOW_NOISE_PIXELS, 0)
    camera_x, camera_y = cv2.mean(camera)[:2]
    return {
        "flow": float(_lengths(flow).mean()) * to_speed,
        "klt_motion": float(_lengths(shifts).mean()) * to_speed,
        "camera_x": camera_x * to_speed,
        "camera_y": camera_y * to_speed,
        "subject_motion": float(subject.mean()) * to_speed,
        "temporal_saliency": temporal_saliency(subject) * to_speed,
    }


def optical_flow(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Each pixel's (x, y) shift."""
    estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    estimator.setFinestScale(1)
    return estimator.calc(before, after, None)  # type: ignore[call-overload]


def klt_tracks(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Corners that could be followed, and their shifts."""
    corners = cv2.goodFeaturesToTrack(before, maxCorners=48, qualityLevel=0.02, minDistance=12)
    if corners is None:
        return np.empty((0, 2), np.float32), np.empty((0, 2), np.float32)
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, None, winSize=(11, 11), maxLevel=2)  # type: ignore[call-overload]
    kept = found.ravel() == 1
    return corners.reshape(-1, 2)[kept], (moved - corners).reshape(-1, 2)[kept]


def camera_flow(origins: np.ndarray, shifts: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The flow of the pan, roll and zoom that most of the tracks agree on."""
    model, _ = cv2.estimateAffinePartial2D(origins, origins + shifts, method=cv2.LMEDS)
    if model is None or not np.isfinite(model).all():
        return np.zeros((*shape, 2), np.float32)
    return cv2.transform(_pixel_positions(shape), model - np.eye(2, 3))


def temporal_saliency(subject_speed: np.ndarray) -> float:
    """The speed of the liveliest patch, so that a small figure that jumps counts in full."""
    return float(cv2.blur(subject_speed[4:-4, 4:-4], (9, 9)).max())


def _stretched_alike(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give both one brightness and contrast: night and log footage move as much, and a flash does not."""

    def stretched(grey: np.ndarray) -> np.ndarray:
        mean, deviation = (value.item() for value in cv2.meanStdDev(grey))
        gain = 48 / max(deviation, 8)
        return cv2.addWeighted(grey, gain, grey, 0, 128 - gain * mean)

    return stretched(before), stretched(after)


def _pixel_positions(shape: tuple[int, ...]) -> np.ndarray:
    return np.dstack(
        np.meshgrid(np.arange(shape[1], dtype=np.float32), np.arange(shape[0], dtype=np.float32))
    )


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)
