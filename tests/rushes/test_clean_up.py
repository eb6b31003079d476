from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from tests.rushes.shooting import bars, flat, kept, performance, reel, rejects
from tests.synthetic import scene, write_video
from vsum_core import Edit, Source, Span, VsumError, clean_rushes, restore, step_take
from vsum_core.analysis.analyst import Analyst
from vsum_core.rushes.clean_up import retune_rushes

GOOD = [(13.2, 18.2), (19.8, 24), (24.5, 28)]


def retuned(edit, locked=None, **changes):
    locked = [clip for clip in edit.clips if clip.locked] if locked is None else locked
    with Analyst() as analyst:
        return retune_rushes(edit, replace(edit.settings, **changes), locked, analyst)


def test_the_last_complete_take_stays_and_all_else_is_rejected_with_its_reason(cleaned, tmp_path):
    assert kept(cleaned) == GOOD
    assert rejects(cleaned) == [
        ("bars", 0, 1.5), ("retake", 1.5, 6.5), ("retake", 6.5, 12), ("flat", 12, 13.2),
        ("false start", 18.2, 19.8), ("short", 24, 24.5),
    ]  # fmt: skip
    assert [(clip.start, clip.group) for clip in cleaned.clips] == [(0, 1), (150, None), (276, None)]
    assert [item.group for item in cleaned.rejected] == [None, 1, 1, None, 1, None]
    assert cleaned.clips[0].why == "Take 3 of 4: the last complete take."
    cleaned.save(tmp_path / "edit.json")
    assert Edit.load(tmp_path / "edit.json") == cleaned


def test_the_result_does_not_depend_on_the_cache_or_the_workers(cleaned, rushes, tmp_path, monkeypatch):
    monkeypatch.setenv("VSUM_CACHE", str(tmp_path))
    assert clean_rushes(rushes) == cleaned


@pytest.mark.parametrize("rule", ["first", "steadiest"])
def test_another_rule_keeps_another_take(rule, clean, rushes):
    assert kept(clean(rushes, keep_take=rule)) == [(1.5, 6.5), *GOOD[1:]]


@pytest.mark.parametrize("fps", ["24000/1001", 25, 60, 12])
def test_at_any_rate_clips_start_on_whole_frames_and_stay_inside_their_shots(fps, clean, rushes):
    edit = clean(rushes, fps=fps)
    for clip, (start, end) in zip(edit.clips, GOOD, strict=True):
        assert clip.source_start * edit.fps == pytest.approx(round(clip.source_start * edit.fps))
        assert -1e-3 < clip.source_start - start < 1 / Fraction(fps)
        assert -1e-3 < end - clip.source_end(edit.fps) < 1 / Fraction(fps)


def test_takes_are_grouped_across_files_in_shooting_order(clean, tmp_path):
    paths = [
        write_video(
            tmp_path / f"{hour}.mp4", draw, 5, metadata={"creation_time": f"2026-07-01T{hour}:00:00Z"}
        )
        for hour, draw in ((12, performance(1, 1, take=1)), (11, scene(9)), (10, performance(1, 1, take=2)))
    ]
    edit = clean(paths)
    assert [clip.source for clip in edit.clips] == [1, 0]
    assert [(item.path, item.source, item.reason) for item in edit.rejected] == [(paths[2], 2, "retake")]
    assert [clip.source for clip in restore(edit, 0).clips] == [2, 1, 0]
    assert [clip.source for clip in clean(paths, order="timeline").clips] == [1, 2]


def test_only_the_trim_is_used_and_a_bad_file_is_skipped(clean, rushes, tmp_path):
    (tmp_path / "dead.mp4").write_text("no video")
    edit = clean([tmp_path / "dead.mp4", Source(rushes, 20.5, 26)])
    assert kept(edit) == [(20.5, 24), (24.5, 26)]
    assert [item.path for item in edit.skipped] == [str(tmp_path / "dead.mp4")]


def test_if_everything_is_junk_it_says_so(clean, tmp_path):
    path = write_video(tmp_path / "junk.mp4", *reel((bars(), 2), (flat(), 2)))
    with pytest.raises(VsumError, match=r"junk.mp4: everything is junk \(bars: 1, flat: 1\)"):
        clean(path)


@pytest.mark.parametrize("duration", ["0.5s", "1s", "3s", "15%", "7s"])
def test_a_summary_keeps_to_its_budget_and_to_the_good_takes(duration, clean, rushes):
    edit = clean(rushes, duration=duration)
    budget = 4.2 if duration == "15%" else float(duration[:-1])
    assert 0.75 * budget <= edit.duration <= budget + 1e-9
    shown = [
        next(n for n, (first, last) in enumerate(GOOD) if first <= start and end <= last)
        for start, end in kept(edit)
    ]
    assert shown == sorted(shown) and len(set(shown)) == min(3, max(1, int(budget)))
    edges = np.array(sorted([*kept(edit), *(item[1:] for item in rejects(edit))])).ravel()
    assert (edges[0], edges[-1]) == (0, 28) and edges[1:-1:2] == pytest.approx(edges[2::2])  # nothing is lost


