"""How well words and events are heard, on speakers, noises and songs that were not trained on.

python -m training.interest.sound_scores --data FOLDER PACKAGES
"""

from pathlib import Path

import numpy as np

from benchmarks.data_folder import parser_with_data
from training.beats.packages import Packages
from training.interest.voice_mixing import background, talk
from training.interest.voice_sources import Sources, held_out_sources, read_events
from vsum_core.footage.sound import Sound
from vsum_core.footage.sound_reader import measures_of
from vsum_core.footage.sound_spectrum import SAMPLE_RATE

_SCENES = 40
_KINDS = ("wind", "hiss", "engine", "music", "noise")
_VOICE_ABOVE_NOISE_DB = (20, 10, 0)
_GAIN = 0.02


def hear(samples: np.ndarray) -> Sound:
    return Sound.from_measures(measures_of(samples * _GAIN), len(samples) / SAMPLE_RATE)


def words_heard(sources: Sources, kind: str, above_noise: float) -> str:
    """The share of spoken time that is `in_word`, and the share of the rest that is free to cut in."""
    rng = np.random.default_rng(0)
    truths, found = [], []
    for _ in range(_SCENES):
        voice, in_word = talk(sources.speech, rng)
        truths.append(in_word)
        found.append(hear(voice + background(kind, sources, rng) * 10 ** (-above_noise / 20)).in_word)
    truth, heard = np.concatenate(truths), np.concatenate(found)
    return f"{heard[truth].mean():.0%} / {1 - heard[~truth].mean():.0%}"


def without_speech(sources: Sources, kind: str, events: list[np.ndarray]) -> list[str]:
    """Time wrongly taken for speech, scenes with an event above 0.5, and the same with an event added."""
    rng = np.random.default_rng(0)
    scenes = [background(kind, sources, rng) for _ in range(_SCENES)]
    sounds = [hear(scene) for scene in scenes]
    for index, scene in enumerate(scenes):
        event = events[index % len(events)][: 2 * SAMPLE_RATE]
        loudest = np.convolve(event**2, np.ones(800) / 800).max() ** 0.5
        scene[3 * SAMPLE_RATE :][: len(event)] += event * 10 / loudest
    shares = (
        np.mean([sound.speech.mean() for sound in sounds]),
        np.mean([sound.event.max() > 0.5 for sound in sounds]),
        np.mean([hear(scene).event.max() > 0.5 for scene in scenes]),
    )
    return [f"{share:.0%}" for share in shares]


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("packages", type=Path, help="a folder to unpack Debian's packages in")
    options = parser.parse_args()
    packages = Packages(options.packages)
    sources, events = held_out_sources(packages, options.data), read_events(packages)
    words = [f"words / pauses at {level} dB" for level in _VOICE_ABOVE_NOISE_DB]
    print("", *words, "taken for speech", "event alone", "event added at 20 dB", sep=" | ")
    for kind in _KINDS:
        heard = [words_heard(sources, kind, level) for level in _VOICE_ABOVE_NOISE_DB]
        print(kind, *heard, *without_speech(sources, kind, events), sep=" | ")


if __name__ == "__main__":
    main()
