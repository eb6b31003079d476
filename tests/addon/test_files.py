"""Importing a saved edit, and exporting the timeline as it was left."""

import json
from fractions import Fraction

import bpy
import opentimelineio as otio
import pytest

from blender_addon.compat import geometry
from blender_addon.strips import scene_fps
from tests import synthetic
from tests.addon import timeline as tl
from vsum_core.edit import Clip, Edit


def test_an_exported_edit_imports_as_the_same_strips(music_cut, tmp_path):
    tl.trim(tl.laid()[-1], tail=3)
    before, song = tl.cut_list(), geometry(tl.laid("song")[0])
    bpy.ops.vsum.export(filepath=str(tmp_path / "edit.json"))
    assert Edit.load(tmp_path / "edit.json").music.start == 0
    tl.new_scene(fps=25)
    bpy.ops.vsum.import_edit(filepath=str(tmp_path / "edit.json"))
    assert scene_fps(tl.scene()) == 30 and tl.cut_list() == before
    assert geometry(tl.laid("song")[0]) == song._replace(right=before[-1][3])
    tl.select(tl.laid()[1])
    bpy.ops.vsum.move_cut(step=-1)
    assert tl.cut_list()[1][2] == before[1][2] - 15


def test_export_shows_gaps_and_the_users_own_strips(music_cut, media, tmp_path):
    first, second, third = (geometry(clip) for clip in tl.laid()[:3])
    tl.strips().remove(tl.laid()[1])
    own = tl.add_movie(media.videos[1], start=-100, channel=20)
    tl.trim(own, head=105, tail=245)
    with pytest.raises(RuntimeError, match="there is a gap before it"):
        bpy.ops.vsum.export(filepath=str(tmp_path / "edit.json"))
    bpy.ops.vsum.export(filepath=str(tmp_path / "edit"), format=".otio")
    track = otio.adapters.read_from_file(str(tmp_path / "edit.otio")).video_tracks()[0]
    items = [(item.schema_name(), item.duration().to_frames(30)) for item in track][:5]
    lengths = [4, 10, first.right - 15, second.right - second.left, third.right - third.left]
    assert items == list(zip(["Clip", "Clip", "Clip", "Gap", "Clip"], lengths, strict=True))
    assert track[1].source_range.start_time.to_seconds() == pytest.approx(3.5)
    assert track[1].media_reference.target_url.endswith("b.mp4")


def test_a_timeline_made_by_hand_exports_too(shoot, tmp_path):
    tl.trim(shoot.movies[0], head=30)
    tl.add_sound(synthetic.write_song(tmp_path / "effect.wav", 1)[0], start=50, channel=9)
    bpy.ops.vsum.export(filepath=str(tmp_path / "edit.json"))
    edit = Edit.load(tmp_path / "edit.json")
    assert [(clip.source_start, clip.frames) for clip in edit.clips] == [(1, 330), (0, 360), (0, 360)]
    assert edit.music.start == 1 and edit.has_camera_sound


def test_an_edit_at_another_rate_goes_into_a_new_scene(shoot, media, tmp_path):
    clips = [{"path": media.videos[2], "source_start": 2.002, "start": 0, "frames": 10}]
    file = tmp_path / "edit.json"
    file.write_text(json.dumps({"format": "vsum-edit", "version": 1, "fps": "24000/1001", "clips": clips}))
    old = tl.scene()
    bpy.ops.vsum.import_edit(filepath=str(file))
    assert scene_fps(old) == 30 and scene_fps(tl.scene()) == Fraction(24000, 1001)
    assert (tl.number_at(1), tl.number_at(10)) == (48, 57) and len(tl.laid("sound")) == 1


@pytest.mark.parametrize(
    ("change", "message"), [({"frames": 0}, r"clips\[0\].frames"), ({"source_start": 99}, "past the end")]
)
def test_a_bad_edit_is_refused_whole(empty, media, tmp_path, change, message):
    clips = [{"path": media.videos[0], "source_start": 0, "start": 0, "frames": 10} | change]
    file = tmp_path / "edit.json"
    file.write_text(json.dumps({"format": "vsum-edit", "version": 1, "fps": "25", "clips": clips}))
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.vsum.import_edit(filepath=str(file))
    assert not tl.snapshot() and scene_fps(tl.scene()) == 30


def test_an_import_gives_wide_pixels_their_shape(empty, tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    video = synthetic.write_video(
        tmp_path / "wide.mp4", synthetic.scene(0, size=(480, 360)), 1, configure=widen
    )
    Edit(Fraction(30), (Clip(video, 0.0, 0, 10),)).save(tmp_path / "edit.json")
    bpy.ops.vsum.import_edit(filepath=str(tmp_path / "edit.json"), use_size=True)
    transform, render = tl.laid()[0].transform, tl.scene().render
    assert (render.resolution_x, render.resolution_y) == (640, 360)
    assert (transform.scale_x, transform.scale_y) == pytest.approx((4 / 3, 1))
