from fractions import Fraction

import pytest

from vsum_core import Clip, Edit, Grid, Music, Settings
from vsum_core.markers import Marker, grid_from_markers, markers_of
from vsum_core.mix import DUCKED_GAIN, clip_envelope, gain_at, music_envelope

GRID = Grid(beats=(9.0, 10.51, 11.0, 11.5, 30.0), downbeats=(9.0, 11.0), sections=(0.0, 11.0))
MUSIC = Music("song", start=10, fade_out=2, grid=GRID, speech=((2, 3), (3.4, 4)))
EDIT = Edit(
    Fraction(25), (Clip("a", 0, 0, 100), Clip("b", 0, 100, 150)), MUSIC, settings=Settings(camera_sound=True)
)


def test_music_ducks_under_speech_without_pumping_and_fades_out():
    gains = [gain_at(music_envelope(EDIT), time) for time in (0, 1.5, 2.5, 3.2, 5, 9, 10)]
    assert gains == pytest.approx([1, 1, DUCKED_GAIN, DUCKED_GAIN, 1, 0.5, 0])


def test_camera_sound_fades_at_its_cuts():
    assert [gain_at(clip_envelope(EDIT, 1), time) > 0 for time in (4, 4.05, 9.95, 10)] == [
        False,
        True,
        True,
        False,
    ]


def test_markers_left_alone_give_back_the_exact_grid():
    assert markers_of(EDIT) == [Marker(13, "beat"), Marker(25, "section"), Marker(38, "beat")]
    assert grid_from_markers(EDIT, markers_of(EDIT)) == GRID


def test_moved_markers_change_only_the_edits_stretch_of_the_grid():
    assert grid_from_markers(EDIT, [Marker(50, "bar")]) == Grid((9.0, 12.0, 30.0), (9.0, 12.0), (0.0,))
