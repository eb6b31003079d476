"""Reading the user's strips: their files and their times."""

import math
import os
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

import bpy
from bpy.types import Scene

from vsum_core.edit import Source
from vsum_core.errors import VsumError
from vsum_core.settings import parse_fps

from .compat import (
    Geometry,
    Strip,
    all_strips,
    children,
    content_length,
    geometry,
    hard_trim,
    reset_retiming,
    retiming_key_count,
)

_PROBE_FPS = 30_000  # at this rate, any strip that follows the scene's rate changes its length


def scene_fps(scene: Scene) -> Fraction:
    return parse_fps(f"{scene.render.fps / scene.render.fps_base:.6f}")


def stored_path(strip: Strip) -> str:
    if strip.type == "SOUND":
        return strip.sound.filepath if strip.sound else ""
    return strip.filepath


def file_of(strip: Strip) -> str:
    return _absolute(stored_path(strip))


def _absolute(path: str) -> str:
    return os.path.abspath(bpy.path.abspath(path))  # noqa: PTH100 (Blender drops "..", and follows no links)


def require_file(strip: Strip) -> str:
    path = file_of(strip)
    if not Path(path).is_file():
        cause = f"its file is missing: {path}"
        if strip.type == "SOUND" and strip.sound and strip.sound.packed_file:
            cause = "it is packed into the .blend: unpack it first"
        elif stored_path(strip).startswith("//") and not bpy.data.filepath:
            cause = f"its path {stored_path(strip)} is relative, and the .blend is not saved yet"
        raise fault(strip, cause)
    return path


def fault(strip: Strip, cause: str) -> VsumError:
    return VsumError(f'Strip "{strip.name}": {cause}')


def parents(strip: Strip) -> Iterator[Strip]:
    while strip := strip.parent_meta():
        yield strip


def visible_geometry(strip: Strip) -> Geometry:
    """The strip's geometry, within the handles of any meta strips that hold it."""
    shapes = [geometry(each) for each in (strip, *parents(strip))]
    return Geometry(shapes[0].content, max(s.left for s in shapes), min(s.right for s in shapes))


def unpacked(strips: Iterable[Strip]) -> Iterator[Strip]:
    """The strips, with what plays in each meta strip in its place."""
    for strip in strips:
        if strip.type == "META":
            inside = unpacked(child for child in children(strip) if not child.mute or child.select)
            yield from (child for child in inside if (shape := visible_geometry(child)).left < shape.right)
        else:
            yield strip


def own_sounds(scene: Scene, movies: Iterable[Strip]) -> list[list[Strip]]:
    """For each movie, the strips of its own sound that lie with it, the closest match first."""
    by_file: dict[str, list[Strip]] = {}
    for strip in all_strips(scene):
        if strip.type == "SOUND":
            by_file.setdefault(file_of(strip), []).append(strip)

    def lying_with(movie: Strip) -> list[Strip]:
        shape = geometry(movie)
        sounds = [s for s in by_file.get(file_of(movie), []) if unit_of(s) == unit_of(movie)]
        sounds = [sound for sound in sounds if geometry(sound).overlap(shape)]
        in_step = [sound for sound in sounds if abs(geometry(sound).content - shape.content) <= 1]
        return sorted(in_step or sounds, key=lambda sound: -geometry(sound).overlap(shape))

    return [lying_with(movie) for movie in movies]


def effect_inputs(scene: Scene, kind: str | None = None) -> set[str]:
    """The names of the strips that effects, or effects of one kind, are attached to."""
    effects = (strip for strip in all_strips(scene) if kind in (None, strip.type))
    inputs = (getattr(effect, name, None) for effect in effects for name in ("input_1", "input_2"))
    return {strip.name for strip in inputs if strip}


