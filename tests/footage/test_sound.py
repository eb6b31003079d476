from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import butter, lfilter

from tests.synthetic import beep, scene, write_song, write_video
from vsum_core import Settings, Source
from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.shoot import scan_footage
from vsum_core.footage.sound import Sound, listen
from vsum_core.footage.sound_reader import measure_stretch, measures_of
from vsum_core.footage.sound_spectrum import SAMPLE_RATE
from vsum_core.media.audio import read_audio
from vsum_core.media.probe import probe

VOWELS = np.array(
    [(730, 1090, 2440), (270, 2290, 3010), (570, 840, 2410), (530, 1840, 2480), (300, 870, 2240)]
)


def spoken(seconds, phrases, *, pitch=120, rate=SAMPLE_RATE):
    """A voice that glides through vowels, five syllables a second, during each (start, end)."""
    rng, time = np.random.default_rng(0), np.arange(round(seconds * rate)) / rate
    knots = np.arange(0, seconds + 0.2, 0.2)
    hertz = pitch * np.interp(time, knots, rng.uniform(0.8, 1.25, len(knots)))
    formants = [np.interp(time, knots, column) for column in VOWELS[rng.integers(5, size=len(knots))].T]
    phase, voice = 2 * np.pi * np.cumsum(hertz) / rate, 0
    for harmonic in range(1, 3600 // pitch):
        strength = sum(1 / (1 + ((harmonic * hertz - formant) / 90) ** 2) for formant in formants)
        voice += (strength + 0.05) / harmonic * np.sin(harmonic * phase)
    speaking = sum(np.interp(time, [a, a + 0.03, b - 0.05, b], [0, 1, 1, 0]) for a, b in phrases)
    return 0.15 * voice * speaking * (0.6 + 0.4 * np.cos(2 * np.pi * 5 * time))


def hiss(seconds, level, *, rate=SAMPLE_RATE, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * rate))


def wind(seconds):
    rumble = lfilter(*butter(2, 200, fs=SAMPLE_RATE), hiss(seconds, 1, seed=1))
    gusts = np.exp(np.random.default_rng(2).normal(0, 0.7, 3 * seconds))
    return 0.15 * rumble * np.interp(np.linspace(0, 3 * seconds, len(rumble)), np.arange(3 * seconds), gusts)


def burst(seconds, at, decay, level=0.4):
    since = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE - at
    return hiss(seconds, level, seed=3) * (since >= 0) * np.exp(-np.abs(since) / decay)


def hear(samples):
    return Sound.from_measures(measures_of(np.float32(samples)), len(samples) / SAMPLE_RATE)


def during(sound, start, end):
    return (sound.times > start) & (sound.times < end)


def film(path, seconds, sound, **how):
    return write_video(path, scene(0), seconds, rate=5, gop=5, sound=sound, **how)


def sounds_of(footage):
    with Analyst() as analyst:
        return listen(scan_footage(footage, analyst, Settings()), analyst)


@pytest.mark.parametrize("pitch", [100, 210, 300])
@pytest.mark.parametrize("noise", [hiss(8, 0.002), hiss(8, 0.015), wind(8)], ids=["quiet", "hiss", "wind"])
def test_words_are_found_and_a_short_pause_is_speech_but_free_to_cut_in(pitch, noise):
    sound = hear(noise + spoken(8, [(1, 2.5), (3, 4.5)], pitch=pitch))
    assert sound.in_word[during(sound, 1.1, 2.4) | during(sound, 3.1, 4.4)].all()
    assert not sound.in_word[during(sound, 2.5, 3)].all()
    assert sound.speech[during(sound, 1.1, 4.4)].all()
    assert not sound.speech[~during(sound, 0.8, 5)].any()
    assert sound.event.max() < 0.3


@pytest.mark.parametrize(
    "noise",
    [
        wind(12),
        hiss(12, 0.2),
        np.zeros(12 * SAMPLE_RATE),
        hiss(12, 0.002) + lfilter(*butter(2, 150, fs=SAMPLE_RATE), burst(12, 5, 0.1, level=4)),
        hiss(12, 0.002) + sum(burst(12, at, 0.05) for at in np.arange(0.3, 12, 0.6)),
        hiss(12, 0.002) + burst(12, 0.1, 0.02) + burst(12, 11.8, 0.02),
        hiss(12, 0.00003) + burst(12, 5, 0.1, level=0.001),
    ],
    ids=["wind", "steady", "silence", "handling", "footsteps", "record button", "barely audible"],
)
def test_noise_is_neither_speech_nor_an_event(noise):
    sound = hear(noise)
    assert not sound.speech.any()
    assert sound.event.max() < 0.2


