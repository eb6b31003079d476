"""The task that decodes a stretch of a video's sound and measures it."""

import numpy as np

from vsum_core.analysis.cache import Arrays
from vsum_core.footage.sound_spectrum import SAMPLE_RATE, VALUES_PER_SECOND, band_level, power_spectra
from vsum_core.media.audio import read_audio
from vsum_core.media.info import VideoInfo


def measure(info: VideoInfo, start: float, end: float) -> Arrays:
    first, last = round(start * VALUES_PER_SECOND), int(np.ceil(end * VALUES_PER_SECOND))
    samples = read_audio(
        info.path, rate=SAMPLE_RATE, channels=1, start=start, end=last / VALUES_PER_SECOND, origin=info.origin
    )
    spectra = power_spectra(samples[0])
    voice_band = band_level(spectra, 200, 3000)
    return {
        "times": (np.arange(first, last) + 0.5) / VALUES_PER_SECOND,
        "level": band_level(spectra, 20, 8000),
        "rumble": band_level(spectra, 20, 300),
        "bright": band_level(spectra, 1000, 7000),
        "voice": np.float32(voice_band > max(np.percentile(voice_band, 10) + 15, -50)),
    }
