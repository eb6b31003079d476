"""Twelve bars at 120 beats a minute: a quiet verse, a loud chorus, and a last chord."""

from collections.abc import Iterator

import numpy as np

RATE = 44100
BEAT_SECONDS = 0.5
BARS, QUIET_BARS = 12, 4

# Pitches are MIDI notes. A tune has one for each half beat, with 0 for a rest.
_C, _G, _A_MINOR, _F = (48, 60, 64, 67), (43, 59, 62, 67), (45, 60, 64, 69), (41, 60, 65, 69)
_CHORDS = (_C, _G, _A_MINOR, _F, _C, _G, _A_MINOR, _F, _C, _F, _G, _C)
_TUNE = (
    (76, 0, 79, 0, 79, 76, 74, 72), (74, 0, 79, 0, 79, 0, 74, 0), (76, 0, 81, 0, 81, 79, 76, 72),
    (77, 0, 76, 0, 72, 0, 74, 0), (76, 0, 79, 0, 84, 0, 79, 76), (77, 0, 81, 0, 84, 0, 81, 77),
    (79, 0, 83, 0, 86, 0, 83, 0),
)  # fmt: skip

# When it starts in beats, its samples, and its place from -1 (left) to 1.
Sound = tuple[float, np.ndarray, float]


def compose() -> np.ndarray:
    """Float32 samples of shape (2, n)."""
    mix = np.zeros((2, round(4 * BARS * BEAT_SECONDS * RATE)))
    for bar in range(BARS):
        for beat, samples, pan in _bar(bar):
            room = mix[:, round((4 * bar + beat) * BEAT_SECONDS * RATE) :][:, : len(samples)]
            room += np.sqrt([[1 - pan], [1 + pan]]) * samples[: room.shape[1]]
    return (0.89 * mix / np.abs(mix).max()).astype(np.float32)


def _bar(bar: int) -> Iterator[Sound]:
    root, *chord = _CHORDS[bar]
    if bar == BARS - 1:
        yield from ((0, 0.22 * _note(pitch, 2, decay=1.8), 0) for pitch in (root - 12, root, *chord, 84))
        yield 0, _kick() + 0.2 * _hiss(0.3, decay=9), 0
        return
    loud = bar >= QUIET_BARS
    for step, voice in enumerate((0, 1, 2, 1, 0, 1, 2, 1)):
        yield step / 2, (0.08 if step % 2 else 0.13) * _note(chord[voice], 0.9, decay=5), 0.5 * (voice - 1)
    yield 0, 0.14 * _note(root, 2, decay=1), 0
    for beat in range(4):
        yield beat, (0.85 if loud else 0.22) * (0.8 if beat else 1) * _kick(), 0
    if loud:
        yield from _chorus(root, _TUNE[bar - QUIET_BARS])
    if bar in (QUIET_BARS, QUIET_BARS + 4):
        yield 0, 0.16 * _hiss(1.6, decay=3), -0.2


def _chorus(root: int, tune: tuple[int, ...]) -> Iterator[Sound]:
    for step, pitch in enumerate(tune):
        yield step / 2, 0.3 * _note(root - 12 * (1 - step % 2), 0.25, decay=4), 0
        yield step / 2, 0.05 * _hiss(0.08, decay=55), 0.4
        if pitch:
            yield step / 2, 0.27 * _note(pitch, 0.7, decay=4), 0
            yield step / 2 + 0.75, 0.06 * _note(pitch, 0.7, decay=4), -0.7  # an echo
    for beat in (1, 3):
        yield beat, 0.2 * _hiss(0.2, decay=22) + 0.3 * _note(55, 0.2, decay=28), 0


def _note(pitch: int, seconds: float, *, decay: float) -> np.ndarray:
    """A plucked tone, whose overtones die first."""
    time, hertz = _times(seconds), 440 * 2 ** ((pitch - 69) / 12)
    overtones = (
        np.sin(2 * np.pi * n * hertz * time) * np.exp(-decay * n**0.7 * time) / n**1.5 for n in range(1, 6)
    )
    return sum(overtones) * np.minimum(time / 0.003, (seconds - time) / 0.05).clip(max=1)


def _kick() -> np.ndarray:
    time = _times(0.3)
    return np.sin(2 * np.pi * (50 * time + 3 * (1 - np.exp(-40 * time)))) * np.exp(-16 * time)


def _hiss(seconds: float, *, decay: float) -> np.ndarray:
    time = _times(seconds)
    return np.diff(np.random.default_rng(0).uniform(-1, 1, len(time) + 1)) * np.exp(-decay * time)


def _times(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * RATE)) / RATE
