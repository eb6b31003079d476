"""Sounds whose beats, bars and sections are known."""

import numpy as np

RATE = 44_100
PIP_TIMES = np.arange(0.5, 20, 0.5)


def pips(rate=RATE):
    """Twenty seconds at 120 beats a minute, from 0.5 s."""
    time = np.arange(20 * rate) / rate
    return (time >= 0.5) * np.sin(2 * np.pi * 200 * time) * np.exp(-40 * (time % 0.5))


def steady_beats(tempo, count):
    return 0.5 + np.arange(count) * 60 / tempo


def band(beats, metre=4, *, loud=lambda bar: True):
    """A chord and a bass note on each bar, and drums in the bars that are loud."""
    rng = np.random.default_rng(0)
    sound = np.zeros(int((beats[-1] + 2) * RATE))

    def add(start, samples):
        span = sound[int(start * RATE) :][: len(samples)]
        span += samples[: len(span)]

    for index, (start, length) in enumerate(zip(beats, np.gradient(beats), strict=True)):
        bar, place = divmod(index, metre)
        root = (45, 41, 48, 43)[bar % 4]
        gain = 1.0 if loud(bar) else 0.25
        if place == 0:
            add(start, gain * 0.25 * note(root - 12, metre * length))
        for interval in (12, 19, 24):
            add(start, gain * 0.06 * note(root + interval, length))
        if loud(bar):
            time = np.arange(RATE // 5) / RATE
            kick = np.sin(2 * np.pi * 55 * time + 8 * (1 - np.exp(-40 * time))) * np.exp(-25 * time)
            snare = 0.5 * rng.normal(0, 1, len(time)) * np.exp(-30 * time)
            add(start, 0.4 * (kick if place in (0, metre - 2 * (metre == 4)) else snare))
            for offset in (0, length / 2):
                add(start + offset, 0.05 * np.diff(rng.normal(0, 1, len(time) + 1)) * np.exp(-90 * time))
    return sound * 0.7 / np.abs(sound).max()


def note(pitch, seconds):
    time = np.arange(int(seconds * RATE)) / RATE
    phase = 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time
    return sum(np.sin(k * phase) / k for k in range(1, 6)) * np.exp(-2.5 * time / seconds)


def share_found(wanted, found, tolerance=0.03):
    """The share of the wanted times that have a found time close by."""
    return np.mean(np.abs(np.subtract.outer(wanted, found)).min(axis=1) < tolerance)
