"""The music cut on real data: the solver against the paper's search, cuts against labelled beats, and the
quick scan against decoding every frame. Run `python -m benchmarks.music_cut`."""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.data_folder import parser_with_data
from benchmarks.greedy import greedy_search, total_reward
from benchmarks.speed.inputs import WORK_FOLDER, Studio
from training.beats.folds import fold_weights_path, gtzan_folds
from vsum_core import Edit, Music, Settings, interest_curves, summarize_to_music
from vsum_core.analysis.analyst import Analyst
from vsum_core.listening import hear
from vsum_core.music import network
from vsum_core.settings import MUSIC_WEIGHTS
from vsum_core.summary.material import gather
from vsum_core.summary.selection import Brief, posed
from vsum_core.summary.solver import solve
from vsum_core.summary.song_plan import grid_of, plan_for_song

_FPS = Fraction(30)
_ON_THE_BEAT_SECONDS = 0.07


def exact_against_greedy(data: Path) -> None:
    print("Total reward on one grid, under the same constraints")
    with Analyst() as analyst:
        for folder in ("footage", "summe"):
            material = gather(data / folder, analyst, Settings())
            for path in sorted((data / "songs").iterdir()):
                song = hear(str(path), Settings(), analyst)
                plan = plan_for_song(
                    song, Music(str(path), grid=grid_of(song)), 30 * int(_FPS), _FPS, Settings()
                )
                problem = posed(material, Brief(plan, Settings(), MUSIC_WEIGHTS, (), has_music=True))[0]
                started = time.perf_counter()
                exact, seconds = solve(problem), time.perf_counter() - started
                greedy = greedy_search(problem)
                ours, theirs = total_reward(problem, exact), total_reward(problem, greedy)
                unfinished = " (ran out of footage)" * (greedy[-1].last < exact[-1].last)
                print(
                    f"  {folder:8}{path.stem:18} exact {ours:6.1f} in {seconds * 1000:3.0f} ms,",
                    f"greedy {theirs:6.1f}{unfinished}",
                )
                assert ours >= theirs - 1e-2


def cuts_against_labels(data: Path) -> None:
    """Each song is heard by the model that was kept from it, so in this process and with an empty cache."""
    errors = []
    for song, fold in gtzan_folds(data).items():
        held_out = network.load_weights(fold_weights_path(fold))
        with mock.patch.object(network, "load_weights", return_value=held_out), ThreadPoolExecutor(2) as here:
            edit = summarize_to_music(data / "footage", song, fps=_FPS, executor=here)
        labels = song.with_suffix(".beats")
        beats = np.array([float(line.split()[0]) for line in labels.read_text().splitlines()])
        errors += [np.abs(beats - float(clip.start / _FPS)).min() for clip in edit.clips[1:]]
    share = np.mean(np.array(errors) <= _ON_THE_BEAT_SECONDS)
    print(f"\nGTZAN: {share:.1%} of {len(errors)} cuts are within 70 ms of a labelled beat")


def quick_against_thorough(data: Path, footage: list[Path]) -> None:
    """Both edits are judged by the thorough scan's own objective."""
    print("\nThe quick scan against decoding every frame, on camera-like 1080p")
    for song in sorted((data / "songs").iterdir()):
        quick, thorough = (summarize_to_music(footage, song, duration=15, thorough=t) for t in (False, True))
        curves = interest_curves(thorough.sources, thorough=True)

        def worth(edit: Edit, curves: list = curves) -> float:
            moments = [
                (clip.source, clip.source_start + np.arange(clip.frames) / float(edit.fps))
                for clip in edit.clips
            ]
            return float(
                np.mean(np.concatenate([np.interp(t, curves[s].times, curves[s].scores) for s, t in moments]))
            )

        average = np.mean(np.concatenate([curve.scores for curve in curves]))
        print(
            f"  {song.stem:18} interest: quick {worth(quick):.3f}, thorough {worth(thorough):.3f},",
            f"all footage {average:.3f}",
        )


def main() -> None:
    parser = parser_with_data(__doc__)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as os.environ["VSUM_CACHE"]:
        exact_against_greedy(data)
        cuts_against_labels(data)
        quick_against_thorough(data, Studio(data, WORK_FOLDER).card("h264", 5, 24))


if __name__ == "__main__":
    main()
