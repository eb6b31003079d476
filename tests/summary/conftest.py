import pytest

from tests.synthetic import scene, shots, write_song, write_video


@pytest.fixture(scope="package")
def card(tmp_path_factory):
    """Five files at mixed rates. The third has cuts at 5.5 s and 9.2 s, between keyframes."""
    folder = tmp_path_factory.mktemp("card")
    return [
        write_video(folder / "1.mp4", scene(1), 14),
        write_video(folder / "2.mp4", scene(2, speed=60), 9, rate=25, gop=12),
        write_video(folder / "3.mp4", shots([5.5, 3.7, 6.8], seed=10), 16),
        write_video(folder / "4.mp4", scene(4, speed=3), 20, rate="24000/1001", gop=48),
        write_video(folder / "5.mp4", scene(5), 7, rate=50, gop=50),
    ]


@pytest.fixture(scope="package")
def song(tmp_path_factory):
    """The path and beats of 20 s at 120 beats a minute."""
    return write_song(tmp_path_factory.mktemp("song") / "song.wav", 20)
