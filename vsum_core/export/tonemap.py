"""A colour table from Rec. 2020, in HLG, PQ or ordinary gamma, to Rec. 709. Curves are from ITU-R BT.2100."""

from functools import cache
from typing import Literal

import numpy as np

_PEAK_NITS = 1000
_WHITE_NITS = 130  # what would become white without the shoulder; mid grey stays where SDR has it
_KNEE = 0.4
_DISPLAY_GAMMA = 2.4
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
_TO_REC709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


@cache
def cube_for(hdr: Literal["hlg", "pq"] | None) -> str:
    """The table in the .cube format, in which red runs fastest."""
    points = 65 if hdr == "pq" else 33  # PQ is far steeper
    signal = np.indices((points,) * 3).reshape(3, -1).T[:, ::-1] / (points - 1)
    if hdr:
        nits = _hlg_to_nits(signal) if hdr == "hlg" else _pq_to_nits(signal)
        light = _roll_off(_to_rec709(nits / _WHITE_NITS))
    else:
        light = _to_rec709(signal**_DISPLAY_GAMMA)
    rows = light.clip(0, 1) ** (1 / _DISPLAY_GAMMA)
    return f"LUT_3D_SIZE {points}\n" + "".join(f"{r:.4f} {g:.4f} {b:.4f}\n" for r, g, b in rows.tolist())


def _hlg_to_nits(signal: np.ndarray) -> np.ndarray:
    a, b, c = 0.17883277, 0.28466892, 0.55991073
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - c) / a) + b) / 12)
    return _PEAK_NITS * scene * (scene @ _LUMINANCE)[:, None] ** 0.2


def _pq_to_nits(signal: np.ndarray) -> np.ndarray:
    m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
    root = signal ** (1 / m2)
    return 10_000 * ((root - c1).clip(0) / (c2 - c3 * root)) ** (1 / m1)


def _to_rec709(light: np.ndarray) -> np.ndarray:
    return (light @ _TO_REC709.T).clip(0)


def _roll_off(light: np.ndarray) -> np.ndarray:
    """Leave all below the knee alone, and ease the peak down to white. One gain per colour keeps its hue."""
    brightest = light.max(axis=1, keepdims=True).clip(_KNEE)
    over = (brightest - _KNEE) / (1 - _KNEE)
    peak = (_PEAK_NITS / _WHITE_NITS - _KNEE) / (1 - _KNEE)
    eased = _KNEE + (1 - _KNEE) * over / (1 + over * (1 - 1 / peak))
    return light * eased.clip(max=1) / brightest
