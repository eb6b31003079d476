"""The task that decodes a stretch of a video's sound and measures it."""

import math

import numpy as np

from vsum_core.analysis.cache import Arrays
from vsum_core.footage.sound_spectrum import SAMPLE_RATE, VALUES_PER_SECOND, band_level, power_spectra
from vsum_core.footage.sound_voice import CONTEXT_SECONDS, voice_probability
from vsum_core.media.audio import read_audio
from vsum_core.media.info import VideoInfo


def measure_stretch(info: VideoInfo, start: float, end: float) -> Arrays:
    """A margin is read too, so that a word is heard whole where two stretches meet."""
    first = max(0.0, start - CONTEXT_SECONDS)
    last = math.ceil(min(end + CONTEXT_SECONDS, info.duration) * VALUES_PER_SECOND) / VALUES_PER_SECOND
    samples = read_audio(info.path, rate=SAMPLE_RATE, channels=1, start=first, end=last, origin=info.origin)
    measures = measures_of(samples[0], first)
    begins = measures["times"] - 0.5 / VALUES_PER_SECOND + 1e-6
    return {name: values[(begins >= start) & (begins < end)] for name, values in measures.items()}


def measures_of(samples: np.ndarray, start: float = 0.0) -> Arrays:
    spectra = power_spectra(samples.clip(-8, 8))  # a damaged packet can decode to any number
    voice = voice_probability(spectra)
    return {
        "times": start + (np.arange(len(voice)) + 0.5) / VALUES_PER_SECOND,
        "level": band_level(spectra, 20, 8000),
        "rumble": band_level(spectra, 20, 300),
        "bright": band_level(spectra, 1000, 7000),
        "voice": voice,
    }
