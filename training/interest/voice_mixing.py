"""Scenes as a camera hears them: voices at a distance, in wind, noise and music, with known words."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import binary_closing
from scipy.signal import butter, lfilter, oaconvolve

from training.interest.voice_sources import Sources
from vsum_core.footage.sound_spectrum import HERTZ, SAMPLE_RATE, band_level, power_spectra

SCENE_SECONDS = 8
_LENGTH = SCENE_SECONDS * SAMPLE_RATE
_WORD_RANGE_DB = 28  # below the loudest moment of an utterance


def random_scene(sources: Sources, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Power spectra, and whether a word is being spoken at each value."""
    voice, in_word = talk(sources.speech if rng.random() < 0.65 else [], rng, speeds=(0.8, 1.45))
    kinds = rng.choice(
        ["noise", "music", "wind", "hiss", "engine"], rng.integers(1, 3), p=[0.4, 0.25, 0.15, 0.1, 0.1]
    )
    noise = sum(background(kind, sources, rng) * rng.uniform(0.3, 1) for kind in kinds)
    above_noise = rng.uniform(-3, 18) if rng.random() < 0.7 else rng.uniform(18, 50)
    mix = voice + noise * 10 ** (-above_noise / 20 * in_word.any())
    if rng.random() < 0.5:
        mix = _in_a_room(mix, rng)
    if rng.random() < 0.1:
        mix = np.tanh(mix / 3) * 3
    return power_spectra(mix * 10 ** (rng.uniform(-55, -12) / 20)) * _microphone(rng), in_word


def talk(
    utterances: list[np.ndarray], rng: Generator, speeds: tuple[float, float] = (1, 1)
) -> tuple[np.ndarray, np.ndarray]:
    """Utterances with pauses between them, at a loudness of 1, and where their words are."""
    voice = np.zeros(_LENGTH, np.float32)
    position = int(rng.uniform(0, 3) ** 2 / 2 * SAMPLE_RATE)
    longest_pause = rng.choice([0.1, 1, 4])
    while utterances and position < _LENGTH - SAMPLE_RATE / 2:
        said = _at_speed(_pick(utterances, rng), np.exp(rng.uniform(*np.log(speeds))))[: _LENGTH - position]
        voice[position : position + len(said)] = said / (np.abs(said).max() + 1e-3)
        position += len(said) + int(rng.uniform(0, longest_pause) * SAMPLE_RATE)
    level = band_level(power_spectra(voice), 150, 7000)
    in_word = level > max(level.max() - _WORD_RANGE_DB, -60)
    in_word |= binary_closing(in_word, np.ones(3))  # the closure of a p or a t is part of its word
    return voice / (_loudness(voice) / np.sqrt(max(in_word.mean(), 0.01))), in_word


def background(kind: str, sources: Sources, rng: Generator) -> np.ndarray:
    """At a loudness of 1."""
    if kind == "music":
        song = _pick(sources.music, rng)
        sound = np.resize(_at_speed(np.roll(song, rng.integers(len(song))), rng.uniform(0.8, 1.25)), _LENGTH)
    elif kind == "noise":
        sound = _effects(sources.noise, rng)
    elif kind == "engine":
        pitch = rng.uniform(40, 300) * np.exp(rng.uniform(0, 0.3) * _wander(rng, rng.uniform(0.2, 1.5)))
        sound = _low_passed(np.cumsum(pitch / SAMPLE_RATE) % 1 - 0.5, rng.uniform(300, 4000))
    elif kind == "wind":
        gusts = np.exp(0.7 * _wander(rng, 1) + 0.5 * _wander(rng, rng.uniform(4, 20)))
        sound = _low_passed(_hiss(rng), rng.uniform(60, 500)) * gusts
    else:
        sound = lfilter([1], [1, -rng.uniform(0, 0.98)], _hiss(rng))
    return (sound / _loudness(sound)).astype(np.float32)


def _effects(recordings: list[np.ndarray], rng: Generator) -> np.ndarray:
    sound = _hiss(rng) * 10 ** rng.uniform(-5, -2)
    for _ in range(rng.integers(1, 7)):
        effect = _at_speed(_pick(recordings, rng), rng.uniform(0.7, 1.4))
        room = sound[rng.integers(_LENGTH - min(len(effect), _LENGTH // 2)) :][: len(effect)]
        room += effect[: len(room)] / (np.abs(effect).max() + 1e-3) * rng.uniform(0.2, 1)
    return sound


def _in_a_room(sound: np.ndarray, rng: Generator) -> np.ndarray:
    length = int(rng.uniform(0.1, 0.7) * SAMPLE_RATE)
    echo = rng.standard_normal(length, np.float32) * np.exp(-7 * np.linspace(0, 1, length, dtype=np.float32))
    return sound + oaconvolve(sound, echo * rng.uniform(0.1, 1.2) / np.linalg.norm(echo))[:_LENGTH]


def _microphone(rng: Generator) -> np.ndarray:
    colour = np.interp(
        HERTZ, [0, 150, 400, 1000, 2500, 8000], rng.normal(0, 4, 6) - [rng.uniform(0, 20), 0, 0, 0, 0, 0]
    )
    if rng.random() < 0.15:
        colour[rng.uniform(3400, 6000) < HERTZ] = -60
    return (10 ** (colour / 10)).astype(np.float32)


def _loudness(sound: np.ndarray) -> float:
    """Of the band in which noise hides speech: wind may be far louder below it."""
    return float(lfilter(*butter(2, [200, 4000], "band", fs=SAMPLE_RATE), sound).std()) + 1e-6


def _low_passed(sound: np.ndarray, hertz: float) -> np.ndarray:
    return lfilter(*butter(2, hertz, fs=SAMPLE_RATE), sound)


def _hiss(rng: Generator) -> np.ndarray:
    return rng.standard_normal(_LENGTH, np.float32)


def _wander(rng: Generator, turns_per_second: float) -> np.ndarray:
    turns = rng.normal(size=round(SCENE_SECONDS * turns_per_second) + 2)
    return np.interp(np.linspace(0, len(turns) - 1, _LENGTH), np.arange(len(turns)), turns)


def _at_speed(sound: np.ndarray, speed: float) -> np.ndarray:
    places = np.arange(min(int(len(sound) / speed), _LENGTH)) * speed
    known = sound[: int(places[-1]) + 2]
    return np.interp(places, np.arange(len(known)), known).astype(np.float32)


def _pick(recordings: list[np.ndarray], rng: Generator) -> np.ndarray:
    return recordings[rng.integers(len(recordings))]
