"""Real clips and pictures at one size and rate, and the ways in which a shoot varies them."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import av.filter
import cv2
import numpy as np
from numpy.random import Generator

from vsum_core.media.audio import read_audio
from vsum_core.media.frames import Scaler, frames_between
from vsum_core.media.probe import probe

WIDTH, HEIGHT = SIZE = (416, 234)
RATE = 25
SOUND_PER_FRAME = 48_000 // RATE
_LONGEST_SECONDS = 20


@dataclass(frozen=True)
class Film:
    frames: list[np.ndarray]
    sound: np.ndarray  # a row of samples for each frame

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, part: slice) -> "Film":
        return Film(self.frames[part], self.sound[part])

    def __add__(self, other: "Film") -> "Film":
        return Film(self.frames + other.frames, np.concatenate([self.sound, other.sound]))


def silent(frames: list[np.ndarray]) -> Film:
    return Film(frames, np.zeros((len(frames), SOUND_PER_FRAME), np.float32))


@cache
def film_of(path: Path) -> Film:
    """The start of a video. Frames are dropped or repeated to give RATE, as in any conformed reel."""
    info = probe(str(path))
    scale, count = Scaler(info, *SIZE), int(min(info.duration, _LONGEST_SECONDS) * RATE)
    times, pictures = zip(
        *((time, scale(frame)) for time, frame in frames_between(info, 0, count / RATE)), strict=True
    )
    film = silent(
        [pictures[max(row - 1, 0)] for row in np.searchsorted(times, np.arange(count) / RATE + 1e-3)]
    )
    if not info.audio_channels:
        return film
    sound = read_audio(info.path, rate=48_000, channels=1, start=0, end=count / RATE, origin=info.origin)
    return replace(film, sound=sound.reshape(count, -1))


def excerpt(film: Film, seconds: float, rng: Generator) -> Film:
    count = min(int(seconds * RATE), len(film))
    first = int(rng.integers(len(film) - count + 1))
    return film[first : first + count]


def graded(film: Film, gain: float, lift: float = 0) -> Film:
    return replace(film, frames=[cv2.convertScaleAbs(frame, alpha=gain, beta=lift) for frame in film.frames])


def with_flash(film: Film, rng: Generator) -> Film:
    first = int(rng.integers(5, len(film) - 8))
    last = first + int(rng.integers(1, 4))
    return film[:first] + graded(film[first:last], 1.3, rng.uniform(60, 170)) + film[last:]


def performed_again(film: Film, rng: Generator) -> Film:
    """In another framing, light and pace, and with other ends."""
    rows = np.arange(
        rng.uniform(0, 0.12) * len(film), rng.uniform(0.88, 1) * len(film), rng.uniform(0.88, 1.12)
    )
    rows = rows.astype(int).clip(max=len(film) - 1)
    width, height = (np.array(SIZE) * rng.uniform(0.8, 1)).astype(int)
    left, top = rng.integers(WIDTH - width + 1), rng.integers(HEIGHT - height + 1)
    frames = [cv2.resize(film.frames[row][top : top + height, left : left + width], SIZE) for row in rows]
    return graded(Film(frames, _stretched(film.sound, rows)), rng.uniform(0.75, 1.2), rng.uniform(0, 15))


def generated(source: str, seconds: float, rng: Generator) -> Film:
    """One of FFmpeg's own, clean or noisy. No training picture comes from these."""
    graph = av.filter.Graph()
    graph.link_nodes(graph.add(source, f"size={WIDTH}x{HEIGHT}"), graph.add("buffersink")).configure()
    picture = graph.vpull().to_ndarray(format="rgb24")
    grain = rng.normal(0, rng.choice([0, 4, 12]), (7, HEIGHT, WIDTH, 1))
    noisy = (picture + grain).clip(0, 255).astype(np.uint8)
    return silent([noisy[index % 7] for index in range(int(seconds * RATE))])


def held_photo(path: Path, seconds: float, rng: Generator) -> Film:
    """A photo that trembles as if in a hand."""
    photo = np.asarray(cv2.imread(str(path)))[..., ::-1]
    larger = cv2.resize(photo, (WIDTH + 12, HEIGHT + 12), interpolation=cv2.INTER_AREA)
    drift = rng.normal(0, 0.25, (int(seconds * RATE), 2)).cumsum(0).clip(-5, 5)
    return silent(
        [cv2.getRectSubPix(larger, SIZE, (WIDTH / 2 + 6 + x, HEIGHT / 2 + 6 + y)) for x, y in drift]
    )


def slate_leaving(slate: Film, behind: np.ndarray) -> Film:
    """The slate is drawn down out of the picture, so that no cut parts it from its take."""
    drops = (HEIGHT * np.linspace(0, 1, 14)[1:] ** 2).astype(int)
    return slate + silent([np.vstack([behind[:drop], slate.frames[-1][: HEIGHT - drop]]) for drop in drops])


def _stretched(sound: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """At another pace and the same pitch, by overlapping grains."""
    grains = np.hstack([sound[rows], sound[(rows + 1).clip(max=len(sound) - 1)]]) * np.hanning(
        2 * SOUND_PER_FRAME
    )
    return (grains[:, :SOUND_PER_FRAME] + np.roll(grains[:, SOUND_PER_FRAME:], 1, axis=0)).astype(np.float32)
