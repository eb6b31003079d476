"""A song's beats, bars and sections as markers on an edit's timeline, and back."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from vsum_core.edit import Edit
from vsum_core.settings import Grid

Kind = Literal["beat", "bar", "section"]


@dataclass(frozen=True)
class Marker:
    frame: int
    kind: Kind  # a section also starts a bar, and a bar starts on a beat


def markers_of(edit: Edit) -> list[Marker]:
    """One marker on each frame of the edit that has a beat, of the strongest kind that falls there."""
    if edit.music is None:
        return []
    grid = edit.music.grid
    kinds: dict[int, Kind] = {}
    layers: dict[Kind, tuple[float, ...]] = {
        "beat": grid.beats,
        "bar": grid.downbeats,
        "section": grid.sections,
    }
    for kind, times in layers.items():
        kinds |= {_frame_of(edit, time): kind for time in times}
    return [Marker(frame, kinds[frame]) for frame in sorted(kinds) if 0 <= frame <= edit.frames]


def grid_from_markers(edit: Edit, markers: Iterable[Marker]) -> Grid:
    """The edit's grid as the user corrected it. Outside the edit, what was heard still holds."""
    assert edit.music
    heard, start = edit.music.grid, edit.music.start
    exact = {_frame_of(edit, time): time for time in heard.sections + heard.beats}
    placed = [(exact.get(m.frame, start + float(m.frame / edit.fps)), m.kind) for m in markers]

    def layer(times: tuple[float, ...], *kinds: Kind) -> tuple[float, ...]:
        outside = {time for time in times if not 0 <= _frame_of(edit, time) <= edit.frames}
        return tuple(sorted(outside | {time for time, kind in placed if kind in kinds and time >= 0}))

    return Grid(
        beats=layer(heard.beats, "beat", "bar", "section"),
        downbeats=layer(heard.downbeats, "bar", "section"),
        sections=layer(heard.sections, "section"),
    )


def _frame_of(edit: Edit, song_time: float) -> int:
    assert edit.music
    return round((song_time - edit.music.start) * edit.fps)
