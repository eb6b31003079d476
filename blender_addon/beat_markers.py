"""Beats, bars and sections as timeline markers. They are told from the user's own by their names."""

from collections.abc import Iterable
from fractions import Fraction

from bpy.types import Scene

from vsum_core.markers import Kind, Marker
from vsum_core.settings import Grid, Span

# Blender shows only as much of a name as fits before the next marker, so the first letter tells them apart.
NAMES: dict[Kind, str] = {"beat": "♪", "bar": "Bar ♪", "section": "Section ♪"}
_KINDS = {name: kind for kind, name in NAMES.items()}


def read(scene: Scene, origin: int) -> list[Marker]:
    ours = (Marker(m.frame - origin, _KINDS[m.name]) for m in scene.timeline_markers if m.name in _KINDS)
    return sorted(ours, key=lambda marker: marker.frame)


def are_shown(scene: Scene) -> bool:
    return any(marker.name in _KINDS for marker in scene.timeline_markers)


def add(scene: Scene, markers: Iterable[Marker], origin: int) -> None:
    for marker in markers:
        scene.timeline_markers.new(NAMES[marker.kind], frame=origin + marker.frame).select = False


def remove(scene: Scene, frame: int | None = None) -> None:
    for marker in [m for m in scene.timeline_markers if m.name in _KINDS and frame in (None, m.frame)]:
        scene.timeline_markers.remove(marker)


def as_grid(scene: Scene, origin: int, song: Span, fps: Fraction) -> Grid:
    """The markers over a song that starts to play at `origin`, in the song's own time."""
    timed = [(song.start + float(marker.frame / fps), marker.kind) for marker in read(scene, origin)]

    def times(*kinds: Kind) -> tuple[float, ...]:
        return tuple(sorted({t for t, kind in timed if kind in kinds and song.start <= t <= (song.end or t)}))

    return Grid(times("beat", "bar", "section"), times("bar", "section"), times("section"))
