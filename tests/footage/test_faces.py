import numpy as np

from tests.synthetic import shots, write_video
from vsum_core import Settings
from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.faces import face_probability
from vsum_core.footage.shoot import scan_footage


def samples_of(footage):
    with Analyst() as analyst:
        return [reel.scan.samples for reel in scan_footage(footage, analyst, Settings()).reels]


def test_landscapes_have_no_face(tmp_path):
    (samples,) = samples_of(write_video(tmp_path / "a.mp4", shots([1] * 6), 6, rate=5, gop=5))
    found = face_probability(samples)
    assert found.shape == (len(samples),)
    assert 0 < np.median(found) < 0.5
    assert face_probability(samples[:0]).shape == (0,)


def test_real_speakers_have_faces_and_real_scenery_has_none(real_data):
    for samples in samples_of(real_data / "same_setup" / "speakers"):
        assert face_probability(samples).mean() > 0.7
    for samples in samples_of(
        [real_data / "footage" / name for name in ("karma.mp4", "max-heromode.mp4", "tree.avi")]
    ):
        assert face_probability(samples).mean() < 0.3
