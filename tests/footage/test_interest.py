from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.synthetic import scene, write_video
from training.interest.ridge import fit_ridge
from vsum_core import Settings, Source
from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.interest import interest_of
from vsum_core.footage.interest_features import novelty
from vsum_core.footage.interest_model import quadratic
from vsum_core.footage.interest_timeline import Timeline
from vsum_core.footage.shoot import scan_footage
from vsum_core.footage.sound import Sound


def scan(footage):
    with Analyst() as analyst:
        return scan_footage(footage, analyst, Settings())


def film(path, draw, seconds):
    return write_video(path, draw, seconds, rate=15, gop=15)


def curve(shoot, sound=None):
    return shoot.reels[0].scan.samples.times, interest_of(shoot, [sound])[0]


def with_a_ball(seed, moves_from, moves_until):
    """A fixed camera. The ball is always there, and moves only for a while."""
    draw = scene(seed, speed=0)
    return lambda time: draw(2 * np.clip(time, moves_from, moves_until))


def sound_with_event(seconds, at):
    times = np.arange(seconds * 20) / 20 + 0.025
    quiet = np.zeros(len(times), bool)
    return Sound(times, np.full(len(times), -30.0), quiet, quiet, np.float32(abs(times - at) < 0.05))


@pytest.fixture(scope="module")
def still_video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("still") / "a.mp4", with_a_ball(0, 0, 0), 20)


@pytest.mark.parametrize(("seed", "start"), [(0, 4), (1, 13), (2, 8)])
def test_the_moment_when_something_moves_is_the_best(seed, start, tmp_path):
    times, interest = curve(scan(film(tmp_path / "a.mp4", with_a_ball(seed, start, start + 3), 20)))
    assert start <= times[interest.argmax()] <= start + 3
    assert interest.max() > np.median(interest) + 0.15


@pytest.mark.parametrize(
    "spoil",
    [lambda picture: picture * 0 + 12, lambda picture: cv2.GaussianBlur(picture, (0, 0), 9)],
    ids=["covered", "blurred"],
)
def test_an_accident_is_not_taken_for_novelty(spoil, tmp_path):
    draw = scene(3)
    times, interest = curve(
        scan(film(tmp_path / "a.mp4", lambda t: spoil(draw(t)) if 9 <= t < 12 else draw(t), 20))
    )
    spoilt = (times >= 9) & (times < 12)
    assert interest[spoilt].max() < np.median(interest[~spoilt]) - 0.1


def test_where_nothing_happens_no_moment_stands_out(still_video):
    times, interest = curve(scan(still_video))
    assert interest[(times > 4) & (times < 16)] == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("at", [6.0, 12.5])
def test_a_short_event_raises_its_moment_even_between_samples(at, still_video):
    times, interest = curve(scan(still_video), sound_with_event(20, at))
    assert times[interest.argmax()] == pytest.approx(at, abs=1)
    assert interest.max() > 0.75


def test_an_event_outside_the_trim_does_not_count(still_video):
    shoot = scan(Source(still_video, 5, 12))
    assert curve(shoot, sound_with_event(20, 16))[1] == pytest.approx(curve(shoot)[1])


def test_a_lively_file_outranks_a_static_one_in_either_order(still_video, tmp_path):
    lively = film(tmp_path / "b.mp4", with_a_ball(0, 0, 20), 20)
    first, second = (
        interest_of(scan(files), [None] * 2) for files in ([still_video, lively], [lively, still_video])
    )
    assert first[1].mean() > first[0].mean() + 0.2
    assert np.concatenate(first) == pytest.approx(np.concatenate(second[::-1]), abs=0.03)


@pytest.mark.parametrize("copies", [1, 500])
@pytest.mark.parametrize("seconds", [1 / 15, 2])
def test_very_short_files_get_a_score_for_each_sample(copies, seconds, tmp_path):
    shoot = scan(film(tmp_path / "a.mp4", scene(0), seconds))
    curves = interest_of(replace(shoot, reels=shoot.reels * copies), [None] * copies)
    assert np.shape(curves) == (copies, len(shoot.reels[0].scan.samples))
    assert np.array(curves) == pytest.approx(0.5, abs=0.2)


def test_smoothing_weighs_samples_by_time_and_stays_in_its_reel():
    times = np.r_[np.arange(0, 10, 0.25), np.arange(10, 21), 1000, 1001]
    timeline = Timeline(times, np.r_[np.gradient(times[:-2]), 1, 1], np.array([51, 53]))
    smoothed = timeline.smoothed(np.r_[times[:-2], -5, -5], 2.0)
    assert smoothed[40] == pytest.approx(10, abs=0.1)
    assert smoothed[-2:] == pytest.approx(-5)


def test_novelty_is_highest_for_what_is_seen_least_even_if_its_twin_is_far_away():
    looks = np.eye(3, dtype=np.float32)[np.repeat([0, 1, 0, 2, 0, 2], [300, 10, 300, 10, 300, 280])]
    found = novelty(looks, Timeline(np.arange(1200.0), np.ones(1200), np.array([1200])))
    assert found[305] > found[615] > found[150]


def test_the_fit_recovers_unary_and_pairwise_weights_whatever_each_videos_own_level():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(6, 100, 3)).astype(np.float32)
    unary, pairwise = np.array([1, -2, 0]), np.array([[0, 0.5, 0], [0.5, 0, 0], [0, 0, -1]])
    y = quadratic(x.reshape(-1, 3), unary, pairwise).reshape(6, 100) + rng.normal(0, 5, (6, 1))
    found = fit_ridge(x, y, 1e-6, np.ones(3), np.ones((3, 3)))
    assert found[0] == pytest.approx(unary, abs=0.03)
    assert found[1] == pytest.approx(pairwise, abs=0.03)


def test_real_cars_outrank_the_empty_road(real_data):
    times, interest = curve(scan(real_data / "footage" / "car-detection.mp4"))
    assert 15 < times[interest.argmax()] < 19
    assert interest[(times > 10) & (times < 13)].max() < 0.5
