import numpy as np
import pytest

from tests.synthetic import numbered, scene, write_song, write_video


@pytest.fixture(scope="session")
def counting_video(tmp_path_factory):
    """Makes, once for each set of arguments, a video whose frames show their numbers."""
    folder, made = tmp_path_factory.mktemp("counting"), {}

    def make(rate, *, timecode=None, sound=True, seconds=4):
        key = (rate, timecode, sound, seconds)
        if key not in made:
            made[key] = write_video(
                folder / f"take{len(made)}.mov",
                numbered(scene(len(made), size=(160, 90)), rate),
                seconds,
                rate=rate,
                sound=np.zeros(seconds * 48000) if sound else None,
                metadata={"timecode": timecode} if timecode else None,
            )
        return made[key]

    return make


@pytest.fixture(scope="session")
def song(tmp_path_factory):
    return write_song(tmp_path_factory.mktemp("song") / "song.wav", 12)[0]
