"""How well vsum's choices agree with people's, what each reward adds, and what the model costs.

uv run --with-requirements training/interest/requirements.txt python -m benchmarks.interest --data FOLDER
"""

import os
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from unittest import mock

import cv2
import numpy as np
from scipy.io import loadmat
from scipy.stats import kendalltau
from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

import vsum_core
from benchmarks.data_folder import parser_with_data
from benchmarks.speed.inputs import Studio
from training.interest.fitting import FOLDS, fit, folds
from training.interest.heads import Heads
from training.interest.tvsum import Video, load_videos
from vsum_core.analysis.pool import start_pool
from vsum_core.edit import Edit
from vsum_core.footage.interest import interest_by
from vsum_core.footage.interest_features import Features
from vsum_core.footage.interest_model import Model
from vsum_core.media.probe import probe
from vsum_core.settings import HIGHLIGHT_WEIGHTS, MUSIC_WEIGHTS

_SHARE = 0.15
_BASELINE_CLIP_SECONDS = 2.0
_DRAWS = 200
_MODEL_STEPS = ("vsum_core.footage.sampler.embed", "vsum_core.summary.material.interest_of")


def print_row(label: str, cells: Iterable[object]) -> None:
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"{label:<36}", *(f"{text:>14}" for text in texts), flush=True)


def evenly_chosen(times: np.ndarray) -> np.ndarray:
    clips = max(1, round(_SHARE * times[-1] / _BASELINE_CLIP_SECONDS))
    return np.abs(times / times[-1] * clips % 1 - 0.5) < _SHARE / 2


