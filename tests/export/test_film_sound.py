import wave
from fractions import Fraction

import av
import numpy as np
import pytest

from tests.export.edits import NTSC, NTSC_FILM, edit_of
from tests.synthetic import scene, write_video
from vsum_core.edit import Clip, Edit, Music
from vsum_core.mix import CAMERA_GAIN_UNDER_MUSIC, DUCKED_GAIN
from vsum_core.settings import Settings

RATE = 48000
MONO_TO_STEREO = 0.5**0.5


def murmur(seed, seconds):
    """Low noise, which an encoder keeps well and which matches itself at one shift only."""
    noise = np.random.default_rng(seed).normal(0, 0.7, seconds * RATE)
    return np.convolve(noise, np.hanning(40) / 20, "same")


def camera(path, sound, **options):
    seconds = len(sound) / RATE
    return write_video(
        path, scene(0, size=(64, 36)), seconds, sound=sound, sound_codec="pcm_f32le", **options
    )


def heard(edit, folder):
    edit.save(folder / "film.mp4")
    with av.open(folder / "film.mp4") as film:
        stream = film.streams.audio[0]
        assert stream.duration * stream.time_base * RATE == round(edit.frames / edit.fps * RATE)
        return np.hstack([frame.to_ndarray()[0] for frame in film.decode(stream)])


def gain_and_shift(sound, at, original, original_at, seconds=0.2):
    """How loud the original is in the sound, and by how many samples it is out of place."""
    first, source_first, length = (round(time * RATE) for time in (at, original_at, seconds))
    piece = original[source_first:][:length] * MONO_TO_STEREO
    match = np.correlate(sound[first - 100 : first + length + 100], piece) / (piece @ piece)
    return match[100], int(match.argmax()) - 100


@pytest.fixture
def tune(tmp_path):
    samples = murmur(0, 16)
    with wave.open(str(tmp_path / "tune.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return str(tmp_path / "tune.wav"), samples


def test_the_song_plays_from_its_start_to_the_sample_and_fades(tune, tmp_path):
    talk = murmur(1, 7)
    video = camera(tmp_path / "a.mov", talk)
    edit = edit_of(NTSC, (video, 0, 180), (video, 0, 180), music=Music(tune[0], start=1.2345, fade_out=1))
    sound = heard(edit, tmp_path)
    for time, gain in ((0.1, 1), (9.9, 1), (edit.duration - 0.6, 0.5)):
        assert gain_and_shift(sound, time, tune[1], time + 1.2345) == (pytest.approx(gain, abs=0.04), 0)
    assert abs(gain_and_shift(sound, 1, talk, 1, seconds=2)[0]) < 0.06


def test_camera_sound_stays_in_step_over_many_cuts(tmp_path):
    talk = murmur(1, 4)
    late = camera(tmp_path / "late.mov", talk, sound_start=0.25)
    silent = write_video(tmp_path / "silent.mp4", scene(0, size=(64, 36)), 1)
    cuts = [(late, 0.5 + 0.13 * index, 11) for index in range(20)]
    edit = edit_of(NTSC_FILM, (silent, 0, 12), *cuts, job="highlights")
    sound = heard(edit, tmp_path)
    assert np.abs(sound[: RATE * 4 // 10]).max() < 1e-3
    for clip in edit.clips[1:]:
        cut = float(clip.start / edit.fps)
        found = gain_and_shift(sound, cut + 0.1, talk, clip.source_start - 0.25 + 0.1)
        assert found == (pytest.approx(1, abs=0.04), 0)
        assert np.abs(sound[round(cut * RATE) - 20 :][:40]).max() < 0.03


def test_camera_sound_waits_out_a_gap(tmp_path):
    talk = murmur(1, 3)
    video = camera(tmp_path / "a.mov", talk)
    sound = heard(
        Edit(Fraction(25), (Clip(video, 0, 25, 25), Clip(video, 2, 75, 25)), job="rushes"), tmp_path
    )
    assert np.abs(sound[round(2.1 * RATE) : round(2.9 * RATE)]).max() < 1e-3
    assert gain_and_shift(sound, 3.1, talk, 2.1) == (pytest.approx(1, abs=0.04), 0)


def test_the_song_ducks_under_speech(tune, tmp_path):
    talk = murmur(1, 9)
    music, settings = Music(tune[0], speech=((4, 8),)), Settings(camera_sound=True)
    sound = heard(
        edit_of(25, (camera(tmp_path / "a.mov", talk), 0, 225), music=music, settings=settings), tmp_path
    )
    assert gain_and_shift(sound, 0.5, tune[1], 0.5, 3)[0] == pytest.approx(1, abs=0.04)
    assert gain_and_shift(sound, 4.5, tune[1], 4.5, 3)[0] == pytest.approx(DUCKED_GAIN, abs=0.04)
    assert gain_and_shift(sound, 4.5, talk, 4.5, 3)[0] == pytest.approx(CAMERA_GAIN_UNDER_MUSIC, abs=0.04)


def test_silence_follows_a_song_that_ends_early(tune, counting_video, tmp_path):
    sound = heard(edit_of(25, (counting_video(25), 0, 75), music=Music(tune[0], start=15)), tmp_path)
    assert sound[: RATE // 2].std() > 0.05 and np.abs(sound[RATE * 11 // 10 :]).max() < 1e-3


def test_silent_footage_gives_a_film_without_a_sound_track(counting_video, tmp_path):
    edit_of(25, (counting_video(25, sound=False), 0, 5)).save(tmp_path / "film.mp4")
    with av.open(tmp_path / "film.mp4") as film:
        assert [stream.type for stream in film.streams] == ["video"]
