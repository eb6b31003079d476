"""Which stretch of the song plays under an edit."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from vsum_core.edit import Music
from vsum_core.errors import VsumError
from vsum_core.music.song import LOUDNESS_RATE, Song
from vsum_core.settings import Settings
from vsum_core.summary.cut_plan import shortest_clip_seconds

SAME_TIME = 0.03
_SILENT_TAIL_SECONDS = 1.5
_LEAST_SHARE_OF_THE_LENGTH = 0.6
_FADE_SECONDS = 2.0


def placed(music: Music, song: Song, seconds: float, settings: Settings) -> Music:
    can_choose = settings.strongest_start and seconds < last_second(song, music) - music.trim_start
    return replace(music, start=strongest_start(song, music, seconds) if can_choose else music.trim_start)


def frames_to_fill(music: Music, song: Song, seconds: float, fps: Fraction, settings: Settings) -> int:
    available = last_second(song, music) - music.start
    if available < 0.5:
        raise VsumError(f"{music.path}: the song, or the part of it to use, is under half a second long")
    if seconds < shortest_clip_seconds(settings):
        raise VsumError(f"the duration of {seconds:.2f} s is too short for a single clip")
    length = available if seconds > available - 0.1 else end_on_a_bar(music, seconds, fps)
    return max(1, math.floor(length * fps + 0.01))


def last_second(song: Song, music: Music) -> float:
    """Where the given part of the song ends, without a silent tail."""
    end = song.duration if music.trim_end is None else min(music.trim_end, song.duration)
    return song.end if music.trim_start + 1 < song.end < end - _SILENT_TAIL_SECONDS else end


def strongest_start(song: Song, music: Music, seconds: float) -> float:
    """The bar from which the song is loudest for that long, with a leaning to the start of a section."""
    latest = last_second(song, music) - seconds
    lines = music.grid.downbeats or np.arange(music.trim_start, latest, 1.0).tolist()
    starts = [music.trim_start, *(time for time in lines if music.trim_start < time <= latest)]

    def merit(start: float) -> float:
        opens_section = any(abs(start - time) < SAME_TIME for time in music.grid.sections)
        return float(loudness_between(song, np.array([start, start + seconds]))[0]) + 0.04 * opens_section

    return max(starts, key=merit)


def end_on_a_bar(music: Music, seconds: float, fps: Fraction) -> float:
    """The last bar line within that time; a beat, or the time itself, if that would lose too much."""
    for lines in (music.grid.downbeats, music.grid.beats):
        fitting = [
            time - music.start for time in lines if round((time - music.start) * fps) <= seconds * fps + 0.5
        ]
        if fitting and max(fitting) >= _LEAST_SHARE_OF_THE_LENGTH * seconds:
            return float(round(max(fitting) * fps) / fps)
    return seconds


def with_fades(music: Music, song: Song, seconds: float) -> Music:
    """Fade wherever the song is cut off while it sounds."""
    is_cut_off = music.start + seconds < song.end - 0.3
    return replace(
        music,
        fade_in=0.05 if music.start > music.trim_start else 0.0,
        fade_out=round(min(_FADE_SECONDS, seconds / 4), 3) if is_cut_off else 0.0,
    )


def loudness_between(song: Song, edges: np.ndarray) -> np.ndarray:
    """The mean between each edge and the next."""
    positions = (edges * LOUDNESS_RATE).clip(0, len(song.loudness))
    sums = np.interp(positions, np.arange(len(song.loudness) + 1), np.r_[0, np.cumsum(song.loudness)])
    return np.abs(np.diff(sums)) / np.maximum(np.abs(np.diff(positions)), 1e-6)