def random_scores(times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    clips = (times / _BASELINE_CLIP_SECONDS).astype(int)
    return rng.random(clips[-1] + 1)[clips]


def tvsum(data: Path) -> None:
    taus, faces = defaultdict(list), []
    for known, held_out in folds(load_videos(data)):
        heads = Heads(known)
        plain, full, face = fit(known, heads, plain=True), fit(known, heads), heads.face_weights()
        for video in held_out:
            for label, scores in _tvsum_rows(video, plain, full):
                taus[label].append(np.mean([kendalltau(scores, person)[0] for person in video.ratings]))
            pairs = combinations(video.ratings, 2)
            taus["people with each other"].append(np.mean([kendalltau(*pair)[0] for pair in pairs]))
            faces.append([video.face_height > 0, video.scan.samples.directions() @ face[:-1] + face[-1] > 0])
    print_row(f"TVSum, {FOLDS} folds by video", ["Kendall tau", "standard error"])
    for label, values in taus.items():
        print_row(label, [np.mean(values), np.std(values, ddof=1) / len(values) ** 0.5])
    print_row("face head, F1 against YuNet", [float(f1_score(*np.hstack(faces)))])


def _tvsum_rows(video: Video, plain: Model, full: Model) -> Iterator[tuple[str, np.ndarray]]:
    times, scans = video.rating_times, [video.scan]
    yield "random", random_scores(times, np.random.default_rng(len(times)))
    yield "even sampling", evenly_chosen(times)
    features = Features.of(scans, full.basis)
    for label, scores in {
        "the paper's plain model": plain.frame_scores(Features.of(scans, plain.basis)),
        "+ novelty, faces, subject motion": full.frame_scores(features),
        "+ context": full.scores(features),
        "+ raw-footage terms: vsum": interest_by(full, scans, [None])[0],
    }.items():
        yield label, np.interp(times, video.scan.samples.times, scores)


@dataclass(frozen=True)
class Summarised:
    """A SumMe video (Gygli et al., 2014)."""

    path: Path
    times: np.ndarray
    chosen: np.ndarray  # frames by people

    def best_f1(self, ours: np.ndarray) -> float:
        return float((2 * self.chosen[ours].sum(0) / (self.chosen.sum(0) + ours.sum())).max())

    def best_f1_of(self, edit: Edit) -> float:
        spans = [(clip.source_start, clip.source_end(edit.fps)) for clip in edit.clips]
        return self.best_f1(np.any([(start <= self.times) & (self.times < end) for start, end in spans], 0))

    def random_best_f1(self) -> float:
        draws = (random_scores(self.times, np.random.default_rng(seed)) for seed in range(_DRAWS))
        ranks = (scores.argsort(kind="stable").argsort() for scores in draws)
        return float(np.mean([self.best_f1(rank < _SHARE * len(rank)) for rank in ranks]))


def summe(data: Path) -> None:
    videos = [_summarised(path) for path in sorted((data / "summe").iterdir()) if path.suffix != ".mat"]
    songs = sorted((data / "songs").iterdir())
    print_row(
        "SumMe, Best F1 at 15%", [*(video.path.stem for video in videos), "mean", "clips", "on the beat"]
    )
    print_row("random", _with_mean([video.random_best_f1() for video in videos]))
    print_row("even sampling", _with_mean([video.best_f1(evenly_chosen(video.times)) for video in videos]))
    with start_pool() as pool:
        for song in (None, *songs):
            print_row(song.stem if song else "no music", _summe_cells(videos, [song], {}, pool))
        for name, rewards, choices in (
            ("no music", HIGHLIGHT_WEIGHTS, [None]),
            ("songs", MUSIC_WEIGHTS, songs),
        ):
            print_row(f"\n{name}, all rewards".ljust(37), _summe_cells(videos, choices, {}, pool))
            for reward in (reward for reward, weight in rewards.items() if weight):
                print_row(f"  without {reward}", _summe_cells(videos, choices, {reward: 0}, pool))


def _summarised(path: Path) -> Summarised:
    chosen = loadmat(path.with_suffix(".mat"))["user_score"] > 0
    return Summarised(path, (np.arange(len(chosen)) + 0.5) * probe(str(path)).duration / len(chosen), chosen)


def _summe_cells(
    videos: list[Summarised], songs: Iterable[Path | None], weights: dict[str, float], pool: Executor
) -> list[object]:
    """Each video's Best F1 and their mean, the mean number of clips, and the cuts that are on a beat."""
    options = {"duration": f"{_SHARE:.0%}", "weights": weights, "executor": pool}

    def edit_of(path: Path, song: Path | None) -> Edit:
        return (
            vsum_core.summarize_to_music(path, song, **options)
            if song
            else vsum_core.highlights(path, **options)
        )

    edits = [[edit_of(video.path, song) for song in songs] for video in videos]
    scores = [
        np.mean([video.best_f1_of(edit) for edit in own]) for video, own in zip(videos, edits, strict=True)
    ]
    every = [edit for own in edits for edit in own]
    cuts = [on_beat for edit in every for on_beat in _cuts_on_beat(edit)]
    clips = np.mean([len(edit.clips) for edit in every])
    return [*_with_mean(scores), f"{clips:.1f}", f"{sum(cuts)} of {len(cuts)}" if cuts else ""]


def _cuts_on_beat(edit: Edit) -> list[bool]:
    """Whether each cut is within a frame of a beat that vsum hears."""
    if not edit.music:
        return []
    beats = (np.array(edit.music.grid.beats) - edit.music.start) * float(edit.fps)
    return [bool((np.abs(beats - clip.start) <= 1).any()) for clip in edit.clips[1:]]


def _with_mean(scores: list[Any]) -> list[float]:
    return [*scores, float(np.mean(scores))]


def cost(data: Path) -> None:
    studio = Studio(data, Path(tempfile.gettempdir()) / "vsum-interest")
    print_row("CPU time added to a cold job", ["highlights", "music cut"])
    song = sorted((data / "songs").iterdir())[0]
    jobs = (
        vsum_core.highlights,
        lambda *files, **options: vsum_core.summarize_to_music(*files, song, **options),
    )
    for kind, label in (("h264", "1080p H.264 at 20 Mb/s"), ("360p", "360p H.264 at 0.8 Mb/s")):
        footage = studio.card(kind, files=2, seconds=120)
        print_row(label, [f"{_added_by_the_model(job, footage):.1%}" for job in jobs])


def _added_by_the_model(job: Callable[..., Edit], footage: list[Path]) -> float:
    """The job runs on one thread of this process, so that the model's steps can be timed inside it."""
    spent: Counter[str] = Counter()

    def timed(name: str) -> Callable[..., Any]:
        step = resolve_name(name)

        def run(*arguments: Any) -> Any:
            began = time.thread_time_ns()
            result = step(*arguments)
            spent[name] += time.thread_time_ns() - began
            return result

        return run

    cv2.setNumThreads(1)
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))
        stack.enter_context(
            mock.patch.dict(os.environ, VSUM_CACHE=stack.enter_context(tempfile.TemporaryDirectory()))
        )
        for name in _MODEL_STEPS:
            stack.enter_context(mock.patch(name, timed(name)))
        began = time.process_time_ns()
        job(footage, duration="30s", executor=stack.enter_context(ThreadPoolExecutor(1)))
        return spent.total() / (time.process_time_ns() - began - spent.total())


def main() -> None:
    parts = {part.__name__: part for part in (tvsum, summe, cost)}
    parser = parser_with_data(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    for name in options.only:
        parts[name](options.data)
        print()


if __name__ == "__main__":
    main()
