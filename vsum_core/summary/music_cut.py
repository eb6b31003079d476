"""Auto-Summarize to Music: the best moments, in order, cut on the beat."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from vsum_core.analysis.analyst import Analyst
from vsum_core.edit import Clip, Edit, Music
from vsum_core.errors import VsumError
from vsum_core.footage.scan import merged
from vsum_core.jobs import Rate, rate_from, settings_from
from vsum_core.listening import hear, song_task
from vsum_core.media.files import Footage, PathLike, absolute
from vsum_core.music.song import Song
from vsum_core.progress import Progress, no_progress
from vsum_core.settings import MUSIC_WEIGHTS, Settings, Span, duration_in_seconds
from vsum_core.summary.cut_plan import shortest_clip_seconds
from vsum_core.summary.material import Material, gather
from vsum_core.summary.selection import Brief, Selection, select
from vsum_core.summary.song_plan import (
    end_on_a_bar,
    grid_of,
    last_second,
    plan_for_song,
    strongest_start,
    with_fades,
)  # fmt: skip


def summarize_to_music(
    footage: Footage,
    music: PathLike | Span,
    *,
    fps: Rate = None,
    progress: Progress = no_progress,
    executor: Executor | None = None,
    **settings: Any,
) -> Edit:
    """Cut the footage to a song, or to a `Span` of it. `settings` are the fields of `Settings`."""
    if not music:
        raise VsumError("no song was given")
    span = music if isinstance(music, Span) else Span(absolute(music))
    given = Music(absolute(span.path), start=span.start, trim_start=span.start, trim_end=span.end)
    with Analyst(progress=progress, executor=executor) as analyst:
        return cut_to_music(footage, given, rate_from(fps), settings_from(settings), analyst)


def cut_to_music(
    footage: Footage,
    music: Music,
    fps: Fraction | None,
    settings: Settings,
    analyst: Analyst,
    *,
    locked: Sequence[Clip] = (),
    song_may_move: bool = True,
) -> Edit:
    analyst.start(song_task(music.path, settings))
    material = gather(footage, analyst, settings)
    song = hear(music.path, settings, analyst)
    fps = fps or material.shoot.usual_rate()
    music = replace(music, grid=settings.grid or grid_of(song))
    notices = [] if music.grid.beats else [f"{music.path}: no beat was found, so the clips are evenly paced."]

    def attempt(seconds: float, material: Material) -> tuple[Music, int, Selection]:
        placed = _placed(music, song, seconds, settings) if song_may_move else music
        frames = max([_frames_to_fill(placed, song, seconds, fps, settings), *(clip.end for clip in locked)])
        plan = plan_for_song(song, placed, frames, fps, settings)
        brief = Brief(plan, settings, MUSIC_WEIGHTS | settings.weights, locked, has_music=True)
        return placed, frames, select(material, brief, analyst)

    asked = (
        duration_in_seconds(settings.duration, footage_seconds=material.shoot.seconds)
        if settings.duration
        else math.inf
    )
    placed, frames, selection = attempt(asked, material)
    if selection.frames < frames:
        # The first try only found how far the footage goes. Plan for that length, and for its ending.
        reach = float(selection.frames / fps) or min(material.shoot.seconds - 0.2, 3.0)
        while reach >= shortest_clip_seconds(settings):
            second = attempt(reach, selection.material)
            placed, _, selection = (
                second if second[2].frames > 0.8 * selection.frames else (placed, 0, selection)
            )
            reach = 0 if selection.clips else reach - 0.5
        if not selection.clips:
            raise VsumError("no usable footage: it is all junk, excluded, or too short for a clip")
        made, wanted = float(selection.frames / fps), float(frames / fps)
        notices.append(
            f"There is too little usable footage for {wanted:.1f} s, so the edit is {made:.1f} s long."
        )
    elif last_second(song, music) - music.trim_start + 1 < asked < math.inf:
        notices.append(f"The song is shorter than the {asked:.1f} s asked for, so the edit ends with it.")
    shoot = selection.material.shoot
    placed = with_fades(placed, song, float(selection.frames / fps))
    return Edit(
        fps=fps,
        clips=selection.clips,
        music=replace(
            placed,
            speech=speech_in(selection.clips, selection.material, fps) if settings.camera_sound else (),
        ),
        skipped=shoot.skipped,
        notices=(*shoot.notices, *selection.notices, *notices),
        job="music",
        sources=shoot.sources,
        settings=settings,
    )


def speech_in(clips: Sequence[Clip], material: Material, fps: Fraction) -> tuple[tuple[float, float], ...]:
    """Where on the timeline the clips' own sound has someone talking."""
    found = []
    for clip in clips:
        for candidate in material.candidates:
            if candidate.sound is not None and candidate.reel.info.path == clip.path:
                times = candidate.sound.times[candidate.sound.speech]
                inside = times[slice(*np.searchsorted(times, [clip.source_start, clip.source_end(fps)]))]
                on_timeline = (inside - clip.source_start + float(clip.start / fps)).round(3).tolist()
                found += [(time, round(time + 0.05, 3)) for time in on_timeline]
    return merged(found, bridge=0.2)


def _placed(music: Music, song: Song, seconds: float, settings: Settings) -> Music:
    can_choose = settings.strongest_start and seconds < last_second(song, music) - music.trim_start
    return replace(music, start=strongest_start(song, music, seconds) if can_choose else music.trim_start)


def _frames_to_fill(music: Music, song: Song, seconds: float, fps: Fraction, settings: Settings) -> int:
    available = last_second(song, music) - music.start
    if available < 0.5:
        raise VsumError(f"{music.path}: the song, or the part of it to use, is under half a second long")
    if seconds < shortest_clip_seconds(settings):
        raise VsumError(f"the duration of {seconds:.2f} s is too short for a single clip")
    length = available if seconds > available - 0.1 else end_on_a_bar(music, seconds, fps)
    return max(1, math.floor(length * fps + 0.01))
