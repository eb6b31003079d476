"""Whether a word is being spoken: a small convolutional network on the spectrum and its harmonics."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from vsum_core.footage.faces import sigmoid
from vsum_core.footage.sound_spectrum import HERTZ, decibels

WEIGHTS_PATH = Path(__file__).with_suffix(".npz")
DILATIONS = (1, 2, 4, 8, 1)
CONTEXT_SECONDS = 2.0  # no value depends on sound that is further away

_BANDS = 32
_MEAN_ROWS = 40  # on each side
_HARMONIC_BINS = slice(3, 83)  # 75 Hz to 2 kHz
_PITCHES = np.geomspace(70, 600, 160)


def voice_probability(spectra: np.ndarray, weights: Mapping[str, np.ndarray] | None = None) -> np.ndarray:
    """One value for each two rows of `power_spectra`."""
    weights = weights or _shipped_weights()

    def convolved(x: np.ndarray, layer: int, dilation: int) -> np.ndarray:
        padded = np.pad(x, ((dilation, dilation), (0, 0)))
        taps = np.hstack([padded[tap * dilation :][: len(x)] for tap in range(3)])
        return taps @ weights[f"kernel{layer}"] + weights[f"bias{layer}"]

    hidden = np.maximum(convolved(voice_features(spectra), 0, 1), 0)
    for layer, dilation in enumerate(DILATIONS, 1):
        hidden = hidden + np.maximum(convolved(hidden, layer, dilation), 0)
    return sigmoid(convolved(hidden, len(DILATIONS) + 1, 1)[:, 0])


def voice_features(spectra: np.ndarray) -> np.ndarray:
    bands = decibels(spectra @ _mel_filters())
    usual = _moving_mean(bands, _MEAN_ROWS)
    level = usual.mean(1, keepdims=True)
    # Most of the colour of the microphone and of steady noise is taken out.
    relative = (bands - 0.7 * usual - 0.3 * level).clip(-40, 40) / 10
    rows = np.hstack([relative, (level + 60) / 30, _harmonics(spectra)])
    return rows.reshape(len(rows) // 2, -1).astype(np.float32)


def _harmonics(spectra: np.ndarray) -> np.ndarray:
    """How clear a pitch there is, and how it moves: a voice glides, where notes and engines hold."""
    levels = decibels(spectra[:, _HARMONIC_BINS])
    ripple = levels - _moving_mean(levels.T, 5).T
    ripple /= np.linalg.norm(ripple, axis=1, keepdims=True) + 10
    salience = ripple @ _combs()
    octaves = np.log2(_PITCHES[salience.argmax(1)] / 200)
    glide = np.minimum(np.abs(np.diff(octaves, prepend=octaves[0])) * 8, 2)
    earlier = np.pad(ripple, ((8, 0), (0, 0)))
    held = [3 * np.einsum("ij,ij->i", ripple, earlier[8 - lag : -lag]) for lag in (1, 3, 8)]
    return np.column_stack([4 * salience.max(1) - 1, octaves, glide, *held])


def _moving_mean(rows: np.ndarray, reach: int) -> np.ndarray:
    running = np.pad(np.cumsum(rows, 0, np.float64), ((1, 0), (0, 0)))
    places = np.arange(len(rows))
    first, last = np.maximum(places - reach, 0), np.minimum(places + reach + 1, len(rows))
    return ((running[last] - running[first]) / (last - first)[:, None]).astype(np.float32)


@cache
def _mel_filters() -> np.ndarray:
    corners = np.geomspace(700 + 80, 700 + 7000, _BANDS + 2) - 700
    triangles = [np.interp(HERTZ, corners[band : band + 3], [0, 1, 0]) for band in range(_BANDS)]
    return np.array(triangles, np.float32).T


@cache
def _combs() -> np.ndarray:
    combs = np.cos(2 * np.pi * HERTZ[_HARMONIC_BINS, None] / _PITCHES)
    return (combs / np.linalg.norm(combs, axis=0)).astype(np.float32)


@cache
def _shipped_weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS_PATH) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}
