"""The TVSum videos (Song et al., 2015), scanned as any footage is, with their labels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import rankdata, zscore

from vsum_core.analysis.analyst import Analyst
from vsum_core.footage.scan import Scan
from vsum_core.footage.shoot import scan_footage
from vsum_core.settings import Settings


@dataclass(frozen=True)
class Video:
    scan: Scan
    rating_times: np.ndarray  # each frame of these copies
    ratings: np.ndarray  # people by `rating_times`, from 1 to 5
    target: np.ndarray  # each sample's mean rank among people, in standard deviations of this video's
    face_height: np.ndarray  # of each sample's tallest face, as a share of the picture; model-labelled


def load_videos(data: Path) -> list[Video]:
    ratings, faces = (np.load(data / "tvsum" / name) for name in ("scores.npz", "faces.npz"))
    with Analyst() as analyst:
        shoot = scan_footage(
            [data / "tvsum" / f"{name}.mp4" for name in sorted(ratings)], analyst, Settings()
        )
    scans = {Path(reel.info.path).stem: reel.scan for reel in shoot.reels}
    return [_labelled(scans[name], ratings[name], faces[name]) for name in sorted(ratings)]


def _labelled(scan: Scan, ratings: np.ndarray, faces: np.ndarray) -> Video:
    """`ratings` has a column for each frame of the original, and `faces` a row for each second."""
    times = scan.frame_times
    ratings = ratings[:, (times / scan.end * ratings.shape[1]).astype(int)]
    target = np.interp(scan.samples.times, times, zscore(rankdata(ratings, axis=1).mean(0)))
    face_rows = np.searchsorted(faces[:, 0], scan.samples.times - 0.5).clip(max=len(faces) - 1)
    return Video(scan, times, ratings, target.astype(np.float32), faces[face_rows, 2])