class Clock:
    """Turns timeline frames into seconds of a strip's file."""

    def __init__(self, scene: Scene, strips: Iterable[Strip]) -> None:
        self.fps = scene_fps(scene)
        self._frame_by_frame: set[str] = set()
        self._retimed = effect_inputs(scene, "SPEED")
        doubtful = {s.name for s in strips if retiming_key_count(s) or self._has_other_rate(s)}
        if doubtful:
            self._examine(scene, doubtful)

    def plays_in_real_time(self, strip: Strip) -> bool:
        return strip.name not in self._frame_by_frame and strip.name not in self._retimed

    def require_plain(self, strip: Strip) -> None:
        for each in (strip, *parents(strip)):
            if getattr(each, "use_reverse_frames", False):
                raise fault(each, "it plays backwards. Turn off Reverse Frames, or leave it out")
            if each.name in self._retimed:
                raise fault(each, "its speed is changed. Reset its retiming, or leave it out")

    def seconds(self, strip: Strip, frame: float) -> float:
        frames = frame - geometry(strip).content
        if strip.type == "SOUND":
            return float((frames + hard_trim(strip)) / self.fps) - strip.sound_offset
        trimmed = hard_trim(strip) / self.file_fps(strip)
        return trimmed + float(
            frames / (self.file_fps(strip) if strip.name in self._frame_by_frame else self.fps)
        )

    def frame_at(self, strip: Strip, seconds: float) -> float:
        content = geometry(strip).content
        first = self.seconds(strip, content)
        return content + (seconds - first) / (self.seconds(strip, content + 1) - first)

    def first_frame_showing(self, strip: Strip, seconds: float) -> int:
        """Blender shows the file's nearest frame, so a picture comes up half a frame of the file early."""
        return math.ceil(self.frame_at(strip, seconds - 0.5 / self.file_fps(strip)) - 1e-3)

    def file_fps(self, strip: Strip) -> float:
        return strip.elements[0].orig_fps or strip.fps or float(self.fps)

    def _has_other_rate(self, strip: Strip) -> bool:
        return strip.type == "MOVIE" and abs(self.file_fps(strip) / self.fps - 1) > 1e-6

    def _examine(self, scene: Scene, names: set[str]) -> None:
        """Python can read neither a strip's speed nor whether it follows its file's rate, so try a copy."""
        actions = set(bpy.data.actions)
        copy = scene.copy()
        try:
            copy.animation_data_clear()
            for strip in all_strips(copy):
                strip.select = False
            strips = [strip for strip in all_strips(copy) if strip.name in names]
            for strip in strips:
                length, keys = content_length(strip), retiming_key_count(strip)
                if keys:
                    reset_retiming(strip)
                if keys > 2 or abs(content_length(strip) - length) > 1:
                    self._retimed.add(strip.name)
            lengths = {strip.name: content_length(strip) for strip in strips if self._has_other_rate(strip)}
            movies = [strip for strip in strips if strip.name in lengths]
            for sound in [strip for strip in children(copy.sequence_editor) if strip.type == "SOUND"]:
                children(copy.sequence_editor).remove(sound)  # a new rate would open each one's file
            copy.render.fps = _PROBE_FPS
            self._frame_by_frame = {s.name for s in movies if lengths[s.name] == content_length(s)}
        finally:
            bpy.data.scenes.remove(copy)
            for action in set(bpy.data.actions) - actions:
                bpy.data.actions.remove(action)


def source_of(strip: Strip, clock: Clock) -> Source:
    """The part of its file that a movie strip shows."""
    path = require_file(strip)
    if not strip.elements[0].orig_width and content_length(strip) <= 1:
        raise fault(strip, f"Blender cannot read its file: {path}")
    clock.require_plain(strip)
    shape = visible_geometry(strip)
    first, last = max(shape.left, shape.content), min(shape.right, shape.content + content_length(strip))
    if first >= last:
        raise fault(strip, "it shows only a still frame")
    start, end = clock.seconds(strip, first), clock.seconds(strip, last)
    return Source(path, start, end, strip.name, _proxy_of(strip), strip.stream_index)


def _proxy_of(strip: Strip) -> str | None:
    """The smallest proxy that Blender has built for the strip."""
    editor, file = strip.id_data.sequence_editor, Path(file_of(strip))
    folder = file.parent / "BL_proxy"
    if editor.proxy_storage == "PROJECT":
        folder = Path(_absolute(editor.proxy_dir or "//BL_proxy"))
    elif strip.proxy and strip.proxy.use_proxy_custom_directory:
        folder = Path(_absolute(strip.proxy.directory))
    proxies = [folder / file.name / f"proxy_{size}.avi" for size in (25, 50, 75)]
    if strip.proxy and strip.proxy.use_proxy_custom_file:
        proxies.insert(0, Path(_absolute(strip.proxy.filepath)))
    return next((str(proxy) for proxy in proxies if os.path.isfile(proxy)), None)  # noqa: PTH113 (never raises)


def unit_of(strip: Strip) -> str:
    """What a laid picture shares with its sound. Empty for the user's own strips."""
    tag = strip.get("vsum")
    return str(tag.get("unit", "")) if hasattr(tag, "get") else ""
