from fractions import Fraction
from types import SimpleNamespace

import pytest

from tests import synthetic

bpy = pytest.importorskip("bpy")

import blender_addon  # noqa: E402
from tests.addon import timeline  # noqa: E402

RATES = {"a.mp4": 30, "b.mp4": 60, "c.mp4": Fraction(24000, 1001)}


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    """Three numbered videos of 12 s that beep at 2 s, and a song of 12 s with a beat every half second."""
    folder = tmp_path_factory.mktemp("media")
    videos = [
        synthetic.write_video(
            folder / name, synthetic.numbered(synthetic.scene(seed), rate), 12, rate=rate,
            sound=synthetic.beep(12, at=2),
        )
        for seed, (name, rate) in enumerate(RATES.items())
    ]  # fmt: skip
    song, beats = synthetic.write_song(folder / "song.wav", 12)
    return SimpleNamespace(folder=folder, videos=videos, rates=RATES, song=song, beats=beats)


@pytest.fixture(scope="session")
def addon():
    blender_addon.register()
    yield blender_addon
    blender_addon.unregister()


@pytest.fixture
def empty(addon):
    timeline.new_scene()


@pytest.fixture
def shoot(empty, media):
    """The videos with their sound, one after another, and the song, all selected."""
    movies = [timeline.add_movie(video, sound=True) for video in media.videos]
    return SimpleNamespace(movies=movies, song=timeline.add_sound(media.song))


@pytest.fixture(scope="session")
def music_cut_file(addon, media):
    timeline.new_scene()
    for video in media.videos:
        timeline.add_movie(video, sound=True)
    timeline.add_sound(media.song)
    assert bpy.ops.vsum.summarize_to_music() == {"FINISHED"}
    bpy.ops.wm.save_as_mainfile(filepath=str(media.folder / "cut.blend"))
    return bpy.data.filepath


@pytest.fixture
def music_cut(music_cut_file):
    bpy.ops.wm.open_mainfile(filepath=music_cut_file)
