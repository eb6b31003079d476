"""Setting up a timeline as a user would, and seeing and hearing what Blender makes of it."""

import tempfile
import wave
from fractions import Fraction
from pathlib import Path

import bpy
import cv2
import numpy as np

from blender_addon.compat import (
    add_real_time_movie,
    all_strips,
    children,
    geometry,
    in_sequencer,
    set_geometry,
)
from blender_addon.edits import add_edit
from blender_addon.live import read_live
from blender_addon.record import Record, current_entry, tag_of
from blender_addon.refs import Finder
from blender_addon.selection import choose
from blender_addon.strips import file_of, scene_fps
from tests.synthetic import SIZE, read_number
from vsum_core.edit import Clip, Edit, Source


def scene():
    return bpy.context.scene


def editor():
    return scene().sequence_editor


def strips():
    return children(editor())


def new_scene(fps=30):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    render = scene().render
    render.fps, render.fps_base = round(Fraction(fps)), float(round(Fraction(fps)) / Fraction(fps))
    (render.resolution_x, render.resolution_y), render.resolution_percentage = SIZE, 100
    scene().view_settings.view_transform = "Standard"
    scene().sequence_editor_create().use_cache_raw = False


def add_movie(path, *, start=None, channel=2, real_time=True, sound=False):
    """After the last movie, unless told where."""
    if start is None:
        start = max((geometry(s).right for s in all_strips(scene()) if s.type == "MOVIE"), default=1)
    if real_time:
        selected = [strip for strip in all_strips(scene()) if strip.select]
        with in_sequencer(scene()):
            movie = add_real_time_movie(scene(), str(path))
        movie.channel = 100
        move(movie, start - geometry(movie).left)
        movie.channel = channel
        for strip in selected:
            strip.select = True
    else:
        movie = strips().new_movie(Path(path).name, str(path), channel, start, fit_method="FIT")
    movie.select = True
    if sound:
        add_sound(path, start=start, channel=channel - 1)
    return movie


def add_sound(path, *, start=1, channel=3):
    sound = strips().new_sound(Path(path).name, str(path), channel, start)
    sound.select = True
    return sound


def add_effect(kind, strip):
    name = "input1" if bpy.app.version >= (4, 5) else "seq1"
    return strips().new_effect(kind.lower(), kind, 5, 1, **{name: strip})


def move(strip, frames):
    set_geometry(strip, geometry(strip).moved(frames))


def trim(strip, head=0, tail=0):
    shape = geometry(strip)
    set_geometry(strip, shape._replace(left=shape.left + head, right=shape.right - tail))


def select(*strips):
    for strip in all_strips(scene()):
        strip.select = strip in strips
    editor().active_strip = strips[0] if strips else None


def laid(role="clip", *, of=None):
    strips = [s for s in all_strips(of or scene()) if (tag := tag_of(s)) and tag.role == role]
    return sorted(strips, key=lambda strip: (geometry(strip).left, strip.channel))


def cut_list(role="clip"):
    return [(Path(file_of(strip)).name, *geometry(strip)) for strip in laid(role)]


def snapshot(strips=None):
    strips = all_strips(scene()) if strips is None else strips
    return sorted((s.name, s.channel, geometry(s), s.mute, s.select, s.lock) for s in strips)


def current_edit():
    return read_live(scene(), current_entry(scene()).name).record.edit


def lay_by_hand(cuts, *, job="highlights", sound_offsets=None, origin=1, **fields):
    """Lay (source, offset, frames) from the selected strips, with no engine involved."""
    fps, choice, find = scene_fps(scene()), choose(scene(), job), Finder(scene())
    movies = find.all(each.picture for each in choice.footage)
    sources = tuple(Source(file_of(movie), 0.0, 12.0, movie.name) for movie in movies)
    starts = np.cumsum([0, *(frames for _, _, frames in cuts)]).tolist()
    clips = tuple(
        Clip(sources[source].path, float(offset / fps), start, frames, source)
        for (source, offset, frames), start in zip(cuts, starts, strict=False)
    )
    edit = Edit(fps, clips, job=job, sources=sources, **fields)
    originals = {each.picture.name: each for each in choice.footage}
    song = choice.song[0] if choice.song else None
    record = Record(edit, origin, originals=originals, song=song, sound_offsets=sound_offsets or {})
    sounds = find.all([song, *(ref for each in choice.footage for ref in each.own_sound)])
    add_edit(scene(), record, movies + sounds)
    return edit


def number_at(frame):
    with tempfile.TemporaryDirectory() as folder:
        scene().frame_set(frame)
        scene().render.filepath = f"{folder}/frame.png"
        bpy.ops.render.render(write_still=True)
        return read_number(cv2.imread(scene().render.filepath))


def mixdown(first, last):
    """What Blender plays from frame `first` to `last`: mono, at 48 kHz."""
    scene().frame_start, scene().frame_end = first, last
    with tempfile.TemporaryDirectory() as folder:
        bpy.ops.sound.mixdown(
            filepath=f"{folder}/mix.wav", container="WAV", codec="PCM", format="S16", accuracy=64
        )
        with wave.open(f"{folder}/mix.wav") as file:
            return np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2).mean(1) / 32768


def onset(samples):
    return np.argmax(np.abs(samples) > 0.4 * np.abs(samples).max()) / 48000


def assert_gapless(start=1):
    for strip in laid():
        assert geometry(strip).left == start
        start = geometry(strip).right
