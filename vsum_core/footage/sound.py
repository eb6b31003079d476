"""The footage's own sound: how loud it is, where someone talks, and where something happens."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vsum_core.analysis.analyst import Analyst, Task
from vsum_core.analysis.cache import Arrays
from vsum_core.errors import VsumError
from vsum_core.footage.scanning import chunks_of, run_in_groups
from vsum_core.footage.shoot import Reel, Shoot
from vsum_core.footage.sound_spectrum import VALUES_PER_SECOND

_LIKELY_VOICE = 0.35
_SURE_VOICE = 0.9
_SHORTEST_WORD_SECONDS = 0.2
_PAUSE_SECONDS = 0.6  # a shorter silence is part of the sentence
_BACKGROUND_SECONDS = 10  # on each side
_BUTTON_SECONDS = 0.4  # a click at either end is the record button


@dataclass(frozen=True)
class Sound:
    """Arrays of 20 values a second. They may reach past both ends of the reel."""

    times: np.ndarray  # source seconds, at the middle of each value
    level: np.ndarray  # dB of full scale
    speech: np.ndarray  # someone is talking; short pauses are bridged
    in_word: np.ndarray  # a cut here would split a word
    event: np.ndarray  # 0 to 1: a cheer, an impact or a splash

    @classmethod
    def from_measures(cls, measures: Arrays, duration: float) -> Self:
        """`duration` is the whole recording's."""
        times, in_word = measures["times"], _words(measures["voice"])
        speech = _bridged(in_word, _PAUSE_SECONDS)
        is_button = np.minimum(times, duration - times) < _BUTTON_SECONDS
        return cls(times, measures["level"], speech, in_word, _events(measures, speech) * ~is_button)


def listen(shoot: Shoot, analyst: Analyst) -> list[Sound | None]:
    """Each reel's sound. It is None where there is no sound track, or one that cannot be read."""
    outcomes = run_in_groups([_tasks(reel) for reel in shoot.reels], analyst, "Listening")
    return [_sound(reel, chunks) for reel, chunks in zip(shoot.reels, outcomes, strict=True)]


def _sound(reel: Reel, chunks: list[Arrays] | VsumError) -> Sound | None:
    if isinstance(chunks, VsumError) or not chunks:
        return None
    measures = {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}
    return Sound.from_measures(measures, reel.info.duration)


def _tasks(reel: Reel) -> list[Task]:
    chunks = chunks_of(reel.info, reel.scan.start, reel.scan.end) if reel.info.audio_channels else []
    return [
        Task("vsum_core.footage.sound_reader:measure_stretch", reel.info, (start, end), end - start)
        for start, end in chunks
    ]


def _words(voice: np.ndarray) -> np.ndarray:
    """A word's faint start and end count, as long as some of the talk around them is beyond doubt."""
    likely = voice > _LIKELY_VOICE
    phrases = np.cumsum(~_bridged(likely, _PAUSE_SECONDS))
    sure_seconds = np.bincount(phrases, voice > _SURE_VOICE) / VALUES_PER_SECOND
    return likely & (sure_seconds >= _SHORTEST_WORD_SECONDS)[phrases]


def _events(measures: Arrays, speech: np.ndarray) -> np.ndarray:
    """Bright sound that rises above what is usual around it. Wind and handling are mostly rumble."""
    bright = measures["bright"]
    usual = _usual_peak(bright)
    if speech.any():  # talk is no event, but a shout or a bang that drowns it is
        usual = np.where(speech, np.maximum(usual, np.percentile(bright[speech], 90) + 4), usual)
    rise = np.interp(bright - usual, [3, 15], [0, 1])
    is_bright = np.interp(bright - measures["rumble"], [-15, -5], [0, 1])
    is_audible = np.interp(bright, [-55, -40], [0, 1])
    return (rise * is_bright * is_audible).astype(np.float32)


def _usual_peak(level: np.ndarray) -> np.ndarray:
    """The median of each second's loudest moment, so that footsteps and drums are no events."""
    peaks = np.maximum.reduceat(level, np.arange(0, len(level), VALUES_PER_SECOND))
    around = sliding_window_view(np.pad(peaks, _BACKGROUND_SECONDS, "reflect"), 2 * _BACKGROUND_SECONDS + 1)
    return np.median(around, axis=1).repeat(VALUES_PER_SECOND)[: len(level)]


def _bridged(flags: np.ndarray, seconds: float) -> np.ndarray:
    """Also true between two true values that are at most `seconds` apart."""
    places = np.arange(len(flags))
    previous = np.maximum.accumulate(np.where(flags, places, -np.inf))
    following = np.minimum.accumulate(np.where(flags, places, np.inf)[::-1])[::-1]
    return following - previous <= seconds * VALUES_PER_SECOND + 1
