"""Measures of one picture: its quality, and the hand-made interest features of Mensink et al."""

import cv2
import numpy as np


def still_features(view: np.ndarray, small: np.ndarray) -> dict[str, float]:
    """`view` and `small` are one RGB picture at two sizes; only sharpness needs the larger."""
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    brightness, contrast = (value.item() / 255 for value in cv2.meanStdDev(grey))
    edge_density, edge_spread = edges(grey)
    return {
        # Slight blur shows in the large picture. In heavy blur, a codec's banding passes for detail there.
        "sharpness": min(sharpness(cv2.cvtColor(view, cv2.COLOR_RGB2GRAY)), sharpness(grey)),
        "brightness": brightness,
        "crushed": np.count_nonzero(grey < 8) / grey.size,
        "blown": np.count_nonzero(grey > 247) / grey.size,
        "contrast": contrast,
        "colourfulness": colourfulness(small),
        "edge_density": edge_density,
        "edge_spread": edge_spread,
        "spatial_saliency": spatial_saliency(grey),
    }


def sharpness(grey: np.ndarray) -> float:
    """Fine detail as a share of coarse detail, which does not depend on exposure or contrast."""
    fine = grey.astype(np.float32)
    middle = cv2.GaussianBlur(fine, (5, 5), 1)
    coarse = cv2.blur(middle, (7, 7))
    fine_detail, coarse_detail = (fine - middle).ravel(), (middle - coarse).ravel()
    # Only fine detail that goes with the coarse counts, so noise does not pass for sharpness.
    return float(fine_detail @ coarse_detail / (coarse_detail @ coarse_detail + 0.002 * grey.size))


def colourfulness(picture: np.ndarray) -> float:
    """After Hasler and Süsstrunk: the spread and strength of the two opponent colours."""
    opponents = cv2.transform(picture.astype(np.float32), np.array([[1, -1, 0], [0.5, 0.5, -1]]))
    mean, deviation = cv2.meanStdDev(opponents)
    return float(np.linalg.norm(deviation) + 0.3 * np.linalg.norm(mean)) / 255


def edges(grey: np.ndarray) -> tuple[float, float]:
    """How strong the edges are, and the share of the picture that the middle 80% of them spans."""
    strength = cv2.convertScaleAbs(cv2.Laplacian(grey, cv2.CV_16S))
    spread = 1.0
    for axis in (0, 1):
        running = np.cumsum(strength.sum(axis) + 1e-6)
        first, last = np.searchsorted(running, running[-1] * np.array([0.1, 0.9]))
        spread *= (last - first) / len(running)
    return float(strength.mean()) / 255, float(spread)


def spatial_saliency(grey: np.ndarray) -> float:
    """How much one region stands out, from the image signature of Hou, Harel and Koch."""
    square = cv2.resize(grey, (64, 64), interpolation=cv2.INTER_LINEAR).astype(np.float32)
    saliency = cv2.GaussianBlur(cv2.idct(np.sign(cv2.dct(square).round(2))) ** 2, (0, 0), 3)
    return float(1 - saliency.mean() / (saliency.max() + 1e-9))
