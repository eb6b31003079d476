import numpy as np
import pytest

from tests.music.sounds import PIP_TIMES, RATE, pips
from vsum_core.errors import VsumError
from vsum_core.music.analysis import analyse_song


def assert_beats(path, expected=PIP_TIMES):
    np.testing.assert_allclose(analyse_song(path).beats, expected, atol=0.02)


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("song.wav", "pcm_s16le", 44_100),
        ("song.m4a", "aac", 44_100),
        ("song.ogg", "vorbis", 44_100),
        ("song.opus", "libopus", 48_000),
        ("song.flac", "flac", 44_100),
        ("song.aiff", "pcm_s16be", 44_100),
        ("telephone.wav", "pcm_s16le", 8_000),
    ],
)
def test_every_codec_gives_the_same_beats(write_sound, name, codec, rate):
    assert_beats(write_sound([0.9 * pips(rate)] * 2, name, codec=codec, rate=rate))


def test_mp3_with_cover_art_and_encoder_delay(write_sound):
    assert_beats(write_sound(pips(), "cover-art.mp3", codec="libmp3lame", cover=True))


def test_surround_with_sound_only_in_the_centre(write_sound):
    channels = np.outer([0, 0, 1, 0, 0, 0], pips(96_000))
    assert_beats(write_sound(channels, rate=96_000))


def test_very_quiet_file(write_sound):
    assert_beats(write_sound(pips() * 10 ** (-45 / 20), codec="pcm_s24le"))


def test_out_of_phase_channels_do_not_cancel(write_sound):
    assert_beats(write_sound([pips(), -pips()]))


def test_no_beats_in_leading_silence(write_sound):
    assert_beats(write_sound(np.pad(pips(), (5 * RATE, 0))), PIP_TIMES + 5)


def test_no_beats_in_a_gap_or_in_trailing_silence(write_sound):
    sound = np.tile(np.pad(pips(), (0, 6 * RATE)), 2)
    assert_beats(write_sound(sound), np.concatenate([PIP_TIMES, PIP_TIMES + 26]))


@pytest.mark.parametrize(
    "sound",
    [
        0.3 * np.sin(2 * np.pi * 220 * np.arange(20 * RATE) / RATE),
        np.random.default_rng(0).normal(0, 0.1, 20 * RATE),
    ],
    ids=["drone", "noise"],
)
def test_sound_with_no_beat(write_sound, sound):
    song = analyse_song(write_sound(sound))
    assert len(song.beats) == len(song.downbeats) == len(song.drops) == len(song.accents) == 0
    assert [(section.start, section.end) for section in song.sections] == [(0, pytest.approx(20))]


def test_silence_is_an_error_that_names_the_file(write_sound):
    with pytest.raises(VsumError, match=r"silence\.wav.*silent"):
        analyse_song(write_sound(np.zeros(20 * RATE), "silence.wav"))


@pytest.mark.parametrize("seconds", [0.005, 0.1, 1.2])
def test_a_moment_of_sound_is_one_section(write_sound, seconds):
    song = analyse_song(write_sound(pips()[RATE // 2 :][: int(seconds * RATE)]))
    assert song.duration == pytest.approx(seconds, abs=0.002)
    assert [(section.start, section.end) for section in song.sections] == [(0, song.duration)]
