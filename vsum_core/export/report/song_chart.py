"""The timeline: the song's loudness, sections and bars, over the clips that are cut to it."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

import vsum_core
from vsum_core.edit import Edit, Music
from vsum_core.errors import VsumError
from vsum_core.export.markup import Child, node
from vsum_core.export.report.axis import Axis, caption, drawing
from vsum_core.export.report.labels import Labels, clock
from vsum_core.music.song import LOUDNESS_RATE, Song

_PIXELS_PER_CLIP = 12
_LOUDNESS_POINTS = 1200


def song_and_cuts(edit: Edit, labels: Labels) -> Child:
    about, song = _song(edit, edit.music, labels) if edit.music else ("", None)
    axis, width = Axis(0, edit.duration), _PIXELS_PER_CLIP * len(edit.clips)
    ticks = axis.ticks(max(12, width // 100))
    lanes = node("div", song, _strips(edit, axis, labels), ticks, style=f"min-width:{width}px")
    return [
        caption(f"{about}Each block is a clip, in its file's colour."),
        node("div", lanes, class_="panel"),
    ]


def _strips(edit: Edit, axis: Axis, labels: Labels) -> Element:
    strips = node("div", class_="strips")
    for number, clip in enumerate(edit.clips, 1):
        place = axis.placed(float(clip.start / edit.fps), float(clip.end / edit.fps))
        title, style = f"{number}: {labels.name(clip.path)}", f"{place};{labels.tint(clip.path)}"
        strips.append(node("a", node("span", str(number)), href=f"#clip-{number}", title=title, style=style))
    return strips


def _song(edit: Edit, music: Music, labels: Labels) -> tuple[str, Child]:
    """A caption and the song's lanes. Beats and sections are the edit's, which the user may have moved."""
    try:
        song: Song = vsum_core.find_beats(music.path)
    except VsumError as error:
        return f"The song cannot be drawn: {labels.shortened(str(error))}. ", None
    axis, grid = Axis(music.start, music.start + edit.duration), music.grid
    times = (np.arange(len(song.loudness)) + 0.5) / LOUDNESS_RATE
    chart = drawing(
        "The song's loudness, with its beats and the cuts",
        axis.area(times, song.loudness, max(_LOUDNESS_POINTS, 3 * len(edit.clips))),
        axis.lines(grid.beats, "beats", top=95),
        axis.lines(grid.downbeats, "bars", top=88),
        axis.lines((music.start + float(clip.start / edit.fps) for clip in edit.clips), "cuts"),
    )
    tempo = (
        f", at {60 / np.median(np.diff(grid.beats)):.0f} beats a minute" if len(set(grid.beats)) > 2 else ""
    )
    about = (
        f"{Path(music.path).name}, from {clock(axis.start)} to {clock(axis.end)} "
        f"of {clock(song.duration)}{tempo}. "
        "The curve is its loudness, with ticks at beats and bars, and a line at each cut. "
    )
    starts = grid.sections or [section.start for section in song.sections]
    return about, [_sections(song, starts, axis), node("div", chart, class_="song")]


def _sections(song: Song, starts: Sequence[float], axis: Axis) -> Element:
    lane = node("div", class_="sections")
    for start, end in pairwise([axis.start, *(t for t in starts if axis.start < t < axis.end), axis.end]):
        heard = next((s for s in song.sections if s.start <= (start + end) / 2 < s.end), song.sections[-1])
        style = f"{axis.placed(start, end)};--energy:{heard.energy:.2f}"
        lane.append(node("span", f"Section {heard.label}", title=f"Energy {heard.energy:.0%}", style=style))
    return lane
