"""Whether two small pictures show one set-up, and how the framing differs between them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from vsum_core.footage.scan import THUMBNAIL_SIZE

_WIDTH, _HEIGHT = THUMBNAIL_SIZE
_ZOOMS = 1.07 ** np.array([0, -1, 1, -2, 2, -3, 3, -4, 4])
_REACH = np.array([5, 9])  # the most that the framing may shift, in thumbnail rows and columns
_PADDED = (24, 48)


@dataclass(frozen=True)
class Reframing:
    """What takes the second picture onto the first: a zoom about the middle, then a shift."""

    agreement: float  # the correlation of their detail once that is done
    zoom: float
    shift: tuple[float, float]  # down and to the right, as shares of the picture

    def applied(self, pictures: np.ndarray) -> np.ndarray:
        """To grey pictures of any size, in the last two axes. What lay outside them becomes zero."""
        rows, columns = (
            _resampling(size, self.zoom, shift)
            for size, shift in zip(pictures.shape[-2:], self.shift, strict=True)
        )
        return rows @ np.ascontiguousarray(pictures, np.float32) @ columns.T


def reframing(first: np.ndarray, second: np.ndarray) -> Reframing:
    """From two RGB thumbnails."""
    fixed, (rows, columns) = detail(first), _zoomings()
    zoomed = rows @ detail(second) @ columns
    spectra = np.fft.rfft2(fixed, _PADDED) * np.fft.rfft2(zoomed, _PADDED).conj()
    overlaps = np.roll(np.fft.irfft2(spectra), _REACH, axis=(1, 2))[
        :, : 2 * _REACH[0] + 1, : 2 * _REACH[1] + 1
    ]
    overlaps /= np.linalg.norm(fixed) * np.linalg.norm(zoomed, axis=(1, 2), keepdims=True) + 1e-6
    zoom, row, column = np.unravel_index(overlaps.argmax(), overlaps.shape)
    down, right = _peak(overlaps[zoom, :, column], row), _peak(overlaps[zoom, row], column)
    shift = (down - _REACH[0]) / _HEIGHT, (right - _REACH[1]) / _WIDTH
    return Reframing(float(overlaps.max()), float(_ZOOMS[zoom]), shift)


def detail(thumbnail: np.ndarray) -> np.ndarray:
    """Light and shade at middle scales. Strong edges are subdued, so that no one window decides."""
    grey = _without_borders(thumbnail.mean(2, dtype=np.float32))
    band = blurred(grey, 0.6) - blurred(grey, 2.0)
    return np.tanh(band / (band.std() + 0.2))


def _without_borders(grey: np.ndarray) -> np.ndarray:
    """Black bars, which all letterboxed shots share, are filled from the picture inside them."""
    for _ in range(2):
        lit = np.flatnonzero(grey.max(1) > min(6, grey.max() / 8))
        if len(lit) > 4:
            first, last = lit[0] + (lit[0] > 0), lit[-1] - (lit[-1] < len(grey) - 1)
            grey = grey[np.arange(len(grey)).clip(first, last)]
        grey = grey.T
    return grey


def changes_in(thumbnails: np.ndarray) -> np.ndarray:
    """How each picture departs from the mean of them all, as colour planes of half the size."""
    planes = np.ascontiguousarray(thumbnails.transpose(0, 3, 1, 2), np.float32)
    planes -= planes.mean(axis=(1, 2, 3), keepdims=True)
    planes /= planes.std(axis=(1, 2, 3), keepdims=True) + 1
    return blurred(planes - planes.mean(0), 1.0)[..., ::2, ::2].copy()


def blurred(planes: np.ndarray, sigma: float) -> np.ndarray:
    return _gaussian(planes.shape[-2], sigma) @ planes @ _gaussian(planes.shape[-1], sigma).T


@cache
def _gaussian(size: int, sigma: float) -> np.ndarray:
    """The matrix that blurs along one axis. Its tails are rounded away, since tiny numbers are slow."""
    weights = np.exp(-0.5 * (np.subtract.outer(np.arange(size), np.arange(size)) / sigma) ** 2).round(4)
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


@cache
def _zoomings() -> tuple[np.ndarray, np.ndarray]:
    rows, columns = (np.array([_resampling(size, zoom, 0) for zoom in _ZOOMS]) for size in (_HEIGHT, _WIDTH))
    return rows, columns.transpose(0, 2, 1)


def _resampling(size: int, zoom: float, shift: float) -> np.ndarray:
    middle = (size - 1) / 2
    origins = (np.arange(size) - middle - shift * size) / zoom + middle
    return np.maximum(1 - np.abs(origins[:, None] - np.arange(size)), 0).astype(np.float32)


def _peak(values: np.ndarray, at: np.integer) -> float:
    """To a fraction of a pixel, by the parabola through the highest value and its neighbours."""
    if not 0 < at < len(values) - 1:
        return float(at)
    before, top, after = values[at - 1 : at + 2]
    return float(at + (after - before) / (2 * (2 * top - before - after) + 1e-9))
