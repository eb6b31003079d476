import numpy as np
import pytest

from tests.summary.checks import check_edit
from vsum_core import clean_rushes, find_beats, highlights, summarize_to_music


@pytest.mark.parametrize("name", ["hungarian_dance", "lets_go_fishin", "sugar_plum_fairy", "vibe_ace"])
def test_real_footage_is_cut_to_a_real_song(name, real_data):
    song = real_data / "songs" / f"{name}.mp3"
    edit = summarize_to_music(real_data / "footage", song, duration=40)
    check_edit(edit)
    cuts = np.array([float(clip.start / edit.fps) for clip in edit.clips[1:]])
    assert 35 < edit.duration <= 40.05 and not edit.skipped
    assert np.mean(np.abs(cuts[:, None] - find_beats(song).beats).min(1) <= 1 / edit.fps) > 0.9
    assert len({clip.path for clip in edit.clips}) >= min(10, 0.7 * len(edit.clips))


@pytest.mark.parametrize("job", [highlights, clean_rushes])
def test_files_straight_from_phones_are_read_and_rendered(job, real_data, tmp_path):
    edit = job(real_data / "formats", **({"duration": 4} if job is highlights else {}))
    edit.save(tmp_path / "edit.mp4", tmp_path / "edit.otio")
    assert edit.duration > 3 and not edit.skipped and len(edit.sources) == 10
