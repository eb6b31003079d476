"""From a song to a plan of cuts: the places to cut, and the pace that each bar asks for."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np

from vsum_core.edit import Music
from vsum_core.music.song import Song
from vsum_core.settings import Grid, Settings
from vsum_core.summary.cut_plan import (
    BAR,
    BEAT,
    HALF_BAR,
    LAST_RESORT,
    NO_BEAT,
    PHRASE,
    SECTION,
    CutPlan,
    pace_of,
    shortest_clip_seconds,
)
from vsum_core.summary.excerpt import SAME_TIME, loudness_between

_CALM_CLIP_SECONDS, _LOUD_CLIP_SECONDS = 4.4, 1.5
_EVEN_CLIP_SECONDS = 3.0
_BARS_IN_A_PHRASE = 4
# A phrase opens on a held shot and quickens towards its end, so that cuts do not tick.
_PHRASE_SHAPES = ((1.8, 1.8, 1.0, 0.55), (1.0, 0.55, 1.7, 1.7), (1.2, 1.0, 1.0, 0.5))
_PULL_TO_WHOLE_BARS = 0.75
_BEFORE_A_DROP = 0.55
_DROP_SECONDS, _DROP_EMPHASIS = 4.0, 1.0
_OPENING_EMPHASIS = 0.4
_ACCENT_STRENGTH = 0.3
_LONGEST_BEAT_SECONDS = 1.6
_LONGEST_HELD_SECONDS = 6.0


def grid_of(song: Song) -> Grid:
    beats, downbeats = (tuple(times.round(4).clip(min=0).tolist()) for times in (song.beats, song.downbeats))
    return Grid(beats, downbeats, tuple(round(float(section.start), 4) for section in song.sections))


def plan_for_song(song: Song, music: Music, frames: int, fps: Fraction, settings: Settings) -> CutPlan:
    pace, shortest = pace_of(settings), shortest_clip_seconds(settings)
    has_beat = len(music.grid.beats) > 0
    end = music.start + float(frames / fps)
    times, strength = (
        _beat_points(song, music.grid, music.start, end) if has_beat else _even_points(music.start, end, pace)
    )
    # Each cut is rounded from its own time, so that no error builds up.
    points = {0: SECTION, frames: SECTION}
    for frame, value in zip(
        np.round((times - music.start) * float(fps)).astype(int).tolist(), strength, strict=True
    ):
        if shortest * fps <= frame <= frames - shortest * fps:
            points[frame] = max(value, points.get(frame, value))
    cuts = np.array(sorted(points))
    strength = np.array([points[frame] for frame in cuts])
    times = music.start + cuts / float(fps)
    energy = _energy(song, times)
    if has_beat:
        ideal = _ideal_lengths(song, music.grid, times, energy, settings.variation) / pace
        ideal = _towards_whole_bars(ideal, music.grid, times)
    else:
        ideal = np.full(len(energy), max(_EVEN_CLIP_SECONDS / pace, shortest))
    ideal = np.maximum(ideal, shortest)
    return CutPlan(
        fps=fps,
        closes=cuts,
        opens=cuts,
        strength=strength,
        is_forced=_well_apart(cuts, strength >= SECTION, shortest * float(fps)),
        endings=strength >= BAR,
        ideal_seconds=ideal,
        energy=energy,
        emphasis=_emphasis(song, times, energy),
        shortest_seconds=shortest,
        longest_seconds=max(8.5, 1.5 * float(ideal.max())),
        length_octaves=1.5 if has_beat else 0.5,
    )


def _beat_points(song: Song, grid: Grid, start: float, end: float) -> tuple[np.ndarray, np.ndarray]:
    beats, downbeats = np.unique(grid.beats + grid.downbeats), np.unique(grid.downbeats)
    strength = np.full(len(beats), BEAT if len(downbeats) else BAR)
    bar_lines = np.searchsorted(beats, downbeats)
    for first, following in pairwise(bar_lines):
        if (following - first) % 2 == 0:
            strength[(first + following) // 2] = HALF_BAR
    strength[bar_lines] = np.where(_bars_into_section(grid, downbeats) % _BARS_IN_A_PHRASE == 0, PHRASE, BAR)
    is_accent = _is_near(beats, song.accents, 0.07) & (strength < BAR)
    strength[is_accent] += _ACCENT_STRENGTH
    strength[_is_near(beats, song.drops, SAME_TIME)] = SECTION
    sections = np.array([time for time in grid.sections if time > 0])
    fillers, filler_strength = _points_between_beats(
        np.r_[start, beats[(beats > start) & (beats < end)], end]
    )
    return np.r_[beats, sections, fillers], np.r_[strength, [SECTION] * len(sections), filler_strength]


def _points_between_beats(beats: np.ndarray) -> tuple[list[float], list[float]]:
    """Through an opening or a break without a beat, clips still have to end somewhere."""
    times: list[float] = []
    strength: list[float] = []
    for first, following in pairwise(beats):
        if (gap := following - first) > _LONGEST_BEAT_SECONDS:
            times += np.linspace(first, following, math.ceil(gap) + 1)[1:-1].tolist()
            strength += [NO_BEAT if gap > _LONGEST_HELD_SECONDS else LAST_RESORT] * (math.ceil(gap) - 1)
    return times, strength


def _even_points(start: float, end: float, pace: float) -> tuple[np.ndarray, np.ndarray]:
    """Clips of one length. The points between them serve only where no shot is that long."""
    clips = max(1, round((end - start) * pace / _EVEN_CLIP_SECONDS))
    parts = max(1, round((end - start) / clips / 0.5))
    steps = np.arange(clips * parts + 1)
    return start + steps * (end - start) / (clips * parts), np.where(steps % parts == 0, BAR, LAST_RESORT)


def _ideal_lengths(
    song: Song, grid: Grid, times: np.ndarray, energy: np.ndarray, variation: int
) -> np.ndarray:
    seconds = _CALM_CLIP_SECONDS * (_LOUD_CLIP_SECONDS / _CALM_CLIP_SECONDS) ** energy
    if len(downbeats := np.unique(grid.downbeats)) < 2:
        return seconds
    middles = (times[:-1] + times[1:]) / 2
    bars = (np.searchsorted(downbeats, middles) - 1).clip(min=0)
    places = _bars_into_section(grid, downbeats) % _BARS_IN_A_PHRASE
    phrases = np.cumsum(places == 0) - 1 + variation
    shape = np.array(_PHRASE_SHAPES)[phrases % len(_PHRASE_SHAPES), places]
    shape[:-1][_is_near(downbeats[1:], song.drops, SAME_TIME)] = _BEFORE_A_DROP
    return seconds * shape[bars]


def _towards_whole_bars(seconds: np.ndarray, grid: Grid, times: np.ndarray) -> np.ndarray:
    """Three beats of a four-beat bar would drift against it. A little is left, so that pace always tells."""
    beats, downbeats = np.unique(grid.beats), np.unique(grid.downbeats)
    if len(downbeats) < 2 or len(beats) < 2:
        return seconds
    in_a_bar = max(1, round(float(np.median(np.diff(np.searchsorted(beats, downbeats))))))
    counts = [1, *[in_a_bar // 2] * (in_a_bar % 2 == 0), *(in_a_bar * bars for bars in (1, 2, 4, 8))]
    lengths = np.interp(times[:-1], beats[:-1], np.diff(beats))[:, None] * counts
    nearest = lengths[np.arange(len(seconds)), np.abs(np.log(lengths / seconds[:, None])).argmin(1)]
    return seconds * (nearest / seconds).clip(0.6, 1.6) ** _PULL_TO_WHOLE_BARS


def _bars_into_section(grid: Grid, downbeats: np.ndarray) -> np.ndarray:
    bars = np.arange(len(downbeats))
    opens_section = _is_near(downbeats, np.array(grid.sections), SAME_TIME)
    return bars - np.maximum.accumulate(np.where(opens_section, bars, 0))


def _energy(song: Song, times: np.ndarray) -> np.ndarray:
    """For each passage: mostly its section's energy, and partly the loudness of the seconds around it."""
    middles = (times[:-1] + times[1:]) / 2
    sections = (np.searchsorted([section.start for section in song.sections], middles, "right") - 1).clip(
        min=0
    )
    nearby = loudness_between(song, np.column_stack([middles - 1, middles + 1]).ravel())[::2]
    return 0.65 * np.array([section.energy for section in song.sections])[sections] + 0.35 * nearby


def _emphasis(song: Song, times: np.ndarray, energy: np.ndarray) -> np.ndarray:
    since_drop = times[:-1, None] - song.drops + SAME_TIME
    opening = _OPENING_EMPHASIS * (times[:-1] < times[0] + _DROP_SECONDS)
    return (
        0.7
        + 0.5 * energy
        + opening
        + _DROP_EMPHASIS * ((since_drop >= 0) & (since_drop < _DROP_SECONDS)).any(1)
    )


def _is_near(times: np.ndarray, marks: np.ndarray, tolerance: float) -> np.ndarray:
    marks = np.sort(marks)
    return np.searchsorted(marks, times - tolerance) < np.searchsorted(marks, times + tolerance)


def _well_apart(frames: np.ndarray, wanted: np.ndarray, least: float) -> np.ndarray:
    kept, last = wanted.copy(), 0
    for index in np.flatnonzero(wanted[1:-1]) + 1:
        kept[index] = frames[index] - last >= least
        last = frames[index] if kept[index] else last
    return kept
