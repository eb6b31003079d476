from dataclasses import replace

import numpy as np
import pytest

from tests.summary.checks import check_edit
from vsum_core import Grid, Source, Span, highlights, retune, summarize_to_music

LENGTHS = (14, 9, 16, 20, 7)
RATES = ("24000/1001", 24, 25, "30000/1001", 50, "60000/1001", 12)


def random_job(seed, card):
    rng = np.random.default_rng(seed)
    chosen = rng.permutation(5)[: rng.integers(1, 6)]
    sources = [Source(card[i], rng.uniform(0, 1.5), LENGTHS[i] - rng.uniform(-1, 1.5)) for i in chosen]
    settings = {
        "fps": RATES[rng.integers(len(RATES))],
        "pace": rng.uniform(0.4, 1.15),
        "preset": str(rng.choice(["calm", "balanced", "energetic"])),
        "order": str(rng.choice(["shooting", "timeline", "free"])),
        "variation": int(rng.integers(3)),
        "weights": {"interest": rng.uniform(0, 9), "length": rng.uniform(0, 9)},
        "include": [Span(sources[-1].path, 2.0, 3.5)] if rng.random() < 0.4 else [],
        "exclude": [Span(sources[0].path, 4.9, 5.6)] if rng.random() < 0.4 else [],
    }
    return rng, sources, settings


@pytest.mark.parametrize("seed", range(40))
def test_any_music_cut_is_sound(seed, card, song):
    rng, sources, settings = random_job(seed, card)
    beats = np.cumsum(rng.uniform(0.3, 0.8) * rng.uniform(0.9, 1.1, 70)).round(3)
    grid = Grid(tuple(beats), tuple(beats[:: rng.integers(3, 5)]), (0.0, float(beats[12])))
    music = Span(song[0], rng.uniform(0, 3))
    settings |= {"grid": grid, "duration": rng.choice([None, "8s", "12.5s"])}
    edit = summarize_to_music(sources, music, **settings)
    check_edit(edit)
    for clip in edit.clips[1:]:
        assert np.abs((beats - music.start) * float(edit.fps) - clip.start).min() <= 0.5 + 1e-6
    assert summarize_to_music(sources, music, **settings) == edit


@pytest.mark.parametrize("seed", range(100, 125))
def test_any_highlights_are_sound(seed, card):
    rng, sources, settings = random_job(seed, card)
    seconds = rng.uniform(2, 30)
    edit = highlights(sources, duration=seconds, **settings)
    check_edit(edit)
    assert edit.duration <= seconds + 1e-3
    assert edit.duration > seconds - 0.15 or any("too little" in notice for notice in edit.notices)
    assert highlights(sources, duration=seconds, **settings) == edit


@pytest.mark.parametrize("seed", range(200, 215))
def test_any_retune_keeps_its_locked_clips(seed, card, song):
    rng = np.random.default_rng(seed)
    edit = summarize_to_music(card, song[0], fps=25) if seed % 2 else highlights(card, duration=18, fps=25)
    locked = [replace(clip, locked=True) for clip in edit.clips if rng.random() < 0.4]
    again = retune(edit, locked=locked, pace=rng.uniform(0.5, 2), variation=seed)
    check_edit(again)
    assert [clip for clip in again.clips if clip.locked] == locked
    assert again.frames == edit.frames
