from itertools import combinations

import numpy as np
import pytest

from vsum_core.demo import make_demo
from vsum_core.errors import VsumError
from vsum_core.media.audio import read_audio
from vsum_core.media.frames import Scaler, frames_between
from vsum_core.media.probe import probe


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return make_demo(tmp_path_factory.mktemp("demo") / "new folder")


def picture_at(info, time):
    return Scaler(info, 160, 90)(next(frames_between(info, time, time + 1))[1]).astype(int)


def test_the_scenes_move_differ_and_are_in_shooting_order(demo):
    infos = [probe(str(path)) for path in demo[0]]
    assert [(info.width, info.height, round(info.duration)) for info in infos] == [(640, 360, 12)] * 6
    assert np.diff([info.shot_at for info in infos]).min() > 0
    pictures = [picture_at(info, 5) for info in infos]
    assert all(
        np.abs(picture_at(info, 6) - before).mean() > 3 for info, before in zip(infos, pictures, strict=True)
    )
    assert all(np.abs(one - other).mean() > 30 for one, other in combinations(pictures, 2))


def test_the_song_has_a_beat_and_a_quiet_and_a_loud_part(demo):
    samples = read_audio(str(demo[1]), rate=8000, channels=2, start=0, end=24)[0]
    assert samples[64_000:176_000].std() > 2 * samples[:64_000].std()
    by_eighth_of_a_beat = samples[:176_000].reshape(44, 8, -1).std(axis=2)
    assert (by_eighth_of_a_beat.argmax(axis=1) == 0).all()


def test_a_second_run_keeps_the_files_of_the_first(demo):
    files = [*demo[0], demo[1]]
    written = [path.stat().st_mtime_ns for path in files]
    assert make_demo(demo[1].parent) == demo
    assert [path.stat().st_mtime_ns for path in files] == written


def test_a_users_file_of_the_same_name_is_left_alone(tmp_path):
    (tmp_path / "song.wav").write_bytes(b"mine")
    with pytest.raises(VsumError, match=r"song\.wav: the demo would overwrite"):
        make_demo(tmp_path)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("song.wav", b"mine")]
