"""What is measured of the footage's sound, 20 times a second."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SAMPLE_RATE = 16_000
VALUES_PER_SECOND = 20

_WINDOW = 640  # long enough to part the harmonics of a deep voice
_HOP = SAMPLE_RATE // VALUES_PER_SECOND // 2
_SILENCE = 1e-10
HERTZ = np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE)


def power_spectra(samples: np.ndarray) -> np.ndarray:
    """Two rows for each value. A row sums to the mean square of the samples in its window."""
    taper = np.hanning(_WINDOW).astype(np.float32)
    whole = samples[: len(samples) // (2 * _HOP) * 2 * _HOP]
    windows = sliding_window_view(np.pad(whole, (_WINDOW - _HOP) // 2), _WINDOW)[::_HOP]
    spectra = np.fft.rfft(windows * taper).astype(np.complex64)
    return (spectra.real**2 + spectra.imag**2) * np.float32(2 / (_WINDOW * taper @ taper))


def band_level(spectra: np.ndarray, low: float, high: float) -> np.ndarray:
    """In dB of full scale, between two frequencies in hertz."""
    first, last = np.searchsorted(HERTZ, [low, high])
    return decibels(spectra[:, first:last].sum(1).reshape(-1, 2).mean(1))


def decibels(power: np.ndarray) -> np.ndarray:
    return (10 * np.log10(power + _SILENCE)).astype(np.float32)
