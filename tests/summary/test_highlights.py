import numpy as np
import pytest

from tests.summary.checks import check_edit
from tests.synthetic import scene, write_video
from vsum_core import Span, highlights
from vsum_core.summary import rewards, shortlist


def test_a_share_of_the_footage_is_met_to_the_frame(card):
    edit = highlights(card, duration="15%", fps=30)
    check_edit(edit)
    assert edit.frames == int(0.15 * sum(source.end for source in edit.sources) * 30)
    assert edit.music is None and edit.has_camera_sound


def test_a_moment_keeps_its_run_up_and_landing(tmp_path):
    view = scene(7, speed=0)
    video = write_video(tmp_path / "a.mp4", lambda t: view(0.02 * t + 3 * np.clip(t - 21, 0, 1.5)), 40)
    edit = highlights(video, duration=4)
    assert any(clip.source_start < 20.8 and clip.source_end(edit.fps) > 22.7 for clip in edit.clips)


def test_asking_for_more_than_there_is_gives_what_there_is(card):
    edit = highlights(card[1], duration="5m")
    assert edit.duration == pytest.approx(9, abs=0.4)
    assert "too little" in edit.notices[0]


def test_long_footage_is_thinned_and_searched_in_a_band(card, monkeypatch):
    monkeypatch.setattr(shortlist, "_PLENTY_SECONDS", 45)
    monkeypatch.setattr(shortlist, "_PLENTY_TIMES_THE_EDIT", 1)
    monkeypatch.setattr(rewards, "_MAX_STATES", 9000)
    edit = highlights(card, duration=12, fps=30, include=[Span(card[4], 2, 4)])
    check_edit(edit)
    assert edit.duration == 12
