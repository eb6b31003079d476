"""Rushes on the timeline: a reel of black, three takes of one action, and another shot."""

import bpy
import numpy as np
import pytest

from blender_addon.compat import all_strips, geometry
from blender_addon.record import tag_of
from tests import synthetic
from tests.addon import timeline as tl

BLACK, TAKES, OTHER = 2, (3.0, 3.4, 3.2), 3
SOUND_LEAD = 30  # frames by which the recorder started before the camera


@pytest.fixture(scope="module")
def cleaned_file(addon, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rushes")
    action, other = synthetic.scene(11, speed=60), synthetic.scene(12)
    starts = np.cumsum([BLACK, *TAKES])

    def draw(time):
        shot = np.searchsorted(starts, time + 1e-6)
        if shot == 0:
            return np.zeros_like(other(0))
        return (other if shot == len(starts) else action)(time - starts[shot - 1])

    reel = synthetic.write_video(folder / "reel.mp4", draw, starts[-1] + OTHER)
    recording, _ = synthetic.write_song(folder / "recorder.wav", 17)
    tl.new_scene()
    tl.add_movie(reel)
    tl.add_sound(recording, start=1 - SOUND_LEAD, channel=1)
    bpy.ops.vsum.clean_rushes()
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "rushes.blend"))
    return bpy.data.filepath


@pytest.fixture(autouse=True)
def cleaned(cleaned_file):
    bpy.ops.wm.open_mainfile(filepath=cleaned_file)


def shown(role="clip"):
    """The frames of the reel in each strip."""
    return [(left - content, right - content) for _, content, left, right in tl.cut_list(role)]


def assert_sound_follows():
    tl.assert_gapless()
    assert shown("sound") == [(first + SOUND_LEAD, last + SOUND_LEAD) for first, last in shown()]
    assert [geometry(s)[1:] for s in tl.laid("sound")] == [geometry(clip)[1:] for clip in tl.laid()]


def test_good_takes_stay_and_the_rest_is_muted_named_and_stacked():
    assert shown() == [(252, 348), (348, 438)]
    assert_sound_follows()
    rejects = tl.laid("reject")
    assert sorted(shown("reject")) == [(0, 60), (60, 150), (150, 252)]
    assert all(strip.mute and strip.channel > tl.laid()[0].channel for strip in rejects)
    takes = [strip for strip in rejects if strip.name.startswith("Retake: ")]
    assert [geometry(take).left for take in takes] == [1, 1]
    assert len({strip.color_tag for strip in rejects} - {"NONE"}) == 2
    assert all(strip.mute for strip in all_strips(tl.scene()) if "vsum" not in strip)


def test_stepping_through_takes_closes_up_and_keeps_a_grade():
    graded = tl.laid()[0]
    graded.color_saturation = 0.5
    tl.select(graded)
    bpy.ops.vsum.step_take(step=-1)
    assert shown() == [(150, 252), (348, 438)]
    assert_sound_follows()
    assert tag_of(graded).role == "reject" and graded.mute and graded.name.startswith("Retake: ")
    bpy.ops.vsum.step_take()
    assert tl.laid()[0] == graded and not graded.mute and graded.color_saturation == 0.5
    assert shown() == [(252, 348), (348, 438)] and len(tl.laid("reject")) == 3
    assert_sound_follows()


def test_restore_puts_a_shot_back_in_its_place():
    tl.select(next(strip for strip in tl.laid("reject") if strip.name.startswith("Flat")))
    bpy.ops.vsum.restore()
    assert shown() == [(0, 60), (252, 348), (348, 438)]
    assert_sound_follows()
    assert [geometry(take).left for take in tl.laid("reject")] == [61, 61]
    assert tl.editor().active_strip == tl.laid()[0]


def test_retune_keeps_another_take():
    bpy.ops.vsum.retune(keep_take="first")
    assert shown() == [(60, 150), (348, 438)]
    assert_sound_follows()


def test_a_chosen_take_and_a_trim_survive_a_retune():
    tl.select(tl.laid()[0])
    bpy.ops.vsum.step_take(step=-1)
    for strip in (tl.laid()[1], tl.laid("sound")[1]):
        tl.trim(strip, tail=20)
    bpy.ops.vsum.retune(keep_take="first")
    assert shown() == [(150, 252), (348, 418)]
    assert_sound_follows()


def test_highlights_of_everything_use_only_the_good_takes():
    takes = tl.laid()
    tl.select(*all_strips(tl.scene()))
    bpy.ops.vsum.highlights(duration="3s")
    assert [source.key for source in tl.current_edit().sources] == [take.name for take in takes]
    playing = [strip for strip in all_strips(tl.scene()) if not strip.mute]
    assert {tag_of(strip).edit for strip in playing} == {tl.scene().vsum.edits[1].name}
    assert {strip.type for strip in playing} == {"MOVIE", "SOUND"}
