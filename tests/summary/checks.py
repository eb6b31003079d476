"""What must hold for every edit."""

from itertools import combinations, pairwise

from vsum_core.edit_json import edit_from_dict, edit_to_dict

CUTS = {"3.mp4": (5.5, 9.2)}


def overlap(clip, span, fps):
    end = clip.source_end(fps) if span.end is None else min(clip.source_end(fps), span.end)
    return max(0.0, end - max(clip.source_start, span.start)) if clip.path == span.path else 0.0


def check_edit(edit, *, shortest=0.5):
    fps = edit.fps
    assert [clip.start for clip in edit.clips] == [0, *(clip.end for clip in edit.clips[:-1])]
    assert edit_from_dict(edit_to_dict(edit)) == edit
    for clip in edit.clips:
        source = edit.sources[clip.source]
        assert source.path == clip.path
        assert source.start - 1e-4 <= clip.source_start and clip.source_end(fps) <= source.end + 1e-6
        assert abs(clip.source_start * fps - round(clip.source_start * fps)) < 1e-6
        assert clip.frames / fps >= shortest - 1e-6
        assert not any(clip.source_start < cut < clip.source_end(fps) for cut in cuts_in(clip))
        assert clip.locked or not any(overlap(clip, span, fps) for span in edit.settings.exclude)
    for span in edit.settings.include:
        assert any(overlap(clip, span, fps) for clip in edit.clips)
    for first, second in combinations(edit.clips, 2):
        assert overlap(first, second.span(fps), fps) < 1e-6
    for before, after in pairwise(edit.clips):
        is_one_shot = not any(before.source_start < cut < after.source_start for cut in cuts_in(before))
        if before.path == after.path and before.source_start < after.source_start and is_one_shot:
            assert after.source_start - before.source_end(fps) >= 1 - 1e-6


def cuts_in(clip):
    return next((cuts for name, cuts in CUTS.items() if clip.path.endswith(name)), ())
