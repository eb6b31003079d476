import io

import numpy as np
import pytest

from tests.music.sounds import RATE, band, steady_beats
from vsum_core.music.analysis import analyse_song
from vsum_core.music.song import LOUDNESS_RATE, Song


@pytest.fixture(scope="module")
def verse_and_chorus():
    """Eight quiet bars and eight loud ones, twice over, and then silence. A bar takes 2 s."""
    return np.pad(band(steady_beats(120, 128), loud=lambda bar: bar // 8 % 2 == 1), (0, 3 * RATE))


def test_sections_tile_the_song_and_repeat(write_sound, verse_and_chorus):
    song = analyse_song(write_sound(verse_and_chorus))
    starts, ends = [s.start for s in song.sections], [s.end for s in song.sections]
    assert starts == pytest.approx([0, 16.5, 32.5, 48.5], abs=0.03)
    assert ends == [*starts[1:], song.duration]
    assert np.isin(starts[1:], song.downbeats).all()
    assert [s.label for s in song.sections] == ["A", "B", "A", "B"]
    assert [round(s.energy) for s in song.sections] == [0, 1, 0, 1]


def test_drops_and_the_end(write_sound, verse_and_chorus):
    song = analyse_song(write_sound(verse_and_chorus))
    assert song.drops == pytest.approx([16.5, 48.5], abs=0.03)
    assert song.end == pytest.approx(64.5, abs=0.3)


def test_loudness_follows_the_music_and_not_the_gain(write_sound, verse_and_chorus):
    song = analyse_song(write_sound(verse_and_chorus))
    quiet = analyse_song(write_sound(verse_and_chorus / 100, "quiet.wav", codec="pcm_f32le"))
    np.testing.assert_allclose(quiet.loudness, song.loudness, atol=0.02)
    assert len(song.loudness) == pytest.approx(song.duration * LOUDNESS_RATE, abs=1)
    verse, chorus, silence = (song.loudness[t * LOUDNESS_RATE :][:10].mean() for t in (8, 24, 67))
    assert 0 == silence < verse < chorus <= 1


def test_an_even_song_has_one_section_and_no_drop_or_accent(write_sound):
    song = analyse_song(write_sound(band(steady_beats(120, 96))))
    assert [(s.label, s.energy) for s in song.sections] == [("A", 0.5)]
    assert len(song.drops) == len(song.accents) == 0


def test_a_crash_is_an_accent(write_sound):
    sound = 0.25 * band(steady_beats(120, 48))
    crash = np.random.default_rng(1).normal(0, 0.25, RATE) * np.exp(-5 * np.arange(RATE) / RATE)
    sound[int(12.5 * RATE) :][:RATE] += crash
    assert analyse_song(write_sound(sound)).accents == pytest.approx([12.5], abs=0.03)


def test_a_song_survives_being_stored_without_pickles(write_sound, verse_and_chorus):
    song, file = analyse_song(write_sound(verse_and_chorus)), io.BytesIO()
    np.savez(file, **song.to_arrays())
    file.seek(0)
    restored = Song.from_arrays(np.load(file, allow_pickle=False))
    np.testing.assert_equal(vars(restored), vars(song))