def test_look_alikes_stay_out_of_a_summary_that_has_room_for_them(clean, rushes):
    edit = clean(rushes, duration=12)
    assert edit.duration < 10 and "duplicate" in {item.reason for item in edit.rejected}
    assert edit.notices == (
        f"The summary lasts {edit.duration:.1f} s, since the rest is junk or repeats it.",
    )


def test_a_budget_with_room_for_everything_cuts_nothing(clean, rushes):
    assert kept(clean(rushes, duration="100%")) == GOOD


def test_a_long_scene_does_not_crowd_short_ones_out_of_a_summary(clean, tmp_path):
    path = write_video(
        tmp_path / "a.mp4", *reel((scene(1, speed=60), 16), (scene(2), 1.5), (scene(3, speed=0), 1.5))
    )
    assert np.searchsorted([16, 17.5], np.mean(kept(clean(path, duration=3)), axis=1)).tolist() == [0, 1, 2]


def test_a_range_that_must_be_included_is_kept_even_if_junk_or_over_budget(clean, rushes):
    assert kept(clean(rushes, include=Span(rushes, 0, 1))) == [(0, 1), *GOOD]
    edit = clean(rushes, include=Span(rushes, 3, 5), duration=3)
    assert kept(edit)[0] == (3, 5) and edit.duration == 3


def test_an_excluded_range_is_rejected_and_an_excluded_take_gives_way_to_the_one_before(clean, rushes):
    edit = clean(rushes, exclude=[Span(rushes, 13.2, 18.2), Span(rushes, 21, 22)])
    assert kept(edit) == [(6.5, 12), (19.8, 21), (22, 24), (24.5, 28)]
    assert ("excluded", 21, 22) in rejects(edit)


@pytest.mark.parametrize(
    ("include", "settings", "cause"),
    [
        ((40, 50), {}, "from 40 s to 50 s must be included, but is not in the footage"),
        ((2, 5), {"exclude": (4, 6)}, "from 2 s to 5 s must be included, but is also marked as never"),
        ((2, 9), {"duration": 5}, "last 7.0 s, which is more than the duration of 5.0 s"),
    ],
)
def test_wishes_that_cannot_be_met_are_named(include, settings, cause, clean, rushes):
    settings = {
        name: Span(rushes, *value) if name == "exclude" else value for name, value in settings.items()
    }
    with pytest.raises(VsumError, match=f"reel.mp4: .*{cause}"):
        clean(rushes, include=Span(rushes, *include), **settings)


def test_stepping_through_the_takes_closes_the_timeline_up_and_comes_round(cleaned):
    edit, seen = cleaned, []
    for _ in range(4):
        edit = step_take(edit, 0)
        seen.append(kept(edit)[0])
        assert [clip.start for clip in edit.clips[1:]] == [clip.end for clip in edit.clips[:-1]]
        assert sum(item.group == 1 for item in edit.rejected) == 3
    assert seen == [(18.2, 19.8), (1.5, 6.5), (6.5, 12), (13.2, 18.2)]
    assert kept(step_take(cleaned, 0, -1))[0] == (6.5, 12)
    with pytest.raises(VsumError, match="has no other take"):
        step_take(cleaned, 1)


def test_stepping_a_take_of_a_summary_stays_in_budget(clean, rushes):
    edit = step_take(clean(rushes, duration=3), 0, -1)
    assert edit.duration == 3 and kept(edit)[0] == pytest.approx((8.75, 9.75), abs=0.04)
    assert ("retake", 13.2, 18.2) in rejects(edit)


def test_a_restored_shot_goes_where_it_was_shot_and_the_editors_gaps_stay(cleaned):
    spaced = replace(cleaned, clips=(*cleaned.clips[:2], replace(cleaned.clips[2], start=300)))
    edit = restore(spaced, 5)
    assert kept(edit) == [*GOOD[:2], (24, 24.5), GOOD[2]]
    assert [clip.start for clip in edit.clips] == [0, 150, 276, 315] and len(edit.rejected) == 5
    with pytest.raises(VsumError, match="no rejected shot 6"):
        restore(cleaned, 6)


def test_a_retune_respects_chosen_and_restored_takes(cleaned):
    assert retuned(cleaned) == cleaned
    assert kept(retuned(step_take(cleaned, 0, -1), keep_take="first")) == [(6.5, 12), *GOOD[1:]]
    assert kept(retuned(restore(cleaned, 1))) == [(1.5, 6.5), *GOOD]


def test_a_retune_keeps_a_trimmed_clip_as_it_is(cleaned):
    trimmed = replace(cleaned.clips[1], source_start=21.0, frames=45)
    edit = retuned(cleaned, [trimmed])
    assert kept(edit) == kept(retuned(edit)) == [GOOD[0], (21, 22.5), GOOD[2]]
    summary = retuned(edit, duration="3.5s")
    assert (21, 22.5) in kept(summary) and summary.duration == 3.5