def test_drums_are_neither_speech_nor_events(tmp_path):
    path, _ = write_song(tmp_path / "song.wav", 12)
    sound = hear(read_audio(path, rate=SAMPLE_RATE, channels=1, start=0, end=12)[0])
    assert not sound.speech.any()
    assert sound.event.max() < 0.2


@pytest.mark.parametrize("decay", [0.08, 1.5], ids=["impact", "cheer"])
@pytest.mark.parametrize("around", [wind(12), 0.3 * spoken(12, [(1, 11)])], ids=["wind", "talk"])
def test_an_event_is_heard_when_it_happens(decay, around):
    sound = hear(around + hiss(12, 0.002) + burst(12, 6, decay))
    assert sound.event[during(sound, 5.95, 6.2)].max() > 0.8
    assert sound.event[~during(sound, 5.9, 6.2 + 3 * decay)].max() < 0.2


@pytest.mark.parametrize("how", [{}, {"start": 100.0}, {"sound_start": 0.5}])
def test_sound_is_timed_from_the_first_frame_and_levels_are_in_db(how, tmp_path):
    (sound,) = sounds_of(film(tmp_path / "a.mkv", 4, beep(3, at=2), sound_codec="pcm_s16le", **how))
    assert sound.times == pytest.approx(np.arange(80) / 20 + 0.025)
    assert sound.times[sound.level > -10] == pytest.approx(
        np.array([2.025, 2.075]) + how.get("sound_start", 0)
    )
    assert sound.level.max() == pytest.approx(20 * np.log10(0.8 / 2**0.5), abs=0.5)


def test_a_word_across_two_chunks_is_whole_and_a_trim_reads_only_its_part(tmp_path):
    talk = np.concatenate([np.zeros(30 * 48000), spoken(4, [(1, 3)], rate=48000), np.zeros(31 * 48000)])
    video = film(tmp_path / "a.mp4", 65, talk + hiss(65, 0.003, rate=48000))
    (whole,), (trim,) = sounds_of(video), sounds_of(Source(video, 40, 45))
    assert whole.times == pytest.approx(np.arange(1300) / 20 + 0.025)
    assert whole.in_word[during(whole, 31.1, 32.9)].all()
    assert not whole.speech[~during(whole, 30.8, 33.2)].any()
    assert trim.level == pytest.approx(whole.level[during(whole, 32, 48)])


def test_a_missing_or_unreadable_track_costs_only_its_own_sound(tmp_path):
    videos = [
        film(tmp_path / f"{index}.mp4", 2, sound) for index, sound in enumerate([None, None, beep(2, 1)])
    ]
    with Analyst() as analyst:
        shoot = scan_footage(videos, analyst, Settings())
        silent, broken, whole = shoot.reels
        broken = replace(broken, info=replace(broken.info, audio_channels=2))
        sounds = listen(replace(shoot, reels=(silent, broken, whole)), analyst)
    assert [sound is None for sound in sounds] == [True, True, False]


@pytest.mark.parametrize(("start", "end"), [(0, 1 / 120), (0, 0.3), (30, 30.001)])
def test_a_stretch_shorter_than_a_word_still_has_values(start, end, tmp_path):
    info = replace(probe(film(tmp_path / "a.mp4", 1, beep(1, 0))), duration=end)
    sound = Sound.from_measures(measure_stretch(info, start, end), end)
    assert len(sound.times) == len(sound.event) == np.ceil((end - start) * 20)


def test_real_sentences_are_speech_and_real_camera_noise_is_not(real_data):
    for sound in sounds_of(real_data / "same_setup" / "speakers"):
        assert sound.speech[during(sound, 1.1, 1.9)].all()
        assert not sound.speech[~during(sound, 0.3, 2.6)].any()
    for sound in sounds_of(
        [real_data / "footage" / name for name in ("karma.mp4", "max-heromode.mp4", "box.mp4")]
    ):
        assert not sound.speech.any()
        assert sound.event.max() < 0.2
