"""How the time to group takes grows with their number. The shots are made up, so nothing is decoded."""

import time
from fractions import Fraction

import cv2
import numpy as np

from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.scan import EMBEDDING_SIZE, FEATURES, THUMBNAIL_SIZE, Samples, Scan
from vsum_core.footage.shoot import Reel, Shoot
from vsum_core.media.info import VideoInfo
from vsum_core.rushes.pieces import Piece
from vsum_core.rushes.retakes import groups_of_takes

_SAMPLES = 24  # one a second


def made_up_shoot(actions: np.ndarray, set_ups: np.ndarray) -> tuple[Shoot, list[Piece]]:
    """One silent reel, whose shot n is a take of `actions[n]` in `set_ups[n]`."""
    rng = np.random.default_rng(0)
    embeddings, thumbnails = [], []
    for action, set_up in zip(actions, set_ups, strict=True):
        scene, course = np.random.default_rng([1, set_up]), np.random.default_rng([2, action])
        noise = rng.standard_normal((_SAMPLES, EMBEDDING_SIZE), np.float32)
        embeddings.append((scene.standard_normal(EMBEDDING_SIZE) + 0.3 * noise).astype(np.float16))
        background = cv2.resize(scene.uniform(40, 160, (6, 10, 3)), THUMBNAIL_SIZE).astype(np.uint8)
        for x, y in (course.random((_SAMPLES, 2)) * THUMBNAIL_SIZE).astype(int).tolist():
            thumbnails.append(cv2.circle(background.copy(), (x, y), 3, (255, 255, 255), -1))
    times = np.arange(float(len(thumbnails)))
    samples = Samples(
        times, np.zeros((len(times), len(FEATURES))), np.vstack(embeddings), np.array(thumbnails)
    )
    info = VideoInfo("made-up.mp4", 0, "h264", 1920, 1080, Fraction(25), len(times), 0.0)
    scan = Scan(info, 0.0, len(times), times, times, times >= 0, samples, times, times)
    shots = [Piece(0, start, start + _SAMPLES) for start in times[::_SAMPLES].tolist()]
    return Shoot((), (Reel(0, info, scan),), (), ()), shots


def timed_grouping(count: int, *, one_set_up: bool) -> tuple[float, float]:
    """CPU seconds, and the share of the groups found whole.

    Each action has four takes: scattered through the shoot, or in a row if all share one set-up.
    """
    actions = np.arange(count) // 4 if one_set_up else np.random.default_rng(0).permutation(count) // 4
    shoot, shots = made_up_shoot(actions, 0 * actions if one_set_up else actions)
    started = time.process_time()
    with Analyst() as analyst:
        groups = groups_of_takes(shots, shoot, analyst)
    seconds = time.process_time() - started
    return seconds, sum(len(group) == 4 and len(set(actions[group])) == 1 for group in groups) / (count // 4)
